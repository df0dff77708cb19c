package io.acesim.cli;

import static java.util.stream.Collectors.joining;

import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.report.TextTable;
import io.acesim.simulator.tuning.AddedHardware;
import io.acesim.simulator.tuning.Comparison;
import io.acesim.simulator.tuning.EqualCost;
import io.acesim.simulator.tuning.Tuned;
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

  /** Empty unless they were asked for. */
  static String intervals(Comparison comparison) {
    if (comparison.intervals().isEmpty()) {
      return "";
    }
    var table = new TextTable("lrrl").row("system", "hardware", "80% interval", "depends most on");
    comparison.intervals().entrySet().stream()
        .skip(1)
        .forEach(
            each ->
                table.row(
                    each.getKey(),
                    times(comparison.gain(each.getKey()).orElseThrow().hardware()),
                    TextTable.fixed(each.getValue().low(), 3)
                        + " to "
                        + TextTable.fixed(each.getValue().high(), 3),
                    each.getValue().influences().stream()
                        .map(it -> it.key() + " " + TextTable.percent(it.share(), 0))
                        .collect(joining(", "))));
    return "With the fitted and assumed parameters drawn together. Percentages are shares of the variance.\n\n%s\n"
        .formatted(table);
  }

  /** Empty unless they were asked for. */
  static String equalCosts(Comparison comparison) {
    var text = new StringBuilder();
    Map.Entry<String, Tuned> first = comparison.variants().entrySet().iterator().next();
    double limitWatts = first.getValue().result().power().limitWatts();
    comparison
        .equalCosts()
        .forEach(
            (budget, byName) -> {
              var table = new TextTable("lrr").row("system", "units", "hardware");
              byName.forEach(
                  (name, each) ->
                      table.row(
                          name,
                          TextTable.fixed(each.units(), 2),
                          times(comparison.hardware(each))));
              text.append(
                  budget == EqualCost.Budget.POWER && Double.isFinite(limitWatts)
                      ? "At equal power. All are held to %s already, and an endpoint's watts come out of the units' clock."
                          .formatted(Units.formatWatts(limitWatts))
                      : "At the %s of %s. What an endpoint adds comes out of the compute units."
                          .formatted(Names.of(budget), first.getKey()));
              text.append("\n\n").append(table).append('\n');
            });
    return text.toString();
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
