package io.acesim.simulator.machine;

import io.acesim.core.compute.ComputeConfig;
import java.util.function.DoublePredicate;

/**
 * What a chip may draw, and the voltage that each clock needs.
 *
 * @param limitWatts on average; infinite if there is no limit
 * @param peakWatts while matrix kernels run, for idle power, the units and communication together
 * @param mostHz the top clock, or a lower one that the user has locked it to
 * @param floorClock the share of the top clock below which the voltage falls no further
 * @param floorVoltage that voltage, as a share of the top clock's
 */
public record PowerConfig(
    double limitWatts,
    double peakWatts,
    MatrixLoad load,
    double ratedHz,
    double topHz,
    double mostHz,
    double floorClock,
    double floorVoltage,
    Costs costs) {
  /**
   * What a chip does while its matrix kernels run. A governor finds it.
   *
   * @param busyShare of the units' matrix cores
   */
  public record MatrixLoad(double busyShare, double communicationWatts) {
    public static final MatrixLoad FULL = new MatrixLoad(1, 0);
  }

  /** No GPU's governor goes below about a tenth of its top clock. */
  private static final double LEAST_CLOCK = 0.1;

  /** Clocks come in this many steps, so that rounding in a sum does not move them. */
  private static final int STEPS = 1 << 16;

  public boolean limited() {
    return limitWatts < Double.POSITIVE_INFINITY;
  }

  public PowerConfig under(MatrixLoad other) {
    return new PowerConfig(
        limitWatts, peakWatts, other, ratedHz, topHz, mostHz, floorClock, floorVoltage, costs);
  }

  public double leastHz() {
    return hz((int) (LEAST_CLOCK * STEPS));
  }

  /** The voltage that a clock needs, as a share of the top clock's. */
  public double voltage(double hz) {
    double share = hz / topHz;
    return share <= floorClock
        ? floorVoltage
        : floorVoltage + (1 - floorVoltage) * (share - floorClock) / (1 - floorClock);
  }

  /** What the units draw at a clock, if {@code busyUnits} do so much arithmetic on average. */
  public double unitsWatts(
      double hz, double busyUnits, double matrixFlopsPerSecond, double vectorFlopsPerSecond) {
    double arithmeticPj =
        costs.matrixPjPerFlop() * matrixFlopsPerSecond
            + costs.vectorPjPerFlop() * vectorFlopsPerSecond;
    double volts = voltage(hz);
    return volts * volts * (busyUnits * costs.unitWatts() * hz / topHz + 1e-12 * arithmeticPj);
  }

  public double idleWatts(double hz) {
    return costs.idleWatts() * voltage(hz);
  }

  public double activeWatts(double hz) {
    return costs.activeWatts() * voltage(hz) * voltage(hz) * hz / topHz;
  }

  /** The highest clock at which matrix kernels stay within the peak. */
  public double matrixHz(ComputeConfig compute) {
    double busyUnits = load.busyShare() * compute.units();
    double flopsPerCycle =
        busyUnits * compute.matrix().flopsPerCycle() * compute.matrix().efficiency();
    return highestHz(
        hz ->
            idleWatts(hz) + activeWatts(hz) + unitsWatts(hz, busyUnits, flopsPerCycle * hz, 0)
                <= peakWatts - load.communicationWatts());
  }

  /** The highest clock that {@code allowed} accepts, or the least if it accepts none. */
  public double highestHz(DoublePredicate allowed) {
    if (allowed.test(mostHz)) {
      return mostHz;
    }
    int low = (int) (LEAST_CLOCK * STEPS);
    for (int high = STEPS; high - low > 1; ) {
      // The answer is mostly near the top, and a low clock may need plans of its own.
      int middle = Math.max((low + high) / 2, high - STEPS / 8);
      if (allowed.test(hz(middle))) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return hz(low);
  }

  private double hz(int step) {
    return mostHz * step / STEPS;
  }
}
