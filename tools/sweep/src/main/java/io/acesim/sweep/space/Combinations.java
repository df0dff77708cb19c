package io.acesim.sweep.space;

import io.acesim.core.input.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Every combination of the axes under {@code vary}, or a sample of them, less the exclusions. */
public final class Combinations implements Space {
  private enum Method {
    RANDOM,
    LATIN_HYPERCUBE
  }

  private final List<Axis> axes = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** For each axis, which of its choices a candidate has. */
  private final List<IntUnaryOperator> picks = new ArrayList<>();

  private final int[] kept;
  private final int period;

  /** Reads {@code vary}, {@code sample} and {@code exclude} of a sweep file. */
  public Combinations(Field file, long seed) {
    Optional<Field> sample = file.find("sample");
    file.find("vary")
        .ifPresent(
            vary -> vary.entries().forEach((name, field) -> add(name, field, sample.isPresent())));
    int candidates = sample.isPresent() ? drawSample(sample.get(), seed) : layGrid(file);
    period =
        sample.isPresent()
            ? 1
            : axes.stream().mapToInt(Axis::size).filter(size -> size > 1).reduce(1, (a, b) -> b);
    kept = withoutExcluded(candidates, file.find("exclude"));
  }

  @Override
  public int size() {
    return kept.length;
  }

  @Override
  public Design design(int index) {
    return candidate(kept[index]);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<String> axes() {
    return axes.stream().map(axis -> axis.columns().get(0).name()).toList();
  }

  @Override
  public int period() {
    return period;
  }

  @Override
  public List<String> notes() {
    return notes;
  }

  private void add(String name, Field field, boolean sampled) {
    Axis axis = Axis.read(name, field);
    if (axis.continuous() && !sampled) {
      throw field.error("this range needs a step, times or count, unless the sweep has a sample.");
    }
    for (Column column : axis.columns()) {
      if (columns.stream().anyMatch(other -> other.name().equals(column.name()))) {
        throw field.error(column.name() + " is varied twice.");
      }
      columns.add(column);
    }
    axes.add(axis);
  }

  /** The last axis changes fastest. */
  private int layGrid(Field file) {
    if (axes.stream().mapToDouble(Axis::size).reduce(1, (a, b) -> a * b) > LIMIT) {
      throw file.get("vary")
          .error("the grid is over the limit of " + LIMIT + " points. Take a sample of it.");
    }
    int candidates = 1;
    for (int position = axes.size() - 1; position >= 0; position--) {
      int stride = candidates;
      int size = axes.get(position).size();
      picks.add(0, candidate -> candidate / stride % size);
      candidates *= size;
    }
    return candidates;
  }

  private int drawSample(Field sample, long seed) {
    sample.allowOnly("points", "method");
    int points = sample.get("points").integer(1, LIMIT);
    Method method =
        sample
            .find("method")
            .map(field -> field.choice(Method.class))
            .orElse(Method.LATIN_HYPERCUBE);
    if (axes.isEmpty()) {
      throw sample.error("there is nothing under \"vary\" to sample.");
    }
    // Random's algorithm is specified, so every JVM draws the same sample.
    var random = new Random(seed);
    for (Axis axis : axes) {
      int[] drawn =
          method == Method.RANDOM
              ? IntStream.range(0, points).map(unused -> random.nextInt(axis.size())).toArray()
              : onePerStratum(points, axis.size(), random);
      picks.add(candidate -> drawn[candidate]);
    }
    return points;
  }

  private static int[] onePerStratum(int points, int choices, Random random) {
    int[] drawn = new int[points];
    for (int stratum = 0; stratum < points; stratum++) {
      int place = random.nextInt(stratum + 1);
      drawn[stratum] = drawn[place];
      drawn[place] = (int) (((long) stratum * choices + random.nextInt(choices)) / points);
    }
    return drawn;
  }

  private int[] withoutExcluded(int candidates, Optional<Field> exclude) {
    var excluded = new BitSet();
    for (Field rule : exclude.map(Field::items).orElse(List.of())) {
      Conditions conditions = Conditions.read(rule, columns);
      boolean matched = false;
      for (int index = 0; index < candidates; index++) {
        Map<String, String> settings = candidate(index).settings();
        if (conditions.hold(name -> Column.cell(settings.getOrDefault(name, "")))) {
          excluded.set(index);
          matched = true;
        }
      }
      if (!matched) {
        notes.add(rule.node().origin() + ": this exclusion matches nothing.");
      }
    }
    if (excluded.cardinality() == candidates) {
      throw exclude.orElseThrow().error("every combination is excluded.");
    } else if (!excluded.isEmpty()) {
      notes.add(excluded.cardinality() + " of " + candidates + " combinations are excluded.");
    }
    return IntStream.range(0, candidates).filter(index -> !excluded.get(index)).toArray();
  }

  private Design candidate(int index) {
    Design design = Design.UNCHANGED;
    for (int position = 0; position < axes.size(); position++) {
      design = design.and(axes.get(position).choice().apply(picks.get(position).applyAsInt(index)));
    }
    return design;
  }
}
