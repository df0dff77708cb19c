package io.acesim.core.input;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.Time;
import io.acesim.core.Units;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A value read as the type its key calls for. Every refusal names the file, line and key.
 *
 * @param path the dotted key, such as {@code machine.hbm.bandwidth}; empty for a whole document
 * @param guard is asked about each file that this value, or one inside it, names
 */
public record Field(String path, Node node, FileGuard guard) {
  /** A value that names no file. */
  public Field(String path, Node node) {
    this(path, node, FileGuard.MISSING);
  }

  /** The same, where {@code another} guard is asked too. */
  public Field guardedBy(FileGuard another) {
    return new Field(path, node, guard.and(another));
  }

  public InputException error(String cause) {
    return node.origin().error(path.isEmpty() ? cause : path + ": " + cause);
  }

  public Map<String, Field> entries() {
    var fields = new LinkedHashMap<String, Field>();
    mapping().entries().forEach((key, value) -> fields.put(key, child(key, value)));
    return fields;
  }

  public Node.Mapping mapping() {
    if (node instanceof Node.Mapping mapping) {
      return mapping;
    }
    throw error("expected keys with values, found " + found() + ".");
  }

  public Optional<Field> find(String key) {
    return Optional.ofNullable(mapping().entries().get(key)).map(value -> child(key, value));
  }

  /** The value at a path with dots between its levels. */
  public Optional<Field> findDotted(String keys) {
    int dot = keys.indexOf('.');
    return dot < 0
        ? find(keys)
        : find(keys.substring(0, dot)).flatMap(top -> top.findDotted(keys.substring(dot + 1)));
  }

  public String pathOf(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  public Field get(String key) {
    return find(key).orElseThrow(() -> error("\"" + key + "\" is missing."));
  }

  /** Refuses any other key, suggesting the nearest of these. */
  public Field allowOnly(Collection<String> keys) {
    mapping()
        .entries()
        .forEach(
            (key, value) -> {
              if (!keys.contains(key)) {
                throw child(key, value).error("unknown key. " + advice(key, keys));
              }
            });
    return this;
  }

  private static String advice(String key, Collection<String> keys) {
    int dot = key.indexOf('.');
    return dot > 0 && keys.contains(key.substring(0, dot))
        ? "Dotted paths are for --set and compare; here, nest it under \"%s:\"."
            .formatted(key.substring(0, dot))
        : Names.suggest(key, keys);
  }

  public Field allowOnly(String... keys) {
    return allowOnly(List.of(keys));
  }

  public List<Field> items() {
    if (!(node instanceof Node.Sequence sequence)) {
      throw error("expected a list, found " + found() + ".");
    }
    var items = new ArrayList<Field>(sequence.items().size());
    for (Node item : sequence.items()) {
      items.add(new Field(path + "[" + items.size() + "]", item, guard));
    }
    return items;
  }

  public String text() {
    if (node instanceof Node.Scalar scalar && !scalar.text().isEmpty()) {
      return scalar.text();
    }
    throw error("expected one value, found " + found() + ".");
  }

  /** A piece of this value's text, to be read under the same key and line. */
  public Field part(String text) {
    return new Field(path, new Node.Scalar(text, false, node.origin()), guard);
  }

  public boolean bool() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw error("expected true or false, found " + found() + ".");
    };
  }

  public <E extends Enum<E>> E choice(Class<E> type) {
    return Names.find(type, text()).orElseThrow(() -> unknown(Names.all(type)));
  }

  /** The one of {@code known} that this names, in any letter case. */
  public String choice(Collection<String> known) {
    return known.stream()
        .filter(text()::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> unknown(known));
  }

  public int integer(int least, int most) {
    return (int) whole(least, most);
  }

  public long whole(long least, long most) {
    BigDecimal value = inRange(BigDecimal.valueOf(least), BigDecimal.valueOf(most));
    if (value.stripTrailingZeros().scale() > 0) {
      throw error("expected a whole number, found " + found() + ".");
    }
    return value.longValueExact();
  }

  public double number(double least, double most) {
    return inRange(BigDecimal.valueOf(least), BigDecimal.valueOf(most)).doubleValue();
  }

  public long bytes() {
    return parsed(Units::parseBytes);
  }

  public long bytes(long least, long most) {
    long bytes = bytes();
    if (bytes < least) {
      throw error(
          "must be at least "
              + Units.formatBinaryBytes((double) least)
              + ", found "
              + found()
              + ".");
    } else if (bytes > most) {
      throw error(
          found() + " is over the limit of " + Units.formatBinaryBytes((double) most) + ".");
    }
    return bytes;
  }

  public double bytesPerSecond() {
    return parsed(Units::parseBytesPerSecond);
  }

  public long picoseconds() {
    return parsed(Units::parsePs);
  }

  /** A latency or a start-up time, which is at most a second. */
  public long latencyPs() {
    long ps = picoseconds();
    if (ps > Time.PS_PER_SECOND) {
      throw error(found() + " is over the limit of 1 s.");
    }
    return ps;
  }

  public double hertz() {
    return parsed(Units::parseHertz);
  }

  /** A path, taken as relative to the file it was written in. */
  public Path file() {
    try {
      Path file = node.origin().folder().resolve(text());
      return blame(
          () -> {
            guard.check(file);
            return file;
          });
    } catch (InvalidPathException e) {
      throw error(found() + " is not a usable path: " + e.getReason() + ".");
    }
  }

  /** The YAML or JSON document in the file that this names. */
  public Field document() {
    return YamlReader.read(file(), guard);
  }

  /** Runs {@code work}, giving a refusal from it this field's file, line and key. */
  public <T> T blame(Supplier<T> work) {
    try {
      return work.get();
    } catch (InputException e) {
      throw error(String.valueOf(e.getMessage()));
    }
  }

  private <T> T parsed(Function<String, T> parser) {
    String text = text();
    return blame(() -> parser.apply(text));
  }

  private BigDecimal inRange(BigDecimal least, BigDecimal most) {
    BigDecimal value;
    try {
      value = new BigDecimal(parsed(Units::requireShort).strip().replace("_", ""));
    } catch (NumberFormatException e) {
      throw error("expected a number, found " + found() + ".");
    }
    if (value.compareTo(least) < 0) {
      throw error(
          "must be at least "
              + least.stripTrailingZeros().toPlainString()
              + ", found "
              + found()
              + ".");
    } else if (value.compareTo(most) > 0) {
      throw error(
          found() + " is over the limit of " + most.stripTrailingZeros().toPlainString() + ".");
    }
    return value;
  }

  private InputException unknown(Collection<String> known) {
    return error(found() + " is not known. " + Names.suggest(text(), known));
  }

  private Field child(String key, Node value) {
    return new Field(pathOf(key), value, guard);
  }

  private String found() {
    if (node instanceof Node.Scalar scalar) {
      return scalar.text().isEmpty() ? "nothing" : "\"" + scalar.text() + "\"";
    }
    return node instanceof Node.Sequence ? "a list" : "keys with values";
  }
}
