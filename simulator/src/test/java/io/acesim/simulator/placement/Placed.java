package io.acesim.simulator.placement;

import io.acesim.core.input.Field;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.flow.FlowStopwatch;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.Workloads;
import java.util.List;

/** A scenario laid on its machine, for tests of the parts beneath a whole run. */
public record Placed(Machine machine, CollectivePolicy policy, Steps steps, Membership membership) {
  public static final double LINK_PS_PER_BYTE = 20;
  public static final double LINK_LATENCY_PS = 500_000;

  public static Placed of(Scenario scenario) {
    scenario.validate();
    Resolved resolved = ScenarioAccess.resolve(scenario);
    Field root = resolved.root();
    Machine machine = resolved.machine();
    CollectivePolicy policy = resolved.policy(machine);
    var steps =
        new Steps(Workloads.read(root.get("workload"), machine.fabric().topology().sizes()));
    var membership = new Membership(steps, machine, policy, new FlowStopwatch(machine, policy));
    return new Placed(machine, policy, steps, membership);
  }

  /** The ring algorithm, on dimensions of lossless links that are all wired alike. */
  public static Scenario scenario(String topology, List<Integer> sizes, String... ops) {
    List<String> dimensions =
        sizes.stream()
            .map(
                size ->
                    "{topology: %s, size: %s, bandwidth: 50 GB/s, latency: 500 ns}"
                        .formatted(topology, size))
            .toList();
    return Scenario.parse(
        "{machine: {preset: ace-2021, endpoint: {kind: ideal}, fabric: {efficiency: 1, dimensions: %s}}, collectives: {algorithm: ring}, workload: {ops: %s}}"
            .formatted(dimensions, List.of(ops)));
  }

  public Placement placement(boolean fold) {
    return new Placement(machine, membership, fold);
  }
}
