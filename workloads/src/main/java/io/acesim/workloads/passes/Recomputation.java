package io.acesim.workloads.passes;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.spmd.TensorProgramBuilder;
import java.util.HashMap;
import java.util.HashSet;

/** Which results of the forward pass are made again for the backward pass instead of being kept. */
public enum Recomputation {
  NONE,
  /** The attention core: scores, softmax, dropout and weighted sums (Korthikanti et al., 2022). */
  SELECTIVE,
  /** All but attention, reductions and every other product, as torchtitan does. */
  SELECTIVE_OP,
  /** The whole layer, from its input. */
  FULL;

  /** The layer that {@link #SELECTIVE} runs again. */
  public static final String ATTENTION_CORE = "attention";

  /** Puts the forward steps that are run again into the backward pass of a block. */
  public TensorProgram apply(TensorProgram block) {
    TensorProgramBuilder program =
        block.with(block.steps(StepPhase.FORWARD)).toBuilder().phase(StepPhase.BACKWARD);
    new Rematerialiser(block, this).steps().forEach(program::add);
    return program.program();
  }

  /** What a rank holds from the forward pass of a block until its backward pass. */
  static long keptBytes(TensorProgram block) {
    var unmade = new HashSet<String>();
    block
        .steps(StepPhase.FORWARD)
        .forEach(step -> step.outputs().forEach(each -> unmade.add(each.name())));
    var kept = new HashMap<String, Tensor>();
    for (Statement step : block.steps(StepPhase.BACKWARD)) {
      step.inputs().stream()
          .filter(each -> unmade.contains(each.name()))
          .forEach(each -> kept.put(each.name(), each));
      step.outputs().forEach(output -> unmade.remove(output.name()));
    }
    return Tensor.localBytes(kept.values());
  }
}
