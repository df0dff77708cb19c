package io.acesim.simulator.power;

import static java.util.Objects.requireNonNull;

import io.acesim.core.compute.KernelPlan;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.PowerConfig;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.KernelPlanner;
import io.acesim.workloads.graph.Work;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The kernels of one iteration on the simulated ranks that have one kind of chip, by clock. */
final class ClassLoads {
  /** Clocks are planned at most this far apart; between them, loads are interpolated. */
  private static final double SPACING = 0.7;

  final Chip chip;
  final PowerModel model;
  private final Steps steps;
  private final Map<Integer, boolean[]> scopesByRank = new LinkedHashMap<>();
  private final TreeMap<Double, Map<Integer, KernelLoad>> byClock = new TreeMap<>();

  ClassLoads(Chip chip, List<Integer> ranks, Steps steps, Placement placement) {
    this(chip, steps);
    ranks.forEach(rank -> scopesByRank.put(rank, placement.scopesOf(rank)));
  }

  private ClassLoads(Chip chip, Steps steps) {
    this.chip = chip;
    this.steps = steps;
    model = new PowerModel(chip);
  }

  /** The same kernels, at the clock that the peak allows under this load. */
  ClassLoads under(PowerConfig.MatrixLoad load) {
    var other = new ClassLoads(chip.at(chip.power().mostHz(), chip.power().under(load)), steps);
    other.scopesByRank.putAll(scopesByRank);
    return other;
  }

  /** By simulated rank, from the kernels' plans at this clock. */
  Map<Integer, KernelLoad> planned(double hz) {
    return byClock.computeIfAbsent(hz, this::plan);
  }

  /**
   * From the nearest clocks that have been planned. Times are straight lines in a cycle's length.
   */
  KernelLoad estimated(int rank, double hz) {
    planned(chip.power().mostHz());
    if (hz < chip.power().mostHz()) {
      // Above this, matrix kernels gain nothing.
      planned(chip.power().matrixHz(chip.compute()));
    }
    while (hz < byClock.firstKey()) {
      planned(SPACING * byClock.firstKey());
    }
    double below = requireNonNull(byClock.floorKey(hz));
    double above = requireNonNull(byClock.ceilingKey(hz));
    double share = below == above ? 0 : (1 / hz - 1 / above) / (1 / below - 1 / above);
    return KernelLoad.NONE
        .plus(1 - share, requireNonNull(planned(above).get(rank)))
        .plus(share, requireNonNull(planned(below).get(rank)));
  }

  private Map<Integer, KernelLoad> plan(double hz) {
    var planner = new KernelPlanner(chip.at(hz));
    var byScope = new KernelLoad[scopesByRank.values().iterator().next().length];
    Arrays.fill(byScope, KernelLoad.NONE);
    var byStep = new KernelLoad[steps.all().size()];
    for (Step step : steps.all()) {
      if (step.work() instanceof Work.Compute work) {
        int first = steps.firstLike(step).index();
        if (first == step.index()) {
          KernelPlan plan =
              planner.soloPlan(
                  new KernelLaunch(0, step, work, 0, 0), planner.inheritedBytes(step, steps));
          byStep[first] = KernelLoad.of(work.kernel(), step.chunks(), plan, chip.compute());
        }
        byScope[step.scope()] =
            byScope[step.scope()].plus((double) step.instances(), byStep[first]);
      }
    }
    var byRank = new LinkedHashMap<Integer, KernelLoad>();
    scopesByRank.forEach(
        (rank, runs) -> {
          KernelLoad load = KernelLoad.NONE;
          for (int scope = 0; scope < runs.length; scope++) {
            load = runs[scope] ? load.plus(1, byScope[scope]) : load;
          }
          byRank.put(rank, load);
        });
    return byRank;
  }
}
