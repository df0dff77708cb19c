package io.acesim.workloads.passes;

import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Fixed;
import io.acesim.workloads.ir.Linear;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;

/** Moves each pointwise kernel's tensors {@code passes} times, as software that fuses less does. */
public record Unfusing(double passes) {
  public TensorProgram apply(TensorProgram program) {
    return passes == 1
        ? program
        : program.with(program.steps().stream().map(this::unfused).toList());
  }

  private Statement unfused(Statement step) {
    if (step.operator() instanceof Linear.Accumulation
        || !(step.work() instanceof Work.Compute compute
            && compute.kernel() instanceof Kernel.Streaming fused)) {
      return step;
    }
    var kernel =
        new Kernel.Streaming(
            fused.flops(),
            fused.pipe(),
            Math.round(passes * (double) fused.readBytes()),
            Math.round(passes * (double) fused.writeBytes()),
            fused.randomShare());
    return step.with(new Fixed(kernel, step.operator().tokenCut(step)));
  }
}
