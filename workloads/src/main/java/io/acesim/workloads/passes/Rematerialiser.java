package io.acesim.workloads.passes;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Linear;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.TokenWise;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One backward pass, with each forward step that is run again just before its first reader. */
final class Rematerialiser {
  /** The makers of the tensors that are not kept. */
  private final Map<String, Statement> dropped = new HashMap<>();

  private final Set<String> atHand = new HashSet<>();
  private final List<Statement> steps = new ArrayList<>();

  Rematerialiser(TensorProgram block, Recomputation policy) {
    List<Statement> forward =
        block.steps(StepPhase.FORWARD).stream()
            .filter(step -> !(step.operator() instanceof Input))
            .toList();
    int products = 0;
    for (Statement step : forward) {
      boolean product = step.operator() instanceof Linear;
      boolean cheap = product ? ++products % 2 == 0 : step.operator() instanceof TokenWise;
      // A gathered copy is never kept: that would undo what slicing the sequence saves.
      if (step.is(Primitive.ALL_GATHER) || (policy == Recomputation.SELECTIVE_OP && cheap)) {
        step.outputs().forEach(output -> dropped.put(output.name(), step));
      }
    }
    if (policy == Recomputation.FULL) {
      forward.forEach(this::again);
      atHand.removeAll(dropped.keySet());
    }
    boolean coreIsDue = policy == Recomputation.SELECTIVE;
    for (Statement step : block.steps(StepPhase.BACKWARD)) {
      if (coreIsDue && inCore(step)) {
        coreIsDue = false;
        forward.stream().filter(Rematerialiser::inCore).forEach(this::again);
      }
      step.inputs().forEach(this::obtain);
      steps.add(step);
    }
  }

  List<Statement> steps() {
    return steps;
  }

  private void again(Statement step) {
    step.inputs().forEach(this::obtain);
    step.outputs().forEach(output -> atHand.add(output.name()));
    // Only the weight gradient reads the gathered tokens, so the input gradient hides the gather.
    boolean early =
        step.is(Primitive.ALL_GATHER)
            && !steps.isEmpty()
            && steps.get(steps.size() - 1).operator() instanceof Linear.Gradient before
            && !before.ofWeights();
    steps.add(steps.size() - (early ? 1 : 0), step.named(step.layer(), "again-" + step.action()));
  }

  private void obtain(Tensor tensor) {
    Statement maker = dropped.get(tensor.name());
    if (maker != null && !atHand.contains(tensor.name())) {
      again(maker);
    }
  }

  private static boolean inCore(Statement step) {
    return step.layer().equals(Recomputation.ATTENTION_CORE);
  }
}
