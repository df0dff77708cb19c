package io.acesim.simulator.astra;

import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The keys of one ASTRA-sim file or command line, with a record of those that were not honoured.
 */
final class AstraKeys {
  private static final long LIMIT_BYTES = 1 << 20;

  /** A key and its value in a file of the 2020 and 1.0 kind, or else any other word. */
  private static final Pattern PAIR =
      Pattern.compile("([^\\s\\h:]++)\\h*+:\\h*+([^\\s\\h]*+)|[^\\s\\h]++");

  private final Field keys;
  private final Set<String> read = new HashSet<>();
  private final Set<String> known = new TreeSet<>();
  private final Map<String, String> reasons = new HashMap<>();

  /** Keys match in any letter case, but for single letters: g and G are two keys. */
  AstraKeys(Node.Mapping given) {
    this(given, FileGuard.MISSING);
  }

  /** Those that name files. */
  AstraKeys(Node.Mapping given, FileGuard guard) {
    var entries = new LinkedHashMap<String, Node>();
    given
        .entries()
        .forEach(
            (key, value) ->
                put(entries, key.length() == 1 ? key : key.toLowerCase(Locale.ROOT), value));
    keys = new Field("", new Node.Mapping(entries, given.origin()), guard);
  }

  /** Reads JSON, YAML, or pairs such as {@code endpoint-delay: 10} parted by any white space. */
  static Node.Mapping parse(Path file, FileGuard guard) {
    Origin origin = Origin.of(file);
    if (file.toFile().length() > LIMIT_BYTES) {
      throw origin.error("is over the limit of 1 MiB for an ASTRA-sim configuration.");
    }
    String text = TextFiles.read(file, guard);
    if (text.isBlank()) {
      throw origin.error("the file is empty.");
    } else if (Pattern.compile("[\\[{#]|^\\h*-\\s", Pattern.MULTILINE).matcher(text).find()) {
      return new Field("", YamlReader.parse(text, origin)).mapping();
    }

    var entries = new LinkedHashMap<String, Node>();
    List<String> lines = text.lines().toList();
    for (int index = 0; index < lines.size(); index++) {
      Origin here = origin.atLine(index + 1);
      for (Matcher pair = PAIR.matcher(lines.get(index)); pair.find(); ) {
        if (pair.group(1) == null) {
          throw here.error("expected \"key: value\", found \"" + pair.group() + "\".");
        }
        put(entries, pair.group(1), new Node.Scalar(pair.group(2), false, here));
      }
    }
    return new Node.Mapping(entries, origin);
  }

  /** A value of the scenario, for whose errors {@code from} is blamed. */
  static Node value(Object value, Field from) {
    return new Node.Scalar(value.toString(), false, from.node().origin());
  }

  boolean has(String key) {
    return keys.find(key).isPresent();
  }

  Optional<Field> find(String key) {
    read.add(key);
    known.add(key);
    return keys.find(key);
  }

  Field get(String key) {
    return find(key).orElseGet(() -> keys.get(key));
  }

  double number(String key, double otherwise) {
    return find(key).map(field -> field.number(0, 1e12)).orElse(otherwise);
  }

  Origin origin() {
    return keys.node().origin();
  }

  /** Lists each of these keys that is present. */
  void ignore(String reason, String... names) {
    for (String name : names) {
      known.add(name);
      reasons.put(name, reason);
    }
  }

  /** The same for switches, which ask for nothing while they are off. */
  void ignoreIfOn(String reason, String... names) {
    Stream.of(names)
        .filter(name -> find(name).filter(AstraKeys::isOn).isPresent())
        .forEach(name -> ignore(reason, name));
  }

  static boolean isOn(Field field) {
    return !List.of("0", "false").contains(field.text().toLowerCase(Locale.ROOT));
  }

  /** A sentence for each key that was ignored or never asked for, in the order given. */
  List<String> notes() {
    return keys.entries().values().stream()
        .filter(field -> reasons.containsKey(field.path()) || !read.contains(field.path()))
        .map(
            field ->
                "%s: %s is not honoured: %s"
                    .formatted(
                        field.node().origin(),
                        field.path(),
                        reasons.getOrDefault(field.path(), unknown(field.path()))))
        .toList();
  }

  private String unknown(String key) {
    String hint = Names.suggest(key, known);
    return "the key is not known." + (hint.startsWith("Did") ? " " + hint : "");
  }

  private static void put(Map<String, Node> entries, String key, Node value) {
    Node earlier = entries.put(key, value);
    if (earlier != null) {
      throw value
          .origin()
          .error("\"%s\" is given twice; it is also at %s.".formatted(key, earlier.origin()));
    }
  }
}
