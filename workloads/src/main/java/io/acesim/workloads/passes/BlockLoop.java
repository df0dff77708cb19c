package io.acesim.workloads.passes;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.spmd.TensorProgram;

/**
 * One direction of a segment, one run of its block after another. The block's statements are named
 * within the loop's own name.
 *
 * @param entry what each run waits for besides the run before it
 */
public record BlockLoop(Segment segment, StepPhase phase, ControlDeps entry)
    implements Operator.Structural {
  /** The name of the mark that ends each run. */
  public static final String END = "end";

  public TensorProgram body() {
    return phase == StepPhase.FORWARD ? segment.block().forward() : segment.block().backward();
  }
}
