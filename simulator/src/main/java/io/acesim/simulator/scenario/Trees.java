package io.acesim.simulator.scenario;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Changes to trees of keys. */
public final class Trees {
  private Trees() {}

  /** Splits a dotted key; a list's item is {@code dimensions.0} or {@code dimensions[0]}. */
  public static List<String> path(String dotted, Origin origin) {
    List<String> path = List.of(dotted.strip().replaceAll("\\[(\\d+)]", ".$1").split("\\.", -1));
    if (path.contains("")) {
      throw origin.error("\"" + dotted + "\" is not a key such as machine.endpoint.sram.");
    }
    return path;
  }

  /** The value at {@code path}, if there is one. */
  public static Optional<Node> find(Node root, List<String> path) {
    Node node = root;
    for (String key : path) {
      if (node instanceof Node.Mapping mapping && mapping.entries().containsKey(key)) {
        node = mapping.entries().get(key);
      } else if (node instanceof Node.Sequence list
          && isIndex(key)
          && Integer.parseInt(key) < list.items().size()) {
        node = list.items().get(Integer.parseInt(key));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(node);
  }

  /** The dotted keys of the single values and lists in {@code node}, which is at {@code key}. */
  static List<String> leaves(String key, Node node) {
    if (!(node instanceof Node.Mapping mapping)) {
      return List.of(key);
    }
    return mapping.entries().entrySet().stream()
        .flatMap(
            entry -> leaves(new Field(key, node).pathOf(entry.getKey()), entry.getValue()).stream())
        .toList();
  }

  /** Whether the dotted key {@code inner} is {@code outer}, or beneath it. */
  static boolean covers(String outer, String inner) {
    return inner.startsWith(outer)
        && (inner.length() == outer.length() || inner.charAt(outer.length()) == '.');
  }

  static boolean overlap(String one, String other) {
    return covers(one, other) || covers(other, one);
  }

  public static boolean isIndex(String key) {
    return key.length() < 9 && key.chars().allMatch(c -> c >= '0' && c <= '9');
  }

  /** A copy of {@code root} in which {@code value} replaces whatever was at {@code path}. */
  public static Node.Mapping with(Node.Mapping root, List<String> path, Node value) {
    return (Node.Mapping) with(root, path, 0, value);
  }

  private static Node with(Node node, List<String> path, int depth, Node value) {
    if (depth == path.size()) {
      return value;
    }
    String key = path.get(depth);
    if (node instanceof Node.Mapping mapping) {
      Node child = mapping.entries().getOrDefault(key, new Node.Mapping(Map.of(), value.origin()));
      return mapping.with(key, with(child, path, depth + 1, value));
    }
    String parent = String.join(".", path.subList(0, depth));
    if (!(node instanceof Node.Sequence list)) {
      throw value.origin().error(parent + " is a single value, so it has no \"" + key + "\".");
    } else if (!isIndex(key) || Integer.parseInt(key) >= list.items().size()) {
      throw value
          .origin()
          .error(
              "%s is a list of %s, counted from 0, so it has no \"%s\"."
                  .formatted(parent, list.items().size(), key));
    }
    var items = new ArrayList<>(list.items());
    int index = Integer.parseInt(key);
    items.set(index, with(items.get(index), path, depth + 1, value));
    return new Node.Sequence(items, list.origin());
  }

  /** Lays {@code over} on {@code base}, key by key. A list or a single value replaces the whole. */
  static Node.Mapping merged(Node.Mapping base, Node.Mapping over) {
    var entries = new LinkedHashMap<>(base.entries());
    over.entries()
        .forEach(
            (key, value) ->
                entries.merge(
                    key,
                    value,
                    (below, above) ->
                        below instanceof Node.Mapping b && above instanceof Node.Mapping a
                            ? merged(b, a)
                            : above));
    return new Node.Mapping(entries, over.origin());
  }
}
