package io.acesim.telemetry.server;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InputException;
import io.acesim.core.Units;
import io.acesim.core.input.Csv;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import io.acesim.core.output.RelativePaths;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.sweep.Goals;
import io.acesim.sweep.ResultsTable;
import io.acesim.sweep.Row;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepRun;
import io.acesim.sweep.space.Column;
import io.acesim.telemetry.recording.FlatSettings;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a sweep's folder: {@code sweep.json} and the {@code results.csv} beside it. */
final class SavedSweep {

  /** A change to one of these alters defaults that a recorded scenario has already filled in. */
  private static final Set<String> STRUCTURAL =
      Set.of(
          Row.VARIANT, "machine", "machine.preset", "workload", "workload.model", "workload.file");

  private final Path file;
  private final Field record;
  private final FileAllowlist allowlist;
  private List<String> heading = List.of();

  /** Null until the heading has been read. */
  private @Nullable SweepTable rows;

  private SavedSweep(Path file, FileAllowlist allowlist) {
    this.file = file;
    this.allowlist = allowlist;
    record = new Field("", YamlReader.read(file));
    Resolved.requireSchema(record);
  }

  static SweepTable open(Field path, FileAllowlist allowlist) {
    return allowlist.inside(() -> new SavedSweep(path.file(), allowlist).read());
  }

  private SweepTable read() {
    Path table = file.resolveSibling(SweepRun.RESULTS);
    if (!Files.isRegularFile(FileGuard.check(table))) {
      throw Origin.of(table).error("is missing, so the sweep has no points to show.");
    }
    try (InputStream in = Files.newInputStream(table)) {
      Csv.read(TextFiles.reader(in), ',', Origin.of(table), this::add);
    } catch (IOException e) {
      throw Origin.of(table).error("cannot be read: " + TextFiles.reason(e) + ".");
    }
    if (rows == null) {
      throw Origin.of(table).error("is empty.");
    }
    return rows;
  }

  private void add(List<String> line, Origin origin) {
    if (rows == null) {
      if (!line.containsAll(List.of("point", Row.TIME))) {
        throw origin.error("has no points with a " + Row.TIME + " column.");
      }
      heading = line;
      rows =
          new SweepTable(
              outline(
                  line.stream().filter(name -> !ResultsTable.OWN_COLUMNS.contains(name)).toList()),
              this::scenario);
      return;
    } else if (line.size() != heading.size()) {
      throw origin.error("has %s cells under %s columns.".formatted(line.size(), heading.size()));
    }
    var cells = new HashMap<String, String>();
    for (int i = 0; i < line.size(); i++) {
      cells.put(heading.get(i), line.get(i));
    }
    try {
      rows.add(row(cells, rows.outline));
    } catch (NumberFormatException e) {
      throw origin.error("is not a row that a sweep wrote: " + e.getMessage());
    }
  }

  /** The settings are the columns before the time. */
  private SweepTable.Outline outline(List<String> names) {
    Field sweep = record.get("sweep");
    Map<String, String> first = FlatSettings.of(record.get("first_scenario").mapping().plain());
    int time = names.indexOf(Row.TIME);
    List<Column> settings =
        names.stream()
            .limit(time)
            .map(name -> Column.of(name, Stream.ofNullable(first.get(name))))
            .toList();
    List<Column> figures = names.stream().skip(time).map(ResultsTable::figure).toList();
    return new SweepTable.Outline(
        sweep
            .find("description")
            .flatMap(field -> field.text().lines().findFirst())
            .orElse(String.valueOf(requireNonNull(file.getParent()).getFileName())),
        record.get("points").integer(0, Integer.MAX_VALUE),
        settings,
        figures,
        Goals.read(sweep, Stream.concat(settings.stream(), figures.stream()).toList()));
  }

  private static Row row(Map<String, String> cells, SweepTable.Outline outline) {
    var settings = new LinkedHashMap<String, String>();
    outline
        .settings()
        .forEach(
            column ->
                settings.put(
                    column.name(), typed(cells.getOrDefault(column.name(), ""), column.unit())));
    var figures = new HashMap<String, Double>();
    for (Column column : outline.figures()) {
      String cell = cells.getOrDefault(column.name(), "");
      if (!cell.isEmpty()) {
        figures.put(column.name(), ResultsTable.number(cell));
      }
    }
    Optional<String> failure =
        Optional.ofNullable(cells.get("error")).filter(text -> !text.isEmpty());
    return new Row(
        Integer.parseInt(cells.getOrDefault("point", "")), settings, figures, "", failure);
  }

  /** The table's bare number, as a scenario would have it, and exactly. */
  private static String typed(String cell, String unit) {
    if (unit.isEmpty() || !(Column.cell(cell) instanceof Double value)) {
      return cell;
    }
    String binary = Units.formatBinaryBytes(value);
    return unit.equals("B") && Column.cell(binary).equals(value)
        ? binary
        : new BigDecimal(cell).toPlainString() + " " + unit;
  }

  /** From the sweep file if the served folder has it; or else from the first point's scenario. */
  private Scenario scenario(Row row) {
    Optional<Path> source = sweepFile();
    if (source.isPresent()) {
      List<Sweep.Assignment> overrides =
          record.get("set").items().stream()
              .map(each -> Sweep.Assignment.parse(each.text()))
              .toList();
      String name = String.valueOf(source.get().getFileName());
      String folder = Origin.of(source.get()).folder().toString();
      return Sweep.load(new Sweep.Source(name, overrides, folder)).scenario(row);
    } else if (row.settings().keySet().stream().anyMatch(STRUCTURAL::contains)) {
      throw new InputException(
          "A point of this sweep needs its sweep file, unchanged. Serve a folder that holds that too.");
    }
    Scenario scenario = ScenarioAccess.of(record.get("first_scenario").node());
    for (Map.Entry<String, String> setting : row.settings().entrySet()) {
      scenario =
          ScenarioAccess.with(
              scenario,
              setting.getKey(),
              YamlReader.parseValue(setting.getValue(), Origin.of(file)));
    }
    return scenario;
  }

  /** It is named from the results, or by release 0.1.0 from a working folder likely above them. */
  private Optional<Path> sweepFile() {
    Optional<String> recorded = record.get("inputs_sha256").entries().keySet().stream().findFirst();
    return Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
        .flatMap(folder -> recorded.stream().map(folder::resolve))
        .filter(path -> allowlist.allows(path) && Files.isRegularFile(path))
        .filter(
            path ->
                text(new Field("", YamlReader.read(path)), path)
                    .equals(text(record.get("sweep"), path)))
        .findFirst();
  }

  private static String text(Field sweep, Path sweepFile) {
    return Documents.jsonLine(
        RelativePaths.in(sweep.mapping().plain(), Origin.of(sweepFile).folder()));
  }
}
