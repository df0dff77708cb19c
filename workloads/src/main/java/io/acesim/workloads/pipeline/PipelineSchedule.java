package io.acesim.workloads.pipeline;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.passes.Segment;
import java.util.List;

/**
 * The order in which each stage runs its passes. A stage works in rounds: in round t, each of its
 * sequences in turn runs its pass number t - lag, if it has one. The sends, the dependencies and
 * the memory all follow from this.
 */
public interface PipelineSchedule {
  /**
   * The passes of one phase. They take {@link #group} micro-batches through each chunk in turn.
   *
   * @param copy which of the model's {@link #copies} it runs
   * @param chunks by their places in the whole model
   * @param pause only for a sequence of one chunk
   */
  record PassSequence(StepPhase phase, int copy, List<Integer> chunks, int lag, Pause pause) {
    public PassSequence(StepPhase phase, List<Integer> chunks, int lag) {
      this(phase, 0, chunks, lag, Pause.NONE);
    }
  }

  /** From pass number {@code before} on, a sequence lags by so many rounds more. */
  record Pause(int before, int rounds) {
    public static final Pause NONE = new Pause(Integer.MAX_VALUE, 0);
  }

  /**
   * In these rounds, the passes of these sequences, of one chunk each, are one unit: it starts once
   * all their inputs have arrived, and their results are sent once all have ended.
   */
  record Joint(List<PassSequence> sequences, int fromRound, int untilRound) {}

  /** How many chunks of one copy of the model each stage holds. */
  int chunks();

  /** The copies of the model, among which the micro-batches are divided evenly. */
  default int copies() {
    return 1;
  }

  /** The micro-batches that go through one chunk before the next. */
  int group();

  /** The same with another {@link #group}, if it has a choice. */
  default PipelineSchedule inGroupsOf(int microBatches) {
    return this;
  }

  /** Whether it has sequences of {@link StepPhase#WEIGHT_GRADIENT}. */
  default boolean splitsBackward() {
    return false;
  }

  /** A stage's sequences for training. Inference runs the forward ones alone. */
  List<PassSequence> sequences(int stage, int stages);

  /**
   * Whether, of a stage's sequences, the pass of the {@code second} starts without waiting for that
   * of the {@code first}, which comes before it in the same round.
   */
  default boolean runsBeside(List<PassSequence> all, int first, int second) {
    return false;
  }

  /** A segment as this schedule needs it. */
  default Segment prepared(Segment segment) {
    return segment;
  }

  default List<Joint> joints(int stage, int stages) {
    return List.of();
  }
}
