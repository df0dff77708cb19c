package io.acesim.simulator.scenario;

import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A scenario laid on its preset and the defaults, so that every key has a value. */
public final class Resolved {
  /** The newest format of scenarios, machine files and results that this release reads. */
  public static final int SCHEMA = 1;

  private static final int PRESET_DEPTH_LIMIT = 16;

  private final Map<Origin, Field> sourcesByFile = new HashMap<>();
  private final Set<String> staleKeys = new TreeSet<>();
  private final Field root;

  public Resolved(Node.Mapping scenario) {
    var given = new Field("", scenario);
    requireSchema(given);
    Keys.check(given, "");
    Node.Mapping machine =
        given
            .find("machine")
            .map(Field::mapping)
            .orElse(new Node.Mapping(Map.of(), scenario.origin()));
    Node.Mapping defaults = withoutNotes(Bundle.document("defaults"));
    var keys =
        new Field(
            "machine",
            UnlikeRanks.resolved(
                new Field(
                    "machine",
                    DeviceGroups.resolved(
                        new Field("machine", onPreset(machine, 0)), entry -> onPreset(entry, 0))),
                entry -> onPreset(entry, 0)));
    boolean derives = keys.get("derive").bool();
    root =
        new Field(
            "",
            PluginKeys.withDefaults(
                Keys.withDefaults(
                    Trees.merged(defaults, scenario)
                        .with("machine", derives ? Derivation.apply(keys) : keys.node()))));
    if (derives) {
      staleKeys.clear();
    }
  }

  /** Refuses a document written by a later release. */
  public static void requireSchema(Field document) {
    document
        .find("schema")
        .ifPresent(
            schema -> {
              if (schema.integer(1, Integer.MAX_VALUE) > SCHEMA) {
                throw schema.error(
                    "this release reads formats up to " + SCHEMA + ". Use a newer acesim.");
              }
            });
  }

  /** Keys that have changed since the efficiencies that sum them up for flow were given. */
  public Set<String> staleKeys() {
    return staleKeys;
  }

  public Field root() {
    return root;
  }

  /** What a value's file says of where it comes from, or else where it was set. */
  public String source(String key, Node value) {
    if (value.origin().source().equals("default") && Keys.DECLARED.containsKey(key)) {
      return Keys.DECLARED.get(key).source();
    }
    Field sources = sourcesByFile.get(value.origin().atLine(0));
    String local = key.startsWith("machine.") ? key.substring("machine.".length()) : key;
    return Optional.ofNullable(sources)
        .flatMap(map -> map.find(local))
        .map(Field::text)
        .orElse("set at " + value.origin());
  }

  private Node.Mapping onPreset(Node.Mapping machine, int depth) {
    Optional<Field> preset = new Field("machine", machine).find("preset");
    Node.Mapping base;
    if (preset.isEmpty() || preset.get().text().equalsIgnoreCase(Bundle.BASE_MACHINE)) {
      base = withoutNotes(Bundle.document("machines/" + Bundle.BASE_MACHINE));
      base =
          new Field("", Keys.withDefaults(new Node.Mapping(Map.of("machine", base), base.origin())))
              .get("machine")
              .mapping();
    } else if (depth == PRESET_DEPTH_LIMIT) {
      throw preset.get().error("presets refer to each other in a circle.");
    } else {
      Node.Mapping document = document(preset.get());
      requireSchema(new Field("", document));
      Node.Mapping keys = withoutNotes(document);
      Keys.check(new Field("", keys), "machine");
      base = onPreset(keys, depth + 1);
    }
    Derivation.noteChanges(base, machine, staleKeys);
    return Trees.merged(base, machine.without("preset"));
  }

  private static Node.Mapping document(Field preset) {
    if (Bundle.MACHINES.contains(preset.text())) {
      return Bundle.document("machines/" + preset.text());
    } else if (!Files.exists(preset.file())) {
      throw preset.error(
          "\"%s\" is neither a bundled machine nor a file. %s"
              .formatted(preset.text(), Names.suggest(preset.text(), Bundle.MACHINES)));
    }
    return new Field("", YamlReader.read(preset.file())).mapping();
  }

  private Node.Mapping withoutNotes(Node.Mapping document) {
    new Field("", document)
        .find("sources")
        .ifPresent(sources -> sourcesByFile.put(document.origin().atLine(0), sources));
    return document.without("sources").without("description").without("schema");
  }
}
