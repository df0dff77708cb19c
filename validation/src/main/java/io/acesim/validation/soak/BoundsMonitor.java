package io.acesim.validation.soak;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.Kernel;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stops a run that beats a physical bound. */
final class BoundsMonitor implements RunObserver {
  /** Times are whole picoseconds, and rates are solved in floating point. */
  private static final double ROUNDING = 1e-6;

  private static final double ROUNDING_PS = 2;

  private final List<Cut> cuts;
  private final long latencyPs;
  private final boolean cycle;

  /** Outwards and inwards for each cut. */
  private final double[] cutBusyPs;

  private final List<Probes.Load> loads = new ArrayList<>();
  private double[] loadBusyPs = {};
  private @Nullable Placement placement;
  private long beforePs;

  BoundsMonitor(ReferenceFabric wiring, boolean cycle) {
    this.cycle = cycle;
    cuts = wiring.cuts();
    latencyPs = wiring.leastLatencyPs();
    cutBusyPs = new double[2 * cuts.size()];
  }

  @Override
  public void started(View run) {
    placement = run.placement();
    // At the cycle fidelity a part counts a packet's time all at once, so only totals compare.
    IntStream.range(0, cycle ? 0 : run.placement().ranks())
        .forEach(rank -> loads.addAll(run.probes(rank).loads()));
    loadBusyPs = new double[loads.size()];
  }

  @Override
  public void reached(long nowPs) {
    for (int index = 0; index < loads.size(); index++) {
      Probes.Load load = loads.get(index);
      double totalPs =
          load.busyPs().applyAsDouble(Traffic.COMPUTE)
              + load.busyPs().applyAsDouble(Traffic.COMMUNICATION);
      require(
          (double) (nowPs - beforePs),
          totalPs - loadBusyPs[index],
          () -> "work done on " + load.component());
      loadBusyPs[index] = totalPs;
    }
    beforePs = nowPs;
  }

  @Override
  public void finished(KernelLaunch launch, long nowPs, double soloPs) {
    Chip chip = requireNonNull(placement).chip(launch.rank());
    ComputeConfig compute = chip.compute();
    Kernel kernel = launch.work().kernel();
    double flopsPerCycle =
        Math.min(compute.units(), launch.work().maxUnits())
            * Math.max(compute.matrix().flopsPerCycle(), compute.vectorFlopsPerCycle());
    double leastPs = kernel.flops() / flopsPerCycle * compute.cyclePs();
    if (kernel instanceof Kernel.Timed timed) {
      leastPs = timed.durationPs() * chip.slowdown();
    } else if (kernel instanceof Kernel.Streaming streaming) {
      // A write-back cache may hold some of its input.
      long cachedBytes =
          chip.cache().writeBack()
              ? chip.cache().capacityBytes() + chip.cache().memorySideBytes()
              : 0;
      leastPs =
          Math.max(
              leastPs,
              (double) (streaming.readBytes() - cachedBytes)
                  * Time.PS_PER_SECOND
                  / chip.hbm().peakBytesPerSecond());
    }
    require(
        (double) (nowPs - launch.startPs()),
        leastPs / launch.step().chunks(),
        () -> "the kernel " + launch.step().name());
  }

  @Override
  public void finished(CollectiveLaunch launch, long nowPs, double soloPs) {
    List<Integer> group = launch.team().members().get(0).seat().group().ranks();
    // Slices are whole elements at the cycle fidelity, so one may be short by an element.
    long bytes =
        Math.max(
            0, launch.bytes() - (cycle ? (long) launch.work().type().bytes() * group.size() : 0));
    for (int index = 0; index < cutBusyPs.length; index++) {
      Cut cut = cuts.get(index / 2);
      double leastPs = cut.leastPs(launch.work(), group, bytes, index % 2 == 0);
      if (leastPs > 0) {
        cutBusyPs[index] += leastPs;
        require(
            (double) (nowPs - launch.startPs()),
            leastPs + latencyPs,
            () -> launch.step().name() + " across the links around ranks " + cut.inside());
        require(
            (double) nowPs,
            cutBusyPs[index],
            () -> "all the traffic across the links around ranks " + cut.inside());
      }
    }
  }

  private static void require(double tookPs, double leastPs, Supplier<String> what) {
    if (!(tookPs * (1 + ROUNDING) + ROUNDING_PS >= leastPs)) {
      throw new InvariantViolation(
          Invariant.BOUNDS, "%s took %.0f ps, and needs %.0f ps", what.get(), tookPs, leastPs);
    }
  }
}
