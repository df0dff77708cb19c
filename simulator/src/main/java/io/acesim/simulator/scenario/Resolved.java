package io.acesim.simulator.scenario;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.extension.Addition;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A scenario laid on its preset and the defaults, so that every key has a value. */
public final class Resolved {
  /** The newest format of scenarios, machine files and results that this release reads. */
  public static final int SCHEMA = 1;

  static final Section KEYS = new Section("");

  /** Those that are listed after the machine and the collectives. */
  static final Section RUN_KEYS = new Section("");

  private static final Type<Field> MAPPING = Types.of("a mapping", field -> field);
  private static final Key<Integer> FORMAT =
      KEYS.key(
          "schema",
          Types.of("1", field -> field.integer(1, Integer.MAX_VALUE)),
          "the version of the scenario format");
  public static final Key<String> DESCRIPTION =
      KEYS.key("description", Types.TEXT, "a line about the scenario, for people");
  static final Key<Boolean> OVERLAP =
      RUN_KEYS.key(
          "overlap",
          Types.BOOLEAN,
          "whether communication may run beside computation",
          "true",
          "default");
  public static final Key<Fidelity> FIDELITY =
      RUN_KEYS.key(
          "fidelity",
          Types.choice(Fidelity.class),
          "flow is fast, by rates; cycle follows every burst, flit, tile and chunk; sampled runs flow on rates from windows at cycle",
          "flow",
          "default");
  public static final Key<Double> SAMPLING_BUDGET =
      RUN_KEYS
          .only(Condition.is("fidelity", "sampled"))
          .key(
              "sampling.budget",
              Types.of("a time, as in 10 min", field -> Time.seconds((double) field.picoseconds())),
              "the most processor time that windows may take, as estimated from their bytes; what it leaves out rests on flow",
              "10 min",
              "default");
  public static final Key<Boolean> FOLD =
      RUN_KEYS.key(
          "fold",
          Types.BOOLEAN,
          "whether ranks that cannot be told apart are simulated once",
          "true",
          "default");
  public static final Key<Field> WORKLOAD =
      RUN_KEYS.key("workload", MAPPING, "a model, a file, a program or a list of ops");
  static final Key<Field> COMPARE =
      RUN_KEYS.key("compare", MAPPING, "named variants, each a set of changed keys");
  public static final Key<Field> PLAN =
      RUN_KEYS.key("plan", MAPPING, "settings for acesim plan; a run ignores them");
  static final Key<List<String>> GIVEN =
      RUN_KEYS.key(
          "given",
          Types.list(Types.TEXT),
          "in a saved scenario, the machine and collectives keys that the user set; a preset or a default supplied the rest");
  static final Key<String> PRESET =
      KEYS.key(
          "machine.preset",
          Types.openChoice(Bundle.MACHINES),
          "the bundled machine, or machine file, that the keys beside it override");
  public static final Key<Boolean> DERIVE =
      KEYS.key(
          "machine.derive",
          Types.BOOLEAN,
          "whether flow's efficiencies are replaced by those measured at cycle; a changed DRAM or network key moves them anyway",
          "false",
          "default");

  private final Context context;
  private final Keys keys;
  private final Presets presets;
  private final Field root;

  Resolved(ScenarioDocument document) {
    context = document.context();
    keys = Keys.of(context);
    presets = new Presets(keys, context, Deratings.isLongJob(document.tree()));
    var written = new Field("", document.tree());
    requireSchema(written);
    keys.check(written, "");
    Node.Mapping machine =
        presets.laid(
            written
                .find("machine")
                .map(Field::mapping)
                .orElse(new Node.Mapping(Map.of(), written.node().origin())),
            document.machineAsRead());
    machine = DeviceGroups.resolved(new Field("machine", machine), keys, presets::laid);
    machine = UnlikeRanks.resolved(new Field("machine", machine), keys, presets::laid);
    Node.Mapping tree =
        Trees.merged(Keys.BUILT_IN.defaults(), document.tree()).with("machine", machine);
    // Only the plugins chosen are written out, so that a result opens without the others.
    for (Addition<?> addition : context.additions().all()) {
      List<String> path = Trees.path(addition.path(), tree.origin());
      Optional<Node> defaults = Trees.find(keys.defaults(), path);
      if (defaults.isPresent()
          && Condition.has(new Field("", tree), addition.slot().key(), addition.name())) {
        tree =
            Trees.merged(
                Trees.with(new Node.Mapping(Map.of(), tree.origin()), path, defaults.get()), tree);
      }
    }
    List<String> given =
        new Applicability(keys, document, new Field("", tree)).effective(presets.handWritten);
    if (document.knowsGiven()) {
      Origin origin = tree.origin();
      tree =
          tree.with(
              GIVEN.name(),
              new Node.Sequence(
                  given.stream()
                      .filter(
                          key ->
                              key.matches("(machine|collectives)\\..*")
                                  && !key.equals(PRESET.name()))
                      .<Node>map(key -> new Node.Scalar(key, false, origin))
                      .toList(),
                  origin));
    }
    root = new Field("", keys.ordered(tree, ""), context.guard());
  }

  private Resolved(Resolved other, Node.Mapping machine) {
    context = other.context;
    keys = other.keys;
    presets = other.presets;
    root = new Field("", other.root.mapping().with("machine", machine), context.guard());
  }

  /** Refuses a document written by a later release. */
  public static void requireSchema(Field document) {
    if (FORMAT.find(document).orElse(SCHEMA) > SCHEMA) {
      throw FORMAT
          .field(document)
          .error("this release reads formats up to " + SCHEMA + ". Use a newer acesim.");
    }
  }

  public Field root() {
    return root;
  }

  public Context context() {
    return context;
  }

  public Keys keys() {
    return keys;
  }

  /** The same with other keys under {@code machine}. */
  public Resolved withMachine(Node.Mapping machine) {
    return new Resolved(this, machine);
  }

  /** The machine at its top clocks. A run's governor may lower them. */
  public Machine machine() {
    return MachineReader.read(root.get("machine"), context);
  }

  public CollectivePolicy policy(Machine machine) {
    return PolicyReader.read(root, machine, context);
  }

  /** The same with flow's efficiencies true to its chips; see {@link DerivedKeys}. */
  public Resolved derived() {
    Node.Mapping machine = presets.derived.updated(root.get("machine"));
    return withMachine(DERIVE.in(root) ? presets.derived.measured(machine) : machine);
  }

  /** The machine's keys with flow's efficiencies measured afresh. */
  public Node.Mapping measuredMachine() {
    return presets.derived.measured(root.get("machine").mapping());
  }

  /** What a value's declaration or file says of where it comes from, or else where it was set. */
  public String source(String key, Node value) {
    if (value.origin().atLine(0).equals(Keys.DEFAULT)) {
      return requireNonNull(keys.byPath().get(key)).source();
    }
    String local = key.startsWith("machine.") ? key.substring("machine.".length()) : key;
    return Optional.ofNullable(presets.sourcesByFile.get(value.origin().atLine(0)))
        .flatMap(map -> map.find(local))
        .map(Field::text)
        .orElse("set at " + value.origin());
  }
}
