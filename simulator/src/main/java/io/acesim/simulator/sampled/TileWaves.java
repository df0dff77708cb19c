package io.acesim.simulator.sampled;

import io.acesim.core.compute.KernelPlan;
import java.util.ArrayDeque;
import java.util.OptionalDouble;

/**
 * Follows a tiled kernel's units. At cycle, those that communication gives back take tiles at once
 * and stay out of step with the others, whereas flow leaves them idle until the wave ends.
 */
final class TileWaves {
  /** In waves. Flow hands units over a picosecond after a wave's end. */
  private static final double SLACK = 1e-4;

  /** Units that began their tiles together, and end them so many waves from now. */
  private record Cohort(long units, double end) {}

  private final KernelPlan.Tiled plan;
  private final double soloPs;
  private final ArrayDeque<Cohort> cohorts = new ArrayDeque<>();
  private long unbegunTiles;
  private long busyUnits;
  private int units;
  private double donePs;
  private double wavesLeft;
  private boolean staggered;

  TileWaves(KernelPlan.Tiled plan, double soloPs) {
    this.plan = plan;
    this.soloPs = soloPs;
    unbegunTiles = (long) plan.tiling().tiles();
  }

  /**
   * Notes that it has come to {@code nowDonePs} of its work, and may now use so many units.
   *
   * @return its highest rate from here to its end, if its units have been out of step
   */
  OptionalDouble cap(double nowDonePs, int available) {
    if (nowDonePs >= soloPs) {
      return OptionalDouble.empty();
    }
    pass(wavesLeft * (nowDonePs - donePs) / (soloPs - donePs));
    donePs = nowDonePs;
    units = (int) Math.max(1, Math.min(available, plan.width()));
    while (!cohorts.isEmpty() && cohorts.element().end() < SLACK) {
      busyUnits -= cohorts.remove().units();
    }
    begin(0);
    staggered |= !cohorts.isEmpty() && cohorts.getLast().end() > cohorts.element().end() + SLACK;
    wavesLeft = copy().pass(Double.POSITIVE_INFINITY);
    double tilesLeft =
        unbegunTiles + cohorts.stream().mapToDouble(each -> each.units() * each.end()).sum();
    double leftPs =
        Math.max(wavesLeft * plan.tilePs(), tilesLeft * plan.tileMemoryPs())
            + plan.overheadPs() * (1 - donePs / soloPs);
    return staggered
        ? OptionalDouble.of(Math.min(1, (soloPs - donePs) / leftPs))
        : OptionalDouble.empty();
  }

  /** Lets so many waves' time pass, and returns when in it a tile last ended. */
  private double pass(double waves) {
    double skipped = 0;
    double at = 0;
    while (!cohorts.isEmpty() && skipped + cohorts.element().end() < waves - SLACK) {
      Cohort ended = cohorts.remove();
      at = ended.end();
      busyUnits -= ended.units();
      begin(at);
      if (busyUnits == units) {
        long rounds = (long) Math.min(waves - skipped - at, (double) unbegunTiles / units) - 1;
        skipped += Math.max(0, rounds);
        unbegunTiles -= Math.max(0, rounds) * units;
      }
    }
    for (int i = cohorts.size(); i > 0; i--) {
      Cohort next = cohorts.remove();
      cohorts.add(new Cohort(next.units(), next.end() + skipped - waves));
    }
    return skipped + at;
  }

  private void begin(double at) {
    long tiles = Math.min(unbegunTiles, units - busyUnits);
    if (tiles > 0) {
      cohorts.add(new Cohort(tiles, at + 1));
      unbegunTiles -= tiles;
      busyUnits += tiles;
    }
  }

  private TileWaves copy() {
    var copy = new TileWaves(plan, soloPs);
    copy.cohorts.addAll(cohorts);
    copy.unbegunTiles = unbegunTiles;
    copy.busyUnits = busyUnits;
    copy.units = units;
    return copy;
  }
}
