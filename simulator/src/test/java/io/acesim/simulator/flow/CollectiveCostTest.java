package io.acesim.simulator.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A collective's time alone, with one thing at a time made to decide it. */
class CollectiveCostTest {
  private static Result.Collectives ring(
      int ranks, String endpoint, String algorithm, String size) {
    return Scenario.parse(
            """
            machine:
              preset: ace-2021
              endpoint: {%s}
              fabric:
                efficiency: 1
                dimensions: [{topology: switch, size: %s, bandwidth: 10 GB/s, latency: 1 us}]
            collectives: {algorithm: %s}
            workload: {ops: [{id: c, op: all-reduce, size: %s}]}
            """
                .formatted(endpoint, ranks, algorithm, size))
        .run()
        .collectives()
        .get("all-reduce");
  }

  @Property(tries = 10, seed = "16")
  void theLinksSetThePaceOfTheIdealEndpoint(@ForAll @IntRange(min = 2, max = 40) int ranks) {
    double steps = 2 * (ranks - 1);

    assertThat(ring(ranks, "kind: ideal", "ring", "1 GB").soloSeconds())
        .isCloseTo(steps * (1e-6 + 1e9 / ranks / 10e9), withinPercentage(0.01));
  }

  /** Four ranks send 1.5 buffers and add 0.75. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kind: sm, bus_bandwidth: 1 GB/s | 1.5",
        "kind: dma, copy_engines: 3, copy_bandwidth: 1 GB/s | 0.25",
        "kind: reducing-dma, copy_engines: 3, copy_bandwidth: 1 GB/s | 0.5",
        "kind: near-memory, memory_adder: 1 GB/s | 0.75",
        "kind: ace, bus_bandwidth: 1 GB/s | 1",
        "kind: sm, library: nccl, sms: 2, channels: {rate: 1 GB/s} | 0.875"
      })
  void theSlowestStageSetsThePace(String endpoint, double seconds) {
    assertThat(ring(4, endpoint, "ring", "1 GB").soloSeconds())
        .isCloseTo(seconds, withinPercentage(1));
  }

  /** On eight ranks a ring has 14 steps to one peer, and the direct exchange 2 steps to seven. */
  @ParameterizedTest
  @CsvSource({"ring, 14, 14", "direct, 2, 14"})
  void controlIsPaidForTheCollectiveEachStepAndEachPeer(String algorithm, int steps, int peers) {
    String control =
        "kind: dma, launch: %s ms, control: {dma: {start: %s ms, signal: %s ms, command: %s ms}}";

    double addedSeconds =
        ring(8, control.formatted(1, 2, 5, 7), algorithm, "8 B").soloSeconds()
            - ring(8, control.formatted(0, 0, 0, 0), algorithm, "8 B").soloSeconds();

    assertThat(1e3 * addedSeconds).isCloseTo(1 + 2 + 5 * steps + 7 * peers, withinPercentage(0.01));
  }

  @Test
  void theIdealEndpointStartsForFree() {
    assertThat(ring(2, "kind: ideal, launch: 1 ms", "ring", "2 B").soloSeconds())
        .isCloseTo(2e-6, withinPercentage(0.1));
  }
}
