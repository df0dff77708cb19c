package io.acesim.simulator.scenario;

import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.extension.Addition;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Node;
import io.acesim.core.plugin.Option;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys that plugins declare. */
public final class PluginKeys {
  private PluginKeys() {}

  /** Whether an addition's name is one of acesim's own choices or keys. */
  public static boolean taken(Addition<?> addition) {
    Collection<String> choices =
        switch (addition.slot()) {
          case ENDPOINT -> Endpoints.byName(Context.DEFAULT).keySet();
          case ALGORITHM -> Algorithms.byName().keySet();
          case ARBITER -> HbmReader.arbitrations();
        };
    return choices.contains(addition.name())
        || Keys.meanings().keySet().stream()
            .anyMatch(key -> (key + ".").startsWith(addition.path() + "."));
  }

  /** Each dotted key and its meaning. */
  static Map<String, String> meanings() {
    var meanings = new LinkedHashMap<String, String>();
    Context.DEFAULT
        .additions()
        .all()
        .forEach(
            each ->
                each.options()
                    .forEach(
                        option ->
                            meanings.put(each.path() + "." + option.name(), option.meaning())));
    return meanings;
  }

  /**
   * Writes out the defaults of the additions chosen. Others stay out, so that a result opens
   * without them.
   */
  static Node.Mapping withDefaults(Node.Mapping scenario) {
    for (Addition<?> addition : Context.DEFAULT.additions().all()) {
      boolean chosen =
          Trees.find(scenario, Trees.path(addition.slot().key(), scenario.origin()))
              .filter(
                  value ->
                      value instanceof Node.Scalar name
                          && name.text().equalsIgnoreCase(addition.name()))
              .isPresent();
      for (Option option : addition.options()) {
        List<String> path = Trees.path(addition.path() + "." + option.name(), scenario.origin());
        if (chosen && Trees.find(scenario, path).isEmpty()) {
          scenario = Trees.with(scenario, path, addition.fallback(option));
        }
      }
    }
    return scenario;
  }
}
