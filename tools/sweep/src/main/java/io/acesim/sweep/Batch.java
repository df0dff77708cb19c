package io.acesim.sweep;

import io.acesim.core.InputException;
import java.io.Closeable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiConsumer;

/** Some points of a sweep, run in one way, and the journal that has their outcomes. */
final class Batch implements Closeable {
  private final Sweep sweep;
  private final Pass pass;
  private final int[] points;
  private final long[] keys;
  private final Journal journal;
  private final Workers workers;
  private final SweepListener listener;

  /** The places in {@link #points} that have yet to run. */
  private final BitSet pending = new BitSet();

  /** Opens the journal. */
  Batch(Sweep sweep, PointKeys keyed, Path journalFile, Workers workers, SweepListener listener) {
    this.workers = workers;
    this.listener = listener;
    this.sweep = sweep;
    pass = keyed.pass;
    points = keyed.points;
    keys = keyed.keys;
    journal = new Journal(journalFile, keys);
  }

  /**
   * Takes in what other journals have, and returns how many points are still to run.
   *
   * @param retrying whether those include the ones that their host could not finish
   */
  int gather(List<Path> journals, boolean retrying) {
    journals.forEach(journal::absorb);
    for (int place = 0; place < points.length; place++) {
      pending.set(
          place,
          journal
              .find(keys[place])
              .map(outcome -> retrying && outcome.status() == Outcome.Status.RETRY)
              .orElse(true));
    }
    return pending.cardinality();
  }

  int size() {
    return points.length;
  }

  int[] pendingPoints() {
    return pending.stream().map(place -> points[place]).toArray();
  }

  /** Refuses the batch if any point that is still to run is wrong. */
  void check() {
    listener.began(SweepListener.Stage.CHECKING, pending.cardinality());
    workers.run(sweep, pendingPoints(), new Check(pass), (unused, point) -> listener.advanced());
  }

  void run() {
    SweepListener.Stage stage =
        pass.refining() ? SweepListener.Stage.REFINING : SweepListener.Stage.RUNNING;
    listener.began(stage, pending.cardinality());
    forEach((row, outcome) -> listener.finished(stage, row));
    workers.run(
        sweep,
        pendingPoints(),
        new Run(pass),
        (answer, point) -> {
          int place = Arrays.binarySearch(points, point);
          if (answer.key() != keys[place]) {
            throw new InputException(
                "Point %s ran with other inputs than the sweep began with: a file has changed, or a worker has other files or another acesim. Run the same command again."
                    .formatted(point));
          }
          journal.add(answer.key(), answer.outcome());
          pending.clear(place);
          listener.advanced();
          visitDesign(place, (row, outcome) -> listener.finished(stage, row));
        });
  }

  /** Visits, in order, the points of every design that has finished. */
  void forEach(BiConsumer<Row, Outcome> visitor) {
    for (int place = 0; place < points.length; ) {
      place = visitDesign(place, visitor);
    }
  }

  @Override
  public void close() {
    journal.close();
  }

  /**
   * Visits the points that share a design with the one at {@code place}, and returns the place
   * after them.
   */
  private int visitDesign(int place, BiConsumer<Row, Outcome> visitor) {
    int variants = sweep.variants().count();
    int firstPoint = points[place] - points[place] % variants;
    int start = placeFrom(firstPoint);
    int end = placeFrom(firstPoint + variants);
    if (pending.get(start, end).isEmpty()) {
      var outcomes = new LinkedHashMap<Integer, Outcome>();
      for (int at = start; at < end; at++) {
        outcomes.put(points[at], journal.find(keys[at]).orElseThrow());
      }
      double baselineSeconds =
          sweep.baselinesOf(firstPoint).stream()
              .filter(point -> !outcomes.containsKey(point) || !outcomes.get(point).infeasible())
              .mapToDouble(
                  point -> outcomes.containsKey(point) ? outcomes.get(point).seconds() : Double.NaN)
              .min()
              .orElse(Double.NaN);
      outcomes.forEach(
          (point, outcome) -> visitor.accept(sweep.row(point, outcome, baselineSeconds), outcome));
    }
    return end;
  }

  private int placeFrom(int point) {
    int place = Arrays.binarySearch(points, point);
    return place >= 0 ? place : -place - 1;
  }

  private record Check(Pass pass) implements Workers.Job<Boolean> {
    @Override
    public Boolean apply(Sweep sweep, int point) {
      pass.check(sweep, point);
      return true;
    }
  }

  private record Run(Pass pass) implements Workers.Job<Pass.Keyed> {
    @Override
    public Pass.Keyed apply(Sweep sweep, int point) {
      return pass.run(sweep, point);
    }
  }
}
