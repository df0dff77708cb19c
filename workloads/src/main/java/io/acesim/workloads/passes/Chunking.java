package io.acesim.workloads.passes;

import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.HashSet;
import java.util.List;

/** Overlaps each collective of an axis with the product that it directly feeds or follows. */
public record Chunking(MeshAxis axis, int pieces) {
  public TensorProgram apply(TensorProgram program) {
    if (pieces == 1) {
      return program;
    }
    var members = new HashSet<String>();
    List<Statement> steps = program.steps();
    for (int index = 1; index < steps.size(); index++) {
      Statement before = steps.get(index - 1);
      Statement step = steps.get(index);
      if (step.operands().contains(before.result().name())
          && (pair(before, step) || pair(step, before))) {
        members.addAll(List.of(before.name(), step.name()));
      }
    }
    return program.with(new TensorProgram.Overlap(members, 1, pieces, false, false));
  }

  private boolean pair(Statement collective, Statement product) {
    return collective.communicates()
        && collective.operator().axis() == axis
        && product.work() instanceof Work.Compute compute
        && compute.kernel() instanceof Kernel.Gemm;
  }
}
