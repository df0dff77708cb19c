package io.acesim.simulator.run;

import io.acesim.simulator.placement.Step;
import java.util.Arrays;
import java.util.List;

/** The two ways in which a run avoids simulating what it has simulated before. */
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
  final Extrapolation extrapolation;
  private final ReusedWork reused;

  /** The runner counts what it simulates in {@code tally}. */
  Reuse(Hardware.Bench bench, List<RankProgress> ranks, Runner runner, Tally tally) {
    reused = new ReusedWork(bench.placement());
    replay = new RoundReplay(bench, ranks, runner, reused);
    extrapolation =
        new Extrapolation(
            bench,
            ranks,
            replay,
            reused,
            () -> {
              double[][] readings = new double[ranks.size()][];
              Arrays.setAll(readings, runner::reading);
              return reused.totals(bench.loop().nowPs(), readings, tally);
            });
  }

  void finished(int rank, Step step) {
    replay.finished(rank, step);
    extrapolation.finished(rank, step);
  }

  /** How far the run is ahead of its event loop's clock. */
  long skippedPs() {
    return reused.skippedPs();
  }

  /** Adds what was reused to what was simulated. */
  Measurement complete(Measurement partial) {
    return reused.complete(partial);
  }
}
