package io.acesim.workloads.passes;

import java.util.List;
import java.util.stream.Stream;

/**
 * An operator that software runs either as one kernel, or as the kernels that PyTorch's own
 * operators launch for it.
 */
public enum Fusable {
  /** RMS normalisation, which is computed in FP32. */
  NORM(
      "widen T>F, square F>F, mean F>, scale F>F, narrow F>T, weigh T>T",
      "weigh T>T, widen T>F, scale F>F, product FF>F, sum F>, spread >F, double F>F, square FF>F, add FF>F, narrow F>T"),
  /** A gated activation. */
  ACTIVATION("gate T>T, multiply TT>T", "of-values TT>T, of-gate TT>T, gate TT>T"),
  ROTARY("widen T>F, rotate F>F, narrow F>T", "widen T>F, rotate F>F, narrow F>T"),
  SOFTMAX("scale T>T, mask T>T, softmax T>T", "softmax TT>T, mask T>T, scale T>T"),
  /** Dropout and the residual sum. */
  RESIDUAL("dropout T>TB, add TT>T", ""),
  LOSS("widen T>F, log-softmax FF>F", "clear >F, log-softmax FF>F, narrow F>T"),
  /**
   * The cast to FP8. A scale from the tensor's own maximum needs all of the tensor first, so the
   * cast cannot be part of the kernel that makes it. It writes a copy by rows and one by columns.
   */
  CAST("maximum T>, cast T>BB", ""),
  /** The copy that reorders a buffer which tensor-parallel ranks gather or scatter by tokens. */
  REORDER("", ""),
  /** Adam. */
  UPDATE("mean FF>F, decay F>F, variance FF>F, root F>F, correct F>F, offset F>F, step FFF>F", "");

  /**
   * One kernel. Each letter is a tensor that it reads or writes whole: T in the model's type, F in
   * FP32, and B of one byte for each element.
   */
  record Step(String name, String reads, String writes) {}

  private final String forward;
  private final String backward;

  Fusable(String forward, String backward) {
    this.forward = forward;
    this.backward = backward;
  }

  /** Empty where there is one kernel either way. */
  List<Step> steps(boolean gradient) {
    return Stream.of((gradient ? backward : forward).split(", ", -1))
        .filter(step -> !step.isEmpty())
        .map(step -> step.split("[ >]", -1))
        .map(words -> new Step(words[0], words[1], words[2]))
        .toList();
  }
}
