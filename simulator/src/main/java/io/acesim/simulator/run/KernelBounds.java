package io.acesim.simulator.run;

import io.acesim.core.Bound;
import io.acesim.core.compute.ComputeUnits;
import io.acesim.core.compute.KernelPlan;
import io.acesim.simulator.machine.MemoryRates;
import io.acesim.workloads.graph.TracedKernel;
import java.util.Optional;

/**
 * The shares of a kernel's time alone, by what bounds each. A wave of tiles, or a stream, goes
 * wholly to the slower of its units and its busiest shared resource.
 *
 * @param unit what bounds a unit, apart from vector arithmetic
 * @param memory the busiest shared resource, which has the rest of the time
 */
public record KernelBounds(
    Bound unit, double unitShare, double vectorShare, double launchShare, Bound memory) {
  /** Of a kernel without a shape, by the class that a trace gives it. */
  static KernelBounds byDuration(Optional<TracedKernel> traced) {
    Bound bound =
        switch (traced.map(TracedKernel::kind).orElse(TracedKernel.Kind.OTHER)) {
          case MATRIX, ATTENTION -> Bound.MATRIX;
          case MEMORY -> Bound.HBM;
          case OTHER -> Bound.TIMED;
        };
    return new KernelBounds(bound, 1, 0, 0, bound);
  }

  /** {@code whole} is the plan of the kernel that {@code plan} is a part of, or the same. */
  static KernelBounds of(
      double vectorShare, KernelPlan plan, KernelPlan whole, long launchPs, MemoryRates rates) {

    int units = (int) Math.ceil(whole.width());
    double startPs = launchPs + rates.latencyPs() + rates.storeLatencyPs();
    double onUnits;
    boolean computes;
    if (whole instanceof KernelPlan.Tiled tiled) {
      double tiles = tiled.tiling().tiles();
      double waves = tiled.waves(1, units);
      double lastWave = tiles - (waves - 1) * tiled.width();
      double unitWaves =
          (tiled.tilePs() >= tiled.width() * tiled.tileMemoryPs() ? waves - 1 : 0)
              + (tiled.tilePs() >= lastWave * tiled.tileMemoryPs() ? 1 : 0);
      onUnits = unitWaves * tiled.tilePs() / (tiled.timePs(1, units) - startPs);
      computes = tiled.tilePs() <= (1 + ComputeUnits.BALANCE_LOSS) * tiled.mathUnitPs() / tiles;
    } else {
      var blocks = (KernelPlan.Divisible) whole;
      onUnits = blocks.unitPs() / blocks.width() >= blocks.memoryPs() ? 1 : 0;
      computes = blocks.mathUnitPs() >= blocks.unitPs();
      startPs = blocks.overheadPs();
    }
    if (plan instanceof KernelPlan.Divisible part) {
      startPs = Math.min(startPs, part.overheadPs());
    }
    double launchShare = Math.min(1, startPs / Math.max(1, plan.timePs(1, units)));
    double unitShare = (1 - launchShare) * Math.min(1, onUnits);
    double onVectors = computes ? unitShare * vectorShare : 0;
    return new KernelBounds(
        computes ? Bound.MATRIX : Bound.UNIT_PORTS,
        unitShare - onVectors,
        onVectors,
        launchShare,
        rates.busiest(plan.traffic()));
  }

  double memoryShare() {
    return Math.max(0, 1 - unitShare - vectorShare - launchShare);
  }
}
