package io.acesim.sweep;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** What is worth keeping of a sweep's rows, gathered in one reading and in bounded memory. */
public final class Findings {
  /** The most rows that are held for plots, beside the front's. */
  static final int ROW_LIMIT = 5000;

  private static final int LIST_LIMIT = 20;

  private final List<Row> rows = new ArrayList<>();
  private final List<Row> front = new ArrayList<>();
  private final List<Row> failures = new ArrayList<>();
  private final List<Row> infeasibleRows = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();

  private final BitSet infeasible = new BitSet();
  private final BitSet onFront = new BitSet();
  private final int points;
  private int failed;
  private boolean hasModels;

  /** {@code whole} is false for a shard, which cannot know the front. */
  Findings(Sweep sweep, Batch batch, boolean whole) {
    points = batch.size();
    notes.addAll(sweep.notes());
    var best = new Pareto<Integer>();
    int variants = sweep.variants().count();
    // A stride would alias with the grid's own, and drop some values of an axis altogether.
    var random = new Random(sweep.seed());
    var shown = new BitSet();
    batch.forEach(
        (row, outcome) -> {
          sweep.goals().offer(best, row, row.point());
          if (row.point() % variants == 0 && random.nextInt(points) < ROW_LIMIT) {
            shown.set(row.point() / variants);
          }
          if (shown.get(row.point() / variants)) {
            rows.add(row);
          }
          hasModels |= outcome.infeasible() || row.figures().containsKey(Row.FITS);
          if (outcome.infeasible()) {
            infeasible.set(row.point());
            if (infeasibleRows.size() < LIST_LIMIT) {
              infeasibleRows.add(row);
            }
          } else if (row.failure().isPresent() && failed++ < LIST_LIMIT) {
            failures.add(row);
          }
          outcome.notes().stream()
              .takeWhile(unused -> notes.size() < LIST_LIMIT)
              .forEach(notes::add);
        });
    readFront(whole ? best.front() : List.of(), batch);
    if (whole && !sweep.goals().objectives().isEmpty() && front.isEmpty()) {
      notes.add(
          "The front is empty: no point is feasible, meets the constraints and has a number for each objective.");
    }
  }

  public int points() {
    return points;
  }

  int failed() {
    return failed;
  }

  /** How many points have a model that does not fit, or a layout that does not divide. */
  int infeasible() {
    return infeasible.cardinality();
  }

  boolean isInfeasible(Row row) {
    return infeasible.get(row.point());
  }

  /** The first few. */
  List<Row> infeasibleRows() {
    return infeasibleRows;
  }

  boolean hasModels() {
    return hasModels;
  }

  /** Every row, or of a large sweep a random sample of its designs. */
  List<Row> rows() {
    return rows;
  }

  /** Best first on the first objective; of a vast front, its first rows. */
  List<Row> front() {
    return front;
  }

  /** The first few. */
  List<Row> failures() {
    return failures;
  }

  /** What was skipped, approximated or assumed. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Adds what a point's second run has to say, such as how much of it still rests on flow. */
  void noteRefined(int point, Outcome outcome, Outcome first) {
    outcome.notes().stream()
        .filter(note -> !first.notes().contains(note))
        .takeWhile(unused -> notes.size() < 2 * LIST_LIMIT)
        .forEach(note -> notes.add("Point " + point + ", refined: " + note));
  }

  BitSet onFront() {
    return onFront;
  }

  private void readFront(List<Integer> ordered, Batch batch) {
    if (ordered.isEmpty()) {
      return;
    }
    ordered.forEach(onFront::set);
    var held = new LinkedHashMap<Integer, Optional<Row>>();
    ordered.stream().limit(ROW_LIMIT).forEach(point -> held.put(point, Optional.empty()));
    batch.forEach((row, outcome) -> held.replace(row.point(), Optional.of(row)));
    held.values().forEach(row -> front.add(row.orElseThrow()));
  }
}
