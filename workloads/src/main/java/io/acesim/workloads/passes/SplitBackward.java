package io.acesim.workloads.passes;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.Linear;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;

/**
 * Moves the products that give weights' gradients, which no earlier layer awaits, to a phase of
 * their own.
 */
final class SplitBackward {
  private SplitBackward() {}

  /** A gather that only they read goes with them, so that its result is not held meanwhile. */
  static TensorProgram apply(TensorProgram block) {
    var steps = new ArrayList<>(block.steps());
    var stillRead = new HashSet<String>();
    var readLater = new HashSet<String>();
    for (int index = steps.size() - 1;
        steps.get(index).binding().phase() == StepPhase.BACKWARD;
        index--) {
      Statement step = steps.get(index);
      boolean moves =
          step.is(Primitive.ALL_GATHER)
              ? readLater.contains(step.result().name())
                  && !stillRead.contains(step.result().name())
              : step.operator() instanceof Linear.Accumulation
                  || (step.operator() instanceof Linear.Gradient gradient && gradient.ofWeights());
      (moves ? readLater : stillRead).addAll(step.operands());
      if (moves) {
        steps.set(index, step.with(Binding.on(step.stage(), StepPhase.WEIGHT_GRADIENT)));
      }
    }
    return block.with(steps);
  }

  /** What a rank holds from the backward pass until the weights' gradients are done. */
  static long heldBytes(TensorProgram block) {
    var held = new HashMap<String, Tensor>();
    List<Statement> steps = block.steps(StepPhase.WEIGHT_GRADIENT);
    steps.forEach(step -> step.inputs().forEach(input -> held.put(input.name(), input)));
    steps.forEach(step -> held.remove(step.result().name()));
    return Tensor.localBytes(held.values());
  }
}
