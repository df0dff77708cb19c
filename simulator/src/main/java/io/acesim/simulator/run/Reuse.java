package io.acesim.simulator.run;

import io.acesim.simulator.placement.Step;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The ways in which a run avoids simulating what it has simulated before. */
final class Reuse {
  /** What the runner is asked to do. */
  interface Runner {
    /** A rank's ledger and loads up to now. */
    double[] reading(int rank);

    /** Whether a rank runs nothing and holds nothing. */
    boolean isQuiet(int rank);

    /** Looks again at whether a step can start. */
    void consider(int rank, int step);

    /** Starts what can start, at the end of an instant. */
    void settle();
  }

  final RoundReplay replay;
  private final Extrapolation extrapolation;
  private final @Nullable RoundAveraging averaging;
  private final ReusedWork reused;

  /** The runner counts what it simulates in {@code tally}. */
  Reuse(
      Hardware.Bench bench,
      List<RankProgress> ranks,
      Runner runner,
      Tally tally,
      @Nullable Averaging accuracy) {
    reused = new ReusedWork(bench.placement());
    replay = new RoundReplay(bench, ranks, runner, reused);
    var skipping = new Skipping(bench, ranks, replay);
    Supplier<ReusedWork.Totals> totals =
        () -> {
          double[][] readings = new double[ranks.size()][];
          Arrays.setAll(readings, runner::reading);
          return reused.totals(bench.loop().nowPs(), readings, tally);
        };
    extrapolation = new Extrapolation(bench, ranks, replay, skipping, reused, totals);
    averaging =
        accuracy == null
            ? null
            : new RoundAveraging(
                accuracy, bench, ranks, skipping, reused, () -> withReplays(totals.get()), tally);
  }

  void finished(int rank, Step step) {
    replay.finished(rank, step);
    extrapolation.finished(rank, step);
    if (averaging != null) {
      averaging.finished(rank, step);
    }
  }

  /** Called when an instant is over. A run is extended in one way only, so that its counts hold. */
  void settled() {
    if (averaged().rounds() == 0) {
      extrapolation.settled();
    }
    if (averaging != null) {
      averaging.settled();
    }
  }

  /** Where an operation is counted, as a part of the {@code whole}. */
  Tally tally(int rank, Step step, Tally whole) {
    return replay.tally(rank, averaging == null ? whole : averaging.tally(step, whole));
  }

  Averaging.Extent averaged() {
    return averaging == null ? Averaging.Extent.NONE : averaging.extent();
  }

  /** How far the run is ahead of its event loop's clock. */
  long skippedPs() {
    return reused.skippedPs();
  }

  /** Adds what was reused to what was simulated. */
  Measurement complete(Measurement partial) {
    return reused.complete(partial);
  }

  private ReusedWork.Totals withReplays(ReusedWork.Totals totals) {
    replay.countUnderWay((stretch, times) -> totals.uses()[stretch] += times);
    return totals;
  }
}
