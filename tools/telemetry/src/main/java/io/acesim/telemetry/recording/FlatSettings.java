package io.acesim.telemetry.recording;

import io.acesim.core.input.Documents;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A resolved scenario as dotted keys with YAML values, the form that {@code --set} takes. */
public final class FlatSettings {
  /** A longer value, such as a list of operations, is nothing to edit in a form. */
  private static final int LONGEST_LIST = 16;

  private FlatSettings() {}

  public static Map<String, String> of(Map<?, ?> scenario) {
    var settings = new LinkedHashMap<String, String>();
    flatten("", scenario, settings);
    settings.remove("schema");
    return settings;
  }

  private static void flatten(String prefix, Map<?, ?> tree, Map<String, String> into) {
    tree.forEach(
        (key, value) -> {
          if (value instanceof Map<?, ?> branch) {
            flatten(prefix + key + ".", branch, into);
          } else if (value instanceof List<?> list
              && !list.isEmpty()
              && list.size() <= LONGEST_LIST
              && list.stream().allMatch(Map.class::isInstance)) {
            for (int i = 0; i < list.size(); i++) {
              flatten(prefix + key + "." + i + ".", (Map<?, ?>) list.get(i), into);
            }
          } else if (value != null
              && !(value instanceof List<?> list && list.size() > LONGEST_LIST)) {
            into.put(prefix + key, Documents.yamlLine(value));
          }
        });
  }
}
