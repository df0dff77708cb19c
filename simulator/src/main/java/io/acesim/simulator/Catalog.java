package io.acesim.simulator;

import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.plugin.Plugin;
import io.acesim.simulator.scenario.Bundle;
import io.acesim.simulator.scenario.Keys;
import io.acesim.workloads.Workloads;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What ships with acesim. Each map goes from a name to a line about it. */
public final class Catalog {
  private Catalog() {}

  /** The release, or {@code development} outside a jar. */
  public static String version() {
    return Objects.requireNonNullElse(
        Catalog.class.getPackage().getImplementationVersion(), "development");
  }

  /** The presets that {@code machine.preset} can name. */
  public static Map<String, String> machines() {
    return descriptions("machines/", Bundle.MACHINES);
  }

  /** The scenarios that {@link Scenario#load(String)} knows by name. */
  public static Map<String, String> examples() {
    return descriptions("examples/", Bundle.EXAMPLES);
  }

  /** What {@code workload.model} can name. */
  public static Map<String, String> models() {
    return Workloads.models();
  }

  /** What {@code collectives.algorithm} can name, plugins' included. */
  public static Map<String, String> algorithms() {
    return Algorithms.descriptions(Context.DEFAULT);
  }

  /** The HBM arbiters that plugins have added. */
  public static Map<String, String> arbiters() {
    var arbiters = new LinkedHashMap<String, String>();
    Context.DEFAULT
        .additions()
        .arbiters()
        .forEach(each -> arbiters.put(each.name(), each.description()));
    return arbiters;
  }

  /** What {@code machine.endpoint.kind} can name, plugins' included. */
  public static Map<String, String> endpoints() {
    var endpoints = new LinkedHashMap<String, String>();
    Endpoints.byName(Context.DEFAULT)
        .forEach((name, kind) -> endpoints.put(name, kind.description()));
    return endpoints;
  }

  /**
   * Adds a plugin's endpoints, algorithms and arbiters for every scenario of this process. {@link
   * Scenario#withPlugin} adds them for one.
   *
   * @throws InputException if one of its names is taken
   */
  public static void register(Plugin plugin) {
    Context.DEFAULT.additions().add(plugin, Keys::taken);
  }

  /** The JSON Schema of scenarios, as maps, lists, strings and booleans. */
  public static Map<String, Object> schema() {
    return ScenarioSchema.data(Context.DEFAULT);
  }

  /** An example's scenario file, with its comments. */
  public static String exampleText(String name) {
    if (!Bundle.EXAMPLES.contains(name)) {
      throw new InputException(
          "\"" + name + "\" is not a bundled example. " + Names.suggest(name, Bundle.EXAMPLES));
    }
    return Bundle.text("examples/" + name);
  }

  private static Map<String, String> descriptions(String folder, List<String> names) {
    var descriptions = new LinkedHashMap<String, String>();
    names.forEach(
        name ->
            descriptions.put(
                name, new Field("", Bundle.document(folder + name)).get("description").text()));
    return descriptions;
  }
}
