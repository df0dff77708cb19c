package io.acesim.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.pipeline.PipelineSchedule;
import io.acesim.workloads.pipeline.Pipelining;
import io.acesim.workloads.transformer.TransformerStep;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A new pipeline schedule is one record, from which its order, sends and memory follow. */
class PipelineScheduleTest {
  private static final int STAGES = 4;
  private static final int MICRO_BATCHES = 12;

  /** All forward passes, and then all backward passes (Huang et al., NeurIPS 2019). */
  private record GPipe(int microBatches) implements PipelineSchedule {
    @Override
    public int chunks() {
      return 1;
    }

    @Override
    public int group() {
      return 1;
    }

    @Override
    public List<PassSequence> sequences(int stage, int stages) {
      return List.of(
          new PassSequence(StepPhase.FORWARD, List.of(stage), 0),
          new PassSequence(StepPhase.BACKWARD, List.of(stage), microBatches - 1));
    }
  }

  @Test
  void gpipeHasTheBubbleOfOneForwardOneBackwardAndKeepsEveryMicroBatch() {
    Search search =
        Planners.search(
            Scenario.parse(
                """
                machine: {preset: dgx-a100, ranks: %1$s, endpoint: {kind: ideal}}
                workload: {model: transformer, layers: 32, hidden: 2048, heads: 16, vocab: 8, seq: 2048, pp: %1$s, batch: %2$s}
                """
                    .formatted(STAGES, MICRO_BATCHES)),
            1);
    TransformerStep step = search.loaded().transformer().orElseThrow();

    Graph gpipe =
        step.with(step.passes().with(new Pipelining(new GPipe(MICRO_BATCHES), true))).graph();

    // Both take m + p - 1 times one forward and one backward pass.
    assertThat(search.cost(gpipe).seconds())
        .isCloseTo(search.baseline().seconds(), withinPercentage(1));
    // The first stage of 1F1B holds p micro-batches. A pass's working space is small beside them.
    assertThat(activations(gpipe) / activations(search.input()))
        .isCloseTo((double) MICRO_BATCHES / STAGES, withinPercentage(2));
  }

  private static double activations(Graph graph) {
    return graph.model().orElseThrow().memory().activations();
  }
}
