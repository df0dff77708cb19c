package io.acesim.simulator.flow;

import io.acesim.core.ContentionCause;
import io.acesim.core.rate.Demands;
import io.acesim.core.rate.MaxMinSolver;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds what running kernels lose to communication. Resources are given back one after another, and
 * each is charged with the progress that its return adds.
 */
final class Attribution {
  /** The cache's contents come first, since what a kernel fetches again is missed at HBM. */
  private static final ContentionCause[] GIVEN_BACK = {
    ContentionCause.EVICTION,
    ContentionCause.HBM_BANDWIDTH,
    ContentionCause.DIE_LINKS,
    ContentionCause.NOC_BANDWIDTH,
    ContentionCause.CACHE_BANDWIDTH,
    ContentionCause.UNITS
  };

  /** A smaller gain in progress is rounding. */
  private static final double NOISE = 1e-9;

  private final ChipModel model;
  private final MaxMinSolver solver = new MaxMinSolver();
  private final double[] capacities;
  private final double[] progress = new double[GIVEN_BACK.length];
  private final double[] lostShares = new double[ContentionCause.values().length];
  private final int[][] slotsByStage = new int[GIVEN_BACK.length][];
  private int activities;

  Attribution(ChipModel model) {
    this.model = model;
    capacities = new double[model.slots()];
    for (int slot = 0; slot < capacities.length; slot++) {
      solver.addResource(0);
    }
    Arrays.setAll(
        slotsByStage,
        stage ->
            IntStream.range(0, capacities.length)
                .filter(slot -> model.causeOf(slot) == GIVEN_BACK[stage])
                .toArray());
  }

  /**
   * Returns the shares of time lost, by {@link ContentionCause}; the array is reused.
   *
   * @param left what communication leaves of each slot
   */
  double[] lostShares(List<KernelRun> kernels, double[] left) {
    System.arraycopy(left, 0, capacities, 0, left.length);
    boolean evicted = false;
    for (KernelRun kernel : kernels) {
      evicted |= kernel.isEvicted();
    }
    progress[0] = evicted ? progress(kernels, ContentionCause.EVICTION) : 0;
    double latest = 0;
    for (int stage = 1; stage < GIVEN_BACK.length; stage++) {
      // The first and the last stage also lift the kernels' caps.
      boolean changed = stage == 1 || stage == GIVEN_BACK.length - 1;
      for (int slot : slotsByStage[stage]) {
        double whole = slot == ChipModel.UNITS ? model.chip().compute().units() : 1;
        changed |= capacities[slot] != whole;
        capacities[slot] = whole;
      }
      latest = changed ? progress(kernels, GIVEN_BACK[stage]) : latest;
      progress[stage] = slotsByStage[stage].length > 0 ? latest : 0;
    }
    double alone = progress[GIVEN_BACK.length - 1];
    double reached = 0;
    for (KernelRun kernel : kernels) {
      reached += kernel.activity.rate();
    }
    for (int stage = 0; stage < GIVEN_BACK.length; stage++) {
      double gain = Math.min(alone, progress[stage]) - reached;
      lostShares[GIVEN_BACK[stage].ordinal()] = gain > NOISE ? gain / alone : 0;
      reached += Math.max(0, gain);
    }
    return lostShares;
  }

  private static double cap(KernelRun kernel, ContentionCause givenBack) {
    return givenBack == ContentionCause.EVICTION ? kernel.easedCap() : kernel.cap();
  }

  /** The kernels' summed rates with {@link #capacities} to themselves. */
  private double progress(List<KernelRun> kernels, ContentionCause givenBack) {
    boolean withAllUnits = givenBack == ContentionCause.UNITS;
    if (kernels.size() == 1) {
      Demands demands = kernels.get(0).cost.demands();
      double rate = withAllUnits ? 1 : cap(kernels.get(0), givenBack);
      for (int i = 0; i < demands.size(); i++) {
        rate = Math.min(rate, capacities[demands.resource(i)] / demands.amount(i));
      }
      return rate;
    }
    for (int slot = 0; slot < capacities.length; slot++) {
      solver.setCapacity(slot, capacities[slot]);
    }
    for (int i = 0; i < kernels.size(); i++) {
      if (i == activities) {
        activities = solver.addActivity() + 1;
      }
      KernelRun kernel = kernels.get(i);
      solver.start(
          i,
          kernel.cost.demands(),
          kernel.cost.weight(),
          withAllUnits ? kernel.capAlone() : cap(kernel, givenBack));
    }
    solver.solve(activity -> {});
    double sum = 0;
    for (int i = 0; i < kernels.size(); i++) {
      sum += solver.rate(i);
      solver.stop(i);
    }
    return sum;
  }
}
