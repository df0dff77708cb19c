package io.acesim.workloads.passes;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Linear;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A part of a model that is repeated: what one tensor-parallel group does for one micro-batch.
 *
 * @param backward with whatever it computes again; empty for inference
 * @param weightGradient empty unless the backward pass is split
 * @param weights in the order in which their gradients appear
 * @param keptBytes what a rank holds from the forward pass until the backward pass
 * @param heldBytes what it holds from the backward pass until {@code weightGradient}
 * @param workingBytes what it holds besides, while one of the passes runs
 */
public record Block(
    TensorProgram forward,
    TensorProgram backward,
    TensorProgram weightGradient,
    List<Weight> weights,
    long keptBytes,
    long heldBytes,
    long workingBytes) {
  /**
   * A trained tensor.
   *
   * @param elements on one rank
   * @param makers the operations that complete its gradient, in the last phase; none for inference
   */
  public record Weight(long elements, long bytes, boolean expert, List<String> makers) {}

  /**
   * Runs the passes on a forward program that starts with its input.
   *
   * @param byPlace the program for each place in an expert-parallel group; one if they are alike
   * @param backward absent for inference
   */
  public static Block of(
      List<TensorProgram> byPlace,
      Optional<Backward> backward,
      Recomputation recompute,
      boolean splitsBackward,
      Unfusing unfusing,
      Chunking chunking,
      HostTime host) {
    var programs = new ArrayList<TensorProgram>();
    long mostKept = 0;
    long mostHeld = 0;
    long mostWorking = 0;
    for (TensorProgram forward : byPlace) {
      long largest =
          forward.steps().stream()
              .skip(1)
              .mapToLong(step -> step.result().localBytes())
              .max()
              .orElse(0);
      TensorProgram program = forward;
      long working = 2 * largest + input(forward).localBytes();
      if (backward.isPresent()) {
        TensorProgram plain = backward.get().through(forward);
        program = recompute.apply(plain);
        long kept = Recomputation.keptBytes(program);
        working =
            largest + Math.max(0, Recomputation.keptBytes(Recomputation.NONE.apply(plain)) - kept);
        mostKept = Math.max(mostKept, kept);
        if (splitsBackward) {
          program = SplitBackward.apply(program);
          mostHeld = Math.max(mostHeld, SplitBackward.heldBytes(program));
        }
      }
      mostWorking = Math.max(mostWorking, working);
      programs.add(unfusing.apply(program));
    }
    TensorProgram all = PerPlace.merge(programs).with(TensorProgram.Order.IN_ORDER);
    Function<StepPhase, TensorProgram> pass =
        phase -> host.inBlock(chunking.apply(all.with(all.steps(phase))));
    return new Block(
        pass.apply(StepPhase.FORWARD),
        pass.apply(StepPhase.BACKWARD),
        pass.apply(StepPhase.WEIGHT_GRADIENT),
        weights(byPlace.get(0), all, splitsBackward),
        mostKept,
        mostHeld,
        mostWorking);
  }

  /** The residual stream as it enters. */
  public Tensor input() {
    return input(forward);
  }

  /** What a pass adds to the bytes that a rank holds for later passes. */
  public long memoryChange(StepPhase phase) {
    return switch (phase) {
      case FORWARD -> keptBytes;
      case BACKWARD -> heldBytes - keptBytes;
      case WEIGHT_GRADIENT -> -heldBytes;
      case UPDATE -> 0;
    };
  }

  public boolean trains() {
    return !backward.statements().isEmpty();
  }

  /** The trained values on one rank, in experts or outside them. */
  public long elements(boolean expert) {
    return weights.stream()
        .filter(weight -> weight.expert() == expert)
        .mapToLong(Weight::elements)
        .sum();
  }

  public long elements() {
    return elements(false) + elements(true);
  }

  public long weightBytes() {
    return weights.stream().mapToLong(Weight::bytes).sum();
  }

  private static Tensor input(TensorProgram forward) {
    return forward.steps().get(0).result();
  }

  private static List<Weight> weights(TensorProgram forward, TensorProgram all, boolean split) {
    Set<Tensor> ofExperts =
        forward.steps().stream()
            .filter(step -> step.operator() instanceof Linear linear && linear.ofExperts())
            .flatMap(step -> step.inputs().stream())
            .collect(Collectors.toSet());
    List<String> order = List.copyOf(all.statements().keySet());
    Function<Tensor, String> gradient =
        parameter -> all.outputs().getOrDefault(parameter.name(), "");
    return forward.allParameters().stream()
        .sorted(Comparator.comparingInt(parameter -> order.indexOf(gradient.apply(parameter))))
        .map(
            parameter -> {
              String name = gradient.apply(parameter);
              List<String> makers =
                  name.isEmpty() ? List.of() : PerPlace.names(all.get(name), name);
              if (split
                  && !name.isEmpty()
                  && all.get(name).binding().phase() == StepPhase.BACKWARD) {
                makers = List.of(BlockLoop.END);
              }
              return new Weight(
                  parameter.localElements(),
                  parameter.localBytes(),
                  ofExperts.contains(parameter),
                  makers);
            })
        .toList();
  }
}
