package io.acesim.cli;

import static java.util.Objects.requireNonNull;

import io.acesim.core.output.RelativePaths;
import io.acesim.report.Figure;
import io.acesim.report.Listing;
import io.acesim.report.Page;
import io.acesim.report.Report;
import io.acesim.report.TextTable;
import io.acesim.validation.Prediction;
import io.acesim.validation.RowResult;
import io.acesim.validation.Score;
import io.acesim.validation.Validation;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A validation as tables and as a page with a plot for each figure. */
final class ValidationReport {
  private static final int WORST_ROWS = 10;

  /** The unit that a table's column ends in, as a multiple of an SI one if it is that. */
  private record Unit(String name, double scale) {
    static Unit of(Score score) {
      return switch (score.column().substring(score.column().lastIndexOf('_') + 1)) {
        case "s" -> new Unit("s", 1);
        case "us" -> new Unit("s", 1e-6);
        case "ns" -> new Unit("s", 1e-9);
        case "GBps" -> new Unit("B/s", 1e9);
        case "cycles" -> new Unit("cycles", 1);
        case "cycle" -> new Unit("flits/node/cycle", 1);
        case "slowdown" -> new Unit("×", 1);
        default -> new Unit("", 1);
      };
    }

    String amount(double value) {
      return Listing.amount(scale * value, name);
    }
  }

  private ValidationReport() {}

  /** Each figure's error, over all rows and then by machine if there are several. */
  static Listing scores(Validation validation) {
    var rows = new ArrayList<List<String>>();
    for (Score score : validation.scores()) {
      rows.add(
          cells(
              score.figure(),
              score,
              score.hasTarget() ? TextTable.percent(score.allowedMeanError()) : "none"));
      Map<String, Score> byMachine = validation.byMachine(score);
      if (byMachine.size() > 1) {
        byMachine.forEach((machine, part) -> rows.add(cells("  " + machine, part, "")));
      }
    }
    return new Listing(
        "Errors in " + validation.table(),
        "lrrrrl",
        List.of("figure", "rows", "mean error", "target", "worst", "worst row"),
        rows);
  }

  /** The comparisons that are furthest off, among the figures that have a target. */
  static Listing worstRows(Validation validation) {
    Map<String, Unit> targeted =
        validation.scores().stream()
            .filter(Score::hasTarget)
            .collect(Collectors.toMap(Score::figure, Unit::of));
    List<List<String>> rows =
        validation.rows().stream()
            .flatMap(
                row ->
                    row.comparisons().entrySet().stream()
                        .filter(each -> targeted.containsKey(each.getKey()))
                        .map(each -> Map.entry(row, each)))
            .sorted(
                Comparator.comparingDouble(each -> -Math.abs(each.getValue().getValue().error())))
            .limit(WORST_ROWS)
            .map(
                each -> {
                  RowResult.Comparison pair = each.getValue().getValue();
                  Unit unit = requireNonNull(targeted.get(each.getValue().getKey()));
                  return List.of(
                      each.getKey().id(),
                      each.getValue().getKey(),
                      unit.amount(pair.predicted()),
                      unit.amount(pair.reference()),
                      TextTable.percent(pair.error()),
                      each.getKey().settings());
                })
            .toList();
    return new Listing(
        "Worst rows",
        "llrrrl",
        List.of("row", "figure", "predicted", "reference", "error", "settings"),
        rows);
  }

  /** For saving in {@code folder}, from which its notes name the {@code inputs}. */
  static Page page(Validation validation, List<Path> inputs, Path folder) {
    List<String> caveats =
        validation.notes().stream()
            .map(note -> RelativePaths.inSentence(note, inputs, folder))
            .toList();
    long skipped =
        validation.rows().stream()
            .filter(row -> row.prediction() instanceof Prediction.Skipped)
            .count();
    String counts =
        "%s rows were predicted from their settings alone, and %s skipped.%s"
            .formatted(
                validation.rows().size() - skipped,
                skipped,
                validation.scores().isEmpty() ? " The table has no results to compare with." : "");
    var sections =
        new ArrayList<>(
            List.of(
                new Report.Section(
                    "",
                    "",
                    List.of(counts),
                    caveats,
                    List.of(),
                    validation.scores().isEmpty() ? List.of() : List.of(scores(validation)))));
    if (!validation.scores().isEmpty()) {
      sections.add(
          new Report.Section(
              "Predicted against reference",
              List.of("A point on the line is exact; one above it is predicted too high."),
              validation.scores().stream().map(score -> plot(validation, score)).toList(),
              List.of(worstRows(validation))));
    }
    String machines =
        validation.rows().stream()
            .map(RowResult::machine)
            .filter(name -> !name.isEmpty())
            .distinct()
            .map(name -> new File(name).getName())
            .collect(Collectors.joining(", "));
    return Report.page(
        "Validation: " + validation.table(),
        sections,
        Map.of("subject", validation.table() + (machines.isEmpty() ? "" : " on " + machines)));
  }

  private static Figure plot(Validation validation, Score score) {
    List<RowResult> rows =
        validation.rows().stream()
            .filter(row -> row.comparisons().containsKey(score.figure()))
            .toList();
    String unit = Unit.of(score).name();
    double scale = Unit.of(score).scale();
    Function<RowResult, RowResult.Comparison> pair =
        row -> requireNonNull(row.comparisons().get(score.figure()));
    var series = new LinkedHashMap<String, List<Double>>();
    rows.stream()
        .map(RowResult::machine)
        .distinct()
        .forEach(
            machine ->
                series.put(
                    machine.isEmpty() ? "rows" : machine,
                    rows.stream()
                        .map(
                            row ->
                                row.machine().equals(machine)
                                    ? scale * pair.apply(row).predicted()
                                    : Double.NaN)
                        .toList()));
    return new Figure(
        Figure.Kind.PARITY,
        "%s: %s mean error".formatted(score.figure(), TextTable.percent(score.meanError())),
        new Figure.Axis(
            new Figure.Label("reference", unit),
            rows.stream().map(row -> row.id() + ": " + row.settings()).toList(),
            rows.stream().map(row -> scale * pair.apply(row).reference()).toList()),
        new Figure.Label("predicted", unit),
        "machine",
        series);
  }

  private static List<String> cells(String name, Score score, String target) {
    return List.of(
        name,
        Integer.toString(score.rows()),
        TextTable.percent(score.meanError()),
        target,
        TextTable.percent(score.worstError()),
        score.worstRow());
  }
}
