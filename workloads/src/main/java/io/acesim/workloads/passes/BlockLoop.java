package io.acesim.workloads.passes;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.spmd.TensorProgram;

/**
 * One phase of a segment, one run of its block after another. The block's statements are named
 * within the loop's own name.
 *
 * @param entry what each run waits for besides the run before it
 */
public record BlockLoop(Segment segment, StepPhase phase, ControlDeps entry)
    implements Operator.Structural {
  /** The name of the mark that ends each run. */
  public static final String END = "end";

  public TensorProgram body() {
    Block block = segment.block();
    return switch (phase) {
      case FORWARD -> block.forward();
      case BACKWARD -> block.backward();
      case WEIGHT_GRADIENT -> block.weightGradient();
      case UPDATE -> throw new IllegalStateException("a block has no update of its own");
    };
  }
}
