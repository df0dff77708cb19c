package io.acesim.simulator.sampled;

import io.acesim.core.event.EventLoop;
import io.acesim.simulator.flow.FlowHardware;
import io.acesim.simulator.flow.Pacer;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Hardware;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.Ledger;
import io.acesim.simulator.run.Limit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Does at flow what a window does at cycle, so that the two can be compared. */
final class FlowTrial implements Hardware.Listener, Pacer {
  private final Surroundings surroundings;
  private final List<CollectiveLaunch> launches;
  private final EventLoop loop = new EventLoop();
  private final int woken = loop.register((nowPs, unused) -> wake());
  private final FlowHardware hardware;
  private final double[] rates;
  private final double[] progressPs;
  private long pacedPs;
  private long measuredFromPs;
  private boolean waiting;
  private boolean awaitsCollective;

  FlowTrial(Surroundings surroundings) {
    this.surroundings = surroundings;
    launches = surroundings.freshLaunches();
    rates = new double[launches.size()];
    progressPs = new double[launches.size()];
    List<Ledger> ledgers =
        Stream.generate(Ledger::new).limit(surroundings.placement().ranks()).toList();
    hardware =
        new FlowHardware(
            new Hardware.Bench(
                surroundings.steps(),
                surroundings.placement(),
                surroundings.policy(),
                loop,
                ledgers,
                this),
            this);
    hardware.hold(surroundings.rank(), surroundings.heldUnits());
    launches.forEach(hardware::start);
  }

  /** Runs until a collective ends, and returns it with its traffic in its tally. */
  CollectiveLaunch runCollective() {
    awaitsCollective = true;
    await();
    return launches.get(0);
  }

  /** Runs the collectives for so long. */
  void runFor(long ps) {
    loop.schedule(loop.nowPs() + ps, woken, 0);
    await();
  }

  void run(KernelLaunch like) {
    hardware.start(
        new KernelLaunch(surroundings.rank(), like.step(), like.work(), 0, loop.nowPs()));
    await();
  }

  void measureFromNow() {
    advance();
    Arrays.fill(progressPs, 0);
    measuredFromPs = loop.nowPs();
  }

  double measuredPs() {
    return (double) (loop.nowPs() - measuredFromPs);
  }

  /** A collective's mean rate while measured, as a share of its rate alone. */
  double meanRate(int collective) {
    advance();
    return progressPs[collective] / measuredPs();
  }

  @Override
  public void pace(
      int rank,
      int heldUnits,
      List<KernelPace> kernels,
      List<CollectivePace> collectives,
      double[] lostShares) {
    if (rank == surroundings.rank()) {
      advance();
      Arrays.fill(rates, 0);
      collectives.forEach(each -> rates[launches.indexOf(each.launch())] = each.rate());
    }
  }

  @Override
  public void finished(KernelLaunch kernel, double soloPs, double hbmBytes) {
    wake();
  }

  @Override
  public void finished(CollectiveLaunch collective, double soloPs, Limit limit) {
    if (awaitsCollective) {
      wake();
    } else {
      hardware.start(collective);
    }
  }

  private void advance() {
    for (int i = 0; i < rates.length; i++) {
      progressPs[i] += rates[i] * (double) (loop.nowPs() - pacedPs);
    }
    pacedPs = loop.nowPs();
  }

  private void wake() {
    waiting = false;
  }

  private void await() {
    waiting = true;
    while (waiting) {
      hardware.settle();
      if (!loop.runInstant()) {
        throw new IllegalStateException("a window does not end at flow");
      }
    }
  }
}
