package io.acesim.workloads.pipeline;

import io.acesim.workloads.graph.StepPhase;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A schedule whose passes run two at a time, so that one micro-batch computes while the other
 * exchanges tokens with its experts. Their kernels share one stream. Training pairs each forward
 * pass with the backward pass that follows it; inference pairs two forward passes.
 */
public record ExpertOverlap(PipelineSchedule inner, boolean trains) implements PipelineSchedule {
  @Override
  public int chunks() {
    return inner.chunks();
  }

  @Override
  public int copies() {
    return trains ? inner.copies() : 2;
  }

  @Override
  public int group() {
    return inner.group();
  }

  @Override
  public PipelineSchedule inGroupsOf(int microBatches) {
    return new ExpertOverlap(inner.inGroupsOf(microBatches), trains);
  }

  @Override
  public boolean splitsBackward() {
    return inner.splitsBackward();
  }

  @Override
  public List<PassSequence> sequences(int stage, int stages) {
    List<PassSequence> all = inner.sequences(stage, stages);
    if (!trains) {
      return IntStream.range(0, copies())
          .mapToObj(
              copy -> new PassSequence(StepPhase.FORWARD, copy, all.get(0).chunks(), 0, Pause.NONE))
          .toList();
    } else if (!joints(stage, stages).isEmpty()) {
      return all;
    }
    // A pair holds two different micro-batches, which takes one more forward pass to warm up, as in
    // Megatron-LM. Both of its passes last a whole round, so each later stage is two rounds away;
    // an interleaved schedule allows for that already.
    int later = 1 + (chunks() == 1 ? stages - 1 - stage : 0);
    return all.stream()
        .map(
            each ->
                each.phase() == StepPhase.FORWARD
                    ? each
                    : new PassSequence(each.phase(), each.chunks(), each.lag() + later))
        .toList();
  }

  @Override
  public List<Joint> joints(int stage, int stages) {
    return inner.joints(stage, stages);
  }

  @Override
  public boolean runsBeside(List<PassSequence> all, int first, int second) {
    return all.get(first).phase() == StepPhase.FORWARD
        && (!trains
            || all.subList(first + 1, second + 1).stream()
                .noneMatch(each -> each.phase() == StepPhase.FORWARD));
  }
}
