package io.acesim.simulator;

import io.acesim.simulator.flow.FlowHardware;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Membership;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.GraphRunner;
import io.acesim.simulator.run.RunObserver;
import io.acesim.workloads.graph.Work;
import java.util.List;
import java.util.Optional;

/** Keeps the ideal endpoint a bound, by timing the whole step under each of its alternatives. */
final class IdealSchedules {
  /** Rounding must not decide. */
  private static final double ANY_GAIN = 1 - 1e-6;

  private IdealSchedules() {}

  /** The quickest alternative, if one beats {@code own}. */
  static Optional<Membership> quicker(
      Membership own, Machine machine, Steps steps, CollectivePolicy policy) {
    // What is quickest alone is quickest for a collective that runs alone.
    boolean alone =
        !steps.steadyState()
            && steps.all().stream()
                    .filter(step -> step.work() instanceof Work.Collective)
                    .mapToDouble(Step::instances)
                    .sum()
                <= 1;
    List<Membership> others = alone ? List.of() : own.alternatives();
    Optional<Membership> best = Optional.empty();
    double bestPs = others.isEmpty() ? 0 : stepPs(own, machine, steps, policy);
    for (Membership other : others) {
      double stepPs = stepPs(other, machine, steps, policy);
      if (stepPs < ANY_GAIN * bestPs) {
        best = Optional.of(other);
        bestPs = stepPs;
      }
    }
    return best;
  }

  private static double stepPs(
      Membership groups, Machine machine, Steps steps, CollectivePolicy policy) {
    var runner =
        new GraphRunner(
            steps,
            new Placement(machine, groups, /* fold= */ true),
            policy,
            FlowHardware::new,
            /* awaitsSettling= */ true,
            RunObserver.NONE);
    boolean reuses = Folding.obstacle(true, true, steps, policy).isEmpty();
    return (reuses ? runner.reusingRounds() : runner).run().timePs();
  }
}
