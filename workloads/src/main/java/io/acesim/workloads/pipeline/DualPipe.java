package io.acesim.workloads.pipeline;

import static io.acesim.workloads.graph.StepPhase.BACKWARD;
import static io.acesim.workloads.graph.StepPhase.FORWARD;
import static io.acesim.workloads.graph.StepPhase.WEIGHT_GRADIENT;

import java.util.List;

/**
 * DualPipe (DeepSeek-V3's report, 2024). Half of the micro-batches enter at each end, so each stage
 * holds a chunk of two copies of the model. In the steady state a forward pass of one copy is
 * paired with a backward pass of the other. Stages and micro-batches are even, and there are at
 * least two micro-batches for each stage.
 */
public record DualPipe(int microBatches) implements PipelineSchedule {
  @Override
  public int chunks() {
    return 1;
  }

  @Override
  public int copies() {
    return 2;
  }

  @Override
  public int group() {
    return 1;
  }

  @Override
  public boolean splitsBackward() {
    return true;
  }

  /** The near copy is the one that enters at the nearer end, {@code depth} stages away. */
  @Override
  public List<PassSequence> sequences(int stage, int stages) {
    int half = stages / 2;
    int depth = Math.min(stage, stages - 1 - stage);
    int toMiddle = half - 1 - depth;
    int each = microBatches / 2;
    int near = stage < half ? 0 : 1;
    int far = 1 - near;
    List<Integer> nearChunk = List.of(depth);
    List<Integer> farChunk = List.of(stages - 1 - depth);
    int steady = half + toMiddle;
    // The last weight gradients, as many as half of the stages, wait until the pipeline drains.
    int putOff = (depth + 1) / 2;
    return List.of(
        new PassSequence(FORWARD, near, nearChunk, -toMiddle, new Pause(steady, toMiddle)),
        new PassSequence(BACKWARD, far, farChunk, half, Pause.NONE),
        new PassSequence(WEIGHT_GRADIENT, far, farChunk, half, new Pause(each - putOff, putOff)),
        new PassSequence(FORWARD, far, farChunk, toMiddle, Pause.NONE),
        new PassSequence(BACKWARD, near, nearChunk, steady, Pause.NONE),
        new PassSequence(
            WEIGHT_GRADIENT, near, nearChunk, steady, new Pause(each - half + putOff, depth)));
  }

  /** The pairs, and after them the backward passes whose weight gradients are not put off. */
  @Override
  public List<Joint> joints(int stage, int stages) {
    List<PassSequence> all = sequences(stage, stages);
    int steady = all.get(4).lag();
    int nearEnd = microBatches / 2;
    int farEnd = nearEnd + all.get(3).lag();
    return List.of(
        new Joint(all.subList(0, 3), steady, nearEnd),
        new Joint(all.subList(3, 6), steady, farEnd),
        new Joint(all.subList(1, 3), nearEnd, pausesAt(all.get(2))),
        new Joint(all.subList(4, 6), farEnd, pausesAt(all.get(5))));
  }

  private static int pausesAt(PassSequence sequence) {
    return sequence.pause().before() + sequence.lag();
  }
}
