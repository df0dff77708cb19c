package io.acesim.workloads.ir;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;

/** Each channel's maximum or mean in a sliding window. Padding counts towards a mean as zeros. */
public record Pooling(Kind kind, Window window) implements Operator {
  public enum Kind {
    MAX,
    /** Finds each maximum again from (gradient, input, result), as cuDNN does. */
    MAX_GRADIENT,
    MEAN,
    MEAN_GRADIENT
  }

  @Override
  public Work work(Statement step, Origin origin) {
    return Kernels.streaming((double) step.extent(), step);
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    String action = step.action() + "-gradient";
    switch (kind) {
      case MAX ->
          backward.derive(
              step,
              0,
              action,
              new Pooling(Kind.MAX_GRADIENT, window),
              gradient,
              step.input(0),
              step.result());
      case MEAN ->
          backward.derive(step, 0, action, new Pooling(Kind.MEAN_GRADIENT, window), gradient);
      default -> Operator.super.differentiate(step, gradient, backward);
    }
  }
}
