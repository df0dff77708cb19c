package io.acesim.core.key;

import io.acesim.core.input.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What values a key takes: how one is read and checked, and how that is told to users. */
@FunctionalInterface
public interface Type<T> {
  /** Throws an input error, with the field's file and line, for a value out of range. */
  T read(Field field);

  /** The unit and range, in words. */
  default String range() {
    return "";
  }

  /** The words and truth values that an editor can offer. */
  default List<?> choices() {
    return List.of();
  }

  /** For a list of mappings, the keys that an item may have. */
  default List<Key<?>> itemKeys() {
    return List.of();
  }

  /** A type that can describe itself. */
  record Described<T>(
      String range, Function<Field, T> reader, List<?> choices, List<Key<?>> itemKeys)
      implements Type<T> {
    public Described(String range, Function<Field, T> reader, List<?> choices) {
      this(range, reader, choices, List.of());
    }

    @Override
    public T read(Field field) {
      return reader.apply(field);
    }
  }

  /** This, or {@code word}, such as {@code auto}, which is read as empty. */
  default Type<Optional<T>> or(String word) {
    return new Described<>(
        word + ", " + range(),
        field -> field.text().equalsIgnoreCase(word) ? Optional.empty() : Optional.of(read(field)),
        Stream.concat(Stream.of(word), choices().stream()).toList());
  }
}
