package io.acesim.simulator.run;

import io.acesim.simulator.placement.Placement;

/** How well the mean time of a loop's rounds must be known to stand for those that follow. */
public enum Averaging {
  /** For a result: half of what reuse may be off by. */
  FINE(12, 1e-3, Extrapolation.DRIFT, true),

  /** For a run that only shows the governor what runs beside the kernels. */
  ROUGH(3, 1e-2, 1e-2, false);

  /** With no more simulated ranks than this, simulating every round takes a few seconds. */
  private static final int FEW_RANKS = 64;

  /** So many {@code rounds} were given the mean time of a window of simulated ones. */
  public record Extent(long rounds, long windowRounds) {
    public static final Extent NONE = new Extent(0, 0);
  }

  final int leastRounds;

  /** As a share of the run's time. */
  final double tolerance;

  /** The share by which one rank may steadily outpace another. */
  final double trend;

  /**
   * Whether to leave out the micro-batches that fill a pipeline, whose rounds are a little quicker.
   */
  final boolean awaitsTurnover;

  Averaging(int leastRounds, double tolerance, double trend, boolean awaitsTurnover) {
    this.awaitsTurnover = awaitsTurnover;
    this.trend = trend;
    this.leastRounds = leastRounds;
    this.tolerance = tolerance;
  }

  /** Whether a run is costly enough to give up exact times for. */
  public static boolean suits(Placement placement) {
    return placement.ranks() > FEW_RANKS;
  }
}
