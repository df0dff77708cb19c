package io.acesim.simulator.flow;

import io.acesim.core.ChipResource;
import io.acesim.core.rate.Demands;
import io.acesim.core.rate.MaxMinSolver;
import java.util.List;

/**
 * Finds what running kernels lose to communication. Resources are given back one after another, and
 * each is charged with the progress that its return adds.
 */
final class Attribution {
  private static final ChipResource[] GIVEN_BACK = {
    ChipResource.HBM, ChipResource.NOC, ChipResource.L2, ChipResource.SM
  };

  /** A smaller gain in progress is rounding. */
  private static final double NOISE = 1e-9;

  private final ChipModel model;
  private final MaxMinSolver solver = new MaxMinSolver();
  private final double[] capacities;
  private final double[] progress = new double[GIVEN_BACK.length];
  private final double[] lostShares = new double[GIVEN_BACK.length];
  private int activities;

  Attribution(ChipModel model) {
    this.model = model;
    capacities = new double[model.slots()];
    for (int slot = 0; slot < capacities.length; slot++) {
      solver.addResource(0);
    }
  }

  /**
   * Returns the shares of time lost, by {@link ChipResource}; the array is reused.
   *
   * @param left what communication leaves of each slot
   */
  double[] lostShares(List<KernelRun> kernels, double[] left) {
    System.arraycopy(left, 0, capacities, 0, left.length);
    for (int stage = 0; stage < GIVEN_BACK.length; stage++) {
      for (int slot = 0; slot < capacities.length; slot++) {
        if (ChipModel.resourceOf(slot) == GIVEN_BACK[stage]) {
          capacities[slot] = slot == ChipModel.UNITS ? model.chip().compute().units() : 1;
        }
      }
      progress[stage] = progress(kernels, GIVEN_BACK[stage] == ChipResource.SM);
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

  /** The kernels' summed rates with {@link #capacities} to themselves. */
  private double progress(List<KernelRun> kernels, boolean withAllUnits) {
    if (kernels.size() == 1) {
      Demands demands = kernels.get(0).cost.demands();
      double rate = withAllUnits ? 1 : kernels.get(0).cap();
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
          withAllUnits ? kernel.capAlone() : kernel.cap());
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
