package io.acesim.workloads.pipeline;

import io.acesim.workloads.graph.StepPhase;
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
   * @param chunks by their places in the whole model
   */
  record PassSequence(StepPhase phase, List<Integer> chunks, int lag) {}

  /** How many chunks of the model each stage holds. */
  int chunks();

  /** The micro-batches that go through one chunk before the next. */
  int group();

  /** The same with another {@link #group}, if it has a choice. */
  default PipelineSchedule inGroupsOf(int microBatches) {
    return this;
  }

  /** A stage's sequences for training. Inference runs the forward ones alone. */
  List<PassSequence> sequences(int stage, int stages);
}
