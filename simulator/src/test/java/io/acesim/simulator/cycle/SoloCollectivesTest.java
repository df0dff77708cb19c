package io.acesim.simulator.cycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SoloCollectivesTest {
  private static final String RING =
      """
      machine:
        preset: ace-2021
        endpoint: {kind: %s}
        fabric:
          efficiency: 1
          dimensions: [{topology: ring, size: 4, bandwidth: 25 GB/s, latency: 500 ns}]
      collectives: {algorithm: ring}
      fidelity: cycle
      workload:
        ops: [{id: sum, op: all-reduce, size: %s}%s]
      """;

  private static Result run(String endpoint, String size, String beside) {
    return Scenario.parse(RING.formatted(endpoint, size, beside)).run();
  }

  private static Result.Collectives sum(Result result) {
    return result.collectives().get("all-reduce");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm", "dma", "ace", "ideal"})
  void aCollectiveThatIsAloneTakesItsTimeAlone(String endpoint) {
    Result.Collectives alone = sum(run(endpoint, "256 KiB", ""));

    assertThat(alone.soloSeconds()).isEqualTo(alone.seconds());
  }

  /** The larger is timed only until its rate settles. */
  @ParameterizedTest
  @ValueSource(strings = {"256 KiB", "8 MiB"})
  void oneThatIsHeldUpIsTimedAsIfItWereAlone(String size) {
    String first = ", {id: other, op: all-gather, size: 2 MiB, priority: 1}";

    Result.Collectives heldUp = sum(run("ace", size, first));

    assertThat(heldUp.seconds()).isGreaterThan(1.08 * heldUp.soloSeconds());
    assertThat(heldUp.soloSeconds())
        .isCloseTo(sum(run("ace", size, "")).seconds(), withinPercentage(2));
  }

  @Test
  void theLimitIsAPartThatWasBusyOrElseLatency() {
    // 1.5 times the buffer leaves over two links: 63 us for 2 MiB, against 3 us of latency.
    assertThat(run("ace", "2 MiB", "").collectiveLimit().orElseThrow()).contains("links");
    assertThat(run("ace", "1 KiB", "").collectiveLimit()).contains("latency");
  }
}
