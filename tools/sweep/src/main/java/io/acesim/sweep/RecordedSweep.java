package io.acesim.sweep;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InputException;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.Subject;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.Trees;
import io.acesim.sweep.space.Column;
import io.acesim.sweep.space.Combinations;
import io.acesim.sweep.space.OneAtATime;
import io.acesim.sweep.space.Space;
import io.acesim.sweep.space.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A sweep as its {@code sweep.json} recorded it. It reads neither the sweep file nor the scenario
 * file, so editing those changes no point.
 */
public final class RecordedSweep implements SweepOutline {
  /** A change to one of these alters defaults that the first point's scenario has filled in. */
  private static final Set<String> STRUCTURAL =
      Set.of("machine", "machine.preset", "workload", "workload.model", "workload.file");

  private final Path file;
  private final Field record;
  private final Field sweep;
  private final long seed;
  private final List<Column> settings = new ArrayList<>();
  private final List<Column> figures;

  /** How many points each design of the grid has. */
  private final int variants;

  /** Empty for a sensitivity run, whose rows name their own changes. */
  private final Optional<Space> grid;

  /** {@code heading} is that of the {@code results.csv} beside the file. */
  public RecordedSweep(Path file, Field record, List<String> heading) {
    this.file = file;
    this.record = record;
    Resolved.requireSchema(record);
    sweep = record.get("sweep");
    seed = record.get("seed").whole(0, Long.MAX_VALUE);
    grid =
        sweep.find("sensitivity").isPresent()
            ? Optional.empty()
            : Optional.of(new Combinations(sweep, seed));
    variants = grid.isEmpty() ? 1 : variantsIn(record, grid.get());
    List<String> names =
        heading.stream().filter(name -> !ResultsTable.OWN_COLUMNS.contains(name)).toList();
    int time = names.indexOf(Row.TIME);
    figures = names.stream().skip(time).map(ResultsTable::figure).toList();
    var known = new HashMap<String, Column>();
    grid.ifPresent(space -> space.columns().forEach(column -> known.put(column.name(), column)));
    sweep
        .find("seek")
        .map(field -> Seek.read(field, figures).column())
        .ifPresent(column -> known.put(column.name(), column));
    names.stream()
        .limit(time)
        .forEach(name -> settings.add(known.getOrDefault(name, new Column(name, ""))));
  }

  /** Release 0.1.0 recorded only the number of points. */
  private static int variantsIn(Field record, Space grid) {
    return record
        .find("variant_count")
        .map(count -> count.integer(1, Integer.MAX_VALUE))
        .orElse(Math.max(1, record.get("points").integer(0, Integer.MAX_VALUE) / grid.size()));
  }

  /** The first line of its description, or else its folder's name. */
  @Override
  public String title() {
    return sweep
        .find("description")
        .flatMap(field -> field.text().lines().findFirst())
        .orElse(String.valueOf(folder().getFileName()));
  }

  @Override
  public String subject() {
    return record
        .find("subject")
        .map(Field::text)
        .orElseGet(() -> "The first point: " + Subject.ofRecorded(firstScenario().plain()).text());
  }

  @Override
  public List<String> notes() {
    return Stream.concat(
            listed(SweepRecord.SIZING).map(sizing -> sizing.get("summary")), listed("notes"))
        .map(Field::text)
        .toList();
  }

  @Override
  public int size() {
    return record.get("points").integer(0, Integer.MAX_VALUE);
  }

  @Override
  public List<Column> settingColumns() {
    return settings;
  }

  @Override
  public List<Column> figureColumns() {
    return figures;
  }

  @Override
  public Goals goals() {
    return Goals.read(sweep, Stream.concat(settings.stream(), figures.stream()).toList());
  }

  /** A line of {@code results.csv} by heading, with its settings as they were typed. */
  public Row row(Map<String, String> cells) {
    int point = Integer.parseInt(cells.getOrDefault("point", ""));
    Map<String, String> written =
        grid.filter(space -> point >= 0 && point / variants < space.size())
            .map(space -> space.design(point / variants).settings())
            .orElse(Map.of());
    var texts = new LinkedHashMap<String, String>();
    for (Column column : settings) {
      String cell = cells.getOrDefault(column.name(), "");
      String own = written.getOrDefault(column.name(), "");
      String unit =
          grid.isEmpty() && column.name().equals(OneAtATime.VALUE)
              ? unitOf(cells.getOrDefault(OneAtATime.KEY, ""))
              : column.unit();
      if (!cell.isEmpty()) {
        texts.put(column.name(), isCellOf(cell, own) ? own : withUnit(cell, unit));
      }
    }
    var numbers = new HashMap<String, Double>();
    for (Column column : figures) {
      String cell = cells.getOrDefault(column.name(), "");
      if (!cell.isEmpty()) {
        numbers.put(column.name(), ResultsTable.number(cell));
      }
    }
    return new Row(
        point,
        texts,
        numbers,
        "",
        Optional.ofNullable(cells.get("error")).filter(text -> !text.isEmpty()));
  }

  @Override
  public Scenario scenario(Row row) {
    var inputs = new RecordedInputs(record, folder());
    Optional<Path> source = inputs.sweepFolder();
    Sweep again =
        source.map(from -> asWritten(from, row)).orElseGet(() -> fromFirstPoint(inputs, row));
    int variant = row.point() % again.variants().count();
    int point = grid.isPresent() ? row.point() : again.size() - again.variants().count() + variant;
    if (source.isEmpty()
        && (point >= again.size()
            || !overridesFirstPoint(again, point)
            || !settingsAgree(again, point, row))) {
      throw inputs.refusal();
    } else if (point >= again.size() || !settingsAgree(again, point, row)) {
      throw Origin.of(file)
          .error(
              "has no point with the settings that results.csv gives for point "
                  + row.point()
                  + ".");
    }
    return again.scenario(new Row(point, row.settings(), row.figures(), "", row.failure()));
  }

  private Stream<Field> listed(String key) {
    return record.find(key).stream().flatMap(list -> list.items().stream());
  }

  private static boolean settingsAgree(Sweep again, int point, Row row) {
    return again.settings(point).entrySet().stream()
        .allMatch(each -> isCellOf(row.text(each.getKey()), each.getValue()));
  }

  /** A table holds a quantity as a bare number, and guards text that looks like a formula. */
  private static boolean isCellOf(String cell, String setting) {
    return Column.cell(setting).equals(Column.cell(cell)) || cell.equals("'" + setting);
  }

  private Sweep asWritten(Path from, Row row) {
    var written = new Field("", placed(sweep.node(), from), record.guard());
    Field named = written.get("scenario");
    Node scenario =
        record
            .find(SweepRecord.SCENARIO)
            .map(field -> placed(field.node(), Origin.of(from.resolve(named.text())).folder()))
            .orElseGet(() -> Sweep.scenarioOf(written));
    List<Sweep.Assignment> overrides =
        record.get("set").items().stream()
            .map(each -> Sweep.Assignment.parse(each.text()))
            .toList();
    return Sweep.of(
        new Sweep.Source(SweepRun.RECORD, overrides, from.toString()),
        written,
        scenario,
        space(written, row, from));
  }

  /** The first point's scenario has its machine in full, and the sweep's {@code set} applied. */
  private Sweep fromFirstPoint(RecordedInputs inputs, Row row) {
    if (!inputs.intactWhereNamedBy(
        Documents.jsonLine(
            List.of(
                firstScenario().plain(),
                sweep.mapping().without("scenario").without("set").plain())))) {
      throw inputs.refusal();
    }
    var written = new Field("", sweep.mapping().without("set"), record.guard());
    try {
      return Sweep.of(
          new Sweep.Source(file.toString(), List.of()),
          written,
          firstScenario(),
          space(written, row, folder()));
    } catch (InputException unknownVariant) {
      throw inputs.refusal();
    }
  }

  /** Whether nothing that only the first point changed is left in this one. */
  private static boolean overridesFirstPoint(Sweep again, int point) {
    Set<String> own = again.changedKeys(point);
    return point == 0
        || (own.containsAll(again.changedKeys(0)) && own.stream().noneMatch(STRUCTURAL::contains));
  }

  private Space space(Field written, Row row, Path from) {
    if (grid.isPresent()) {
      return new Combinations(written, seed);
    }
    String key = row.text(OneAtATime.KEY);
    Origin origin = new Origin(file.toString(), 0, from);
    return new OneAtATime(
        key.isEmpty()
            ? Map.of()
            : Map.of(key, YamlReader.parseValue(row.text(OneAtATime.VALUE), origin)));
  }

  /** The unit of a key that a sensitivity run changed. */
  private String unitOf(String key) {
    if (key.isEmpty()) {
      return "";
    }
    Stream<Node> written =
        sweep.get("sensitivity").find(key).stream()
            .map(Values::read)
            .flatMap(values -> Stream.of(values.get(0), values.get(values.size() - 1)));
    Optional<Node> own = Trees.find(firstScenario(), Trees.path(key, Origin.of(file)));
    return Column.of(key, Stream.concat(written, own.stream()).map(Values::text)).unit();
  }

  /** The table's bare number, as a scenario would have it, and exactly. */
  private static String withUnit(String cell, String unit) {
    if (unit.isEmpty() || !(Column.cell(cell) instanceof Double value)) {
      return cell;
    }
    String brief =
        switch (unit) {
          case "B" -> Units.formatBinaryBytes(value);
          case "B/s" -> Units.formatBytesPerSecond(value);
          case "s" -> Units.formatSeconds(value);
          default ->
              BigDecimal.valueOf(value).movePointLeft(6).stripTrailingZeros().toPlainString()
                  + " M"
                  + unit;
        };
    return Column.cell(brief).equals(value)
        ? brief
        : BigDecimal.valueOf(value).toPlainString() + " " + unit;
  }

  /** The same keys, with their paths relative to {@code from}. */
  private Node placed(Node node, Path from) {
    return YamlReader.parse(Documents.jsonLine(node.plain()), new Origin(file.toString(), 0, from));
  }

  private Node.Mapping firstScenario() {
    return record.get("first_scenario").mapping();
  }

  private Path folder() {
    return requireNonNull(file.toAbsolutePath().getParent());
  }
}
