package io.acesim.validation;

import io.acesim.core.Parallel;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table's rows as the model predicts them.
 *
 * @param table the kind of table, such as {@code hbm}
 * @param scores empty when the table has no results of its own
 * @param notes what was left out of the file, or inferred
 */
public record Validation(
    String table, List<RowResult> rows, List<Score> scores, List<String> notes) {
  /** Simulates every row, on all cores. */
  public static Validation run(Path csv) {
    return run(csv, Runtime.getRuntime().availableProcessors());
  }

  public static Validation run(Path csv, int threads) {
    return run(csv, Testbed.AS_GIVEN, LogHints.NONE, threads);
  }

  /** Simulates every row of a table or of an nccl-tests log. */
  public static Validation run(Path file, Testbed testbed, LogHints hints, int threads) {
    Measurements data = Measurements.read(file, testbed, hints);
    if ((testbed.machine().isPresent() || !testbed.settings().isEmpty())
        && data.kind(testbed).fitParameters().isEmpty()) {
      throw Origin.of(file)
          .error(
              "the "
                  + data.kind(testbed).name()
                  + " table describes its own hardware, so --machine and --set do not apply.");
    }
    return run(data, testbed, threads);
  }

  static Validation run(Path csv, int threads, List<TableKind> kinds) {
    Table table = Table.read(csv);
    return run(
        new Measurements(table, List.of()),
        TableKinds.recognise(table, kinds),
        FileGuard.MISSING,
        threads);
  }

  static Validation run(Measurements data, Testbed testbed, int threads) {
    return run(data, data.kind(testbed), testbed.guard(), threads);
  }

  private static Validation run(Measurements data, TableKind kind, FileGuard guard, int threads) {
    return of(
        kind,
        Parallel.map(
            data.table().rows().stream()
                .map(row -> plan(kind, new Row(row.origin(), row.cells(), guard)))
                .toList(),
            threads,
            "result",
            Supplier::get),
        data.notes());
  }

  static Validation of(TableKind kind, List<RowResult> rows, List<String> notes) {
    return new Validation(
        kind.name(),
        rows,
        kind.figures().stream()
            .flatMap(
                figure ->
                    Score.of(figure.name(), figure.column(), figure.allowedMeanError(), rows)
                        .stream())
            .toList(),
        Stream.concat(notes.stream(), rows.stream().flatMap(Validation::misfit)).toList());
  }

  public Optional<Score> score(String figure) {
    return scores.stream().filter(score -> score.figure().equals(figure)).findFirst();
  }

  /** A score taken apart by machine, in the order of their first rows. */
  public Map<String, Score> byMachine(Score whole) {
    return apart(whole, RowResult::machine);
  }

  /** The same by any name that a row has. */
  Map<String, Score> apart(Score whole, Function<RowResult, String> name) {
    var parts = new LinkedHashMap<String, Score>();
    rows.stream()
        .collect(Collectors.groupingBy(name, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (key, own) ->
                Score.of(whole.figure(), whole.column(), whole.allowedMeanError(), own)
                    .ifPresent(part -> parts.put(key, part)));
    return parts;
  }

  /** The document that {@code validate --json} prints. */
  public Map<String, Object> toData() {
    return Documents.map(
        "table",
        table,
        "rows",
        rows.stream().map(RowResult::toData).toList(),
        "errors",
        scores.stream().map(Score::toData).toList(),
        "notes",
        notes);
  }

  private static Supplier<RowResult> plan(TableKind kind, Row row) {
    Supplier<Prediction> simulation = kind.read(row);
    var references = new LinkedHashMap<Metric, Double>();
    kind.figures()
        .forEach(figure -> figure.reference(row).ifPresent(value -> references.put(figure, value)));
    return () -> {
      Prediction prediction =
          new Field("", new Node.Scalar("", false, row.origin())).blame(simulation);
      Map<String, Number> values =
          prediction instanceof Prediction.Values found ? found.byColumn() : Map.of();
      var comparisons = new LinkedHashMap<String, RowResult.Comparison>();
      references.forEach(
          (figure, reference) -> {
            Number predicted = values.get(figure.column());
            if (predicted != null) {
              comparisons.put(
                  figure.name(), new RowResult.Comparison(predicted.doubleValue(), reference));
            }
          });
      String settings =
          kind.requiredColumns().stream()
              .filter(column -> !row.text(column).isEmpty())
              .map(column -> column + "=" + row.text(column))
              .collect(Collectors.joining(" "));
      return new RowResult(row.id(), row.text("machine"), settings, prediction, comparisons);
    };
  }

  private static Stream<String> misfit(RowResult row) {
    return row.prediction() instanceof Prediction.Values values
        ? values.neededBytes().stream()
            .mapToObj(
                bytes ->
                    "Row %s was measured, but by acesim's memory model it would not fit: a rank needs %s. It is timed all the same."
                        .formatted(row.id(), Units.formatBinaryBytes((double) bytes)))
        : Stream.empty();
  }
}
