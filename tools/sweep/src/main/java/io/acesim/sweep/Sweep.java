package io.acesim.sweep;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InfeasibleException;
import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.core.output.RelativePaths;
import io.acesim.planner.parallelism.LayoutSearch;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.ScenarioDocument;
import io.acesim.sweep.space.Column;
import io.acesim.sweep.space.Combinations;
import io.acesim.sweep.space.Design;
import io.acesim.sweep.space.OneAtATime;
import io.acesim.sweep.space.Space;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A sweep file that has been read. Its points are numbered from 0: each variant of the first
 * design, then of the next. Safe to share among threads.
 */
public final class Sweep implements SweepOutline {
  /**
   * Where a sweep comes from.
   *
   * @param workingFolder what the file's path, and paths in the overrides, are relative to
   */
  public record Source(String file, List<Assignment> overrides, String workingFolder)
      implements Serializable {
    public Source(String file, List<Assignment> overrides) {
      this(file, overrides, "");
    }

    /** The same, for a process that sees the same files from another working folder. */
    public Source anchored() {
      return new Source(file, overrides, Path.of(workingFolder).toAbsolutePath().toString());
    }

    Path path() {
      return Path.of(workingFolder).resolve(file);
    }
  }

  /** A scenario key and its YAML value, from the command line. */
  public record Assignment(String key, String value) implements Serializable {
    /** Reads PATH=VALUE. */
    public static Assignment parse(String text) {
      int equals = text.indexOf('=');
      if (equals < 0) {
        throw new InputException(
            "--set " + text + ": expected PATH=VALUE, such as workload.batch=4.");
      }
      return new Assignment(text.substring(0, equals).strip(), text.substring(equals + 1));
    }
  }

  private static final List<String> KEYS =
      List.of(
          "schema",
          "description",
          "scenario",
          "set",
          "vary",
          "exclude",
          "sample",
          "seed",
          "sensitivity",
          "variants",
          "baseline",
          "seek",
          "best_layout",
          "size",
          "objectives",
          "constraints",
          "refine",
          "plots");

  private final Source source;
  private final List<Path> files;
  private final Fingerprints fingerprints = new Fingerprints();
  private final Field file;
  private final Node written;
  private final Scenario base;

  /** The base, which may hold keys that take effect at only some points. */
  private final Scenario varied;

  private final long seed;
  private final Variants variants;
  private final Space space;
  private final List<Column> settings = new ArrayList<>();
  private final List<Column> figures = new ArrayList<>(Metric.COLUMNS);
  private final Optional<Seek> seek;
  private final Goals goals;
  private final Optional<String> refinement;
  private final boolean choosesLayouts;
  private final List<String> notes = new ArrayList<>();

  private Sweep(Source source, Set<Path> files, Field file, Node written, Optional<Space> given) {
    this.source = source;

    this.file = file;
    this.written = written;
    base = readBase();
    seed = file.find("seed").map(field -> field.whole(0, Long.MAX_VALUE)).orElse(0L);
    variants = new Variants(file, base);
    choosesLayouts = file.find("best_layout").map(Field::bool).orElse(false);
    space = given.orElseGet(this::readSpace);
    varied =
        ScenarioAccess.varying(
            ScenarioAccess.varying(base, space.columns().stream().map(Column::name).toList()),
            file.find("refine").isPresent() ? List.of("fidelity") : List.of());
    int limit = space instanceof OneAtATime ? Findings.ROW_LIMIT : Space.LIMIT;
    if ((long) space.size() * variants.count() > limit) {
      throw file.error("with its variants, this sweep is over the limit of " + limit + " points.");
    }
    settings.addAll(space.columns());
    if (!variants.names().isEmpty()) {
      settings.add(new Column(Row.VARIANT, ""));
      figures.add(1, new Column(Row.SPEEDUP, ""));
    }
    seek = file.find("seek").map(field -> Seek.read(field, figures));
    seek.map(Seek::column).ifPresent(settings::add);
    if (choosesLayouts) {
      settings.add(new Column(Row.LAYOUT, ""));
    }
    requireDistinctColumns();
    goals = Goals.read(file, columns());
    refinement = file.find("refine").map(field -> field.choice(List.of("cycle", "sampled")));
    if (refines() && goals.objectives().isEmpty() && file.find("size").isEmpty()) {
      throw file.get("refine")
          .error("re-runs the Pareto front, so the sweep needs \"objectives\" or \"size\".");
    }
    this.files = List.copyOf(files);
    space.notes().forEach(note -> notes.add(withRelativePaths(note, List.of())));
    noteOverruledKeys();
  }

  public static Sweep load(Path file) {
    return load(new Source(file.toString(), List.of()));
  }

  public static Sweep load(Source source) {
    return load(source, FileGuard.ANY_FILE);
  }

  /** {@code guard} is asked about the files of the sweep and of its points. */
  public static Sweep load(Source source, FileGuard guard) {
    Set<Path> files = Collections.synchronizedSet(new LinkedHashSet<>());
    Field file = YamlReader.read(source.path(), guard.and(files::add));
    Resolved.requireSchema(file);
    file.allowOnly(KEYS);
    return new Sweep(source, files, file, scenarioOf(file), Optional.empty());
  }

  /** From documents that have been read already. */
  static Sweep of(Source source, Field file, Node scenario, Space space) {
    return new Sweep(source, Set.of(), file, scenario, Optional.of(space));
  }

  static Node scenarioOf(Field file) {
    Field named = file.get("scenario");
    return named.node() instanceof Node.Mapping ? named.node() : ScenarioAccess.read(named);
  }

  public Source source() {
    return source;
  }

  /** The first line of its description, or else its file's name. */
  @Override
  public String title() {
    return description().findFirst().orElse(String.valueOf(source.path().getFileName()));
  }

  @Override
  public String subject() {
    return SweepSubject.of(this);
  }

  @Override
  public int size() {
    return space.size() * variants.count();
  }

  @Override
  public List<Column> settingColumns() {
    return settings;
  }

  @Override
  public List<Column> figureColumns() {
    return figures;
  }

  /** The settings and then the figures. */
  List<Column> columns() {
    return Stream.concat(settings.stream(), figures.stream()).toList();
  }

  /** The settings that vary independently of each other, the variant among them. */
  List<String> axes() {
    return Stream.concat(
            space.axes().stream(), Stream.of(Row.VARIANT).limit(variants.names().size()))
        .toList();
  }

  @Override
  public Goals goals() {
    return goals;
  }

  @Override
  public List<String> notes() {
    return notes;
  }

  @Override
  public Scenario scenario(Row row) {
    Scenario scenario = scenario(row.point());
    Scenario found =
        seek.filter(sought -> row.settings().containsKey(sought.key()))
            .map(
                sought ->
                    scenario.with(sought.key(), requireNonNull(row.settings().get(sought.key()))))
            .orElse(scenario);
    String layout = choosesLayouts ? row.text(Row.LAYOUT) : "";
    return layout.isEmpty() ? found : LayoutSearch.replay(found, layout);
  }

  /** A point's scenario, before any seek. */
  public Scenario scenario(int point) {
    return variants.apply(
        point % variants.count(), ScenarioAccess.merged(varied, design(point).changes()));
  }

  /** The description after its first line. */
  String explanation() {
    return description().skip(1).collect(Collectors.joining(" "));
  }

  boolean isSensitivity() {
    return space instanceof OneAtATime;
  }

  boolean isGrid() {
    return !isSensitivity() && file.find("sample").isEmpty();
  }

  /** The column that a reader is most likely to want first. */
  String headline() {
    return seek.map(Seek::key).orElse(variants.count() > 1 ? Row.SPEEDUP : Row.TIME);
  }

  /** The scenario as it was written, before any change. */
  Node written() {
    return written;
  }

  /** The keys that a point's design, variant and seek set. */
  Set<String> changedKeys(int point) {
    var keys = new HashSet<>(ScenarioDocument.keysSetBy(design(point).changes()));
    keys.addAll(variants.writtenKeys(point % variants.count()));
    seekAt(point).ifPresent(sought -> keys.add(sought.key()));
    return keys;
  }

  /** Whether a point's design, variant or seek sets this dotted key. */
  boolean sets(int point, String key) {
    return changedKeys(point).contains(key)
        || variants.thatSet(key).contains(settings(point).getOrDefault(Row.VARIANT, ""));
  }

  boolean choosesLayouts() {
    return choosesLayouts;
  }

  Fingerprints fingerprints() {
    return fingerprints;
  }

  Field file() {
    return file;
  }

  /** What the paths in the sweep file are relative to. */
  Path folder() {
    return Origin.of(source.path()).folder();
  }

  /** Those that loading it read, the sweep file first. */
  List<Path> files() {
    return files.stream().filter(Files::isRegularFile).toList();
  }

  /**
   * {@code text} with the sweep's files and {@code others} named from {@link #folder}, so that it
   * reads the same wherever a point ran.
   */
  String withRelativePaths(String text, Collection<Path> others) {
    return RelativePaths.inSentence(
        text, Stream.concat(files.stream(), others.stream()).toList(), folder());
  }

  /** After how many designs the fastest axis starts again. */
  int period() {
    return space.period();
  }

  long seed() {
    return seed;
  }

  Variants variants() {
    return variants;
  }

  /** Whether the front is to be run again at a finer fidelity. */
  boolean refines() {
    return refinement.isPresent();
  }

  /** The heading of the times that it then takes. */
  String refinedColumn() {
    return "time_s at " + refinement.orElseThrow();
  }

  /** The search to make at a point, if there is one. */
  Optional<Seek> seekAt(int point) {
    return seek.filter(sought -> !sought.isRelative() || !baselinesOf(point).contains(point));
  }

  /** The points that a point's speed-up is over; the fastest of them counts. */
  List<Integer> baselinesOf(int point) {
    return variants.baselines().stream()
        .map(variant -> point - point % variants.count() + variant)
        .toList();
  }

  Map<String, String> settings(int point) {
    var all = new LinkedHashMap<>(design(point).settings());
    if (!variants.names().isEmpty()) {
      all.put(Row.VARIANT, variants.names().get(point % variants.count()));
    }
    return all;
  }

  Row row(int point, Outcome outcome, double baselineSeconds) {
    Map<String, String> all = settings(point);
    if (outcome.rung() != Outcome.NO_RUNG) {
      seek.ifPresent(sought -> all.put(sought.key(), sought.text(outcome.rung())));
    }
    if (!outcome.layout().isEmpty()) {
      all.put(Row.LAYOUT, outcome.layout());
    }
    return outcome.succeeded()
        ? new Row(point, all, outcome.byColumn(baselineSeconds), outcome.remark(), Optional.empty())
        : new Row(point, all, outcome.byColumn(baselineSeconds), "", Optional.of(outcome.remark()));
  }

  private Stream<String> description() {
    return file.find("description").stream().flatMap(field -> field.text().lines());
  }

  private Design design(int point) {
    return space.design(point / variants.count());
  }

  private Scenario readBase() {
    Scenario scenario = ScenarioAccess.of(written, file.guard());
    scenario =
        ScenarioAccess.merged(
            scenario, file.find("set").map(set -> set.mapping().entries()).orElse(Map.of()));
    for (Assignment override : source.overrides()) {
      var origin = new Origin("--set " + override.key(), 0, Path.of(source.workingFolder()));
      scenario =
          ScenarioAccess.with(
              scenario, override.key(), YamlReader.parseValue(override.value(), origin));
    }
    return scenario;
  }

  private Space readSpace() {
    Optional<Field> sensitivity = file.find("sensitivity");
    if (sensitivity.isEmpty()) {
      if (Stream.of("vary", "variants", "seek").allMatch(key -> file.find(key).isEmpty())) {
        throw file.error(
            "there is nothing to sweep. Give \"vary\", \"variants\", \"seek\" or \"sensitivity\".");
      }
      return new Combinations(file, seed);
    }
    for (String key : List.of("vary", "sample", "exclude", "seek")) {
      if (file.find(key).isPresent()) {
        throw file.get(key)
            .error("cannot stand beside \"sensitivity\", which changes one key at a time.");
      }
    }
    return new OneAtATime(sensitivity.get(), base, this::isValid);
  }

  private boolean isValid(Design design) {
    try {
      for (int variant = 0; variant < variants.count(); variant++) {
        variants.apply(variant, ScenarioAccess.merged(base, design.changes())).validate();
      }
      return true;
    } catch (InputException refused) {
      return choosesLayouts && refused instanceof InfeasibleException;
    }
  }

  private void requireDistinctColumns() {
    var names = new HashSet<>(ResultsTable.OWN_COLUMNS);
    for (Column column : columns()) {
      if (!names.add(column.name())) {
        throw file.error(
            "\"" + column.name() + "\" would name two columns. Vary it, or seek it, once.");
      }
    }
  }

  private void noteOverruledKeys() {
    for (Assignment override : source.overrides()) {
      if (settings.stream().anyMatch(column -> column.name().equals(override.key()))) {
        notes.add("--set " + override.key() + " gives way to the sweep's own values for that key.");
      }
    }
    for (Column column : space.columns()) {
      List<String> names = variants.thatSet(column.name());
      if (names.size() == variants.count()) {
        throw file.get("variants")
            .error("every variant sets " + column.name() + ", so varying it does nothing.");
      } else if (!names.isEmpty()) {
        notes.add(
            column.name()
                + " does not reach "
                + String.join(", ", names)
                + ": a variant's own value comes last.");
      }
    }
  }
}
