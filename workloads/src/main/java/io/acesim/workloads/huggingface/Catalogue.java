package io.acesim.workloads.huggingface;

import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What {@code families.yaml} says of model types and of their configurations' keys. */
final class Catalogue {
  private static final String FILE = "families.yaml";

  /**
   * What the code of one {@code model_type} does that its files need not state.
   *
   * @param shape workload keys
   * @param defaults of the configuration's keys
   * @param names the family's own name for a key, where another family means something else by it
   * @param modules where they differ from the usual ones
   */
  record Family(
      Map<String, Field> shape,
      Map<String, Field> defaults,
      Map<String, Field> names,
      Map<String, Field> modules) {}

  private final Field data =
      new Field(
          "",
          YamlReader.parse(
              TextFiles.bundled(Catalogue.class, FILE).orElseThrow(), Origin.named(FILE)));

  Optional<Family> family(String type) {
    return data.get("families")
        .find(type)
        .map(
            entry ->
                new Family(
                    merged(entry, "shape"),
                    merged(entry, "defaults"),
                    merged(entry, "names"),
                    merged(entry, "modules")));
  }

  /** An unknown family has these layers, and no defaults. */
  Family unknownFamily() {
    return new Family(family("llama").orElseThrow().shape(), Map.of(), Map.of(), Map.of());
  }

  /** The model types whose layers are not modelled, each with what those are. */
  Map<String, String> unmodelledTypes() {
    return inverted("unmodelled_types");
  }

  /** The same for keys. */
  Map<String, String> unmodelledKeys() {
    return inverted("unmodelled_keys");
  }

  /** The keys of parts that a run leaves out, each with what the part is. */
  Map<String, Field> omitted() {
    return data.get("omitted").entries();
  }

  /** A key's usual name, and the others that families have for it. */
  List<String> spellings(String key) {
    return data.get("spellings")
        .find(key)
        .map(others -> List.of((key + " " + others.text()).split(" ")))
        .orElse(List.of(key));
  }

  /** What checkpoints call one of the products in this part of a layer. */
  List<String> modules(Family family, String part) {
    return family.modules().getOrDefault(part, data.get("modules").get(part)).items().stream()
        .map(Field::text)
        .toList();
  }

  /** Matches the keys that change neither the weights nor the kernels. */
  Pattern harmless() {
    return Pattern.compile(
        data.get("harmless").items().stream().map(Field::text).collect(Collectors.joining("|")));
  }

  private Map<String, String> inverted(String section) {
    var holders = new LinkedHashMap<String, String>();
    data.get(section)
        .entries()
        .forEach((holder, list) -> list.items().forEach(item -> holders.put(item.text(), holder)));
    return holders;
  }

  private Map<String, Field> merged(Field entry, String part) {
    var values = new HashMap<String, Field>();
    entry
        .find("like")
        .ifPresent(base -> values.putAll(merged(data.get("families").get(base.text()), part)));
    entry.find(part).ifPresent(own -> values.putAll(own.entries()));
    return values;
  }
}
