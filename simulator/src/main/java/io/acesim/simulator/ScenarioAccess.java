package io.acesim.simulator;

import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.core.Names;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.simulator.run.RunObserver;
import io.acesim.simulator.scenario.Bundle;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.ScenarioDocument;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal: what acesim's own tools do with a scenario, beyond its public API. */
public final class ScenarioAccess {
  private ScenarioAccess() {}

  /** A scenario from a document that has been parsed already. */
  public static Scenario of(Node node, FileGuard guard) {
    return new Scenario(ScenarioDocument.of(node, Context.DEFAULT.guardedBy(guard)), 1);
  }

  /** The same under the document's own guard. */
  public static Scenario of(Field document) {
    return of(document.node(), document.guard());
  }

  /** A copy whose files {@code another} guard is asked about too. */
  public static Scenario guarded(Scenario scenario, FileGuard another) {
    return scenario.changedTo(scenario.document.in(scenario.document.context().guardedBy(another)));
  }

  /** Loads the file or bundled example that a key of another document names. */
  public static Scenario load(Field name) {
    return of(read(name), name.guard());
  }

  /** The same as a document. */
  public static Node read(Field name) {
    Path file = name.file();
    if (Files.exists(file) && !(Files.isDirectory(file) && Bundle.EXAMPLES.contains(name.text()))) {
      return name.document().node();
    } else if (Bundle.EXAMPLES.contains(name.text())) {
      return Bundle.document("examples/" + name.text());
    }
    throw name.error(
        "\"%s\" is neither a file nor a bundled example. %s"
            .formatted(name.text(), Names.suggest(name.text(), Bundle.EXAMPLES)));
  }

  /** As {@link Scenario#with}, for a value that knows where it was written. */
  public static Scenario with(Scenario scenario, String key, Node value) {
    return scenario.changedTo(scenario.document.with(key, value));
  }

  /** A copy with a variant's changes, whose mappings merge. */
  public static Scenario merged(Scenario scenario, Map<String, Node> changes) {
    return scenario.changedTo(scenario.document.merged(changes));
  }

  /** The same, as one of several runs among which the dotted {@code keys} differ. */
  public static Scenario varying(Scenario scenario, Collection<String> keys) {
    return scenario.changedTo(scenario.document.varying(keys));
  }

  /** The variants that overwrite the dotted {@code key}, or something around it. */
  public static List<String> variantsThatSet(Scenario scenario, String key) {
    return scenario.document.variantsThatSet(key);
  }

  /** Whether the user or a variant set the dotted {@code key}, and not a preset or a default. */
  public static boolean isGiven(Scenario scenario, String key) {
    return scenario.document.isGiven(key);
  }

  /** The endpoints that a run's chips had: their own, and those named by {@code via}. */
  public static List<Endpoint> endpoints(Result result) {
    return result.endpoints;
  }

  /**
   * The scenario laid on its preset and the defaults, with flow's efficiencies true to its chips.
   */
  public static Resolved resolve(Scenario scenario) {
    return scenario.document.resolve().derived();
  }

  /** Simulates it while something watches. */
  public static Result run(Scenario scenario, RunObserver observer) {
    return scenario.prepare().run(observer, scenario.threads);
  }

  /** Simulates a checked graph in place of the scenario's own workload. */
  public static Result run(Scenario scenario, Graph graph, RunObserver observer) {
    return new Simulation(scenario.document, Optional.of(graph)).run(observer, scenario.threads);
  }
}
