package io.acesim.cli;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.TextFiles;
import io.acesim.report.TextTable;
import io.acesim.simulator.scenario.Bundle;
import io.acesim.validation.Accuracy;
import io.acesim.validation.FittedKeys;
import io.acesim.validation.Score;
import io.acesim.validation.Validation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Fills in the page that becomes {@code docs/validation.md}. */
final class AccuracyPage {
  private static final Pattern BLANK = Pattern.compile("\\{\\{([a-z-]+)}}");

  /** The rows that Calculon validates itself on. */
  private static final String CALCULON_SOURCE = "korthikanti-2022";

  private final Accuracy accuracy;

  private AccuracyPage(Accuracy accuracy) {
    this.accuracy = accuracy;
  }

  static String markdown(Accuracy accuracy) {
    var page = new AccuracyPage(accuracy);
    return BLANK
        .matcher(TextFiles.bundled(AccuracyPage.class, "validation.template.md").orElseThrow())
        .replaceAll(blank -> Matcher.quoteReplacement(page.fill(blank.group(1))));
  }

  private String fill(String blank) {
    return switch (blank) {
      case "measured-tpu" -> tpu();
      case "training-by-source" -> trainingBySource();
      case "peers" -> peers();
      case "left-out" -> leftOut();
      case "fitted" -> fitted();
      case "components" -> simulators(List.of("hbm", "noc", "systolic"));
      case "astra" ->
          accuracy.hasLayerTables()
              ? simulators(List.of("astra-sim", Accuracy.ASTRA_TRAINING))
              : simulators(List.of("astra-sim"))
                  + "\n\nThe training table was not run, since `--layer-tables` was not given.";
      default -> byMachine(accuracy.table(blank));
    };
  }

  private static String byMachine(Validation validation) {
    var rows = new ArrayList<List<String>>();
    for (Score score : validation.scores()) {
      Map<String, Score> parts = validation.byMachine(score);
      rows.add(
          cells(
              score.figure(),
              parts.size() == 1 ? parts.keySet().iterator().next() : "all",
              score,
              target(score)));
      if (parts.size() > 1) {
        parts.forEach((machine, part) -> rows.add(cells(score.figure(), machine, part, "")));
      }
    }
    return table("Figure | Machine | Rows | Mean error | Worst | Target", rows);
  }

  private String simulators(List<String> names) {
    return table(
        "Table | Figure | Rows | Mean error | Worst | Target",
        names.stream()
            .flatMap(
                name ->
                    accuracy.table(name).scores().stream()
                        .map(
                            score ->
                                cells("`" + name + ".csv`", score.figure(), score, target(score))))
            .toList());
  }

  private String tpu() {
    return table(
        "All-reduce | Measured, us | Predicted, us | Error",
        accuracy.table("measured-tpu").rows().stream()
            .flatMap(
                row ->
                    row.comparisons().values().stream()
                        .map(
                            pair ->
                                List.of(
                                    row.id(),
                                    TextTable.fixed(pair.reference(), 1),
                                    TextTable.fixed(pair.predicted(), 1),
                                    TextTable.percent(pair.error()))))
            .toList());
  }

  private String trainingBySource() {
    var rows = new ArrayList<List<String>>();
    accuracy
        .trainingBySource()
        .forEach(
            (source, score) ->
                rows.add(cells(score.figure(), "`" + source + "`", score, "").subList(1, 5)));
    return table("Source | Rows | Mean error | Worst", rows);
  }

  private String peers() {
    Score calculon = requireNonNull(accuracy.trainingBySource().get(CALCULON_SOURCE));
    String slowdown = TextTable.percent(accuracy.gemmSlowdown().meanError());
    return table(
        "Figure | acesim | Peer | Its mean error",
        List.of(
            List.of(
                "A GEMM's slowdown beside a collective",
                slowdown,
                "no slowdown, as in ASTRA-sim",
                "25.3%"),
            List.of("", "", "a fixed tax of 15%", "16.3%"),
            List.of("", "", "the best possible constant", "13.5%"),
            List.of(
                "The eight `" + CALCULON_SOURCE + "` training steps",
                "%s, worst %s"
                    .formatted(
                        TextTable.percent(calculon.meanError()),
                        TextTable.percent(calculon.worstError())),
                "Calculon at caa4b11",
                "3.65%, worst 8.87%"),
            List.of(
                "Single operators; the rows differ",
                TextTable.percent(accuracy.longGemms().meanError()) + " on GEMMs from 20 us",
                "LLMCompass, on its own measurements",
                "10.9%")));
  }

  private String leftOut() {
    var rows = new ArrayList<List<String>>();
    for (Accuracy.CrossValidated each : accuracy.crossValidated()) {
      rows.add(cells(each.score().figure(), each.leftOut(), each.score(), target(each.score())));
    }
    List<String> order = rows.stream().map(row -> row.get(0)).toList();
    rows.sort(Comparator.comparingInt(row -> order.indexOf(row.get(0))));
    return table("Figure | Left out | Rows | Mean error | Worst | Target", rows);
  }

  private static String fitted() {
    var rows = new ArrayList<List<String>>();
    addFitted("the defaults", FittedKeys.defaults(), rows);
    Bundle.MACHINES.forEach(
        machine -> addFitted("`" + machine + "`", FittedKeys.of(machine), rows));
    return table("Machine (keys) | Keys | Source", rows);
  }

  private static void addFitted(
      String owner, Map<String, List<FittedKeys.Entry>> bySource, List<List<String>> rows) {
    String heading =
        "%s (%s)".formatted(owner, bySource.values().stream().mapToInt(List::size).sum());
    for (Map.Entry<String, List<FittedKeys.Entry>> group : bySource.entrySet()) {
      String keys =
          group.getValue().stream()
              .map(each -> ("`" + each.key() + "` " + each.value()).strip())
              .collect(Collectors.joining(", "));
      rows.add(List.of(heading, keys, group.getKey()));
      heading = "";
    }
  }

  private static String target(Score score) {
    return !score.hasTarget()
        ? "none"
        : TextTable.percent(score.allowedMeanError()) + (score.holds() ? "" : ", **missed**");
  }

  private static List<String> cells(String first, String second, Score score, String target) {
    return List.of(
        first,
        second,
        Integer.toString(score.rows()),
        TextTable.percent(score.meanError()),
        TextTable.percent(score.worstError()),
        target);
  }

  private static String table(String headings, List<List<String>> rows) {
    return "| "
        + headings
        + " |\n|"
        + "---|".repeat(rows.get(0).size())
        + rows.stream()
            .map(row -> "\n| " + String.join(" | ", row) + " |")
            .collect(Collectors.joining());
  }
}
