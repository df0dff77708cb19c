package io.acesim.planner;

import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.run.KernelPlanner;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.List;
import java.util.Optional;

/**
 * A product's tiles finish a wave at a time, so one launch cannot hand over more pieces than it has
 * waves.
 */
public final class Waves {
  private final List<KernelPlanner> chips;

  Waves(Machine machine) {
    chips = machine.classes().stream().map(ranks -> new KernelPlanner(ranks.chip())).toList();
  }

  /** The most pieces in which one launch of this operation can deliver. Any thread may ask. */
  public synchronized double mostPieces(Op op) {
    double most = Double.POSITIVE_INFINITY;
    if (op.work() instanceof Work.Compute compute && compute.kernel() instanceof Kernel.Gemm) {
      for (KernelPlanner chip : chips) {
        if (chip.plan(compute.kernel()) instanceof KernelPlan.Tiled tiled) {
          most = Math.min(most, tiled.waves(1, chip.usableUnits()));
        }
      }
    }
    return most;
  }

  /** An operation outside loops that shares a launch among too many pieces. */
  public Optional<Op> tooFine(Graph graph) {
    return graph.ops().stream()
        .filter(op -> op.launch() != Launch.EACH && op.chunks() > mostPieces(op))
        .findFirst();
  }
}
