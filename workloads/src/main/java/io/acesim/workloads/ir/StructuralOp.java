package io.acesim.workloads.ir;

/** The operators that compute nothing. */
public enum StructuralOp implements Operator.Structural {
  /** A rank's own part of a replicated tensor. */
  SLICE,
  /** From each rank of one stage to the one at its place in another. */
  SEND,
  /** A point that others can wait for. */
  MARK;

  @Override
  public boolean runs() {
    return this != SLICE;
  }

  @Override
  public boolean communicates() {
    return this == SEND;
  }
}
