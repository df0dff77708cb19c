package io.acesim.workloads.spmd;

import io.acesim.core.CollectiveKind;
import io.acesim.workloads.ir.MatMul;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Pointwise;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.StructuralOp;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Predicate;

/** An operation on whole tensors that a written program can name. It tests for its operator. */
public enum Primitive implements Predicate<Operator> {
  /** Of a tensor, whose last dimension is contracted, and a matrix. */
  MATMUL,
  /** Along the last dimension. */
  SOFTMAX,
  SLICE,
  ALL_REDUCE,
  REDUCE_SCATTER,
  ALL_GATHER,
  /** To the next stage. */
  SEND;

  static Primitive of(Operator operator) {
    return Arrays.stream(values()).filter(each -> each.test(operator)).findFirst().orElseThrow();
  }

  public Operator operator() {
    return switch (this) {
      case MATMUL -> new MatMul(false, false, false);
      case SOFTMAX -> Pointwise.SOFTMAX;
      case SLICE -> StructuralOp.SLICE;
      case ALL_REDUCE -> Redistribution.inOrder(CollectiveKind.ALL_REDUCE, MeshAxis.STAGE);
      case REDUCE_SCATTER -> Redistribution.inOrder(CollectiveKind.REDUCE_SCATTER, MeshAxis.STAGE);
      case ALL_GATHER -> Redistribution.inOrder(CollectiveKind.ALL_GATHER, MeshAxis.STAGE);
      case SEND -> StructuralOp.SEND;
    };
  }

  /** A collective matches along any axis. */
  @Override
  public boolean test(Operator other) {
    if (other instanceof Redistribution given && operator() instanceof Redistribution own) {
      return given.kind() == own.kind();
    }
    return operator().equals(other);
  }

  /** What a program calls it. */
  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
