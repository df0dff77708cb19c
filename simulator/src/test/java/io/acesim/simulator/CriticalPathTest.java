package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.Bound;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CriticalPathTest {
  /** Four stages of four ranks, on two nodes. */
  private static Scenario pipeline(String machine, String workload) {
    return Scenario.parse(
        """
        machine: {preset: dgx-a100, ranks: 16, power: {limit: none}, %s}
        workload: {model: llama3-8b, layers: 12, vocab: 1024, seq: 2048, tp: 2, pp: 4, zero: 1, global_batch: 32, %s}"""
            .formatted(machine, workload));
  }

  private static Map<Bound, Double> parts(Result result) {
    var parts = new EnumMap<Bound, Double>(Bound.class);
    result.criticalPath().parts().forEach(part -> parts.put(part.bound(), part.seconds()));
    return parts;
  }

  private static double sum(Map<Bound, Double> parts) {
    return parts.values().stream().mapToDouble(each -> each).sum();
  }

  private static void assertClose(
      Map<Bound, Double> one, Map<Bound, Double> other, double seconds) {
    for (Bound bound : Bound.values()) {
      assertThat(one.getOrDefault(bound, 0.0))
          .as(bound.key())
          .isCloseTo(other.getOrDefault(bound, 0.0), within(seconds));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "fabric: {links: [{from: 0, to: 8, bandwidth: 1 GB/s}]}"})
  void foldingAndReuseMoveNoFigure(String machine) {
    Scenario scenario = pipeline(machine, "");
    Result quick = scenario.run();
    Result whole = scenario.with("fold", "false").run();
    double seconds = 0.002 * whole.seconds();

    assertThat(quick.rankClasses().stream().mapToInt(SimulatedRank::ranks).sum()).isEqualTo(16);
    for (SimulatedRank folded : quick.rankClasses()) {
      SimulatedRank own = whole.rankClasses().get(folded.rank());
      assertThat(folded.stage()).hasValue(folded.rank() / 4);
      assertThat(folded.waiting()).isCloseTo(own.waiting(), within(seconds));
      assertThat(folded.breakdown().idle()).isCloseTo(own.breakdown().idle(), within(seconds));
      assertClose(folded.computeBounds(), own.computeBounds(), seconds);
      assertThat(sum(folded.computeBounds())).isCloseTo(folded.breakdown().compute(), within(1e-9));
    }
    assertClose(parts(quick), parts(whole), seconds);
    assertThat(sum(parts(quick)) + quick.criticalPath().waiting())
        .isCloseTo(quick.seconds(), within(1e-9));
  }

  /** Between stages, within a tensor-parallel pair, and between a stage's replicas. */
  @ParameterizedTest
  @CsvSource({"0, 8", "10, 11", "13, 15"})
  void namesASlowLinkWhereverItIs(int from, int to) {
    Result result =
        pipeline(
                "fabric: {links: [{from: %s, to: %s, bandwidth: 100 MB/s}]}".formatted(from, to),
                "")
            .run();

    assertThat(result.criticalPath().limit()).hasValue(Bound.LISTED_LINKS);
    assertThat(result.bottleneck())
        .startsWith(
            "The step is limited by the 100 MB/s link from rank %s to rank %s,"
                .formatted(from, to));
  }

  /** The last stage also has the logits, so the first two have the slack for a slower link. */
  @Test
  void aSlowLinkIsBlamedOnlyForWhatItCosts() {
    double healthy = pipeline("", "").with("workload.vocab", "128256").run().seconds();
    Result result =
        pipeline("fabric: {links: [{from: 0, to: 8, bandwidth: 400 MB/s}]}", "")
            .with("workload.vocab", "128256")
            .run();

    assertThat(result.rankClasses().get(4).breakdown().exposedCommunication())
        .isGreaterThan(2 * (result.seconds() - healthy));
    assertThat(parts(result).get(Bound.LISTED_LINKS))
        .isCloseTo(result.seconds() - healthy, within(0.01 * healthy));
    assertThat(result.bottleneck())
        .startsWith("The step is limited by the matrix units")
        .contains("400 MB/s link", "wait for stage 3.");
  }

  /** Only the sends between the second and third stages leave their node. */
  @Test
  void namesSendsThatOtherStagesMake() {
    Result result =
        pipeline("", "")
            .with("workload.vocab", "128256")
            .with("machine.fabric.dimensions.1.bandwidth", "50 MB/s")
            .run();

    assertThat(result.bottleneck())
        .startsWith("The step is limited by the fabric's links in dimension 1");
  }

  @Test
  void aSlowLinkThatNothingUsesIsNotBlamed() {
    Result result = pipeline("fabric: {links: [{from: 4, to: 12, bandwidth: 100 MB/s}]}", "").run();

    assertThat(result.bottleneck()).doesNotContain("link from");
  }

  /** Eight groups share each node's one link, which any one of them would leave half idle. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void namesALinkThatOnlyAllGroupsTogetherFill(boolean fold) {
    Result result =
        Scenario.parse(
                """
        machine:
          endpoint: {kind: dma, bus_bandwidth: 20 GB/s}
          fabric:
            dimensions:
              - {topology: switch, size: 8, bandwidth: 200 GB/s, latency: 100 ns}
              - {topology: switch, size: 2, bandwidth: 50 GB/s, latency: 1 us, ranks_per_link: 8}
        workload: {ops: [{id: sums, op: all-reduce, size: 64 MiB, groups: {size: 2, stride: 8}}]}""")
            .with("fold", "" + fold)
            .run();

    assertThat(result.collectiveLimit().orElseThrow()).doesNotContain("links");
    assertThat(result.bottleneck())
        .startsWith("The step is limited by the fabric's links in dimension 1, for 100%");
  }

  @Test
  void aSmallCollectiveThatQueuesBehindALargeOneIsNotBlamed() {
    Result result =
        Scenarios.onLine(
                "ring",
                4,
                "ideal",
                "{id: large, op: all-reduce, size: 100 MB}",
                "{id: small, op: all-reduce, size: 64 B}")
            .with("collectives.order", "fifo")
            .run();

    assertThat(parts(result).get(Bound.FABRIC)).isGreaterThan(0.99 * result.seconds());
  }

  @Test
  void namesASlowChipAndWhatIsSlowOnIt() {
    Result result = pipeline("unlike: [{ranks: [9], hbm: {bandwidth: 100 GB/s}}]", "").run();

    assertThat(result.bottleneck())
        .startsWith("The step is limited by HBM bandwidth")
        .contains("The others wait for rank 9, in stage 2.");
  }

  /** With one micro-batch, each of four stages waits for about three quarters of the step. */
  @Test
  void namesTheBubbles() {
    Result result = pipeline("", "").with("workload.global_batch", "2").run();

    assertThat(result.bottleneck()).startsWith("The step is limited by the pipeline's bubbles");
    assertThat(result.criticalPath().waiting() / result.seconds()).isBetween(0.5, 0.75);
  }

  /** 3 ms on rank 0, then 50 MB at 50 GB/s, then a shorter product on rank 1. */
  @Test
  void thePathGoesOnFromARankThatHasFinished() {
    Result result =
        Scenarios.onLine(
                "switch",
                2,
                "ideal",
                "{id: a, op: compute, time: 3 ms, ranks: [0]}",
                "{id: s, op: send, size: 50 MB, from: 0, to: 1, after: [a]}",
                "{id: b, op: gemm, m: 8192, n: 4096, k: 2048, ranks: [1], after: [s]}")
            .run();

    Map<Bound, Double> parts = parts(result);
    assertThat(parts.get(Bound.TIMED)).isCloseTo(3e-3, within(1e-9));
    assertThat(parts.get(Bound.FABRIC)).isCloseTo(1e-3, within(1e-5));
    assertThat(sum(parts)).isCloseTo(result.seconds(), within(1e-9));
    assertThat(result.rankClasses().get(1).waiting()).isCloseTo(4e-3, within(1e-5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MATRIX | op: gemm, m: 512, n: 512, k: 256 | {compute: {matrix_flops_per_cycle: 128}}",
        "HBM | op: gemm, m: 16, n: 1024, k: 512 | {hbm: {bandwidth: 200 GB/s}}",
        "NOC | op: gemm, m: 256, n: 256, k: 256 | {noc: {clock: 50 MHz}}",
        "CACHE | op: gemm, m: 256, n: 256, k: 256 | {cache: {slice_width: 2 B}}",
        "LAUNCH | op: gemm, m: 32, n: 32, k: 32 | {compute: {launch: 5 us}}"
      })
  void bothFidelitiesSplitComputeAlike(Bound scarce, String op, String machine) {
    Scenario scenario =
        Scenario.parse("{machine: %s, workload: {ops: [{id: k, %s}]}}".formatted(machine, op))
            .with("machine.ranks", "1")
            .with("machine.endpoint.kind", "ideal");
    for (String fidelity : new String[] {"flow", "cycle"}) {
      Result result = scenario.with("fidelity", fidelity).run();

      assertThat(result.computeBounds().get(scarce))
          .as(fidelity)
          .isGreaterThan(0.7 * result.seconds());
      assertThat(sum(result.computeBounds()))
          .isCloseTo(result.breakdown().compute(), within(1e-12));
    }
  }
}
