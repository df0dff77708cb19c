package io.acesim.planner.parallelism;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.workloads.pipeline.OneForwardOneBackward;
import io.acesim.workloads.pipeline.PipelineSchedule;
import io.acesim.workloads.pipeline.ZeroBubble;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The bubbles are those of Narayanan et al. (2021) and Qi et al. (2024). */
class PipelineReplayTest {
  private static double endPs(
      PipelineSchedule schedule, int stages, int microBatches, double... byPhase) {
    double[][] passPs = new double[byPhase.length][stages * schedule.chunks()];
    Arrays.setAll(
        passPs,
        phase -> DoubleStream.generate(() -> byPhase[phase]).limit(passPs[phase].length).toArray());
    return Arrays.stream(new PipelineReplay(schedule, stages, microBatches, true).endsPs(passPs, 0))
        .max()
        .orElseThrow();
  }

  @Property(tries = 30, seed = "1")
  void interleavingDividesTheBubble(
      @ForAll @IntRange(min = 2, max = 8) int stages,
      @ForAll @IntRange(min = 1, max = 4) int chunks,
      @ForAll @IntRange(min = 1, max = 4) int groups) {
    int microBatches = groups * stages;

    assertThat(endPs(new OneForwardOneBackward(chunks, stages), stages, microBatches, 3, 5, 0))
        .isEqualTo(8.0 * (microBatches * chunks + stages - 1));
  }

  @Property(tries = 20, seed = "1")
  void deferredWeightGradientsFillTheBubble(
      @ForAll @IntRange(min = 2, max = 8) int stages,
      @ForAll @IntRange(min = 2, max = 4) int groups) {
    int microBatches = groups * stages;

    assertThat(
            endPs(new ZeroBubble(new OneForwardOneBackward(1, 1)), stages, microBatches, 4, 5, 3))
        .isEqualTo(12.0 * microBatches + (stages - 1) * (4 + 5 - 3));
  }
}
