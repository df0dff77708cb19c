package io.acesim.sweep.question;

import static io.acesim.sweep.question.AnswerWords.times;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.acesim.core.Units;
import io.acesim.report.Figure;
import io.acesim.report.Listing;
import io.acesim.report.Report;
import io.acesim.report.TextTable;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.Result;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** An answer for a terminal, and its {@code report.html}. */
record AnswerPage(Answer answer) {
  String text() {
    var words = new AnswerWords(answer);
    return "%s\n\n%s\n\n%s%s"
        .formatted(
            (answer.question.text() + "\n" + answer.question.description()).strip(),
            String.join("\n", words.conclusions()),
            summary().toText(),
            words.caveats().stream().map(each -> "\n" + each).collect(joining("", "", "\n")));
  }

  String html() {
    var words = new AnswerWords(answer);
    var sections = new ArrayList<Report.Section>();
    sections.add(
        new Report.Section(
            "The answer", "", words.conclusions(), words.caveats(), List.of(), List.of(summary())));
    answer.findings.stream()
        .collect(groupingBy(each -> each.of().workload(), LinkedHashMap::new, toList()))
        .forEach(
            (workload, findings) ->
                sections.add(
                    new Report.Section(
                        workload,
                        findings.get(0).of().description(),
                        findings.stream().map(words::explanation).toList(),
                        List.of(),
                        findings.stream().map(AnswerPage::losses).toList(),
                        List.of(choices(findings)))));
    var method = new ArrayList<>(answer.question.notes());
    method.add(
        "Every variant has the fastest parallel layout that its scenario's plan keys allow, and then its best software. Intervals hold 80%% of %s draws of the fitted and assumed parameters, with layout and software kept. Made by acesim %s."
            .formatted(answer.question.draws(), Catalog.version()));
    if (answer.confirmation.isEmpty() && answer.question.confirm().isPresent()) {
      method.add("No case has been confirmed at sampled: add --confirm.");
    }
    sections.add(new Report.Section("Method", method, List.of(), List.of()));
    return Report.page(
            answer.question.text(), sections, Map.of("subject", answer.question.description()))
        .html();
  }

  private Listing summary() {
    Question question = answer.question;
    var rows = new ArrayList<List<String>>();
    for (Finding each : answer.findings) {
      rows.add(
          List.of(
              each.of().workload(),
              each.of().machine(),
              each.baseline().name(),
              Units.formatSeconds(each.baseline().seconds()),
              withInterval(each.gain()),
              each.verdict().words(),
              each.bound().map(AnswerWords::times).orElse("-"),
              each.lead().map(Finding.SpeedUp::over).orElse("-"),
              each.lead().map(AnswerPage::withInterval).orElse("-")));
    }
    return new Listing(
        "Speed-ups at equal area, with their 80% intervals",
        "lllrrlrlr",
        List.of(
            "workload",
            "machine",
            "best today",
            "its step",
            question.candidate() + " over it",
            "verdict",
            question.bound().orElse("bound"),
            "best rival",
            question.candidate() + " over that"),
        rows);
  }

  private static String withInterval(Finding.SpeedUp speedUp) {
    return "%s (%s to %s)"
        .formatted(
            times(speedUp.value()),
            TextTable.fixed(speedUp.interval().low(), 3),
            TextTable.fixed(speedUp.interval().high(), 3));
  }

  /** The computation that all need is left out, since it would dwarf the parts that differ. */
  private static Figure losses(Finding finding) {
    var parts = new LinkedHashMap<String, ToDoubleFunction<Result.Breakdown>>();
    parts.put("contention", Result.Breakdown::totalContention);
    parts.put("exposed communication", Result.Breakdown::exposedCommunication);
    parts.put("idle", Result.Breakdown::idle);
    parts.put("more computation", time -> time.compute() - finding.leastComputeSeconds());
    var series = new LinkedHashMap<String, List<Double>>();
    parts.forEach(
        (name, part) ->
            series.put(
                name,
                finding.contenders().stream()
                    .map(each -> part.applyAsDouble(each.result().breakdown()))
                    .toList()));
    // The first two stay, since a single series would have no legend.
    for (String name : List.of("idle", "more computation")) {
      series.remove(name, Collections.nCopies(finding.contenders().size(), 0.0));
    }
    return new Figure(
        Figure.Kind.STACKED_BARS,
        "%s: communication's cost in a step of %s"
            .formatted(finding.of().machine(), Units.formatSeconds(finding.baseline().seconds())),
        new Figure.Axis(
            new Figure.Label("variant", ""),
            finding.contenders().stream().map(Contender::name).toList(),
            List.of()),
        new Figure.Label("time", "s"),
        "",
        series);
  }

  private static Listing choices(List<Finding> findings) {
    var rows = new ArrayList<List<String>>();
    for (Finding finding : findings) {
      for (Contender each : finding.contenders()) {
        rows.add(
            List.of(
                finding.of().machine(),
                each.name(),
                Units.formatSeconds(each.seconds()),
                times(finding.baseline().seconds() / each.seconds()),
                each.layout().map(chosen -> chosen.layout().text()).orElse("-"),
                each.tuned().chosen().entrySet().stream()
                    .map(setting -> setting.getKey() + "=" + setting.getValue())
                    .collect(joining(" "))));
      }
    }
    return new Listing(
        "What each variant chose, and its speed-up before it gives up any area",
        "llrrll",
        List.of("machine", "variant", "step", "speed-up", "layout", "software"),
        rows);
  }
}
