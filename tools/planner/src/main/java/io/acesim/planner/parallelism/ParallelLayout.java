package io.acesim.planner.parallelism;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a transformer's job is divided among ranks, and scheduled on them.
 *
 * @param values of the {@link LayoutKey}s in order, as a scenario has them; while a layout is being
 *     built, of the first few
 */
public record ParallelLayout(List<String> values) {
  private static final Pattern WHOLE = Pattern.compile("[0-9]{1,9}");
  static final ParallelLayout NOTHING = new ParallelLayout(List.of());
  static final ParallelLayout PLAIN =
      new ParallelLayout(LayoutKey.ALL.stream().map(key -> key.plain).toList());

  public ParallelLayout {
    values = List.copyOf(values);
  }

  static ParallelLayout in(Field workload) {
    return new ParallelLayout(
        LayoutKey.ALL.stream()
            .map(key -> workload.find(key.key).map(ParallelLayout::value).orElse(key.plain))
            .toList());
  }

  /** Reads {@link #text}. */
  static ParallelLayout parse(String text) {
    ParallelLayout layout = PLAIN;
    for (String setting : text.split(", ", -1)) {
      String[] words = setting.split(" ", -1);
      int key = LayoutKey.keys().indexOf(words[0]);
      if (key < 0 || words.length != 2) {
        throw new InputException("\"" + text + "\" is not a layout that a search wrote.");
      }
      layout = layout.with(LayoutKey.ALL.get(key), words[1]);
    }
    return layout;
  }

  static String value(Field field) {
    return field.text().strip().toLowerCase(Locale.ROOT);
  }

  /** The number that a value is, or 1. */
  static int count(String value) {
    return WHOLE.matcher(value).matches() ? Integer.parseInt(value) : 1;
  }

  /** By the names that they have under {@code workload}. */
  public Map<String, String> keys() {
    var keys = new LinkedHashMap<String, String>();
    LayoutKey.ALL.forEach(key -> keys.put(key.key, get(key)));
    return keys;
  }

  /** The keys that are not at their defaults, as in "tp 4, pp 8, dp 32". */
  public String text() {
    return LayoutKey.ALL.stream()
        .filter(key -> !get(key).equals(key.plain))
        .map(key -> key.key + " " + get(key))
        .collect(Collectors.joining(", "));
  }

  String get(LayoutKey key) {
    return values.get(key.ordinal());
  }

  int count(LayoutKey key) {
    return count(get(key));
  }

  /** With a value for one of its keys, or for the next. */
  ParallelLayout with(LayoutKey key, String value) {
    var changed = new ArrayList<>(values);
    if (key.ordinal() == values.size()) {
      changed.add(value);
    }
    changed.set(key.ordinal(), value);
    return new ParallelLayout(changed);
  }

  /** The sizes of its groups of ranks. */
  List<String> mesh() {
    return Stream.of(LayoutKey.TP, LayoutKey.PP, LayoutKey.CP, LayoutKey.EP)
        .map(this::get)
        .toList();
  }

  /** The number of keys in which the two differ. */
  int distance(ParallelLayout other) {
    int differing = 0;
    for (int key = 0; key < values.size(); key++) {
      differing += values.get(key).equals(other.values.get(key)) ? 0 : 1;
    }
    return differing;
  }
}
