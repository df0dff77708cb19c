package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One exchange of tokens with their experts: 2 of 16, on 2 nodes of 4 ranks. */
class DispatchTest {
  private static final double BYTES = 16e6;

  /** The chances that 2 of 16 experts include one of a node's 8, and one of a rank's 2. */
  private static final double NEEDS_NODE = 1 - 8.0 / 16 * 7 / 15;

  private static final double NEEDS_RANK = 1 - 14.0 / 16 * 13 / 15;

  private static Scenario on(String kind, String nodeRate, String nicRate, String keys) {
    return Scenarios.onLine("switch", 8, kind)
        .with("machine.fabric.efficiency", "1")
        .with(
            "machine.fabric.dimensions",
            ("[{topology: switch, size: 4, bandwidth: %s, latency: 10 ns},"
                    + " {topology: switch, size: 2, bandwidth: %s, latency: 10 ns}]")
                .formatted(nodeRate, nicRate))
        .with("workload", "{ops: [{id: x, op: all-to-all, size: 16 MB, %s}]}".formatted(keys));
  }

  private static String routing(String keys) {
    return "routing: {experts: 16, experts_per_token: 2, %s}".formatted(keys);
  }

  private static void assertTakes(Scenario scenario, double bytes) {
    assertThat(scenario.run().seconds()).isCloseTo(bytes / 1e9, withinPercentage(3));
  }

  @ParameterizedTest
  @CsvSource({
    "ideal, flow, dispatch",
    "ideal, cycle, combine",
    "sm, flow, combine",
    "sm, cycle, dispatch",
    "dma, flow, combine",
    "reducing-dma, flow, combine",
    "near-memory, flow, combine",
    "ace, flow, dispatch",
    "ace, cycle, combine"
  })
  void tokenCrossesTheNetworkOnceForEachNode(String kind, String fidelity, String phase) {
    assertTakes(
        on(kind, "100 GB/s", "1 GB/s", routing("phase: " + phase)).with("fidelity", fidelity),
        BYTES / 2 * NEEDS_NODE);
  }

  /** A rank forwards two ranks' tokens to its three neighbours. */
  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void tokenCrossesTheNodeOnceForEachRank(String fidelity) {
    assertTakes(
        on("ideal", "1 GB/s", "100 GB/s", routing("phase: dispatch, form: bulk"))
            .with("fidelity", fidelity),
        2 * 3 * BYTES / 2 * NEEDS_RANK);
  }

  @Test
  void lowLatencyFormSendsEveryCopy() {
    assertTakes(
        on("ideal", "100 GB/s", "1 GB/s", routing("phase: dispatch, form: low-latency")),
        BYTES / 2);
  }

  @Test
  void tokenLimitedToOneNodeLeavesHalfOfTheTime() {
    assertTakes(
        on("ideal", "100 GB/s", "1 GB/s", routing("phase: dispatch, node_limit: 1")),
        BYTES / 2 / 2);
  }

  /** The first node has one and a half times its share. */
  @ParameterizedTest
  @CsvSource({"flow, dispatch, to", "cycle, combine, from"})
  void popularNodeSetsThePace(String fidelity, String phase, String side) {
    String weights = ", weights: {%s: [3, 3, 3, 3, 1, 1, 1, 1]}".formatted(side);
    assertTakes(
        on("ideal", "100 GB/s", "1 GB/s", routing("phase: " + phase) + weights)
            .with("fidelity", fidelity),
        BYTES / 2 * (1 - Math.pow(1 - NEEDS_NODE, 1.5)));
  }

  @Test
  void ncclSendsEveryCopyUnlessTold() {
    Scenario nccl =
        on("sm", "100 GB/s", "1 GB/s", routing("phase: dispatch"))
            .with("machine.endpoint.library", "nccl");
    Scenario plain =
        on("sm", "100 GB/s", "1 GB/s", "dtype: fp16").with("machine.endpoint.library", "nccl");

    assertThat(nccl.run().seconds()).isEqualTo(plain.run().seconds());
  }

  /** One unit handles a copy for each node, and then for each rank, its own included. */
  @ParameterizedTest
  @CsvSource({"flow, dispatch, 1", "flow, combine, 0.5", "cycle, dispatch, 1"})
  void unitsLimitAnExpertLibrary(String fidelity, String phase, double rateShare) {
    Scenario scenario =
        on("sm", "100 GB/s", "100 GB/s", routing("form: bulk, phase: " + phase))
            .with("fidelity", fidelity)
            .with("machine.endpoint.sms", "1")
            .with("machine.endpoint.library", "mine")
            .with("machine.endpoint.channels.rate", "1 GB/s")
            .with(
                "machine.endpoint.other_libraries",
                "{mine: {rate: 1, experts: {store_efficiency: 1, sum_rate: 0.5}}}");

    assertTakes(scenario, BYTES / 2 * (2 * NEEDS_NODE + 8 * NEEDS_RANK) / rateShare);
  }

  @Test
  void expertLibraryLeavesOtherCollectivesToNccl() {
    Scenario sum =
        on("sm", "100 GB/s", "100 GB/s", "dtype: fp16")
            .with("workload", "{ops: [{id: x, op: all-reduce, size: 16 MB}]}");

    assertThat(sum.with("machine.endpoint.library", "deepep").run().seconds())
        .isEqualTo(sum.with("machine.endpoint.library", "nccl").run().seconds());
  }

  @Test
  void expertsMustDivideAmongTheRanks() {
    String uneven = "routing: {phase: dispatch, experts: 12, experts_per_token: 2}";

    assertThatThrownBy(() -> on("ideal", "1 GB/s", "1 GB/s", uneven).run())
        .hasMessageContaining("12 experts, which its 8 ranks cannot share");
  }
}
