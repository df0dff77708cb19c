package io.acesim.workloads.huggingface;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The language model's part of a configuration: each key as the file has it, or else its family.
 */
final class Config {
  private final Field file;
  private final Catalogue catalogue;
  private final Catalogue.Family family;
  private final Set<String> asked = new HashSet<>();

  Config(Field file, Catalogue catalogue, Catalogue.Family family) {
    this.file = file;
    this.catalogue = catalogue;
    this.family = family;
  }

  /** A key that the file sets to null has no value, whatever its default. */
  Optional<Field> find(String key) {
    List<String> names =
        Optional.ofNullable(family.names().get(key))
            .map(name -> List.of(name.text()))
            .orElseGet(() -> catalogue.spellings(key));
    asked.addAll(names);
    List<Field> given = names.stream().flatMap(name -> file.findDotted(name).stream()).toList();
    if (!given.isEmpty()) {
      return given.stream().filter(Config::isSet).findFirst();
    }
    return Optional.ofNullable(family.defaults().get(key))
        .filter(Config::isSet)
        .map(value -> new Field(file.pathOf(key), file.part(value.text()).node()));
  }

  Field get(String key) {
    return find(key)
        .orElseThrow(
            () ->
                file.error("\"" + key + "\" is missing, so this does not describe a transformer."));
  }

  boolean flag(String key, boolean fallback) {
    return find(key).map(Field::bool).orElse(fallback);
  }

  int count(String key, int least, int fallback) {
    return find(key).map(field -> field.integer(least, 1 << 24)).orElse(fallback);
  }

  /** The file's keys that nothing has asked for, and that are not null. */
  List<String> unread() {
    return file.entries().entrySet().stream()
        .filter(entry -> !asked.contains(entry.getKey()) && isSet(entry.getValue()))
        .map(entry -> entry.getKey())
        .toList();
  }

  static boolean isSet(Field field) {
    return !(field.node() instanceof Node.Scalar scalar
        && (scalar.text().isEmpty() || scalar.text().equals("null")));
  }

  /** Whether it is set to anything but false, 0 or an empty list. */
  static boolean isOn(Field field) {
    return field.node() instanceof Node.Sequence list
        ? !list.items().isEmpty()
        : isSet(field)
            && !(field.node() instanceof Node.Scalar scalar
                && Set.of("0", "false").contains(scalar.text()));
  }
}
