package io.acesim.workloads.ir;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.Optional;

/**
 * The kernels between a transformer's products, fused as Megatron-LM fuses them. Each reads its
 * inputs and writes its results once, and that traffic sets its time.
 */
public enum TokenWise implements Operator {
  /** A token's row of (table). */
  EMBED(1),
  /** Layer or RMS normalisation of (values, scale). */
  NORM(8),
  /** GELU, or SwiGLU, whose result is half as wide. */
  ACTIVATION(10),
  ROTARY(4),
  /** Scaling, the mask and softmax. */
  SOFTMAX(7),
  /** Its second result is the mask, a byte an element. */
  DROPOUT(4),
  /** The sum of (branch, stream); with a second result, the branch goes through dropout first. */
  RESIDUAL(4),
  /** The same values in another order: transposed, or sorted by expert. */
  PERMUTE(0),
  /** Each token's sum of (its experts' results), weighted by (the router's scores). */
  COMBINE(2),
  /** Appends the inputs' keys and values to the cache, which is its result. */
  CACHE(0),
  /** A narrower copy for a product. */
  CAST(2),
  /** Nothing going forward; going back, it narrows the gradient for a product. */
  CAST_GRADIENT(0),
  /** Cross-entropy, which leaves the FP32 probabilities for its gradient. */
  LOSS(6);

  /** The gradient of one of these, from (its result's gradient, whatever else that needs). */
  public record Gradient(TokenWise of) implements Operator {
    private static final double FLOPS_PER_ELEMENT = 8;

    @Override
    public Work work(Statement step, Origin origin) {
      return Kernels.streaming(FLOPS_PER_ELEMENT * step.result().localElements(), step);
    }

    @Override
    public Optional<Dataflow.Cut> tokenCut(Statement step) {
      return of.tokenCut(step);
    }
  }

  private final int flopsPerElement;

  TokenWise(int flopsPerElement) {
    this.flopsPerElement = flopsPerElement;
  }

  @Override
  public Work work(Statement step, Origin origin) {
    long written = Tensor.localBytes(step.outputs());
    double flops = (double) flopsPerElement * step.result().localElements();
    return switch (this) {
      case CAST_GRADIENT -> new Work.Delay(0);
      case EMBED, CACHE -> Kernels.streaming(flops, written, written);
      default -> Kernels.streaming(flops, Tensor.localBytes(step.inputs()), written);
    };
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Tensor first = step.input(0);
    switch (this) {
      case EMBED -> {
        long bytes = gradient.localBytes();
        var add =
            new Kernel.Streaming(
                (double) gradient.localElements(), Kernel.Pipe.VECTOR, 2 * bytes, bytes, 0);
        backward.derive(step, 0, "weight-gradient", new Fixed(add), gradient);
      }
      case NORM -> {
        Tensor sums =
            Pointwise.NORMALISE_PARAMETER_GRADIENT.derive(backward, step, 1, gradient, first);
        derive(step, backward, gradient, first, sums);
      }
      case ACTIVATION -> derive(step, backward, gradient, first);
      case ROTARY, PERMUTE -> derive(step, backward, gradient);
      case COMBINE -> {
        derive(step, backward, gradient, step.input(1));
        backward.derive(step, 1, "scores-gradient", new Gradient(this), gradient, first);
      }
      case SOFTMAX -> derive(step, backward, gradient, step.result());
      case DROPOUT -> derive(step, backward, gradient, step.outputs().get(1));
      case RESIDUAL -> {
        backward.contribute(step.input(1), gradient);
        if (step.outputs().size() > 1) {
          derive(step, backward, gradient, step.outputs().get(1));
        } else {
          backward.contribute(first, gradient);
        }
      }
      case CAST -> backward.contribute(first, gradient);
      case CAST_GRADIENT ->
          backward.contribute(
              first,
              backward.add(step, "gradient-cast", CAST, gradient.of(DataType.FP8), gradient));
      case LOSS -> derive(step, backward, step.result());
      case CACHE -> Operator.super.differentiate(step, gradient, backward);
    }
  }

  @Override
  public boolean runs() {
    return this != CAST_GRADIENT;
  }

  @Override
  public Optional<Dataflow.Cut> tokenCut(Statement step) {
    return reorders() ? Optional.empty() : Kernels.byRows(step.result());
  }

  /** Whether a piece of its result is no piece of its input. */
  private boolean reorders() {
    return this == PERMUTE || this == COMBINE;
  }

  private void derive(Statement step, Gradients backward, Tensor... operands) {
    backward.derive(step, 0, Names.of(this) + "-gradient", new Gradient(this), operands);
  }
}
