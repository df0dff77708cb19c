package io.acesim.simulator.scenario;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.algorithm.Selection;
import io.acesim.aceengine.endpoint.BuiltInEndpoints;
import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.aceengine.library.LibraryReader;
import io.acesim.core.extension.Addition;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Every key of a scenario outside its workload: acesim's own, and those of a context's plugins. */
public final class Keys {
  /** The origin of a value that nothing but its declaration gives. */
  static final Origin DEFAULT = Origin.named("default");

  /** In the order that they are documented. */
  private static final List<Section> SECTIONS =
      List.of(
          Resolved.KEYS,
          UnlikeRanks.KEYS,
          DeviceGroups.KEYS,
          ComputeReader.KEYS,
          CacheReader.KEYS,
          MachineReader.KEYS,
          HbmReader.KEYS,
          DramReader.KEYS,
          Endpoints.KEYS,
          BuiltInEndpoints.KEYS,
          LibraryReader.KEYS,
          FabricReader.KEYS,
          PowerReader.KEYS,
          Algorithms.KEYS,
          Selection.KEYS,
          AlgorithmChoice.KEYS,
          PolicyReader.KEYS,
          Resolved.RUN_KEYS);

  public static final Keys BUILT_IN = new Keys(SECTIONS);

  private final Map<String, Key<?>> byPath = new LinkedHashMap<>();
  private final Map<String, Set<String>> children = new HashMap<>();
  private final Node.Mapping defaults;

  Keys(List<Section> sections) {
    var declared = new HashMap<String, Key<?>>();
    for (Section section : sections) {
      for (Key<?> key : section.keys()) {
        declared.put(section.pathOf(key), key);
        String parent = "";
        for (String name : section.pathOf(key).split("\\.", -1)) {
          children.computeIfAbsent(parent, unused -> new LinkedHashSet<>()).add(name);
          parent = join(parent, name);
        }
      }
    }
    defaults = collect("", declared);
  }

  public static Keys of(Context context) {
    List<Addition<?>> added = context.additions().all();
    return added.isEmpty()
        ? BUILT_IN
        : new Keys(Stream.concat(SECTIONS.stream(), added.stream().map(Addition::keys)).toList());
  }

  /** Whether a plugin's name is one of acesim's own choices or keys. */
  public static boolean taken(Addition<?> addition) {
    Key<?> chooser = requireNonNull(BUILT_IN.byPath.get(addition.slot().key()));
    return chooser.type().choices().contains(addition.name())
        || BUILT_IN.byPath.containsKey(addition.path())
        || BUILT_IN.children.containsKey(addition.path());
  }

  /** By dotted path, those of one mapping together. */
  public Map<String, Key<?>> byPath() {
    return Collections.unmodifiableMap(byPath);
  }

  /** Whether the key at {@code path} takes effect in a resolved scenario. */
  public boolean applies(String path, Field scenario) {
    return requireNonNull(byPath.get(path), path).applies().test().test(scenario);
  }

  /** A scenario of every default. */
  Node.Mapping defaults() {
    return defaults;
  }

  /** The keys directly beneath {@code path}. */
  Set<String> under(String path) {
    return children.getOrDefault(path, Set.of());
  }

  /** Refuses any unknown key at or beneath {@code field}, which stands at {@code path}. */
  void check(Field field, String path) {
    if (children.containsKey(path)) {
      field.allowOnly(under(path)).entries().forEach((key, child) -> check(child, join(path, key)));
    }
  }

  /** A checked mapping at {@code path}, with its keys in the order declared. */
  Node.Mapping ordered(Node.Mapping mapping, String path) {
    var entries = new LinkedHashMap<String, Node>();
    for (String name : under(path)) {
      Node value = mapping.entries().get(name);
      if (value instanceof Node.Mapping inner && children.containsKey(join(path, name))) {
        entries.put(name, ordered(inner, join(path, name)));
      } else if (value != null) {
        entries.put(name, value);
      }
    }
    return new Node.Mapping(entries, mapping.origin());
  }

  /** Lists the keys beneath {@code path}, and returns their defaults. */
  private Node.Mapping collect(String path, Map<String, Key<?>> declared) {
    var values = new LinkedHashMap<String, Node>();
    for (String name : under(path)) {
      Key<?> key = declared.get(join(path, name));
      if (key != null) {
        byPath.put(join(path, name), key);
        if (!key.fallback().isEmpty()) {
          values.put(name, key.fallbackAt(DEFAULT));
        }
      } else {
        Node.Mapping inner = collect(join(path, name), declared);
        if (!inner.entries().isEmpty()) {
          values.put(name, inner);
        }
      }
    }
    return new Node.Mapping(values, DEFAULT);
  }

  private static String join(String path, String name) {
    return path.isEmpty() ? name : path + "." + name;
  }
}
