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

  /** Of a gated activation's input, the half that is kept and the half that is not. */
  private final Map<String, List<Tensor>> halves = new HashMap<>();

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
      } else if (policy == Recomputation.SELECTIVE_OP && product && feedsGate(step, forward)) {
        dropHalf(step);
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
      steps.add(supplied(step));
    }
  }

  List<Statement> steps() {
    return steps;
  }

  /** To the software, the gate and the values are two products, of which it keeps one. */
  private void dropHalf(Statement product) {
    Tensor both = product.result();
    var kept =
        new Tensor(
            both.name(),
            List.of(both.shape().get(0), both.shape().get(1) / 2),
            both.type(),
            both.layout());
    Tensor other = kept.as(both.name() + ".values", both.layout());
    halves.put(both.name(), List.of(kept, other));
    dropped.put(
        other.name(),
        new Statement(
            product.layer(),
            product.action(),
            product.operator(),
            product.inputs(),
            List.of(other),
            product.binding()));
  }

  private static boolean feedsGate(Statement product, List<Statement> forward) {
    return forward.stream()
        .anyMatch(
            step ->
                step.operator() == TokenWise.ACTIVATION
                    && step.input(0).equals(product.result())
                    && step.result().localWidth() < product.result().localWidth());
  }

  /** The step, once all that it reads is at hand. */
  private Statement supplied(Statement step) {
    List<Tensor> inputs =
        step.inputs().stream()
            .flatMap(input -> halves.getOrDefault(input.name(), List.of(input)).stream())
            .toList();
    inputs.forEach(this::obtain);
    return new Statement(
        step.layer(), step.action(), step.operator(), inputs, step.outputs(), step.binding());
  }

  private void again(Statement given) {
    Statement step = supplied(given);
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
