package io.acesim.workloads.ir;

import java.util.List;

/** The backward pass in the making, as an operator's rule of differentiation sees it. */
public interface Gradients {
  /**
   * Adds the step that computes the gradient of input {@code index} of {@code step}, unless nothing
   * needs it. Where ranks use copies of one input on different data, each gets a partial sum.
   */
  Tensor derive(Statement step, int index, String action, Operator operator, Tensor... operands);

  /**
   * Adds a step to the backward pass of {@code step}, whose result is {@code like} but for its
   * name.
   */
  Tensor add(Statement step, String action, Operator operator, Tensor like, Tensor... operands);

  /** Takes an existing tensor as one term of the gradient of {@code tensor}. */
  void contribute(Tensor tensor, Tensor gradient);

  /** Returns the gradient of a redistributed tensor to the layout that the tensor came from. */
  void sendBack(Statement step, Tensor gradient);

  /** Updates the first of {@code operands}, a parameter, without the optimiser. */
  void updateInPlace(Operator operator, List<Tensor> operands);

  /** Whether a layer's weight gradient is computed before its input's. */
  boolean weightsFirst();

  /** Whether a kernel of its own adds that gradient to its FP32 sum over the micro-batches. */
  boolean accumulatesApart();
}
