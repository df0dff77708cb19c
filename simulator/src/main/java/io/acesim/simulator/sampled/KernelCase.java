package io.acesim.simulator.sampled;

import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.compute.cycle.Excerpt;
import io.acesim.core.compute.cycle.TileProgram;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.Occupancy;
import io.acesim.simulator.cycle.IsolatedRun;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.KernelPlanner;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * A kernel as cycle lays it out, with what the kernels before it have left in the cache.
 *
 * @param chip nominal, and without its endpoints if the kernel is to be alone
 * @param clockShare that the chip holds under it
 */
record KernelCase(
    Chip chip, Kernel kernel, KernelPlan plan, CacheHistory history, double clockShare) {
  private static final int MOST_RUNS = 8;

  static KernelCase of(Chip chip, KernelLaunch launch, CacheHistory history) {
    var planner = new KernelPlanner(chip.nominal());
    return new KernelCase(
        planner.chip(),
        launch.work().kernel(),
        planner.plan(launch, 0),
        history,
        planner.clockShare(launch));
  }

  /** What cycle reads of a chip, apart from its endpoints. */
  static Object content(Chip chip) {
    return List.of(
        chip.compute(),
        chip.cache(),
        chip.layout().config(),
        chip.layout().interfacePorts(),
        chip.dram(),
        (chip.endpoints().usesMemory() ? chip.nominal().hbm() : chip.nominal().hbm().shared()));
  }

  Object content() {
    return List.of(content(chip), kernel, plan, history);
  }

  /** A short kernel runs several times in a row, to meet each phase of what runs beside it. */
  int runs() {
    return (int)
        Math.min(MOST_RUNS, Math.ceil(CycleWindow.FIRST_PS / 2.0 / Math.max(1, plannedPs(0))));
  }

  /** Its history beside communication that reads and writes so many bytes a picosecond. */
  CacheHistory historyBeside(double readBytes, double writeBytes) {
    if (!chip.cache().writeBack()
        || chip.cache().communication() != CacheConfig.Policy.ALLOCATE
        || readBytes + writeBytes == 0) {
      return history;
    }
    var occupancy = new Occupancy(chip.cache());
    double theirs = occupancy.footprintBytes(readBytes, writeBytes);
    double own = occupancy.footprintBytes(plan.traffic()) / Math.max(1, plannedPs(0));
    return history.sharedWith(theirs / (theirs + own), writeBytes / theirs);
  }

  double plannedPs(int heldUnits) {
    return plan.timePs(1, chip.compute().units() - heldUnits);
  }

  Excerpt excerpt(int level, int heldUnits, long address, long reportPs, LongSupplier nowPs) {
    int units = chip.compute().units() - heldUnits;
    return new Excerpt(
        TileProgram.of(kernel, plan, chip.compute(), address, reportPs),
        units,
        plannedPs(heldUnits),
        (double) (CycleWindow.FIRST_PS << level),
        headShare(),
        plan instanceof KernelPlan.Tiled tiled
            && !tiled.tiling().reuses(units, chip.cache().sharedBytes()).isEmpty(),
        nowPs);
  }

  /** A stream's rate is its own only once it has pushed the earlier kernels' lines out. */
  private double headShare() {
    if (!chip.cache().writeBack() || !(kernel instanceof Kernel.Streaming)) {
      return 0;
    }
    var occupancy = new Occupancy(chip.cache());
    KernelTraffic traffic = plan.traffic();
    double footprintBytes = occupancy.footprintBytes(traffic);
    return footprintBytes == 0
        ? 0
        : Math.min(1, IsolatedRun.OVERFILL * occupancy.homeBytes() / footprintBytes);
  }
}
