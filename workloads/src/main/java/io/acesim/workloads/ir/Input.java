package io.acesim.workloads.ir;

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
