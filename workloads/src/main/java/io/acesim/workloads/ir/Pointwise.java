package io.acesim.workloads.ir;

import io.acesim.core.Names;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.Optional;

/**
 * Work that visits each element once, so that a chain of it can be one kernel. The operation counts
 * are those of each formula, with an exponential as one; memory traffic is what sets their time.
 */
public enum Pointwise implements Operator.Elementwise {
  ADD(1, false),
  RELU(1, false),
  RELU_GRADIENT(1, false),
  BIAS(1, false),
  BIAS_GRADIENT(1, true),
  /** Each channel's sum and sum of squares. {@link #NORMALISE}'s rule covers its gradient. */
  STATISTICS(3, true),
  /** Batch normalisation of (values, scale and shift, statistics). */
  NORMALISE(2, false),
  NORMALISE_PARAMETER_GRADIENT(4, true),
  NORMALISE_GRADIENT(4, false),
  /** Normalisation of each row of (values, scale and shift); gradients find its moments again. */
  LAYER_NORM(7, false),
  LAYER_NORM_PARAMETER_GRADIENT(8, true),
  LAYER_NORM_GRADIENT(13, false),

  SOFTMAX(5, false),
  SOFTMAX_GRADIENT(4, false),
  /** The cross-entropy of (logits, labels), softmax or sigmoid included. */
  LOSS(4, true),
  LOSS_GRADIENT(4, false);

  private final int flopsPerElement;
  private final boolean reduces;

  Pointwise(int flopsPerElement, boolean reduces) {
    this.flopsPerElement = flopsPerElement;
    this.reduces = reduces;
  }

  @Override
  public boolean reduces() {
    return reduces;
  }

  @Override
  public double flops(Statement step) {
    return (double) step.extent() * (this == ADD ? step.inputs().size() - 1 : flopsPerElement);
  }

  @Override
  public Work work(Statement step, Origin origin) {
    return Kernels.streaming(flops(step), step);
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Tensor first = step.input(0);
    switch (this) {
      case ADD -> step.inputs().forEach(input -> backward.contribute(input, gradient));
      case RELU -> RELU_GRADIENT.derive(backward, step, 0, gradient, step.result());

      case LAYER_NORM -> {
        LAYER_NORM_PARAMETER_GRADIENT.derive(backward, step, 1, gradient, first);
        LAYER_NORM_GRADIENT.derive(backward, step, 0, gradient, first, step.input(1));
      }
      case SOFTMAX -> SOFTMAX_GRADIENT.derive(backward, step, 0, gradient, step.result());
      case LOSS -> LOSS_GRADIENT.derive(backward, step, 0, first, step.input(1));
      case BIAS -> {
        BIAS_GRADIENT.derive(backward, step, 1, gradient);
        backward.contribute(first, gradient);
      }
      case NORMALISE -> {
        Tensor statistics = step.input(2);
        Tensor sums =
            NORMALISE_PARAMETER_GRADIENT.derive(backward, step, 1, gradient, first, statistics);
        NORMALISE_GRADIENT.derive(
            backward, step, 0, gradient, first, step.input(1), statistics, sums);
      }
      default -> Operator.Elementwise.super.differentiate(step, gradient, backward);
    }
  }

  /** Makes this the gradient of the step's input at {@code index}. */
  Tensor derive(Gradients backward, Statement step, int index, Tensor... operands) {
    return backward.derive(step, index, Names.of(this), this, operands);
  }

  @Override
  public Optional<Dataflow.Cut> tokenCut(Statement step) {
    return this == ADD ? Kernels.byRows(step.result()) : Optional.empty();
  }
}
