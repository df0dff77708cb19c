package io.acesim.validation;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.scenario.Bundle;
import io.acesim.simulator.scenario.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys whose source says that they were fitted. */
public final class FittedKeys {
  /** {@code value} is empty where the key holds a list or a mapping. */
  public record Entry(String key, String value) {}

  private static final String FITTED = "fitted";

  private FittedKeys() {}

  /** The defaults, which every machine shares, by what they were fitted to. */
  public static Map<String, List<Entry>> defaults() {
    var bySource = new LinkedHashMap<String, List<Entry>>();
    for (var setting :
        Scenario.parse("workload: {ops: [{id: idle, op: delay, time: 0 s}]}").explain()) {
      if (setting.source().startsWith(FITTED)) {
        bySource
            .computeIfAbsent(setting.source(), unused -> new ArrayList<>())
            .add(
                entry(
                    setting.key().replaceFirst("^machine\\.", ""),
                    YamlReader.parseValue(setting.value(), Origin.named(setting.key()))));
      }
    }
    return bySource;
  }

  /**
   * Each machine's own, by what they were fitted to. A key that a machine inherits is listed under
   * the machine that sets it.
   */
  public static Map<String, List<Entry>> of(String machine) {
    Field file = new Field("", Bundle.document("machines/" + machine));
    var bySource = new LinkedHashMap<String, List<Entry>>();
    file.get("sources")
        .entries()
        .forEach(
            (key, source) -> {
              if (source.text().startsWith(FITTED)) {
                Node value =
                    Trees.find(file.node(), Trees.path(key, file.node().origin())).orElseThrow();
                bySource
                    .computeIfAbsent(source.text(), unused -> new ArrayList<>())
                    .add(entry(key, value));
              }
            });
    return bySource;
  }

  private static Entry entry(String key, Node value) {
    return new Entry(key, value instanceof Node.Scalar ? new Field(key, value).text() : "");
  }
}
