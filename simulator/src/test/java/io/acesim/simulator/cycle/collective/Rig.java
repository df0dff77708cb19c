package io.acesim.simulator.cycle.collective;

import io.acesim.core.input.Field;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.flow.FlowHardware;
import io.acesim.simulator.flow.FlowStopwatch;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Membership;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.GraphRunner;
import io.acesim.simulator.run.Hardware;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.Limit;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.RunObserver;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.Workloads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** Runs a graph of collectives and delays on chips with a fake memory. */
final class Rig implements RunObserver {
  final List<FakeChip> chips = new ArrayList<>();
  final List<Tensors> tensors = new ArrayList<>();
  final Map<String, Long> endPs = new TreeMap<>();
  final List<Probes> probes = new ArrayList<>();
  final Placement placement;
  Hardware.Bench bench;

  private final Steps steps;
  private final CollectivePolicy policy;
  private IntFunction<FakeChip.Speed> speeds = rank -> FakeChip.Speed.INSTANT;
  private boolean carriesValues;
  private boolean watchesLevels;

  /** The scenario is checked as a user's would be, so the endpoint is of a legal size. */
  Rig(Scenario scenario) {
    scenario.validate();
    Resolved resolved = ScenarioAccess.resolve(scenario);
    Field root = resolved.root();
    Machine machine = resolved.machine();
    policy = resolved.policy(machine);
    steps = new Steps(Workloads.read(root.get("workload"), machine.fabric().topology().sizes()));
    var membership = new Membership(steps, machine, policy, new FlowStopwatch(machine, policy));
    var folded = new Placement(machine, membership, root.get("fold").bool());
    placement =
        CycleCollectives.canFold(folded) ? folded : new Placement(machine, membership, false);
  }

  /** A scenario on the ACE paper's chip; each dimension and operation is a YAML mapping. */
  static Scenario scenario(String endpoint, List<String> dimensions, String... ops) {
    return Scenario.parse(
        "{machine: {preset: ace-2021, endpoint: {kind: %s}, fabric: {efficiency: 1, dimensions: %s}}, collectives: {algorithm: ring}, workload: {ops: %s}}"
            .formatted(endpoint, dimensions, List.of(ops)));
  }

  static String dimension(String topology, int size, int gigabytesPerSecond, int latencyNs) {
    return "{topology: %s, size: %s, bandwidth: %s GB/s, latency: %s ns}"
        .formatted(topology, size, gigabytesPerSecond, latencyNs);
  }

  Rig withMemory(IntFunction<FakeChip.Speed> byRank) {
    speeds = byRank;
    return this;
  }

  Rig carryingValues() {
    carriesValues = true;
    return this;
  }

  /** Fails the run at any instant when a store holds more than it can. */
  Rig watchingLevels() {
    watchesLevels = true;
    return this;
  }

  Measurement run() {
    return new GraphRunner(steps, placement, policy, this::wire, true, this).run();
  }

  @Override
  public void started(View run) {
    for (int rank = 0; rank < placement.ranks(); rank++) {
      probes.add(run.probes(rank));
    }
  }

  @Override
  public void reached(long nowPs) {
    for (int rank = 0; watchesLevels && rank < probes.size(); rank++) {
      for (Probes.Level level : probes.get(rank).levels()) {
        double value = level.value().getAsDouble();
        if (value < 0 || value > level.capacity()) {
          throw new AssertionError(level + " holds " + value + " at " + nowPs + " ps");
        }
      }
    }
  }

  @Override
  public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
    endPs.merge(collective.step().name(), nowPs, Math::max);
  }

  private Tensors cargoOf(CollectiveLaunch launch) {
    if (!carriesValues) {
      return null;
    }
    var values =
        new Tensors(
            launch.team().members().get(0).footprint(launch.use()).schedule(), launch.bytes());
    tensors.add(values);
    return values;
  }

  private Hardware wire(Hardware.Bench wired) {
    bench = wired;
    for (int rank = 0; rank < placement.ranks(); rank++) {
      chips.add(new FakeChip(bench.loop(), speeds.apply(rank)));
    }
    var collectives =
        new CycleCollectives(
            placement,
            policy,
            bench.loop(),
            List.copyOf(chips),
            rank -> 1,
            launch -> bench.listener().finished(launch, 0, Limit.LATENCY),
            this::cargoOf);
    return new Hardware() {
      @Override
      public void start(KernelLaunch kernel) {
        throw new AssertionError("a fake chip runs no kernels");
      }

      @Override
      public void start(CollectiveLaunch collective) {
        collectives.start(collective);
      }

      @Override
      public void settle() {
        collectives.settle();
      }

      @Override
      public void offer(int rank, Probes into) {
        collectives.offer(rank, into);
      }
    };
  }

  /** The same graph at the flow fidelity. */
  Measurement runAsFlow() {
    return new GraphRunner(steps, placement, policy, FlowHardware::new, true, RunObserver.NONE)
        .run();
  }
}
