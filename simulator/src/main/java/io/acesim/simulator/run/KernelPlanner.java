package io.acesim.simulator.run;

import io.acesim.core.Time;
import io.acesim.core.compute.ComputeUnits;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.MemoryRates;
import io.acesim.simulator.placement.Step;
import io.acesim.workloads.graph.Launch;

/** Cuts kernels into tiles for one kind of chip, alike at both fidelities. One thread only. */
public final class KernelPlanner {
  private final Chip chip;
  private final ComputeUnits units;

  public KernelPlanner(Chip chip) {
    this.chip = chip;
    units =
        new ComputeUnits(chip.compute(), new MemoryRates(chip), new MemoryRates(chip.nominal()));
  }

  public Chip chip() {
    return chip;
  }

  /** How a kernel runs with nothing reserved for communication. */
  public KernelPlan soloPlan(KernelLaunch launch) {
    Kernel kernel = launch.work().kernel();
    if (kernel instanceof Kernel.Timed timed && chip.slowdown() != 1) {
      long durationPs = Time.ceilPs(timed.durationPs() * chip.slowdown());
      kernel = timed.lasting(durationPs);
    }
    Step step = launch.step();
    return step.launch() == Launch.EACH
        ? units.plan(kernel, step.chunks(), launch.work().maxUnits())
        : units.planPart(
            kernel, step.chunks(), launch.work().maxUnits(), step.launch() == Launch.ONCE);
  }

  /** How a whole kernel with a shape runs on the units that are not reserved for communication. */
  public KernelPlan plan(Kernel kernel) {
    return units.plan(kernel, 1, usableUnits());
  }

  public int usableUnits() {
    return chip.compute().units() - chip.endpoints().reservedUnits();
  }

  /** How it runs here: a library knows of units that are never its own, and tiles for the rest. */
  public KernelPlan plan(KernelLaunch launch) {
    KernelPlan solo = soloPlan(launch);
    int usable = Math.min(launch.work().maxUnits(), usableUnits());
    return solo instanceof KernelPlan.Tiled && chip.endpoints().reservedUnits() > 0
        ? units.plan(launch.work().kernel(), launch.step().chunks(), usable)
        : solo;
  }

  /** The share of its clock that the chip holds while a kernel runs. */
  public double clockShare(KernelLaunch launch) {
    Kernel kernel = launch.work().kernel();
    return kernel instanceof Kernel.Streaming || kernel instanceof Kernel.Timed
        ? 1
        : chip.compute().matrix().sustainedShare();
  }
}
