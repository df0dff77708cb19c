package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.core.topology.GroupShape;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The algorithm that a scenario's keys put together: a user's program that fits a collective, or
 * else what is set for its kind, or else the general one.
 */
public record Selection(
    List<MscclProgram> programs,
    boolean anySize,
    Map<CollectiveKind, Algorithm> byKind,
    Algorithm general,
    Directions directions)
    implements Algorithm {
  public static final Section KEYS = new Section("collectives");

  /** A library lays out its own rings and trees, whatever these keys say. */
  private static final Section SPELT_OUT =
      KEYS.only(
          new Condition(
              "to schedules that no library lays out, as with collectives.algorithm: hierarchical",
              List.of("machine.endpoint.library", "machine.endpoint.kind", "collectives.algorithm"),
              scenario ->
                  Condition.has(scenario, "machine.endpoint.library", "none")
                      || !Condition.has(scenario, "machine.endpoint.kind", "sm")
                      || !Condition.has(
                          scenario, "collectives.algorithm", "auto", "ring", "tree", "nvls", "pat")
                      || scenario.findDotted("collectives.per_dimension").isPresent()));

  private static final Key<Hierarchy> HIERARCHY =
      SPELT_OUT.key(
          "hierarchy",
          Types.choice(Hierarchy.class),
          "how an all-reduce uses several dimensions",
          "four-phase",
          "ACE paper (unconfirmed)");
  private static final Map<CollectiveKind, Key<Algorithm>> PER_DIMENSION = perDimensionKeys();
  private static final Key<List<Path>> MSCCL =
      KEYS.key(
          "msccl",
          Types.list(Types.FILE),
          "MSCCL XML files; the first that fits a collective runs it",
          "[]",
          "default");
  private static final Condition WITH_FILES =
      new Condition(
          "with files in collectives.msccl",
          List.of("collectives.msccl"),
          scenario -> !MSCCL.field(scenario.get("collectives")).items().isEmpty());
  private static final Key<Boolean> ANY_SIZE =
      KEYS.only(WITH_FILES)
          .key(
              "msccl_any_size",
              Types.BOOLEAN,
              "whether those files also run outside their minBytes and maxBytes",
              "false",
              "default");
  private static final Key<Directions> DIRECTIONS =
      SPELT_OUT.key(
          "directions",
          Types.choice(Directions.class),
          "the ways that chunks go round a ring",
          "both",
          "default");

  /**
   * Lays the keys under {@code collectives} that bear on schedules over the {@code general}
   * algorithm.
   *
   * @param underRccl whether an MSCCL file's {@code maxBytes} is inclusive, as RCCL takes it
   */
  public static Selection read(Field keys, Algorithm general, boolean underRccl) {
    Hierarchy hierarchy = HIERARCHY.in(keys);

    var byKind = new EnumMap<CollectiveKind, Algorithm>(CollectiveKind.class);
    PER_DIMENSION.forEach(
        (kind, key) -> key.find(keys).ifPresent(rule -> byKind.put(kind, rule.with(hierarchy))));
    return new Selection(
        MSCCL.in(keys).stream()
            .map(file -> MscclProgram.read(file, keys.guard()))
            .map(program -> underRccl ? program.includingMax() : program)
            .toList(),
        ANY_SIZE.in(keys),
        byKind,
        general.with(hierarchy),
        DIRECTIONS.in(keys));
  }

  /** Whether the user has spelt out any schedule, which a library must then leave as it is. */
  public boolean spellsOut() {
    return !programs.isEmpty() || !byKind.isEmpty();
  }

  @Override
  public String description() {
    return general.description();
  }

  @Override
  public Schedule schedule(CollectiveKind kind, GroupShape group, int root) {
    return directions.applyTo(byKind.getOrDefault(kind, general).schedule(kind, group, root));
  }

  @Override
  public List<Schedule> candidates(CollectiveKind kind, GroupShape group, int root, long bytes) {
    for (MscclProgram program : programs) {
      Schedule own = program.schedule();
      if (own.kind() == kind
          && own.members() == group.members()
          && own.root() == root
          && (anySize || program.isMeantFor(bytes))) {
        return List.of(own);
      }
    }
    return byKind.getOrDefault(kind, general).candidates(kind, group, root, bytes).stream()
        .map(directions::applyTo)
        .toList();
  }

  @Override
  public List<String> notes(Predicate<Schedule> used) {
    return programs.stream().map(program -> program.note(used.test(program.schedule()))).toList();
  }

  private static Map<CollectiveKind, Key<Algorithm>> perDimensionKeys() {
    var keys = new EnumMap<CollectiveKind, Key<Algorithm>>(CollectiveKind.class);
    var type =
        Types.of("a list of " + Types.choice(AxisRule.class).range(), Selection::perDimension);
    for (CollectiveKind kind : CollectiveKind.values()) {
      keys.put(kind, KEYS.key("per_dimension." + Names.of(kind), type, "overrides the algorithm"));
    }
    return keys;
  }

  /** The last entry of the list also stands for any dimensions beyond it. */
  private static Algorithm perDimension(Field list) {
    List<AxisRule> rules = list.items().stream().map(item -> item.choice(AxisRule.class)).toList();
    if (rules.isEmpty()) {
      throw list.error("the list is empty.");
    }
    return Hierarchical.of(
            "one for each dimension",
            course -> rules.get(Math.min(course.dimension(), rules.size() - 1)))
        .transposingByAxis();
  }
}
