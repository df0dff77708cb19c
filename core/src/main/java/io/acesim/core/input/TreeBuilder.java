package io.acesim.core.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes {@link Node}s of a YAML or JSON parser's tokens, within the limits on depth and size. */
final class TreeBuilder {
  private static final int DEPTH_LIMIT = 64;
  private static final int SHARED_KEYS = 1000;

  /** A value takes about 120 bytes, and as much again in the result that records it. */
  private static final long VALUE_LIMIT = Heap.holds(250, 50_000_000);

  enum Kind {
    MAPPING,
    SEQUENCE,
    END,
    PLAIN,
    QUOTED,
    ALIAS
  }

  /** {@code text} is a scalar's value, or the anchor that an alias refers to. */
  record Token(Kind kind, String text, @Nullable String anchor, int line) {}

  interface Tokens {
    Token next() throws IOException;
  }

  private record Anchored(Node node, long values) {}

  private final Tokens tokens;
  private final boolean numbered;
  private final YamlReader.@Nullable Lists lists;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private final Map<String, String> keys = new HashMap<>();
  private Origin origin;

  /** The path of the list's item that is being parsed, with a dot. */
  private String itemPath = "";

  /** The values so far with aliases expanded; those that aliases add; those in memory. */
  private long values;

  private long repeated;
  private long held;

  /** Unless {@code numbered}, every node has {@code origin} as it is. */
  TreeBuilder(Tokens tokens, Origin origin, boolean numbered, YamlReader.@Nullable Lists lists) {
    this.tokens = tokens;
    this.origin = origin;
    this.numbered = numbered;
    this.lists = lists;
  }

  Node value(Token first) throws IOException {
    return node(first, 0, "");
  }

  /** {@code key} is the one that it stands under, or empty. */
  private Node node(Token token, int depth, String key) throws IOException {
    if (numbered && origin.line() != token.line()) {
      origin = origin.atLine(token.line());
    }
    Origin here = origin;
    if (depth > DEPTH_LIMIT) {
      throw here.error("nesting is over the limit of " + DEPTH_LIMIT + " levels.");
    } else if (token.kind() == Kind.ALIAS) {
      return aliased(token.text(), here);
    } else if (++held > VALUE_LIMIT) {
      throw here.error(
          String.format(
              Locale.ROOT,
              "the document is over the limit of %,d values. %s",
              VALUE_LIMIT,
              Heap.ADVICE));
    }
    long before = values++;
    Node node =
        switch (token.kind()) {
          case MAPPING -> new Node.Mapping(entries(depth + 1), here);
          case SEQUENCE -> new Node.Sequence(items(depth + 1, key), here);
          default -> new Node.Scalar(token.text(), token.kind() == Kind.QUOTED, here);
        };
    if (token.anchor() != null) {
      anchors.put(token.anchor(), new Anchored(node, values - before));
    }
    return node;
  }

  private List<Node> items(int depth, String key) throws IOException {
    var items = new ArrayList<Node>();
    if (lists != null && key.equals(lists.key())) {
      handOver(lists.open(items), key, depth);
    } else {
      for (Token next = tokens.next(); next.kind() != Kind.END; next = tokens.next()) {
        items.add(node(next, depth, ""));
      }
    }
    return items;
  }

  private void handOver(Consumer<Field> taker, String key, int depth) throws IOException {
    String outer = itemPath;
    int place = 0;
    for (Token next = tokens.next(); next.kind() != Kind.END; next = tokens.next()) {
      long heldBefore = held;
      int anchorsBefore = anchors.size();
      String path = outer + key + "[" + place++ + "]";
      itemPath = path + ".";
      taker.accept(new Field(path, node(next, depth, "")));
      held = anchors.size() == anchorsBefore ? heldBefore : held;
    }
    itemPath = outer;
  }

  private Node aliased(String anchor, Origin here) {
    Anchored target = anchors.get(anchor);
    if (target == null) {
      throw here.error("*" + anchor + " refers to no anchor above it.");
    }
    values += target.values();
    repeated += target.values();
    if (repeated > VALUE_LIMIT) {
      throw here.error("aliases expand past the limit of " + VALUE_LIMIT + " values.");
    }
    return target.node();
  }

  private Map<String, Node> entries(int depth) throws IOException {
    var entries = new LinkedHashMap<String, Node>();
    for (Token next = tokens.next(); next.kind() != Kind.END; next = tokens.next()) {
      Node key = node(next, depth, "");
      if (!(key instanceof Node.Scalar name)) {
        throw key.origin().error("a key must be a single word.");
      }
      Node value = underKey(node(tokens.next(), depth, name.text()), key);
      Node earlier = entries.put(shared(name.text()), value);
      if (earlier != null) {
        throw key.origin()
            .error(
                "\"" + name.text() + "\" is given twice; it is also at " + earlier.origin() + ".");
      }
    }
    Node merged = entries.remove("<<");
    if (merged != null) {
      // A mapping's own keys win, and then those of the earlier source.
      for (Node source : merged instanceof Node.Sequence list ? list.items() : List.of(merged)) {
        if (!(source instanceof Node.Mapping mapping)) {
          throw merged.origin().error("<< merges a mapping or a list of them, such as [*a, *b].");
        }
        mapping.entries().forEach(entries::putIfAbsent);
      }
    }
    return entries;
  }

  /** A block starts on the line below its key, but it is the key that a reader looks for. */
  private static Node underKey(Node value, Node key) {
    if (value instanceof Node.Mapping block) {
      return new Node.Mapping(block.entries(), key.origin());
    }
    return value instanceof Node.Sequence block
        ? new Node.Sequence(block.items(), key.origin())
        : value;
  }

  /** A long document repeats a few keys. */
  private String shared(String key) {
    return keys.size() < SHARED_KEYS
        ? keys.computeIfAbsent(key, same -> same)
        : keys.getOrDefault(key, key);
  }
}
