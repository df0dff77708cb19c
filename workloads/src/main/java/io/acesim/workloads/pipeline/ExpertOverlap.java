package io.acesim.workloads.pipeline;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.passes.Block;
import io.acesim.workloads.passes.Segment;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A schedule whose passes run two at a time, so that one micro-batch computes while the other
 * exchanges tokens with its experts. Their kernels share one stream. Training pairs each forward
 * pass with the backward pass that follows it; inference pairs two forward passes.
 */
public record ExpertOverlap(PipelineSchedule inner, boolean trains) implements PipelineSchedule {
  /** The priority of a layer's first kernels, which leaves its last above any others. */
  private static final int FIRST = 16;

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

  /**
   * Exchanges cut a layer into sections, which the two passes run in turn, backward first. So the
   * forward attention hides the combine's gradient, the experts' gradients hide the dispatch, the
   * experts hide its gradient, and attention's gradient hides the combine, as in DeepSeek-V3.
   */
  @Override
  public Segment prepared(Segment segment) {
    Block block = segment.block();
    var ordered =
        new Block(
            prioritised(block.forward(), FIRST - 1),
            prioritised(block.backward(), FIRST),
            block.weightGradient(),
            block.weights(),
            block.keptBytes(),
            block.heldBytes(),
            block.workingBytes());
    return new Segment(
        segment.name(), segment.kind(), ordered, segment.count(), segment.tiedElements());
  }

  private static TensorProgram prioritised(TensorProgram layer, int first) {
    var steps = new ArrayList<Statement>();
    int priority = first;
    for (Statement step : layer.steps()) {
      if (step.communicates()) {
        priority -= step.operator().axis() == MeshAxis.EXPERT ? 2 : 0;
        steps.add(step);
      } else {
        steps.add(step.with(step.binding().issued(step.binding().stream(), priority)));
      }
    }
    return layer.with(steps);
  }

  @Override
  public boolean runsBeside(List<PassSequence> all, int first, int second) {
    return all.get(first).phase() == StepPhase.FORWARD
        && (!trains
            || all.subList(first + 1, second + 1).stream()
                .noneMatch(each -> each.phase() == StepPhase.FORWARD));
  }
}
