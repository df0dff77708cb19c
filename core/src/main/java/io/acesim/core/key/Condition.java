package io.acesim.core.key;

import io.acesim.core.input.Field;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * When a key takes effect. One that the user sets where it does not is refused.
 *
 * @param text completes "applies only", as in "where machine.compute.kind is sm"
 * @param deciders the dotted keys that it depends on
 * @param test of the whole scenario, with its preset and defaults filled in
 */
public record Condition(String text, List<String> deciders, Predicate<Field> test) {
  public static final Condition ALWAYS = allowed("");

  /** Holds where the dotted {@code key} has one of {@code values}. */
  public static Condition is(String key, String... values) {
    return new Condition(
        "where " + key + " is " + String.join(" or ", values),
        List.of(key),
        scenario -> has(scenario, key, values));
  }

  /** Is documented, but refuses nothing: a scenario may hold the keys of every endpoint kind. */
  public static Condition allowed(String text) {
    return new Condition(text, List.of(), scenario -> true);
  }

  /** Whether the dotted {@code key} has one of {@code values}, in any letter case. */
  public static boolean has(Field scenario, String key, String... values) {
    return scenario
        .findDotted(key)
        .filter(field -> Stream.of(values).anyMatch(field.text()::equalsIgnoreCase))
        .isPresent();
  }
}
