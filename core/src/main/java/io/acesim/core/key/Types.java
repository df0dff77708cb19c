package io.acesim.core.key;

import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.core.input.Field;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** The types that keys commonly have. */
public final class Types {
  public static final Type<String> TEXT = of("text", Field::text);
  public static final Type<Path> FILE = of("a file", Field::file);
  public static final Type<Boolean> BOOLEAN =
      new Type.Described<>("true, false", Field::bool, List.of(true, false));
  public static final Type<Double> BYTES_PER_SECOND =
      of("a rate, as in 50 GB/s", Field::bytesPerSecond);
  public static final Type<Double> HERTZ = of("a frequency, as in 1.2 GHz", Field::hertz);
  public static final Type<Long> LATENCY_PS = of("a time up to 1 s", Field::latencyPs);
  public static final Type<Double> SHARE = number(0.001, 1);

  private Types() {}

  public static <T> Type<T> of(String range, Function<Field, T> reader) {
    return new Type.Described<>(range, reader, List.of());
  }

  public static Type<Integer> integer(int least, int most) {
    return of(least + " to " + most, field -> field.integer(least, most));
  }

  public static Type<Double> number(double least, double most) {
    return of(plain(least) + " to " + plain(most), field -> field.number(least, most));
  }

  public static Type<Long> bytes(long least, long most) {
    return of(
        Units.formatBinaryBytes((double) least) + " to " + Units.formatBinaryBytes((double) most),
        field -> field.bytes(least, most));
  }

  public static <E extends Enum<E>> Type<E> choice(Class<E> type) {
    List<String> names = Names.all(type);
    return new Type.Described<>(String.join(", ", names), field -> field.choice(type), names);
  }

  public static Type<String> choice(Collection<String> names) {
    return new Type.Described<>(
        String.join(", ", names), field -> field.choice(names), List.copyOf(names));
  }

  /** One of {@code names}, or a name that a plugin or another key adds; its reader checks which. */
  public static Type<String> openChoice(Collection<String> names) {
    return new Type.Described<>(String.join(", ", names), Field::text, List.copyOf(names));
  }

  public static <T> Type<List<T>> list(Type<T> item) {
    return of(
        "a list, each " + item.range(), field -> field.items().stream().map(item::read).toList());
  }

  /** A list of mappings, each with keys of {@code item}. */
  public static Type<List<Field>> list(Section item) {
    return new Type.Described<>(
        "a list",
        field -> field.items().stream().map(item::check).toList(),
        List.of(),
        item.keys());
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
