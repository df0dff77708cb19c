package io.acesim.workloads.ir;

import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.Optional;

/**
 * A product of (tokens, weights), and a bias if there is a third input, in the tokens' type.
 *
 * @param groups the experts among which the tokens are divided; 1 for an ordinary layer
 * @param ofExperts whether its weights are experts', which fewer ranks hold copies of
 */
public record Linear(long groups, boolean ofExperts) implements Operator {
  /** The gradient of the weights, which sums over the tokens, or else that of the tokens. */
  public record Gradient(Kernel product, boolean ofWeights) implements Operator {
    @Override
    public Work work(Statement step, Origin origin) {
      return Kernels.of(product);
    }

    @Override
    public Optional<Dataflow.Cut> tokenCut(Statement step) {
      return ofWeights
          ? Optional.of(new Dataflow.Cut(Dataflow.Form.DEPTH, step.input(0).localSize(0)))
          : Kernels.byRows(step.result());
    }
  }

  /**
   * Adds the weights' gradient to its sum over the micro-batches.
   *
   * @param inProduct whether this is the end of the product's own kernel, which then writes the sum
   *     in place of its term
   */
  public record Accumulation(DataType sum, boolean inProduct) implements Operator {
    @Override
    public Work work(Statement step, Origin origin) {
      Tensor term = step.input(0);
      long sumBytes = term.of(sum).localBytes();
      return inProduct
          ? Kernels.streaming(
              (double) term.localElements(), sumBytes, Math.max(0, sumBytes - term.localBytes()))
          : Kernels.streaming(
              (double) term.localElements(), term.localBytes() + sumBytes, sumBytes);
    }
  }

  @Override
  public Work work(Statement step, Origin origin) {
    return Kernels.of(
        gemm(step, rows(step), step.result().localWidth(), step.input(0).localWidth()));
  }

  @Override
  public Optional<Dataflow.Cut> tokenCut(Statement step) {
    return Kernels.byRows(step.result());
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    if (backward.weightsFirst()) {
      weightGradient(step, gradient, backward);
    }
    Kernel product = gemm(step, rows(step), step.input(0).localWidth(), step.result().localWidth());
    backward.derive(
        step, 0, "input-gradient", new Gradient(product, false), gradient, step.input(1));
    if (!backward.weightsFirst()) {
      weightGradient(step, gradient, backward);
    }
    if (step.inputs().size() > 2) {
      Pointwise.BIAS_GRADIENT.derive(backward, step, 2, gradient);
    }
  }

  private void weightGradient(Statement step, Tensor gradient, Gradients backward) {
    Tensor tokens = step.input(0);
    Kernel product = gemm(step, tokens.localWidth(), step.result().localWidth(), rows(step));
    Tensor term =
        backward.derive(step, 1, "weight-gradient", new Gradient(product, true), gradient, tokens);
    if (backward.accumulatesApart()) {
      backward.derive(step, 1, "accumulate", new Accumulation(DataType.FP32, false), term);
    }
  }

  private long rows(Statement step) {
    return Division.ceil(step.input(0).localSize(0), groups);
  }

  private Kernel gemm(Statement step, long m, long n, long k) {
    return new Kernel.Gemm(m, n, k, groups, type(step));
  }

  /** Weights alone may be quantised. */
  private static DataType type(Statement step) {
    return step.input(1).type() == DataType.W4A16 ? DataType.W4A16 : step.input(0).type();
  }
}
