package io.acesim.workloads.passes;

import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.TokenWise;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Runs a layer's forward pass on two halves of its tokens in turn, so that one half's exchange
 * overlaps the other's products, as in TokenWeave (Gond et al., 2025). An exchange is a
 * tensor-parallel collective with the residual sum and the norm that follow it.
 */
public final class TokenSplit {
  private static final Set<TokenWise> IN_EXCHANGE =
      Set.of(TokenWise.RESIDUAL, TokenWise.NORM, TokenWise.CAST);

  private TokenSplit() {}

  /**
   * The layer's programs for each half, which have the same weights. The second half's last
   * exchange is moved to the start of the next layer, where there is work to hide it.
   */
  public static TensorProgram interleave(TensorProgram first, TensorProgram second) {
    List<List<Statement>> one = stretches(first, "first-half");
    List<List<Statement>> other = stretches(second, "second-half");
    List<Statement> carried = other.get(other.size() - 1);
    // Its collective is listed first, and its kernels after one of the main stream, so that both
    // streams start with the layer.
    int leading = carried.get(0).communicates() ? 1 : 0;
    var steps = new ArrayList<>(List.of(first.steps().get(0)));
    steps.addAll(carried.subList(0, leading));
    for (int index = 0; index < one.size(); index += 2) {
      steps.addAll(one.get(index));
      steps.addAll(one.get(index + 1));
      steps.addAll(index == 0 ? carried.subList(leading, carried.size()) : List.of());
      steps.addAll(other.get(index));
      steps.addAll(index + 2 < one.size() ? other.get(index + 1) : List.of());
    }
    return first.with(steps);
  }

  /** Products and exchanges by turns. The norm that opens the layer joins its last exchange. */
  private static List<List<Statement>> stretches(TensorProgram layer, String half) {
    Set<String> weights =
        layer.allParameters().stream().map(Tensor::name).collect(Collectors.toSet());
    var beside = new Binding.KernelStream(half, Binding.KernelStream.MAIN.units(), false);
    UnaryOperator<List<Tensor>> renamed =
        tensors ->
            tensors.stream()
                .map(
                    each ->
                        weights.contains(each.name())
                            ? each
                            : each.as(half + "." + each.name(), each.layout()))
                .toList();
    var stretches = new ArrayList<List<Statement>>(List.of(new ArrayList<>()));
    boolean exchanging = true;
    for (Statement step : layer.steps().subList(1, layer.steps().size())) {
      boolean exchanges =
          step.communicates()
              ? step.operator().axis() == MeshAxis.TENSOR
              : exchanging && IN_EXCHANGE.contains(step.operator());
      if (exchanges != exchanging) {
        stretches.add(new ArrayList<>());
        exchanging = exchanges;
      }
      stretches
          .get(stretches.size() - 1)
          .add(
              new Statement(
                  half + "." + step.layer(),
                  step.action(),
                  step.operator(),
                  renamed.apply(step.inputs()),
                  renamed.apply(step.outputs()),
                  exchanges ? step.binding().issued(beside, 0) : step.binding()));
    }
    if (!exchanging) {
      stretches.add(new ArrayList<>());
    }
    List<Statement> opening = stretches.remove(0);
    stretches.get(stretches.size() - 1).addAll(opening);
    return stretches;
  }
}
