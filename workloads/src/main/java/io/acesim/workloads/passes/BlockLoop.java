package io.acesim.workloads.passes;

import io.acesim.workloads.graph.Phase;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Waits;
import io.acesim.workloads.spmd.TensorProgram;

/**
 * One direction of a segment, one run of its block after another. The block's statements are named
 * within the loop's own name.
 *
 * @param entry what each run waits for besides the run before it
 */
public record BlockLoop(Segment segment, Phase phase, Waits entry) implements Operator.Structural {
  /** The name of the mark that ends each run. */
  public static final String END = "end";

  public TensorProgram body() {
    return phase == Phase.FORWARD ? segment.block().forward() : segment.block().backward();
  }
}
