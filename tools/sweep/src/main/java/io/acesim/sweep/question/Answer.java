package io.acesim.sweep.question;

import io.acesim.core.InputException;
import io.acesim.core.Parallel;
import io.acesim.core.input.Documents;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.uncertainty.Draws;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;

/** A question's findings, one for each case. */
public final class Answer {
  final Question question;
  final List<Finding> findings;
  final Optional<Confirmation> confirmation;

  Answer(Question question, List<Finding> findings, Optional<Confirmation> confirmation) {
    this.question = question;
    this.findings = findings;
    this.confirmation = confirmation;
  }

  /** {@code progress} is told the share that is done, from any thread. */
  public static Answer to(Question question, int threads, DoubleConsumer progress) {
    var draws = new Draws(question.draws(), Draws.DEFAULT_SEED);
    var done = new AtomicInteger();
    // Each case has two halves: its contenders, and their draws.
    Runnable afterHalf =
        () -> progress.accept(done.incrementAndGet() / (2.0 * question.cases().size()));
    List<Finding> findings =
        Parallel.map(
            question.cases(),
            threads,
            "result",
            each -> {
              try {
                var contenders = new ArrayList<Contender>();
                each.scenario()
                    .variants()
                    .forEach(
                        (name, variant) ->
                            contenders.add(Contender.best(each.scenario(), name, variant)));
                afterHalf.run();
                Finding finding = Finding.of(question, each, contenders, draws);
                afterHalf.run();
                return finding;
              } catch (InputException e) {
                throw new InputException(
                    "%s\nThis is in %s.".formatted(e.getMessage(), each.name()));
              }
            });
    return new Answer(question, findings, Optional.empty());
  }

  /** The same with the question's {@code confirm} case repeated at {@code sampled}. */
  public Answer confirmed(int threads) {
    Question.Confirm confirm = question.confirm().orElseThrow();
    Finding finding = findings.get(question.cases().indexOf(confirm.of()));
    return new Answer(
        question, findings, Optional.of(Confirmation.run(finding, confirm.changes(), threads)));
  }

  public Map<String, Object> toData() {
    Map<String, Object> data =
        Documents.map(
            "schema", Resolved.SCHEMA,
            "question", question.text(),
            "answer", new AnswerWords(this).conclusions(),
            "cases", findings.stream().map(Finding::toData).toList());
    confirmation.ifPresent(each -> data.put("confirmed", each.toData()));
    return data;
  }

  public String toText() {
    return new AnswerPage(this).text();
  }

  public String toHtml() {
    return new AnswerPage(this).html();
  }
}
