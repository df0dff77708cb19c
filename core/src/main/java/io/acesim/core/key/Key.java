package io.acesim.core.key;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import java.util.Optional;

/**
 * The declaration of a key of a scenario, a workload, a planner or a plugin.
 *
 * @param name relative to the mapping that it is read from, with dots between levels
 * @param fallback the default, as a user would type it; empty if there is none
 * @param source where the default comes from
 */
public record Key<T>(
    String name, String fallback, String meaning, String source, Type<T> type, Condition applies) {
  /** A key that always applies. */
  public Key(String name, String fallback, String meaning, String source, Type<T> type) {
    this(name, fallback, meaning, source, type, Condition.ALWAYS);
  }

  /** A key for a count from 1 to {@code most}. */
  public static Key<Integer> count(
      String name, int fallback, int most, String meaning, String source) {
    return new Key<>(name, Integer.toString(fallback), meaning, source, Types.integer(1, most));
  }

  /** The field as it is written in {@code owner}, if it is. */
  public Optional<Field> given(Field owner) {
    return owner.findDotted(name);
  }

  /** The field in {@code owner}, or else the default; errors about the value go through it. */
  public Field field(Field owner) {
    return given(owner)
        .orElseGet(
            () -> {
              if (fallback.isEmpty()) {
                throw owner.error("\"" + name + "\" is missing.");
              }
              return new Field(owner.pathOf(name), fallbackAt(owner.node().origin()));
            });
  }

  /** The value in {@code owner}, or else the default. */
  public T in(Field owner) {
    return type.read(field(owner));
  }

  /** The value in {@code owner}, for a key that may be left out. */
  public Optional<T> find(Field owner) {
    return given(owner).map(type::read);
  }

  /** The default, as if it were written at {@code origin}. */
  public Node fallbackAt(Origin origin) {
    return !type.equals(Types.TEXT) && (fallback.startsWith("[") || fallback.startsWith("{"))
        ? YamlReader.parseValue(fallback, origin)
        : new Node.Scalar(fallback, false, origin);
  }

  /** Its meaning, and when it applies. */
  public String description() {
    return applies.text().isEmpty() ? meaning : meaning + "; applies only " + applies.text();
  }

  /** The first level of the name. */
  public String outerName() {
    int dot = name.indexOf('.');
    return dot < 0 ? name : name.substring(0, dot);
  }
}
