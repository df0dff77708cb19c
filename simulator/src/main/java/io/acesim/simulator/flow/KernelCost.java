package io.acesim.simulator.flow;

import io.acesim.core.Time;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.Tiling;
import io.acesim.core.compute.cycle.TileProgram;
import io.acesim.core.rate.Demands;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.run.KernelBounds;

/**
 * A kernel as an activity. Its work is the time it takes alone, so its rate is at most 1.
 *
 * @param weight the work that its units' memory requests in flight stand for
 * @param demands by the chip's slots, per picosecond of work
 * @param exposed the share of its time in which it waits for HBM with nothing to compute, however
 *     little of HBM it needs on average
 * @param mostExposedShare the share of HBM beyond which its demands show the loss by themselves
 */
record KernelCost(
    KernelPlan plan,
    KernelBounds bounds,
    double hbmBytes,
    double soloPs,
    double weight,
    Demands demands,
    Burst burst,
    double exposed,
    double mostExposedShare,
    Eviction eviction) {
  /** A kernel with almost no traffic is weighed as if it used this share of HBM. */
  private static final double LEAST_HBM_SHARE = 0.01;

  /** {@code plan} sets the work and the traffic; {@code used} sets the waves. */
  static KernelCost of(
      KernelPlan plan,
      KernelPlan used,
      KernelBounds bounds,
      double inheritedBytes,
      ChipModel model) {
    Chip chip = model.chip();
    double soloPs = (double) Time.ceilPs(plan.timePs(1, chip.compute().units()));
    double perPs = 1 / Math.max(1, soloPs);
    double[] demand = model.demand(plan.traffic().times(perPs));
    demand[ChipModel.UNITS] = plan.mathUnitPs() * perPs;
    double leastBytesPerPs = LEAST_HBM_SHARE * chip.hbm().peakBytesPerSecond() / Time.PS_PER_SECOND;
    double bytesPerPs = plan.traffic().hbmBytes() * perPs;
    double weight =
        plan.width()
            * (bytesPerPs < leastBytesPerPs
                ? chip.compute().bytesInFlight() / leastBytesPerPs
                : TileProgram.bytesInFlight(plan, chip.compute()) / bytesPerPs);
    return new KernelCost(
        used,
        bounds,
        plan.traffic().hbmBytes(),
        soloPs,
        weight * model.weight(plan.traffic()),
        ChipModel.demands(demand),
        Burst.of(plan, soloPs, demand, model),
        exposedPs(plan, model) * perPs,
        plan instanceof KernelPlan.Divisible blocks ? blocks.overheadPs() * perPs : 1,
        Eviction.of(plan, inheritedBytes, Math.max(1, soloPs), chip.cache()));
  }

  /**
   * A wave's units store their tiles together, and the first wave fetches its first slabs so. A
   * stream that HBM bounds has all of it once launched, which its mean demand does not show.
   */
  private static double exposedPs(KernelPlan plan, ChipModel model) {
    if (model.computeGoesFirst()) {
      return 0;
    }
    if (plan instanceof KernelPlan.Divisible blocks) {
      double hbmPs = model.demand(plan.traffic())[ChipModel.HBM];
      return hbmPs >= Math.max(blocks.memoryPs(), blocks.unitPs() / blocks.width()) ? hbmPs : 0;
    }
    var tiled = (KernelPlan.Tiled) plan;
    double slabs = tiled.tiling().tiles() * tiled.tiling().slabs(Tiling.SLAB_BYTES);
    double firstSlabBytes = plan.traffic().hbmReadBytes() * plan.width() / slabs;
    return model.chip().hbm().busyPs(firstSlabBytes + plan.traffic().writeBytes(), 0, 0);
  }
}
