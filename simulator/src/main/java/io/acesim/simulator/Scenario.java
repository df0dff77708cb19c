package io.acesim.simulator;

import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.run.RunObserver;
import io.acesim.simulator.scenario.Bundle;
import io.acesim.simulator.scenario.Keys;
import io.acesim.simulator.scenario.MachineReader;
import io.acesim.simulator.scenario.PolicyReader;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.Trees;
import io.acesim.simulator.screening.Prices;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A machine, a workload and how to run one on the other. Immutable, and safe to share among
 * threads.
 *
 * <pre>{@code
 * Result result = Scenario.load("ace-resnet50").with("workload.batch", "4").run();
 * }</pre>
 *
 * <p>Wrong input throws {@link InputException}, with the file, line and cause. A run that cannot
 * finish throws {@link SimulationException}.
 */
public final class Scenario {
  /** One key of a scenario as {@code acesim explain} shows it; the value is YAML. */
  public record Setting(String key, String value, String meaning, String source) {}

  private final Node.Mapping document;

  private final int threads;

  private Scenario(Node.Mapping document) {
    this(document, 1);
  }

  private Scenario(Node.Mapping document, int threads) {
    this.document = document;
    this.threads = threads;
  }

  /** Loads a file or, if there is none of that name, a bundled example. */
  public static Scenario load(String fileOrExample) {
    return load(new Field("", new Node.Scalar(fileOrExample, true, Origin.named("scenario"))));
  }

  /** Loads a scenario file, or the scenario inside a saved result. */
  public static Scenario load(Path file) {
    return of(YamlReader.read(file));
  }

  /** Internal: loads what a key of another document names. */
  public static Scenario load(Field name) {
    Path file = name.file();
    if (Files.exists(file) && !(Files.isDirectory(file) && Bundle.EXAMPLES.contains(name.text()))) {
      return load(file);
    } else if (Bundle.EXAMPLES.contains(name.text())) {
      return of(Bundle.document("examples/" + name.text()));
    }
    throw name.error(
        "\"%s\" is neither a file nor a bundled example. %s"
            .formatted(name.text(), Names.suggest(name.text(), Bundle.EXAMPLES)));
  }

  /** Reads YAML or JSON text. Paths in it are relative to the working folder. */
  public static Scenario parse(String yaml) {
    return of(YamlReader.parse(yaml, Origin.named("scenario")));
  }

  /** Internal: a scenario from a document that has been parsed already. */
  public static Scenario of(Node node) {
    var root = new Field("", node);
    if (root.find("time_s").isPresent() && root.find("scenario").isPresent()) {
      Resolved.requireSchema(root);
      return new Scenario(root.get("scenario").mapping());
    }
    return new Scenario(root.mapping());
  }

  /** A copy in which the YAML {@code value} replaces what this has at the dotted {@code key}. */
  public Scenario with(String key, String value) {
    return with(key, YamlReader.parseValue(value, Origin.named("--set " + key.strip())));
  }

  /** Internal: the same for a value that knows where it was written. */
  public Scenario with(String key, Node value) {
    List<String> path = Trees.path(key, value.origin());
    Node.Mapping base = document;
    for (int depth = 1; depth < path.size(); depth++) {
      List<String> list = path.subList(0, depth);
      // An item of a list that only the preset has is changed in a copy of that list.
      if (Trees.isIndex(path.get(depth)) && Trees.find(base, list).isEmpty()) {
        Optional<Node> inherited = Trees.find(new Resolved(base).root().node(), list);
        base = inherited.isPresent() ? Trees.with(base, list, inherited.get()) : base;
      }
    }
    return new Scenario(Trees.with(base, path, value), threads);
  }

  /**
   * A copy whose {@code cycle} runs share their ranks out among {@code count} threads. No result
   * depends on it.
   */
  public Scenario onThreads(int count) {
    if (count < 1) {
      throw new InputException("a run needs at least one thread, found " + count + ".");
    }
    return new Scenario(document, count);
  }

  /** The variants under {@code compare}, in order, or else one for each kind of endpoint. */
  public Map<String, Scenario> variants() {
    var variants = new LinkedHashMap<String, Scenario>();
    var plain = new Scenario(document.without("compare"), threads);
    Optional<Field> compare = new Field("", document).find("compare");
    if (compare.isEmpty()) {
      Endpoints.byName(Context.DEFAULT)
          .keySet()
          .forEach(kind -> variants.put(kind, plain.with("machine.endpoint.kind", kind)));
      return variants;
    }
    compare
        .get()
        .entries()
        .forEach(
            (name, changes) -> {
              Scenario variant = plain;
              for (Map.Entry<String, Node> change : changes.mapping().entries().entrySet()) {
                variant = variant.with(change.getKey(), change.getValue());
              }
              variants.put(name, variant);
            });
    if (variants.isEmpty()) {
      throw compare.get().error("names no variant.");
    }
    return variants;
  }

  /** Internal: the variants that overwrite the dotted {@code key}, or something around it. */
  public List<String> variantsThatSet(String key) {
    Predicate<String> covers = changed -> (key + ".").startsWith(changed + ".");
    return new Field("", document)
        .find("compare")
        .map(
            compare ->
                compare.entries().entrySet().stream()
                    .filter(
                        variant -> variant.getValue().entries().keySet().stream().anyMatch(covers))
                    .map(Map.Entry::getKey)
                    .toList())
        .orElse(
            covers.test("machine.endpoint.kind")
                ? List.copyOf(Endpoints.byName(Context.DEFAULT).keySet())
                : List.of());
  }

  /** Internal: the machine's keys that a variant takes away, by replacing something around them. */
  public List<String> machineKeysLostBy(String variant) {
    return Trees.find(document, List.of("compare", variant)).stream()
        .flatMap(changes -> new Field("", changes).mapping().entries().entrySet().stream())
        .filter(change -> change.getKey().startsWith("machine"))
        .flatMap(
            change ->
                Trees.find(document, Trees.path(change.getKey(), change.getValue().origin()))
                    .stream()
                    .flatMap(old -> Trees.lost(change.getKey(), old, change.getValue())))
        .toList();
  }

  /** Reads and checks everything, without simulating. */
  public void validate() {
    prepare().requireFit();
  }

  /** Simulates it. Interrupting the thread stops the run with a {@link SimulationException}. */
  public Result run() {
    return run(RunObserver.NONE);
  }

  /** Internal: the same while something watches. */
  public Result run(RunObserver observer) {
    return prepare().run(observer, threads);
  }

  /** Internal: simulates a checked graph in place of the scenario's own workload. */
  public Result run(Graph graph, RunObserver observer) {
    return new Simulation(document, Optional.of(graph)).run(observer, threads);
  }

  /** Every key that has a value, with its meaning and where the value comes from. */
  public List<Setting> explain() {
    validate();
    var resolved = new Resolved(document);
    var settings = new ArrayList<Setting>();
    Keys.meanings()
        .forEach(
            (key, meaning) -> {
              if (key.equals("workload")) {
                Workloads.settings(resolved.root().get(key))
                    .forEach(
                        each ->
                            settings.add(
                                new Setting(
                                    "workload." + each.key(),
                                    each.value(),
                                    each.meaning(),
                                    each.source())));
              } else if (!key.equals("compare")) {
                Trees.find(resolved.root().node(), List.of(key.split("\\.", -1)))
                    .ifPresent(
                        value ->
                            settings.add(
                                new Setting(
                                    key,
                                    Documents.yamlLine(value.plain()),
                                    meaning,
                                    resolved.source(key, value))));
              }
            });
    return settings;
  }

  /** Every key with its value, presets and defaults filled in, as a result records it. */
  public Map<String, Object> resolved() {
    return RecordedScenario.of(new Resolved(document).root());
  }

  /** Internal: the scenario laid on its preset and the defaults. */
  public Resolved resolve() {
    return new Resolved(document);
  }

  /** Internal: what kernels and transfers cost alone on its machine. */
  public Prices prices() {
    Field root = resolve().root();
    Machine machine = MachineReader.read(root.get("machine"));
    return new Prices(machine, PolicyReader.read(root, machine));
  }

  private Simulation prepare() {
    return new Simulation(document, Optional.empty());
  }
}
