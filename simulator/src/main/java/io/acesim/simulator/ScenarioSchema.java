package io.acesim.simulator;

import static java.util.Objects.requireNonNull;

import io.acesim.core.extension.Context;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.simulator.scenario.Keys;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.format.GraphYaml;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The JSON Schema of scenarios, from the declarations of their keys. */
final class ScenarioSchema {
  private static final String OPS = "#/properties/workload/properties/ops";

  private static final String LIBRARIES = "machine.endpoint.other_libraries";

  private final Map<String, ScenarioSchema> properties = new LinkedHashMap<>();
  private final Map<String, Object> own = Documents.map();
  private final Set<Object> choices = new LinkedHashSet<>();

  private ScenarioSchema() {}

  static Map<String, Object> data(Context context) {
    var root = new ScenarioSchema();
    root.own.put("$schema", "http://json-schema.org/draft-07/schema#");
    root.own.put("title", "acesim scenario, format " + Resolved.SCHEMA);
    root.own.put("type", "object");
    Keys.of(context).byPath().forEach(root::add);
    context.additions().all().forEach(each -> root.at(each.slot().key()).choices.add(each.name()));
    Workloads.everyKey().forEach(key -> root.add("workload." + key.name(), key));
    root.at(LIBRARIES).describeLibraries(requireNonNull(Keys.of(context).byPath().get(LIBRARIES)));
    var op = new ScenarioSchema();
    GraphYaml.opKeys()
        .forEach(
            (kind, keys) -> {
              op.at("op").choices.add(kind);
              keys.forEach(op::at);
            });
    op.at("ops").own.put("$ref", OPS);
    root.at("workload.ops").own.put("items", op.describe());
    return root.describe();
  }

  /** Several models may declare one key; it has the first's meaning and the choices of all. */
  private void add(String path, Key<?> key) {
    ScenarioSchema place = at(path);
    place.own.putIfAbsent("description", key.description());
    place.choices.addAll(key.type().choices());
    if (!key.type().itemKeys().isEmpty()) {
      var item = new ScenarioSchema();
      key.type().itemKeys().forEach(each -> item.add(each.name(), each));
      place.own.put("items", item.describe());
    }
  }

  /** The bundled libraries are named, and one under any other name has the same keys. */
  private void describeLibraries(Key<?> key) {
    var bundled = new Field(LIBRARIES, key.fallbackAt(Origin.named("schema"))).entries();
    var library = new ScenarioSchema();
    bundled.values().forEach(each -> each.entries().keySet().forEach(library::at));
    bundled.keySet().forEach(name -> properties.put(name, library));
    own.put("additionalProperties", library.describe());
  }

  private ScenarioSchema at(String path) {
    ScenarioSchema place = this;
    for (String name : path.split("\\.", -1)) {
      place = place.properties.computeIfAbsent(name, unused -> new ScenarioSchema());
    }
    return place;
  }

  private Map<String, Object> describe() {
    var data = new LinkedHashMap<>(own);
    if (!choices.isEmpty()) {
      // The parser also takes other letter cases and, for some keys, a number or a file.
      boolean numeric = !choices.contains(true);
      List<String> others =
          numeric ? List.of("string", "object", "number", "array") : List.of("string");
      data.put(
          "anyOf",
          List.of(Documents.map("enum", List.copyOf(choices)), Documents.map("type", others)));
    }
    if (!properties.isEmpty()) {
      Map<String, Object> described = Documents.map();
      properties.forEach((name, child) -> described.put(name, child.describe()));
      data.put("properties", described);
      data.putIfAbsent("additionalProperties", false);
    }
    return data;
  }
}
