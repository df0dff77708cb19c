package io.acesim.sweep.question;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.acesim.core.input.Documents;
import io.acesim.report.TextTable;
import io.acesim.simulator.Result;
import io.acesim.simulator.tuning.Comparison;
import io.acesim.sweep.question.Finding.Verdict;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** An answer in sentences, all of which follow from its figures. */
record AnswerWords(Answer answer) {
  /** A smaller share of the step is within the governor's tolerance. */
  private static final double NOTABLE = 0.003;

  List<String> conclusions() {
    Question question = answer.question;
    var said = new ArrayList<String>();
    said.add(
        "At equal area, %s is %s as fast as the best of %s, and clearly faster in %s. It is taken to pay where its whole 80%% interval reaches %sx."
            .formatted(
                question.candidate(),
                span(answer.findings, each -> each.gain().value()),
                list(question.today()),
                count(where(each -> each.gain().interval().low() > 1)),
                TextTable.fixed(question.worth(), 2)));
    for (Verdict verdict : Verdict.values()) {
      List<Finding> found = where(each -> each.verdict() == verdict);
      if (!found.isEmpty()) {
        said.add(
            "It %s in %s, at %s: %s."
                .formatted(
                    verdict.words(),
                    count(found),
                    span(found, each -> each.gain().value()),
                    places(found)));
      } else if (verdict == Verdict.PAYS) {
        said.add("There is no case in which it clearly pays.");
      }
    }
    List<Finding> capped =
        where(
            each ->
                each.verdict() == Verdict.DOES_NOT_PAY
                    && each.bound().filter(bound -> bound < question.worth()).isPresent());
    if (!capped.isEmpty()) {
      said.add(
          "In %s of those, even %s falls short, so a better design would not pay either."
              .formatted(capped.size(), question.bound().orElseThrow()));
    }
    List<Finding> room =
        where(
            each ->
                each.bound()
                    .filter(bound -> bound / each.gain().value() >= question.worth())
                    .isPresent());
    if (!room.isEmpty()) {
      said.add(
          "A better design has room in %s, where %s is still %s as fast as it."
              .formatted(
                  places(room),
                  question.bound().orElseThrow(),
                  span(room, each -> each.bound().orElseThrow() / each.gain().value())));
    }
    List<Finding> hopeful =
        where(each -> each.verdict() != Verdict.DOES_NOT_PAY && each.lead().isPresent());
    if (!hopeful.isEmpty()) {
      List<Finding> ahead =
          hopeful.stream()
              .filter(each -> each.lead().orElseThrow().interval().low() > 1 + Comparison.CLOSE)
              .toList();
      said.add(
          "Where it pays or may, it is %s as fast as its best rival, and clearly over %s faster %s."
              .formatted(
                  span(hopeful, each -> each.lead().orElseThrow().value()),
                  TextTable.percent(Comparison.CLOSE, 0),
                  ahead.isEmpty() ? "in none of them" : "in " + places(ahead)));
    }
    answer.confirmation.ifPresent(each -> said.add(confirmation(each)));
    return said;
  }

  /** What undermines the figures. */
  List<String> caveats() {
    var caveats = new ArrayList<String>();
    List<Finding> beaten =
        where(
            each ->
                each.bound().isPresent()
                    && each.contenders().stream()
                        .anyMatch(
                            other ->
                                each.baseline().seconds() / other.seconds()
                                    > (1 + NOTABLE) * each.bound().orElseThrow()));
    if (!beaten.isEmpty()) {
      caveats.add(
          "%s is beaten in %s, so its best software was not found there."
              .formatted(answer.question.bound().orElseThrow(), places(beaten)));
    }
    answer.findings.stream()
        .flatMap(each -> each.contenders().stream())
        .flatMap(each -> each.result().notes().stream())
        .distinct()
        .forEach(caveats::add);
    answer.confirmation.ifPresent(
        each -> each.notes().forEach(note -> caveats.add("At sampled: " + note)));
    return caveats.stream().distinct().toList();
  }

  /** Where one case's gain comes from, and its doubt. */
  String explanation(Finding finding) {
    Result.Breakdown before = finding.baseline().result().breakdown();
    Result.Breakdown after = finding.candidate().result().breakdown();
    double step = finding.baseline().seconds();
    var savings = new LinkedHashMap<String, Double>();
    savings.put("contention", before.totalContention() - after.totalContention());
    savings.put(
        "exposed communication", before.exposedCommunication() - after.exposedCommunication());
    savings.put("idle time", before.idle() - after.idle());
    savings.put("computation", before.compute() - after.compute());
    savings.put(
        "compute units given up", finding.candidate().seconds() - step / finding.gain().value());
    List<String> changes =
        savings.entrySet().stream()
            .filter(each -> Math.abs(each.getValue()) >= NOTABLE * step)
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .map(
                each ->
                    "%s %s in %s"
                        .formatted(
                            each.getValue() > 0 ? "saves" : "loses",
                            TextTable.percent(Math.abs(each.getValue()) / step),
                            each.getKey()))
            .toList();
    List<String> doubts =
        finding.gain().interval().influences().stream().map(each -> each.key()).toList();
    return "On %s it %s, at %s. With %s, communication costs %s of the step, and %s %s.%s"
        .formatted(
            finding.of().machine(),
            finding.verdict().words(),
            times(finding.gain().value()),
            finding.baseline().name(),
            TextTable.percent(1 - finding.leastComputeSeconds() / step),
            finding.candidate().name(),
            changes.isEmpty() ? "changes next to nothing" : list(changes),
            doubts.isEmpty() ? "" : " That depends most on " + list(doubts) + ".");
  }

  private String confirmation(Confirmation confirmed) {
    return "On a shorter step of %s%s, the speed-up is %s at flow and %s at sampled, which %s that case's verdict."
        .formatted(
            confirmed.of().of().name(),
            confirmed.changes().isEmpty() ? "" : " " + Documents.yamlLine(confirmed.settings()),
            times(confirmed.flow().speedUp()),
            times(confirmed.sampled().speedUp()),
            confirmed.upholds(answer.question.worth()) ? "upholds" : "would change");
  }

  static String times(double speedUp) {
    return TextTable.fixed(speedUp, 3) + "x";
  }

  private List<Finding> where(Predicate<Finding> test) {
    return answer.findings.stream().filter(test).toList();
  }

  private String count(List<Finding> some) {
    return "%s of %s %s"
        .formatted(
            some.size(), answer.findings.size(), answer.findings.size() == 1 ? "case" : "cases");
  }

  private static String span(List<Finding> some, ToDoubleFunction<Finding> figure) {
    DoubleSummaryStatistics all = some.stream().mapToDouble(figure).summaryStatistics();
    return times(all.getMin()).equals(times(all.getMax()))
        ? times(all.getMin())
        : times(all.getMin()) + " to " + times(all.getMax());
  }

  private static String places(List<Finding> some) {
    return some.stream()
        .map(Finding::of)
        .collect(
            groupingBy(
                Question.Case::workload,
                LinkedHashMap::new,
                mapping(Question.Case::machine, toList())))
        .entrySet()
        .stream()
        .map(each -> each.getKey() + " on " + list(each.getValue()))
        .collect(joining("; "));
  }

  private static String list(List<String> items) {
    int last = items.size() - 1;
    return last == 0
        ? items.get(0)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }
}
