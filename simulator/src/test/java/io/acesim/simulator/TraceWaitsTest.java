package io.acesim.simulator;

import static io.acesim.simulator.TraceText.call;
import static io.acesim.simulator.TraceText.preset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.replay.Replay;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each all-reduce here takes a millisecond in the replay, whatever it took as recorded. */
class TraceWaitsTest {
  private static final String ALL_REDUCE = "ncclDevKernel_AllReduce";
  private static final Object[] ARGS = call("allreduce", 50_000_000);

  @TempDir Path folder;

  private Scenario replay(TraceText trace) {
    return trace.runOn(Scenarios.onLine("switch", 2, "ideal"), folder);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 600})
  void aKernelThatStartsSoonAfterACollectiveWaitsForIt(int gapUs) {
    TraceText trace =
        new TraceText(0, 2)
            .kernel(ALL_REDUCE, 9, 0, 0, 9000, ARGS)
            .kernel("next", 7, 1, 9000 + gapUs, 100);
    assertThat(replay(trace).run().seconds()).isCloseTo((1100 + gapUs) * 1e-6, withinPercentage(1));
  }

  @Test
  void soDoesOneWhoseLaunchWasNotRecorded() {
    TraceText trace =
        new TraceText(0, 2)
            .unlaunched(ALL_REDUCE, 9, 0, 9000, ARGS)
            .unlaunched("next", 7, 9004, 100);
    assertThat(replay(trace).run().seconds()).isCloseTo(1104e-6, withinPercentage(1));
  }

  /** Once 300 are queued, each launch returns only when a kernel has ended. */
  @Test
  void aHostThatIsBlockedByAFullQueueFollowsAFasterDevice() {
    var trace = new TraceText(0, 2);
    for (int i = 0; i < 1000; i++) {
      trace
          .launch(i <= 300 ? 0.1 * i : 100 * (i - 300) + 2, i < 300 ? 0.1 : i == 300 ? 71 : 99)
          .unlaunched("elementwise_kernel", 7, 100 * i, 100);
    }
    Result result =
        trace
            .runOn(preset("dgx-a100", 2), folder)
            .with(
                "workload.recorded_on",
                "{preset: dgx-a100, hbm: {bandwidth: 1019.5 GB/s}, compute: {launch: 0 us}}")
            .run();
    assertThat(result.seconds()).isCloseTo(0.05, withinPercentage(1));
  }

  @Test
  void aHostBoundTraceMatchesItsRecordingButFailsTheCheckAndSaysWhy() {
    Scenario scenario =
        replay(
            new TraceText(0, 2)
                .kernel(ALL_REDUCE, 7, 0, 0, 4000, ARGS)
                .kernel("next", 7, 9000, 9000, 1000));
    Result result = scenario.run();
    Replay.Check check = result.replay().orElseThrow().check().orElseThrow();
    assertThat(check.step().error()).isCloseTo(0, within(1e-6));
    assertThat(check.collectives().error()).isCloseTo(-0.75, within(0.01));
    assertThat(check.device().error()).isCloseTo(-0.6, within(0.01));
    assertThat(result.replay().orElseThrow().withoutHostSeconds())
        .isCloseTo(2e-3, withinPercentage(1));
    assertThat(result.bottleneck()).startsWith("The host sets the step").contains("1.000x");

    Result unhindered = scenario.with("workload.host_gaps", "false").run();
    assertThat(unhindered.seconds()).isCloseTo(2e-3, withinPercentage(1));
    assertThat(unhindered.bottleneck()).doesNotContain("host");
  }

  /**
   * Rank 0 waits 3 ms for rank 1, whose clock is another. In a world of 4, two files are absent.
   */
  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void otherRanksFilesTakeTheWaitsOut(int worldSize) {
    new TraceText(1, worldSize)
        .kernel("slow", 7, 5e6, 5e6, 3000)
        .kernel(ALL_REDUCE, 7, 5e6 + 1, 5e6 + 3000, 1000, ARGS)
        .writeIn(folder);
    Scenario scenario = replay(new TraceText(0, worldSize).kernel(ALL_REDUCE, 7, 0, 0, 4000, ARGS));
    Replay.Check check = scenario.run().replay().orElseThrow().check().orElseThrow();
    assertThat(check.files()).isEqualTo(2);
    assertThat(check.collectives().recorded()).isCloseTo(1e-3, within(1e-9));
    assertThat(check.collectives().error()).isCloseTo(0, within(0.01));
    assertThat(check.device().error()).isCloseTo(0, within(0.01));
    assertThat(
            scenario
                .with("workload.alone", "true")
                .run()
                .replay()
                .orElseThrow()
                .check()
                .orElseThrow()
                .collectives()
                .recorded())
        .isCloseTo(4e-3, within(1e-9));
  }
}
