package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.ChipResource;
import io.acesim.core.ContentionCause;
import io.acesim.core.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dies and caches in whole runs, on variations of the paper's chip. */
class CachesTest {
  private static final double MB = 1e6;

  private static Scenario scenario(String fidelity, String machine, String ops) {
    return Scenario.parse(
        "{fidelity: %s, machine: {%s}, workload: {ops: [%s]}}".formatted(fidelity, machine, ops));
  }

  @ParameterizedTest
  @CsvSource({
    // Of the bytes, a quarter crosses each way; or a half one way; or all.
    "flow, even, even, 0.25",
    "cycle, even, even, 0.25",
    "flow, '[1, 0]', even, 0.5",
    "cycle, '[1, 0]', even, 0.5",
    "flow, '[1, 0]', '[0, 1]', 1",
    "cycle, '[1, 0]', '[0, 1]', 1"
  })
  void aSlowLinkBoundsAStreamByWhereUnitsAndMemoryLie(
      String fidelity, String units, String memory, double crossing) {
    String dies =
        "ranks: 1, dies: {count: 2, bandwidth: 20 GB/s, units: %s, memory: %s}"
            .formatted(units, memory);
    assertThat(scenario(fidelity, dies, "{id: k, op: compute, read_bytes: 4 MB}").run().seconds())
        .isCloseTo(crossing * 4 * MB / 20e9, withinPercentage(5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void anEngineBesideTheMemoryNeedsNoLink(String fidelity) {
    Scenario near =
        scenario(
            fidelity,
            "ranks: 4, endpoint: {kind: ace}, dies: {count: 2, bandwidth: 5 GB/s, memory: [1, 0], engine: [1, 0]}",
            "{id: c, op: all-reduce, size: 2 MB}");
    double linkSeconds = 2 * MB / 5e9;
    assertThat(near.run().seconds()).isLessThan(linkSeconds / 4);
    assertThat(near.with("machine.dies.engine", "[0, 1]").run().seconds())
        .isBetween(linkSeconds, 2 * linkSeconds);
  }

  @ParameterizedTest
  @CsvSource({
    "flow, back, 1, 1", "cycle, back, 1, 1",
    "flow, through, 1, 2", "cycle, through, 1, 2",
    "flow, back, 16, 32", "cycle, back, 16, 32"
  })
  void aKernelFindsItsProducersOutputIfThatFits(
      String fidelity, String write, int megabytes, int hbmMegabytes) {
    String ops =
        "{id: a, op: compute, write_bytes: %s MB}, {id: b, op: compute, read_bytes: %<s MB, after: [a]}"
            .formatted(megabytes);
    Result result =
        scenario(fidelity, "ranks: 1, cache: {capacity: 2 MiB, write: %s}".formatted(write), ops)
            .run();
    // At cycle the reader also evicts the last 2 MiB written.
    assertThat(result.bytesPerRank().hbmCompute())
        .isCloseTo(hbmMegabytes * MB, withinPercentage(7));
  }

  @ParameterizedTest
  @CsvSource({"flow, allocate, 4", "cycle, allocate, 4", "flow, bypass, 9", "cycle, bypass, 9"})
  void stagedDataIsReadBackFromTheCacheUnlessItIsBypassed(
      String fidelity, String policy, int quarters) {
    // A ring of four reads its input once, and five quarters that it was sent or has summed.
    Result result =
        scenario(
                fidelity,
                "ranks: 4, endpoint: {kind: sm}, cache: {write: back, communication: %s}"
                    .formatted(policy),
                "{id: c, op: all-reduce, size: 2 MB}")
            .with("collectives.algorithm", "ring")
            .run();
    assertThat(result.bytesPerRank().hbmCommunicationRead())
        .isCloseTo(quarters * 0.5 * MB, withinPercentage(15));
  }

  @Test
  void aScatteredKernelWithoutBytesMovesNoneBesideAnother() {
    Result result =
        scenario(
                "flow",
                "ranks: 1, cache: {write: back}",
                "{id: a, op: compute, flops: 5e4, bytes: 0, random_share: 0.5, stream: a}, {id: b, op: compute, flops: 3, read_bytes: 1 MB, stream: b}")
            .run();
    assertThat(result.bytesPerRank().hbmCompute()).isCloseTo(MB, withinPercentage(0.01));
  }

  @Test
  void messagesShorterThanALineStillReadTheirOwnDataFromHbm() {
    Result result =
        scenario(
                "cycle",
                "ranks: 7, ranks_per_node: 7, endpoint: {kind: dma}, cache: {write: back}",
                "{id: c, op: all-reduce, size: 32 kB}")
            .with("collectives.algorithm", "ring")
            .with("collectives.chunk", "1 KiB")
            .run();
    assertThat(result.bytesPerRank().hbmCommunicationRead()).isGreaterThan(0.99 * 32e3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void anOperandThatEveryTileSharesIsNoHotSpot(String fidelity) {
    Result result =
        scenario(fidelity, "ranks: 1", "{id: mm, op: gemm, m: 200000, n: 8, k: 16}").run();
    double hbmSeconds = 200_000 * (16 + 8) * 2 / 900e9;
    assertThat(result.seconds()).isBetween(hbmSeconds, 1.25 * hbmSeconds);
  }

  private static double lost(Result result, ContentionCause cause) {
    return result.contentionCauses().getOrDefault(cause, 0.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void dieLinksAreBlamedOnlyWhileTheyAreScarce(String fidelity) {
    Scenario scarce =
        scenario(
            fidelity,
            "ranks: 4, endpoint: {kind: ace}, dies: {count: 2, bandwidth: 40 GB/s}",
            "{id: k, op: compute, bytes: 8 MB}, {id: c, op: all-reduce, size: 2 MB}");
    Result slow = scarce.run();
    assertThat(lost(slow, ContentionCause.DIE_LINKS))
        .isGreaterThan(0.85 * slow.breakdown().totalContention())
        .isGreaterThan(0.03 * slow.seconds());
    assertThat(slow.breakdown().contention().get(ChipResource.NOC))
        .isGreaterThanOrEqualTo(lost(slow, ContentionCause.DIE_LINKS));
    assertThat(
            lost(
                scarce.with("machine.dies.bandwidth", "100 TB/s").run(), ContentionCause.DIE_LINKS))
        .isLessThan(0.01 * lost(slow, ContentionCause.DIE_LINKS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void evictionGoesWhenCommunicationBypassesTheCache(String fidelity) {
    // Every wave reads the whole right operand again, which fills two thirds of the cache.
    Scenario crowded =
        scenario(
            fidelity,
            "ranks: 4, endpoint: {kind: sm}, compute: {tiles: [64x64]}, cache: {capacity: 3 MiB, write: back}, hbm: {bandwidth: 128 GB/s}",
            "{id: k, op: gemm, m: 4096, n: 512, k: 1024}, {id: c, op: all-reduce, size: 8 MB}");
    Result evicted = crowded.run();
    Result spared = crowded.with("machine.cache.communication", "bypass").run();

    assertThat(evicted.bytesPerRank().hbmCompute())
        .isGreaterThan(1.05 * spared.bytesPerRank().hbmCompute());
    assertThat(lost(evicted, ContentionCause.EVICTION))
        .isGreaterThan(0.05 * evicted.breakdown().totalContention());
    assertThat(lost(spared, ContentionCause.EVICTION))
        .isLessThan(0.1 * lost(evicted, ContentionCause.EVICTION));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dies: {count: 2, units: [1, 1, 1]} | each of the 2 dies",
        "dies: {count: 2, memory: [0, 0]} | at least one die",
        "dies: {count: 64} | needs a slice",
        "dies: {bandwidth: 1 TB/s} | machine.dies.count is above 1",
        "cache: {memory_side: {latency: 1 ns}} | capacity is above 0"
      })
  void aChipThatCannotBeBuiltIsRefused(String machine, String cause) {
    assertThatThrownBy(() -> scenario("flow", machine, "{id: k, op: delay, time: 0 s}").run())
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }
}
