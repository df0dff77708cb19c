package io.acesim.workloads.passes;

import static java.util.Objects.requireNonNull;

import io.acesim.core.DataType;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Gradients;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Pointwise;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.spmd.TensorProgramBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One derivation of a backward pass. Operators supply only their own rules. Sums of gradients,
 * their layouts, the collectives these call for and the optimiser's updates all come from here.
 */
final class ReverseAccumulation implements Gradients {
  /** A layer's parameters, and how many of their uses have yet to be differentiated. */
  private static final class Trained {
    final String layer;
    final List<Tensor> parameters;
    final Optimiser optimiser;
    int usesLeft;

    Trained(String layer, List<Tensor> parameters, Optimiser optimiser) {
      this.layer = layer;
      this.parameters = parameters;
      this.optimiser = optimiser;
    }
  }

  private final Backward options;
  private final TensorProgram program;
  private final List<Statement> forward;
  private final TensorProgramBuilder steps;

  // These three know a tensor by its name.
  private final Map<String, Trained> owners = new HashMap<>();
  private final Set<String> needsGradient = new HashSet<>();
  private final Map<String, List<Tensor>> contributions = new HashMap<>();

  /** Held back until the end, since the backward pass still reads the old parameters. */
  private final List<Runnable> updates = new ArrayList<>();

  /** Without an optimiser, the parameters' gradients are left where they are made. */
  ReverseAccumulation(Backward options, TensorProgram program, Optional<Optimiser> optimiser) {
    this.options = options;
    this.program = program;
    forward = program.steps();
    steps = program.toBuilder().phase(StepPhase.BACKWARD);
    program
        .parameters()
        .forEach(
            (layer, parameters) -> {
              parameters.forEach(parameter -> needsGradient.add(parameter.name()));
              optimiser
                  .map(rule -> new Trained(layer, parameters, rule))
                  .ifPresent(
                      trained -> parameters.forEach(each -> owners.put(each.name(), trained)));
            });
    for (Statement step : forward) {
      if (step.operator() instanceof Input) {
        needsGradient.add(step.result().name());
      }
      for (Tensor input : step.inputs()) {
        if (needsGradient.contains(input.name())) {
          needsGradient.add(step.result().name());
        }
        Trained owner = owners.get(input.name());
        if (owner != null) {
          owner.usesLeft++;
        }
      }
    }
  }

  TensorProgram train() {
    Tensor loss = forward.get(forward.size() - 1).result();
    contribute(loss, loss);
    for (int i = forward.size() - 1; i >= 0; i--) {
      differentiate(forward.get(i));
    }
    if (updates.size() < program.parameters().size()) {
      throw new IllegalArgumentException("the loss does not depend on every layer");
    }
    steps.phase(StepPhase.UPDATE);
    updates.forEach(Runnable::run);
    return steps.program();
  }

  TensorProgram through() {
    Tensor output = forward.get(forward.size() - 1).result();
    contribute(output, output.as("output-gradient", output.layout()));
    for (int i = forward.size() - 1; i >= 0; i--) {
      Statement step = forward.get(i);
      if (step.operator() instanceof Input) {
        gradient(step.name(), step.result());
      } else {
        sumOverRanks(step);
        differentiate(step);
      }
    }
    for (Tensor parameter : program.allParameters()) {
      List<Tensor> terms = requireNonNull(contributions.get(parameter.name()));
      steps.output(parameter.name(), terms.get(terms.size() - 1).name());
    }
    return steps.program();
  }

  @Override
  public boolean weightsFirst() {
    return options.weightsFirst();
  }

  @Override
  public boolean accumulatesApart() {
    return options.accumulatesApart();
  }

  @Override
  public Tensor add(
      Statement step, String action, Operator operator, Tensor like, Tensor... operands) {
    return steps.apply(step.layer(), action, operator, List.of(operands), like);
  }

  @Override
  public Tensor derive(
      Statement step, int index, String action, Operator operator, Tensor... operands) {
    Tensor input = step.input(index);
    boolean partial =
        input.layout() instanceof Layout.Replicated
            && !(step.result().layout() instanceof Layout.Replicated);
    Tensor gradient = partial ? input.as(input.name(), new Layout.Local()) : input;
    if (input.type() == DataType.FP8) {
      // Only the operands of products are so narrow.
      gradient = gradient.of(step.result().type());
    }
    if (needsGradient.contains(input.name())) {
      gradient = add(step, action, operator, gradient, operands);
      contribute(input, gradient);
    }
    return gradient;
  }

  @Override
  public void contribute(Tensor tensor, Tensor gradient) {
    if (needsGradient.contains(tensor.name())) {
      contributions.computeIfAbsent(tensor.name(), name -> new ArrayList<>(2)).add(gradient);
      used(tensor);
    }
  }

  @Override
  public void sendBack(Statement step, Tensor gradient) {
    Tensor input = step.input(0);
    // Each term of a sum has the sum's whole gradient.
    Layout layout =
        input.layout() instanceof Layout.Local ? new Layout.Replicated() : input.layout();
    contribute(input, steps.moved(step.layer(), "gradient-", gradient, layout));
  }

  @Override
  public void updateInPlace(Operator operator, List<Tensor> operands) {
    update(requireNonNull(owners.get(operands.get(0).name())), operator, operands);
    used(operands.get(0));
  }

  private void differentiate(Statement step) {
    gradient(step.layer(), step.result())
        .ifPresent(gradient -> step.operator().differentiate(step, gradient, this));
  }

  /** Every rank needs the whole gradient of a result that they all computed. */
  private void sumOverRanks(Statement step) {
    Layout whole = step.result().layout();
    if (whole instanceof Layout.Replicated && !(step.operator() instanceof Redistribution)) {
      contributions
          .getOrDefault(step.result().name(), new ArrayList<>())
          .replaceAll(term -> steps.moved(step.layer(), "gradient-", term, whole));
    }
  }

  private Optional<Tensor> gradient(String layer, Tensor tensor) {
    List<Tensor> terms = contributions.remove(tensor.name());
    if (terms == null || terms.size() == 1) {
      return Optional.ofNullable(terms).map(only -> only.get(0));
    }
    var sum = new Tensor("", tensor.shape(), terms.get(0).type(), terms.get(0).layout());
    return Optional.of(steps.apply(layer, "gradient-sum", Pointwise.ADD, terms, sum));
  }

  private void used(Tensor tensor) {
    Trained owner = owners.get(tensor.name());
    if (owner != null && --owner.usesLeft == 0) {
      finish(owner);
    }
  }

  /** Sums the layer's partial gradients over the ranks, in one collective, and updates it. */
  private void finish(Trained trained) {
    var partial = new ArrayList<Tensor>();
    var complete = new ArrayList<Tensor>();
    for (Tensor parameter : trained.parameters) {
      gradient(trained.layer, parameter)
          .ifPresent(
              sum -> (sum.layout().equals(parameter.layout()) ? complete : partial).add(sum));
    }
    if (!partial.isEmpty()) {
      complete.addAll(steps.redistribute(trained.layer, "", partial, new Layout.Replicated()));
    }
    if (!complete.isEmpty()) {
      update(trained, trained.optimiser, complete);
    }
  }

  private void update(Trained trained, Operator operator, List<Tensor> operands) {
    updates.add(
        () -> steps.add(new Statement(trained.layer, "update", operator, operands, List.of())));
  }
}
