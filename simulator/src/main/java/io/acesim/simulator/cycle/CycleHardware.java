package io.acesim.simulator.cycle;

import io.acesim.core.port.EndpointPorts;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.cycle.collective.CycleCollectives;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Hardware;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.KernelPlanner;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;

/** Builds a chip for each simulated rank, and joins them by their endpoints and the fabric. */
public final class CycleHardware implements Hardware {
  private final Chips chips;
  private final List<RankKernels> kernels = new ArrayList<>();

  private final CycleCollectives collectives;
  private final SoloCollectives solo;
  private final Listener listener;

  /** The chips are shared out among {@code threads}, one of which is the caller's. */
  public CycleHardware(Bench bench, Forecast forecast, int threads) {
    Placement placement = bench.placement();
    listener = bench.listener();
    List<Chip> configs = IntStream.range(0, placement.ranks()).mapToObj(placement::chip).toList();
    chips = new Chips(configs, bench.loop(), threads);
    var planners = new IdentityHashMap<Chip, KernelPlanner>();
    var ports = new ArrayList<EndpointPorts>();
    for (int rank = 0; rank < configs.size(); rank++) {
      KernelPlanner planner = planners.computeIfAbsent(configs.get(rank), KernelPlanner::new);
      kernels.add(new RankKernels(bench, planner, chips, rank, forecast.kernelsToSkip(rank)));
      ports.add(new ChipPorts(chips, rank));
    }
    collectives =
        new CycleCollectives(
            placement,
            bench.policy(),
            bench.loop(),
            ports,
            rank -> kernels.get(rank).clockShare(),
            this::finish);
    solo =
        new SoloCollectives(
            placement, bench.policy(), bench.loop(), this::offer, chips.spareThreads());
  }

  @Override
  public void start(KernelLaunch kernel) {
    solo.kernelStarted(kernel.rank());
    kernels.get(kernel.rank()).start(kernel);
  }

  @Override
  public void start(CollectiveLaunch launch) {
    boolean computing =
        launch.team().members().stream().anyMatch(member -> kernels.get(member.rank()).isBusy());
    solo.started(launch, collectives.start(launch), collectives.startPs(launch), computing);
  }

  private void finish(CollectiveLaunch launch) {
    SoloCollectives.Timing alone = solo.finished(launch);
    listener.finished(launch, alone.ps(), alone.limit());
  }

  @Override
  public void hold(int rank, int units) {
    collectives.hold(rank, units);
  }

  @Override
  public void settle() {
    collectives.settle();
  }

  @Override
  public void offer(int rank, Probes probes) {
    chips.offer(rank, probes);
    collectives.offer(rank, probes);
  }

  @Override
  public long events() {
    return chips.events();
  }

  @Override
  public void close() {
    chips.close();
  }
}
