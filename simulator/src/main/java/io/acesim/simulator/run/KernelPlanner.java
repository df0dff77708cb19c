package io.acesim.simulator.run;

import io.acesim.core.Time;
import io.acesim.core.compute.ComputeUnits;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.memory.Occupancy;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.MemoryRates;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.TracedKernel;
import io.acesim.workloads.graph.Work;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Cuts kernels into tiles for one kind of chip, alike at both fidelities. One thread only. */
public final class KernelPlanner {
  private final Chip chip;
  private final MemoryRates rates;
  private final ComputeUnits units;
  private final Map<Integer, Double> inherited = new HashMap<>();

  public KernelPlanner(Chip chip) {
    this.chip = chip;
    rates = new MemoryRates(chip);
    units = new ComputeUnits(chip.compute(), rates, new MemoryRates(chip.nominal()));
  }

  public Chip chip() {
    return chip;
  }

  /** How a kernel runs with nothing reserved for communication. */
  public KernelPlan soloPlan(KernelLaunch launch) {
    return soloPlan(launch, 0);
  }

  /** The bytes of its producer's output that a step is expected to find in the cache. */
  public double inheritedBytes(Step step, Steps steps) {
    return chip.cache().writeBack()
        ? inherited.computeIfAbsent(
            step.index(),
            unseen ->
                steps
                    .producerOf(step)
                    .map(
                        producer ->
                            new Occupancy(chip.cache())
                                .inheritedBytes(traffic(producer), traffic(step)))
                    .orElse(0.0))
        : 0;
  }

  private KernelTraffic traffic(Step step) {
    var work = (Work.Compute) step.work();
    return units.plan(work.kernel(), 1, work.maxUnits()).traffic();
  }

  /** The same with some of its input in the cache. */
  public KernelPlan soloPlan(KernelLaunch launch, double cachedBytes) {
    Kernel kernel = launch.work().kernel();
    if (kernel instanceof Kernel.Timed timed && chip.slowdown() != 1) {
      long durationPs = Time.ceilPs(timed.durationPs() * chip.slowdown());
      kernel = timed.lasting(durationPs);
    }
    Step step = launch.step();
    return step.launch() == Launch.EACH
        ? units.plan(kernel, step.chunks(), launch.work().maxUnits(), cachedBytes)
        : units.planPart(
            kernel, step.chunks(), launch.work().maxUnits(), step.launch() == Launch.ONCE);
  }

  /** What bounds a kernel whose plan alone is {@code solo}. */
  public KernelBounds bounds(KernelLaunch launch, KernelPlan solo) {
    Work.Compute work = launch.work();
    if (work.kernel() instanceof Kernel.Timed) {
      Optional<Kernel> shape = work.traced().flatMap(TracedKernel::shape);
      return shape.isEmpty()
          ? KernelBounds.byDuration(work.traced())
          : bounds(shape.get(), plan(shape.get()), plan(shape.get()));
    }
    KernelPlan whole =
        launch.step().launch() == Launch.EACH
            ? solo
            : units.plan(work.kernel(), 1, work.maxUnits());
    return bounds(work.kernel(), solo, whole);
  }

  private KernelBounds bounds(Kernel kernel, KernelPlan plan, KernelPlan whole) {
    return KernelBounds.of(
        units.vectorShare(kernel), plan, whole, chip.compute().launchPs(), rates);
  }

  /** How a whole kernel with a shape runs on the units that are not reserved for communication. */
  public KernelPlan plan(Kernel kernel) {
    return units.plan(kernel, 1, usableUnits());
  }

  public int usableUnits() {
    return chip.compute().units() - chip.endpoints().reservedUnits();
  }

  /** How it runs here: a library knows of units that are never its own, and tiles for the rest. */
  public KernelPlan plan(KernelLaunch launch, double cachedBytes) {
    KernelPlan solo = soloPlan(launch, cachedBytes);
    int usable = Math.min(launch.work().maxUnits(), usableUnits());
    return solo instanceof KernelPlan.Tiled && chip.endpoints().reservedUnits() > 0
        ? units.plan(launch.work().kernel(), launch.step().chunks(), usable, cachedBytes)
        : solo;
  }

  /** The share of its top clock that the chip holds while a kernel runs. */
  public double clockShare(KernelLaunch launch) {
    boolean multiplies = launch.work().kernel().matrixType().isPresent();
    return chip.clockShare() * (multiplies ? chip.compute().matrix().clockShare() : 1);
  }
}
