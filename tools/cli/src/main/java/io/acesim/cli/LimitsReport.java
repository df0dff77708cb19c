package io.acesim.cli;

import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.report.Figure;
import io.acesim.report.Listing;
import io.acesim.report.Report;
import io.acesim.report.TextTable;
import io.acesim.simulator.CriticalPath;
import io.acesim.simulator.Doublings.Doubled;
import io.acesim.simulator.ExplainedCollective;
import io.acesim.simulator.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What doubling each resource buys, for a terminal or a page. */
record LimitsReport(Result asGiven, List<Doubled> ranked, List<ExplainedCollective> collectives) {
  /** A smaller speed-up is no reason to build anything. */
  private static final double WORTHWHILE = 1.01;

  private static final int SHOWN_KEYS = 1;
  private static final int MOST_BARS = 7;

  String toText() {
    String arithmetic =
        collectives.isEmpty()
            ? ""
            : "\nThe collective that takes longest in all; explain --collectives shows every one.\n\n"
                + CollectiveReport.text(collectives.subList(0, 1));
    return String.join("\n", summary()) + "\n\n" + table(SHOWN_KEYS).toText() + arithmetic;
  }

  String toHtml(String title, String subject, List<String> notes) {
    List<Doubled> ran =
        ranked.stream().filter(each -> each.refusal().isEmpty()).limit(MOST_BARS).toList();
    var gains =
        new Figure(
            Figure.Kind.BARS,
            "The largest gains from doubling one resource",
            new Figure.Axis(
                new Figure.Label("resource", ""),
                ran.stream().map(each -> each.resource().key()).toList(),
                List.of()),
            new Figure.Label("faster by", "%"),
            "",
            Map.of("faster by", ran.stream().map(each -> 100 * (each.speedUp() - 1)).toList()));
    var sections = new ArrayList<Report.Section>();
    sections.add(
        new Report.Section(
            "", "", summary(), notes, List.of(gains), List.of(table(Integer.MAX_VALUE))));
    collectives.forEach(each -> sections.add(CollectiveReport.section(each)));
    return Report.page(title, sections, Documents.map("subject", subject)).html();
  }

  List<String> refusals() {
    return ranked.stream()
        .flatMap(
            each ->
                each.refusal().stream()
                    .map(
                        why ->
                            "Doubling " + each.resource().description() + " was refused: " + why))
        .toList();
  }

  private List<String> summary() {
    String best =
        ranked.stream()
            .findFirst()
            .filter(first -> first.speedUp() >= WORTHWHILE)
            .map(
                first ->
                    "Doubling %s buys most: %s.".formatted(first.resource().key(), speedUp(first)))
            .orElse("No resource, doubled alone, buys 1%.");
    return List.of(
        Units.formatSeconds(asGiven.seconds()) + " as given. " + best, asGiven.bottleneck());
  }

  private Listing table(int shownKeys) {
    return new Listing(
        "Each resource doubled in turn; launch, latency and the host's time are halved",
        "lrrrl",
        List.of("resource", "speed-up", "time", "its share", "as set by"),
        ranked.stream()
            .map(
                each ->
                    List.of(
                        each.resource().key(),
                        speedUp(each),
                        Listing.amount(each.seconds(), "s"),
                        share(each),
                        settings(each, shownKeys)))
            .toList());
  }

  private String share(Doubled doubled) {
    double seconds =
        asGiven.criticalPath().parts().stream()
            .filter(part -> part.bound() == doubled.resource())
            .mapToDouble(CriticalPath.Cause::seconds)
            .sum();
    return seconds == 0 ? "-" : TextTable.percent(seconds / asGiven.seconds());
  }

  private static String speedUp(Doubled doubled) {
    return doubled.refusal().isPresent() ? "refused" : TextTable.fixed(doubled.speedUp(), 3) + "x";
  }

  private static String settings(Doubled doubled, int shown) {
    int more = doubled.settings().size() - shown;
    return doubled.settings().isEmpty()
        ? "every gap on the host"
        : doubled.settings().entrySet().stream()
            .limit(shown)
            .map(each -> each.getKey() + "=" + each.getValue().replace(" ", ""))
            .collect(Collectors.joining(", ", "", more > 0 ? " and " + more + " more" : ""));
  }
}
