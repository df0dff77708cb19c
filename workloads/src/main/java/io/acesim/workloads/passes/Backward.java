package io.acesim.workloads.passes;

import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.Optional;

/**
 * Derives the backward pass from a forward pass, by reverse accumulation.
 *
 * @param weightsFirst whether a layer's weight gradient is computed before its input's
 * @param accumulatesApart whether a kernel of its own adds that gradient to the step's FP32 sum
 */
public record Backward(boolean weightsFirst, boolean accumulatesApart) {
  public static final Backward PLAIN = new Backward(false, false);

  /** The forward pass, whose last step is the loss, then the backward pass and the updates. */
  public TensorProgram train(TensorProgram forward, Optimiser optimiser) {
    return new ReverseAccumulation(this, forward, Optional.of(optimiser)).train();
  }

  /**
   * A part of a model, and then its backward pass from the gradient of its last result. Each
   * parameter's gradient is an output under the parameter's name. Exchanges among replicas and
   * updates are left to {@link DataParallel}.
   */
  public TensorProgram through(TensorProgram forward) {
    return new ReverseAccumulation(this, forward, Optional.empty()).through();
  }
}
