package io.acesim.simulator.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pairs of ranks whose links take a second over an all-reduce of 1 GB. */
class FlowTeamTest {
  private static Scenario pairs(int ranks, String ops) {
    return Scenario.parse(
        """
        machine:
          preset: ace-2021
          endpoint: {kind: ideal}
          fabric:
            efficiency: 1
            dimensions: [{topology: switch, size: %s, bandwidth: 1 GB/s, latency: 1 ns}]
        workload: {ops: [%s]}
        """
            .formatted(ranks, ops));
  }

  /** A short collective is posted 0.25 s into a long one, and a delay of 10 s follows it. */
  @ParameterizedTest
  @CsvSource({"lifo, 0, 0.35", "fifo, 0, 1.1", "fifo, 1, 0.35", "lifo, -1, 1.1"})
  void aMoreUrgentCollectiveOvertakes(String order, int priority, double endSeconds) {
    Scenario scenario =
        pairs(
                2,
                """
                {id: long, op: all-reduce, size: 1 GB}, {id: wait, op: delay, time: 250 ms},
                {id: short, op: all-reduce, size: 100 MB, priority: %s, after: [wait]},
                {id: then, op: delay, time: 10 s, after: [short]}"""
                    .formatted(priority))
            .with("collectives.order", order);

    assertThat(scenario.run().seconds() - 10).isCloseTo(endSeconds, withinPercentage(0.1));
  }

  @Test
  void groupsShareTheLinkThatTheyHaveInCommon() {
    Scenario scenario =
        pairs(
            3,
            "{id: a, op: all-reduce, size: 1 GB, ranks: [0, 1]}, {id: b, op: all-reduce, size: 1 GB, ranks: [1, 2]}");

    assertThat(scenario.run().seconds()).isCloseTo(2, withinPercentage(0.1));
  }

  @Test
  void membersKeepThePaceOfTheSlowest() {
    Scenario scenario =
        pairs(2, "{id: a, op: all-reduce, size: 1 GB}")
            .with("machine.fabric.links", "[{from: 1, to: 0, bandwidth: 250 MB/s}]");

    assertThat(scenario.run().seconds()).isCloseTo(4, withinPercentage(0.1));
  }
}
