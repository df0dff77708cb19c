package io.acesim.simulator;

import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.core.key.Key;
import io.acesim.core.plugin.Plugin;
import io.acesim.simulator.run.RunObserver;
import io.acesim.simulator.scenario.Keys;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.ScenarioDocument;
import io.acesim.workloads.Workloads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

  final ScenarioDocument document;
  final int threads;

  Scenario(ScenarioDocument document, int threads) {
    this.document = document;
    this.threads = threads;
  }

  /** Loads a file or, if there is none of that name, a bundled example. */
  public static Scenario load(String fileOrExample) {
    return ScenarioAccess.load(
        new Field(
            "",
            new Node.Scalar(fileOrExample, true, Origin.named("scenario")),
            FileGuard.ANY_FILE));
  }

  /** Loads a scenario file, or the scenario inside a saved result. */
  public static Scenario load(Path file) {
    return ScenarioAccess.of(YamlReader.read(file, FileGuard.ANY_FILE));
  }

  /** Reads YAML or JSON text. Paths in it are relative to the working folder. */
  public static Scenario parse(String yaml) {
    return ScenarioAccess.of(YamlReader.parse(yaml, Origin.named("scenario")), FileGuard.ANY_FILE);
  }

  /** A copy in which the YAML {@code value} replaces what this has at the dotted {@code key}. */
  public Scenario with(String key, String value) {
    return ScenarioAccess.with(
        this, key, YamlReader.parseValue(value, Origin.named("--set " + key.strip())));
  }

  /**
   * A copy that can also name a plugin's endpoints, algorithms and arbiters. No other scenario sees
   * them, and this one sees none that {@link Catalog#register} adds later.
   *
   * @throws InputException if one of its names is taken
   */
  public Scenario withPlugin(Plugin plugin) {
    return changedTo(document.in(document.context().with(plugin, Keys::taken)));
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
    document.variants().forEach((name, own) -> variants.put(name, changedTo(own)));
    return variants;
  }

  /** Reads and checks everything, without simulating. */
  public void validate() {
    prepare().requireFit();
  }

  /** Simulates it. Interrupting the thread stops the run with a {@link SimulationException}. */
  public Result run() {
    return prepare().run(RunObserver.NONE, threads);
  }

  /** Every key that has a value, with its meaning and where the value comes from. */
  public List<Setting> explain() {
    validate();
    Resolved resolved = ScenarioAccess.resolve(this);
    var settings = new ArrayList<Setting>();
    for (Map.Entry<String, Key<?>> key : resolved.keys().byPath().entrySet()) {
      String path = key.getKey();
      Optional<Field> value = resolved.root().findDotted(path);
      if (value.isEmpty() || path.equals("compare") || path.equals("given")) {
        continue;
      }
      if (path.equals("workload")) {
        for (var each : Workloads.settings(value.get())) {
          settings.add(
              new Setting("workload." + each.key(), each.value(), each.meaning(), each.source()));
        }
      } else {
        Node node = value.get().node();
        settings.add(
            new Setting(
                path,
                Documents.yamlLine(node.plain()),
                key.getValue().description(),
                resolved.source(path, node)));
      }
    }
    return settings;
  }

  /** Every key with its value, presets and defaults filled in, as a result records it. */
  public Map<String, Object> resolved() {
    return RecordedScenario.of(ScenarioAccess.resolve(this).root());
  }

  Scenario changedTo(ScenarioDocument changed) {
    return new Scenario(changed, threads);
  }

  Simulation prepare() {
    return new Simulation(document, Optional.empty());
  }
}
