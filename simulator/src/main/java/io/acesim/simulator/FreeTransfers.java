package io.acesim.simulator;

import static java.util.Objects.requireNonNull;

import io.acesim.core.probe.Probes;
import io.acesim.simulator.flow.FlowHardware;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.GraphRunner;
import io.acesim.simulator.run.Hardware;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.Limit;
import io.acesim.simulator.run.RunObserver;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Flow's hardware, on which some collectives and sends take a picosecond. */
final class FreeTransfers implements Hardware {
  private final Bench bench;
  private final Hardware flow;
  private final Predicate<CollectiveLaunch> free;
  private final Map<Long, CollectiveLaunch> running = new HashMap<>();
  private final int ended;

  private FreeTransfers(Bench bench, Predicate<CollectiveLaunch> free) {
    this.bench = bench;
    this.free = free;
    flow = new FlowHardware(bench);
    ended =
        bench
            .loop()
            .register(
                (nowPs, key) ->
                    bench
                        .listener()
                        .finished(requireNonNull(running.remove(key)), 0, Limit.NOTHING));
  }

  /** The time of the whole step on it. */
  static double stepPs(
      Steps steps, Placement placement, CollectivePolicy policy, Predicate<CollectiveLaunch> free) {
    var runner =
        new GraphRunner(
            steps,
            placement,
            policy,
            bench -> new FreeTransfers(bench, free),
            /* awaitsSettling= */ true,
            RunObserver.NONE);
    boolean reuses = Folding.obstacle(true, true, steps, policy).isEmpty();
    return (reuses ? runner.reusingRounds() : runner).run().timePs();
  }

  @Override
  public void start(KernelLaunch kernel) {
    flow.start(kernel);
  }

  @Override
  public void start(CollectiveLaunch collective) {
    if (!free.test(collective)) {
      flow.start(collective);
      return;
    }
    long key =
        (long) collective.team().index() * bench.steps().all().size() + collective.step().index();
    running.put(key, collective);
    bench.loop().schedule(bench.loop().nowPs() + 1, ended, key);
  }

  @Override
  public void hold(int rank, int units) {
    flow.hold(rank, units);
  }

  @Override
  public void settle() {
    flow.settle();
  }

  @Override
  public void offer(int rank, Probes probes) {
    flow.offer(rank, probes);
  }
}
