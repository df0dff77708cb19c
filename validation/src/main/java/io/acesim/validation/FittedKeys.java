package io.acesim.validation;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.simulator.scenario.Bundle;
import io.acesim.simulator.scenario.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys that the bundled machines' files mark as fitted. */
public final class FittedKeys {
  /** {@code value} is empty where the key holds a list or a mapping. */
  public record Entry(String key, String value) {}

  private FittedKeys() {}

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
              if (source.text().startsWith("fitted")) {
                Node value =
                    Trees.find(file.node(), Trees.path(key, file.node().origin())).orElseThrow();
                bySource
                    .computeIfAbsent(source.text(), unused -> new ArrayList<>())
                    .add(
                        new Entry(
                            key, value instanceof Node.Scalar ? new Field(key, value).text() : ""));
              }
            });
    return bySource;
  }
}
