package io.acesim.workloads.ir;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;

/**
 * Elements of the inputs in new places: a kernel of its own, which does no arithmetic.
 *
 * @param offset for a {@link Kind#SLICE}, the elements before it in each row
 */
public record Rearrangement(Kind kind, long offset) implements Operator {
  public static final Rearrangement JOIN = new Rearrangement(Kind.JOIN, 0);
  public static final Rearrangement RESHAPE = new Rearrangement(Kind.RESHAPE, 0);
  public static final Rearrangement SPLIT_HEADS = new Rearrangement(Kind.SPLIT_HEADS, 0);
  public static final Rearrangement MERGE_HEADS = new Rearrangement(Kind.MERGE_HEADS, 0);
  public static final Rearrangement SELECT = new Rearrangement(Kind.SELECT, 0);

  public enum Kind {
    /** The inputs side by side in their last dimension. */
    JOIN,
    /** Some neighbouring columns of the input. */
    SLICE,
    /** The same elements in the same order. */
    RESHAPE,
    /** From (batch, positions, features) to (batch, heads, positions, a head's features). */
    SPLIT_HEADS,
    MERGE_HEADS,
    /** A selection that is known only by its size. */
    SELECT
  }

  @Override
  public Work work(Statement step, Origin origin) {
    long written = step.result().localBytes();
    return Kernels.streaming(0, Math.min(written, Tensor.localBytes(step.inputs())), written);
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {

    long before = step.result().localWidth();
    for (int i = step.inputs().size() - 1; i >= 0; i--) {
      before -= step.input(i).localWidth();
      Operator inverse =
          switch (kind) {
            case JOIN -> new Rearrangement(Kind.SLICE, before);
            case SPLIT_HEADS -> MERGE_HEADS;
            case MERGE_HEADS -> SPLIT_HEADS;
            case RESHAPE, SELECT -> this;
            case SLICE -> throw new IllegalArgumentException("a slice is only ever a gradient");
          };
      backward.derive(step, i, step.action() + "-gradient", inverse, gradient);
    }
  }
}
