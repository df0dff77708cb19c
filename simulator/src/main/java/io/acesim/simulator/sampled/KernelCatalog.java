package io.acesim.simulator.sampled;

import io.acesim.core.Time;
import io.acesim.core.compute.KernelPlan;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.KernelPlanner;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sorts a run's kernels into those that one window can stand for. */
final class KernelCatalog {
  private final Steps steps;
  private final Placement standard;
  private final Placement actual;
  private final IdentityHashMap<Chip, KernelPlanner> planners = new IdentityHashMap<>();
  private final Map<Long, LoneKernel> byStep = new HashMap<>();
  private final Map<List<Object>, LoneKernel> alike = new HashMap<>();

  /** Windows run at the {@code standard} clocks, unless a kernel has other tiles there. */
  KernelCatalog(Steps steps, Placement standard, Placement actual) {
    this.steps = steps;
    this.standard = standard;
    this.actual = actual;
  }

  LoneKernel of(KernelLaunch launch) {
    int chipClass = actual.machine().classOf(actual.machineRank(launch.rank()));
    return byStep.computeIfAbsent(
        (long) chipClass * steps.all().size() + launch.step().index(),
        unused -> classify(chipClass, launch));
  }

  private LoneKernel classify(int chipClass, KernelLaunch launch) {
    Placement placement =
        layout(standard, launch).equals(layout(actual, launch)) ? standard : actual;
    KernelPlanner planner = planner(placement, launch);
    Chip chip = planner.chip();
    Step step = launch.step();
    double inheritedBytes = planner.inheritedBytes(step, steps);
    CacheHistory history = CacheHistory.of(launch, steps, planner);
    return alike.computeIfAbsent(
        List.of(
            chipClass,
            launch.work().kernel(),
            launch.work().maxUnits(),
            step.chunks(),
            step.launch(),
            CacheHistory.inheritedParts(launch, steps, planner),
            history.dirtyShare()),
        unused -> {
          var alone = KernelCase.of(chip.withoutCommunication(), launch, history);
          double flowPs =
              planner.soloPlan(launch, inheritedBytes).timePs(1, chip.compute().units());
          return new LoneKernel(
              launch,
              placement,
              alone,
              new ChipWindow(Optional.of(alone), Optional.empty(), 0),
              (double) Time.ceilPs(flowPs));
        });
  }

  private Object layout(Placement placement, KernelLaunch launch) {
    KernelPlan plan = planner(placement, launch).soloPlan(launch);
    return plan instanceof KernelPlan.Tiled tiled ? tiled.tiling() : plan.width();
  }

  private KernelPlanner planner(Placement placement, KernelLaunch launch) {
    return planners.computeIfAbsent(placement.chip(launch.rank()), KernelPlanner::new);
  }
}
