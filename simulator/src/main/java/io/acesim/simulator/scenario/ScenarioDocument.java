package io.acesim.simulator.scenario;

import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A scenario as it was written, with the changes made to it since.
 *
 * @param given the dotted keys that the user set; any other in the tree came from a preset
 * @param knowsGiven false for a scenario that was saved without its {@code given}
 * @param machineAsRead the keys under {@code machine}, before any setting changed them
 * @param varied the dotted keys that differ among the runs that this is one of
 */
public record ScenarioDocument(
    Node.Mapping tree,
    List<String> given,
    boolean knowsGiven,
    Node.Mapping machineAsRead,
    List<String> varied,
    Context context) {
  private static final String MACHINE = "machine";
  private static final String PRESET = "machine.preset";

  /** A mapping that has one of these does not build on the mapping that it replaces. */
  private static final List<String> BASES = List.of("preset", "model", "file", "ops", "program");

  /** Reads a scenario, or the scenario inside a saved result. */
  public static ScenarioDocument of(Node node, Context context) {
    var root = new Field("", node);
    if (root.find("time_s").isPresent() && root.find("scenario").isPresent()) {
      Resolved.requireSchema(root);
      root = new Field("", root.get("scenario").mapping());
    }
    if (root.mapping().entries().get(MACHINE) instanceof Node.Mapping stored) {
      root =
          new Field(
              "",
              root.mapping()
                  .with(MACHINE, Migrations.machine(stored, Deratings.isLongJob(root.mapping()))));
    }
    if (root.mapping().entries().get("workload") instanceof Node.Mapping stored) {
      // Every run is now taken to repeat, so a workload need not say so.
      root =
          new Field(
              "",
              root.mapping().with("workload", Migrations.workload(stored.without("continuous"))));
    }
    Node.Mapping tree = root.mapping().without(Resolved.GIVEN.name());
    Optional<List<String>> listed = Resolved.GIVEN.find(root);
    Optional<Field> machine = root.find(MACHINE);
    Optional<Field> preset = Resolved.PRESET.given(root);
    if (listed.isEmpty() && preset.isEmpty() && machine.filter(Presets::isSaved).isPresent()) {
      tree = tree.with(MACHINE, Presets.withoutCopiedShare(machine.get()));
      return new ScenarioDocument(tree, List.of(), false, machineOf(tree), List.of(), context);
    }
    var document =
        new ScenarioDocument(
            tree, listed.orElse(Trees.leaves("", tree)), true, machineOf(tree), List.of(), context);
    return listed.isPresent() && preset.isPresent()
        ? document.onPreset(preset.get().node())
        : document;
  }

  private static Node.Mapping machineOf(Node.Mapping tree) {
    return tree.entries().get(MACHINE) instanceof Node.Mapping machine
        ? machine
        : new Node.Mapping(Map.of(), tree.origin());
  }

  public Resolved resolve() {
    return new Resolved(varying(variedByCompare()));
  }

  /** Where it is not known who set a value, the user may have. */
  public boolean isGiven(String key) {
    return (!knowsGiven || given.stream().anyMatch(set -> Trees.overlap(set, key)))
        && new Field("", tree).findDotted(key).isPresent();
  }

  public ScenarioDocument in(Context other) {
    return new ScenarioDocument(tree, given, knowsGiven, machineAsRead, varied, other);
  }

  /** The same, as one of several runs among which the dotted {@code keys} differ. */
  public ScenarioDocument varying(Collection<String> keys) {
    List<String> all = Stream.concat(varied.stream(), keys.stream()).distinct().toList();
    return new ScenarioDocument(tree, given, knowsGiven, machineAsRead, all, context);
  }

  /** A copy in which {@code value} replaces what is at the dotted {@code key}. */
  public ScenarioDocument with(String key, Node value) {
    return with(Trees.path(key, value.origin()), value);
  }

  /** A copy with {@code changes} at dotted keys, whose mappings merge with what is there. */
  public ScenarioDocument merged(Map<String, Node> changes) {
    ScenarioDocument variant = this;
    for (Map.Entry<String, Node> change : changes.entrySet()) {
      variant =
          variant.merged(
              Trees.path(change.getKey(), change.getValue().origin()), change.getValue());
    }
    return variant;
  }

  /** The variants under {@code compare}, in order, or else one for each kind of endpoint. */
  public Map<String, ScenarioDocument> variants() {
    var plain =
        new ScenarioDocument(
                tree.without(Resolved.COMPARE.name()),
                given,
                knowsGiven,
                machineAsRead,
                varied,
                context)
            .varying(variedByCompare());
    var variants = new LinkedHashMap<String, ScenarioDocument>();
    changesByVariant()
        .forEach(
            (name, changes) ->
                variants.put(name, plain.varying(keysSetBy(changes)).merged(changes)));
    if (variants.isEmpty()) {
      throw Resolved.COMPARE.field(new Field("", tree)).error("names no variant.");
    }
    return variants;
  }

  /** The variants that overwrite the dotted {@code key}, or something around it. */
  public List<String> variantsThatSet(String key) {
    return changesByVariant().entrySet().stream()
        .filter(variant -> sets(variant.getValue(), key))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Whether a variant's {@code changes} overwrite the dotted {@code key}. */
  public static boolean sets(Map<String, Node> changes, String key) {
    return keysSetBy(changes).stream().anyMatch(set -> Trees.covers(set, key));
  }

  /** The dotted keys whose values a variant's {@code changes} replace. */
  public static List<String> keysSetBy(Map<String, Node> changes) {
    var keys = new ArrayList<String>();
    changes.forEach(
        (key, value) -> {
          List<String> path = Trees.path(key, value.origin());
          String dotted = String.join(".", path);
          if (value instanceof Node.Mapping mapping && merges(path, mapping)) {
            keysSetBy(mapping.entries()).forEach(inner -> keys.add(dotted + "." + inner));
          } else {
            keys.add(dotted);
          }
        });
    return keys;
  }

  private Map<String, Map<String, Node>> changesByVariant() {
    var variants = new LinkedHashMap<String, Map<String, Node>>();
    Optional<Field> compare = Resolved.COMPARE.given(new Field("", tree));
    if (compare.isPresent()) {
      compare.get().entries().forEach((name, own) -> variants.put(name, own.mapping().entries()));
    } else {
      Origin origin = Origin.named("compare");
      for (String kind : Endpoints.byName(context).keySet()) {
        variants.put(kind, Map.of("machine.endpoint.kind", new Node.Scalar(kind, false, origin)));
      }
    }
    return variants;
  }

  /** A run ignores {@code compare}, so a variant that is malformed counts for nothing here. */
  private List<String> variedByCompare() {
    return tree.entries().get(Resolved.COMPARE.name()) instanceof Node.Mapping compare
        ? compare.entries().values().stream()
            .flatMap(changes -> Trees.leaves("", changes).stream())
            .toList()
        : List.of();
  }

  private static boolean merges(List<String> path, Node.Mapping value) {
    return !path.equals(List.of("workload", "program"))
        && BASES.stream().noneMatch(value.entries()::containsKey);
  }

  private ScenarioDocument merged(List<String> path, Node value) {
    if (!(value instanceof Node.Mapping mapping && merges(path, mapping))
        || Trees.find(tree, path).filter(old -> !(old instanceof Node.Mapping)).isPresent()) {
      return with(path, value);
    }
    ScenarioDocument merged = this;
    for (Map.Entry<String, Node> entry : mapping.entries().entrySet()) {
      merged =
          merged.merged(
              Stream.concat(path.stream(), Stream.of(entry.getKey())).toList(), entry.getValue());
    }
    return merged;
  }

  private ScenarioDocument with(List<String> path, Node value) {
    String dotted = String.join(".", path);
    if (path.equals(List.of(MACHINE, "preset"))) {
      return onPreset(value);
    }
    Node.Mapping base = tree;
    for (int depth = 1; depth < path.size(); depth++) {
      List<String> list = path.subList(0, depth);
      // An item of a list that only the preset has is changed in a copy of that list.
      if (Trees.isIndex(path.get(depth)) && Trees.find(base, list).isEmpty()) {
        Optional<Node> inherited =
            Trees.find(
                new Resolved(
                        new ScenarioDocument(
                            base, List.of(), false, machineAsRead, List.of(MACHINE), context))
                    .root()
                    .node(),
                list);
        base = inherited.isPresent() ? Trees.with(base, list, inherited.get()) : base;
      }
    }
    var keys = new ArrayList<>(given);
    keys.removeIf(key -> Trees.covers(dotted, key));
    if (keys.stream().noneMatch(key -> Trees.covers(key, dotted))) {
      keys.addAll(Trees.leaves(dotted, value));
    }
    return new ScenarioDocument(
        Trees.with(base, path, value),
        List.copyOf(keys),
        knowsGiven || dotted.equals(MACHINE),
        machineAsRead,
        varied,
        context);
  }

  /** Keeps the machine keys that the user gave, and none that the old preset supplied. */
  private ScenarioDocument onPreset(Node preset) {
    if (!knowsGiven) {
      throw new Field(PRESET, preset)
          .error(
              "this scenario was saved without saying which of its machine keys you set, so the old chip's would override the new preset. Change the preset of the original scenario, or replace the whole machine, as in --set 'machine={preset: NAME, ranks: N}'.");
    }
    Origin origin = tree.entries().getOrDefault(MACHINE, preset).origin();
    var document =
        new ScenarioDocument(
            tree.with(MACHINE, new Node.Mapping(Map.of("preset", preset), origin)),
            given.stream().filter(key -> !Trees.covers(MACHINE, key)).toList(),
            true,
            machineAsRead,
            varied,
            context);
    for (String key : given) {
      List<String> path = Trees.path(key, origin);
      Optional<Node> value = Trees.find(tree, path);
      if (Trees.covers(MACHINE, key) && !key.equals(PRESET) && value.isPresent()) {
        document = document.with(path, value.get());
      }
    }
    return document;
  }
}
