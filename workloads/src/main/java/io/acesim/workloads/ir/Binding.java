package io.acesim.workloads.ir;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.graph.Work;

/**
 * Where and when a statement runs, which passes decide. Statements in a loop take their stages and
 * phase from it.
 *
 * @param from the stage at the other end of a transfer between two; else {@code stage}
 * @param priority higher goes first
 */
public record Binding(
    int stage, int from, StepPhase phase, KernelStream stream, int priority, ControlDeps waits) {
  public static final Binding DEFAULT = on(0, StepPhase.FORWARD);

  /**
   * A queue of kernels.
   *
   * @param units the most compute units that one may occupy
   * @param ahead whether it runs one iteration ahead of other streams' readers
   */
  public record KernelStream(String name, int units, boolean ahead) {
    public static final KernelStream MAIN =
        new KernelStream(Work.Compute.DEFAULT_STREAM, Work.Compute.ALL_UNITS, false);
  }

  public static Binding on(int stage, StepPhase phase) {
    return between(stage, stage, phase);
  }

  public static Binding between(int from, int stage, StepPhase phase) {
    return new Binding(stage, from, phase, KernelStream.MAIN, 0, ControlDeps.NOTHING);
  }

  public Binding after(ControlDeps others) {
    return new Binding(stage, from, phase, stream, priority, others);
  }

  public Binding issued(KernelStream on, int otherPriority) {
    return new Binding(stage, from, phase, on, otherPriority, waits);
  }
}
