package io.acesim.workloads.pipeline;

import io.acesim.workloads.graph.StepPhase;
import java.util.List;

/**
 * ZB-H1 (Qi et al., ICLR 2024): 1F1B in which stage s puts each weight gradient off by s rounds, so
 * that they fill the time in which the pipeline drains.
 */
public record ZeroBubble(OneForwardOneBackward plain) implements PipelineSchedule {
  @Override
  public int chunks() {
    return plain.chunks();
  }

  @Override
  public int group() {
    return plain.group();
  }

  @Override
  public PipelineSchedule inGroupsOf(int microBatches) {
    return new ZeroBubble(new OneForwardOneBackward(chunks(), microBatches));
  }

  @Override
  public boolean splitsBackward() {
    return true;
  }

  @Override
  public List<PassSequence> sequences(int stage, int stages) {
    List<PassSequence> both = plain.sequences(stage, stages);
    PassSequence backward = both.get(1);
    return List.of(
        both.get(0),
        backward,
        new PassSequence(StepPhase.WEIGHT_GRADIENT, backward.chunks(), backward.lag() + stage));
  }
}
