package io.acesim.workloads.operators;

import io.acesim.workloads.ir.Operator;

/**
 * A tensor that is there from the start.
 *
 * @param sliceable whether nothing outside the program needs it whole, as with optimiser state
 */
public record Input(boolean sliceable) implements Operator.Structural {
  @Override
  public boolean runs() {
    return false;
  }
}
