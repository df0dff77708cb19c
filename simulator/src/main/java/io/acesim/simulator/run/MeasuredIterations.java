package io.acesim.simulator.run;

/**
 * Which iterations of a repeating graph stand for all of them.
 *
 * @param warmUp those that run first and are not measured
 * @param periods those after them, whose mean is taken
 * @param settled false if the periods were still changing
 */
public record MeasuredIterations(int warmUp, int periods, boolean settled) {
  /** How near to the long-run mean the measured one must be. */
  private static final double TOLERANCE = 0.01;

  /**
   * The fewest that give {@code meanPs}. They span a whole cycle of periods that alternate.
   *
   * @param endsPs zero, and then when each iteration of a long enough run ended
   */
  static MeasuredIterations fewest(long[] endsPs, double meanPs, int mostPeriods) {
    int ended = endsPs.length - 1;
    for (int periods = 1; periods <= Math.min(mostPeriods, ended / 2); periods++) {
      // Every later run of so many periods must agree too, or the first did only by chance.
      int warmUp = ended - periods + 1;
      while (warmUp > 1
          && near(endsPs[warmUp - 1 + periods] - endsPs[warmUp - 1], periods * meanPs)) {
        warmUp--;
      }
      if (warmUp + 2 * periods <= ended) {
        return new MeasuredIterations(warmUp, periods, true);
      }
    }
    return new MeasuredIterations(ended - mostPeriods, mostPeriods, false);
  }

  private static boolean near(long ps, double expectedPs) {
    return Math.abs(ps - expectedPs) <= TOLERANCE * expectedPs;
  }
}
