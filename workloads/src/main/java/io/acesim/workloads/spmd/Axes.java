package io.acesim.workloads.spmd;

import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;

/**
 * What cutting a tensor into pieces does to a statement that reads it. An axis is a dimension
 * counted from the last, which is 0, so that it stays the same where an operand repeats.
 */
public final class Axes {
  /** The kinds of dimension of Centauri (Chen et al., ASPLOS 2024). */
  public enum Kind {
    /** A piece of the result needs only that piece of the operand, so the cut goes on. */
    INDEPENDENT,
    /** Each piece adds to the whole result, which ends the cut. */
    CONTRACTED,
    /** Every piece of the result needs the whole operand. */
    INDIVISIBLE
  }

  private Axes() {}

  /** How {@code reader} can take {@code operand} in pieces along {@code axis}. */
  public static Kind kind(Statement reader, Tensor operand, int axis) {
    if (size(operand, axis) == 1 || (reader.is(Primitive.SOFTMAX) && axis == 0)) {
      return Kind.INDIVISIBLE;
    } else if (reader.is(Primitive.MATMUL)) {
      boolean left = reader.operands().get(0).equals(operand.name());
      boolean right = reader.operands().get(1).equals(operand.name());
      return left && right
          ? Kind.INDIVISIBLE
          : axis == (left ? 0 : 1) ? Kind.CONTRACTED : Kind.INDEPENDENT;
    }
    return reader.sums() ? Kind.CONTRACTED : Kind.INDEPENDENT;
  }

  /** The whole tensor's size along an axis; 1 if it has no such dimension. */
  public static long size(Tensor tensor, int axis) {
    return axis < tensor.shape().size() ? tensor.shape().get(dimension(tensor, axis)) : 1;
  }

  /** The most pieces that leave every rank something in each. */
  public static long mostPieces(Tensor tensor, int axis) {
    return tensor.layout() instanceof Layout.Sliced sliced
            && sliced.dimension() == dimension(tensor, axis)
        ? size(tensor, axis) / sliced.parts()
        : size(tensor, axis);
  }

  /** Turns an axis into a dimension counted from the first, or the other way round. */
  public static int dimension(Tensor tensor, int axis) {
    return tensor.shape().size() - 1 - axis;
  }
}
