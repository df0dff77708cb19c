package io.acesim.cli;

import static java.util.stream.Collectors.joining;

import io.acesim.report.TextTable;
import io.acesim.simulator.tuning.AddedHardware;
import io.acesim.simulator.tuning.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A fair comparison, for a terminal. */
final class GainsText {
  private GainsText() {}

  static String table(Comparison comparison, TimeScale scale) {
    var table = new TextTable("lrrrrl");
    table.row("tuned", "time", "total", "software", "hardware", "chose");
    comparison
        .variants()
        .forEach(
            (name, tuned) -> {
              var cells = new ArrayList<>(List.of(name, scale.cell(tuned.result().seconds())));
              cells.addAll(
                  comparison
                      .gain(name)
                      .map(
                          gain ->
                              List.of(
                                  times(gain.total()),
                                  times(gain.software()),
                                  times(gain.hardware())))
                      .orElse(List.of("-", "-", "-")));
              cells.add(settings(tuned.chosen()));
              table.row(cells);
            });
    return "Each with its best software. software: what %s gains by that. hardware: the gain beyond it.\n\n%s"
        .formatted(comparison.variants().keySet().iterator().next(), table);
  }

  static String verdict(Comparison comparison, boolean tuned) {
    return comparison
        .verdict()
        .map(verdict -> (tuned ? "Tuned, " : "As given, ") + sentence(verdict) + "\n")
        .orElse("");
  }

  private static String sentence(Comparison.Verdict verdict) {
    String best = verdict.close().get(0);
    List<String> others = verdict.close().subList(1, verdict.close().size());
    String margin = TextTable.percent(Comparison.CLOSE, 0);
    String quickest = best + " is the quickest that can be built";
    if (others.isEmpty()) {
      return "%s, and no other is within %s.%s"
          .formatted(
              quickest,
              margin,
              verdict.cheapest().map(it -> " It " + adds(it.added()) + ".").orElse(""));
    }
    return "%s. Within %s of it: %s.\n%s"
        .formatted(
            quickest,
            margin,
            String.join(", ", others),
            verdict
                .cheapest()
                .map(
                    it ->
                        "The cheapest of these is %s, which %s."
                            .formatted(it.name(), adds(it.added())))
                .orElse("Only built-in endpoints are priced, so none is named the cheapest."));
  }

  private static String adds(AddedHardware added) {
    return switch (added.kind()) {
      case NOTHING -> "needs no new hardware";
      case DMA_ADDERS -> "needs adders in the DMA engines";
      case MEMORY_ADDERS -> "needs adders beside memory";
      case ENGINE -> "needs an engine of about " + TextTable.fixed(added.areaMm2(), 1) + " mm2";
    };
  }

  private static String settings(Map<String, String> chosen) {
    return chosen.isEmpty()
        ? "-"
        : chosen.entrySet().stream()
            .map(each -> each.getKey() + "=" + each.getValue())
            .collect(joining(" "));
  }

  private static String times(double ratio) {
    return TextTable.fixed(ratio, 3) + "x";
  }
}
