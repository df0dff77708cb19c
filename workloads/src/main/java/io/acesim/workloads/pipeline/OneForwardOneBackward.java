package io.acesim.workloads.pipeline;

import io.acesim.workloads.graph.StepPhase;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** 1F1B, which is interleaved if a stage has several chunks (Narayanan et al., SC 2021). */
public record OneForwardOneBackward(int chunks, int group) implements PipelineSchedule {
  public OneForwardOneBackward {
    group = chunks == 1 ? 1 : group;
  }

  @Override
  public List<PassSequence> sequences(int stage, int stages) {
    int later = stages - 1 - stage;
    int warmUp = chunks == 1 ? later : 2 * later + (chunks - 1) * group;
    List<Integer> own = IntStream.range(0, chunks).mapToObj(i -> i * stages + stage).toList();
    return List.of(
        new PassSequence(StepPhase.FORWARD, own, 0),
        new PassSequence(
            StepPhase.BACKWARD, own.stream().sorted(Comparator.reverseOrder()).toList(), warmUp));
  }

  @Override
  public PipelineSchedule inGroupsOf(int microBatches) {
    return new OneForwardOneBackward(chunks, microBatches);
  }
}
