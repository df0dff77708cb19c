package io.acesim.sweep.space;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.simulator.Scenario;
import io.acesim.sweep.space.Quantity.Written;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scenario as it is, and then with one key changed at a time: a sensitivity run. */
public final class OneAtATime implements Space {
  public static final String KEY = "key";
  public static final String VALUE = "value";

  /** Numbers that say what the system is, or that no time depends on. */
  private static final Pattern NOT_NUDGED =
      Pattern.compile(
          "schema|machine\\.(cost|ranks|slowdown|fabric\\.links).*|workload\\.ops.*|.*\\.size");

  private static final Pattern PERCENTAGE = Pattern.compile("([1-9]\\d?)\\h*%");

  private final List<Design> designs = new ArrayList<>(List.of(Design.UNCHANGED));
  private final List<String> refused = new ArrayList<>();

  /**
   * Reads the {@code sensitivity} of a sweep file.
   *
   * @param usable whether a change that nobody wrote out gives a valid scenario
   */
  public OneAtATime(Field field, Scenario centre, Predicate<Design> usable) {
    Map<String, Field> entries = field.entries();
    entries.forEach(
        (key, given) -> {
          if (!key.equals("all")) {
            Values values = Values.read(given);
            if (values.continuous()) {
              throw given.error("this range needs a step, times or count.");
            }
            IntStream.range(0, values.size()).forEach(i -> designs.add(change(key, values.get(i))));
          }
        });
    field.find("all").ifPresent(all -> nudgeAll(all, centre, entries.keySet(), usable));
    if (designs.size() == 1) {
      throw field.error("names no key. Write \"all: 25%\", or a key with a list of values.");
    }
  }

  /** The scenario as it is, and then with each of these changes. */
  public OneAtATime(Map<String, Node> changes) {
    changes.forEach((key, value) -> designs.add(change(key, value)));
  }

  @Override
  public int size() {
    return designs.size();
  }

  @Override
  public Design design(int index) {
    return designs.get(index);
  }

  @Override
  public List<Column> columns() {
    return List.of(new Column(KEY, ""), new Column(VALUE, ""));
  }

  @Override
  public List<String> axes() {
    return List.of();
  }

  @Override
  public List<String> notes() {
    return refused.isEmpty()
        ? List.of()
        : List.of(
            "Left out, because the scenario would be refused: " + String.join(", ", refused) + ".");
  }

  private void nudgeAll(Field all, Scenario centre, Set<String> written, Predicate<Design> usable) {
    Matcher percentage = PERCENTAGE.matcher(all.text());
    if (!percentage.matches()) {
      throw all.error("expected a percentage from 1% to 99%, found \"" + all.text() + "\".");
    }
    BigDecimal share = new BigDecimal(percentage.group(1)).movePointLeft(2);
    var leaves = new LinkedHashMap<String, String>();
    collectLeaves("", centre.resolved(), leaves);
    leaves.forEach(
        (key, text) -> {
          if (written.contains(key)
              || NOT_NUDGED.matcher(key).matches()
              || Quantity.of(text).isEmpty()) {
            return;
          }
          Written own = Written.of(text).orElseThrow();
          if (own.number().signum() == 0) {
            return;
          }
          for (BigDecimal signed : List.of(share.negate(), share)) {
            List<String> values = nudged(own, signed);
            values.stream()
                .map(value -> change(key, new Node.Scalar(value, false, all.node().origin())))
                .filter(usable)
                .findFirst()
                .ifPresentOrElse(designs::add, () -> refused.add(key + " = " + values.get(0)));
          }
        });
  }

  /** The exact value, and then a whole one, for a key that turns out to be a count. */
  private static List<String> nudged(Written value, BigDecimal share) {
    BigDecimal by = value.number().multiply(share);
    return Stream.of(by, value.isWhole() ? by.setScale(0, RoundingMode.UP) : by)
        .map(change -> value.with(value.number().add(change)))
        .distinct()
        .toList();
  }

  private static void collectLeaves(String path, Object tree, Map<String, String> leaves) {
    String prefix = path.isEmpty() ? "" : path + ".";
    if (tree instanceof Map<?, ?> map) {
      map.forEach((key, child) -> collectLeaves(prefix + key, child, leaves));
    } else if (tree instanceof List<?> list) {
      IntStream.range(0, list.size()).forEach(i -> collectLeaves(prefix + i, list.get(i), leaves));
    } else {
      leaves.put(path, tree.toString());
    }
  }

  private static Design change(String key, Node value) {
    return new Design(Map.of(KEY, key, VALUE, Values.text(value)), Map.of(key, value));
  }
}
