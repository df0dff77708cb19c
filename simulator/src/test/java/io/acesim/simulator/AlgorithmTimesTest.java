package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.output.OutputFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each algorithm against its algebra, on lossless links of 50 GB/s and 500 ns. */
class AlgorithmTimesTest {
  private static final long LARGE = 1L << 30;

  private static Scenario on(
      String topology, String shape, String algorithm, String kind, long bytes) {
    return Scenarios.onLine(
            topology, 1, "ideal", "{id: c, op: %s, size: %s}".formatted(kind, bytes))
        .with(
            "machine.fabric.dimensions",
            Stream.of(shape.split("x"))
                .map(
                    size ->
                        "{topology: %s, size: %s, bandwidth: 50 GB/s, latency: 500 ns}"
                            .formatted(topology, size))
                .toList()
                .toString())
        .with("collectives.algorithm", algorithm);
  }

  /**
   * {@code load} is what the busiest link carries of a large buffer, and {@code hops} an empty
   * one's path.
   */
  @ParameterizedTest
  @CsvSource({
    "switch, 16, halving-doubling, all-reduce, 1.875, 8",
    "switch, 6, halving-doubling, reduce-scatter, 0.83333, 3",
    "switch, 16, halving-doubling, broadcast, 4, 4",
    "switch, 16, double-tree, all-reduce, 2, 8",
    "switch, 17, double-tree, reduce, 1, 5",
    "switch, 5, direct, broadcast, 4, 1",
    "ring, 4x4, torus-2d, all-reduce, 0.46875, 12",
    "ring, 4x4, torus-2d, all-gather, 0.234375, 6",
    "mesh, 5, mesh-2d, all-reduce, 1, 8",
    "mesh, 4x4, mesh-2d, all-reduce, 0.625, 12",
    "ring, 8, relayed-ring, all-to-all, 1.75, 28"
  })
  void linksAndLatencyFollowTheTextbook(
      String topology, String shape, String algorithm, String kind, double load, int hops) {
    assertThat(on(topology, shape, algorithm, kind, LARGE).run().seconds())
        .isCloseTo(load * LARGE / Scenarios.LINK_RATE, withinPercentage(0.5));
    for (String fidelity : List.of("flow", "cycle")) {
      assertThat(on(topology, shape, algorithm, kind, 0).with("fidelity", fidelity).run().seconds())
          .isCloseTo(hops * Scenarios.LINK_LATENCY, within(1e-11));
    }
  }

  @Test
  void pairsKeepTheirLargestStepsUnderOneLeafSwitch() {
    // Of a leaf's four ranks, each sends 1/8 + 1/16 upwards, twice, over an uplink of half a link's
    // rate.
    Scenario tapered =
        on("switch", "16", "halving-doubling", "all-reduce", LARGE)
            .with("machine.fabric.dimensions.0.tiers", "[{size: 4, taper: 8}]");

    assertThat(tapered.run().seconds())
        .isCloseTo(4 * 2 * 0.1875 * 2 * LARGE / Scenarios.LINK_RATE, withinPercentage(0.5));
  }

  @ParameterizedTest
  @CsvSource({
    "switch, 128, all-reduce, 1024, halving-doubling",
    "switch, 8, all-reduce, 1024, direct",
    "switch, 8, all-reduce, 1073741824, ring",
    "ring, 4x4, all-reduce, 1073741824, torus-2d",
    "mesh, 4x4, all-gather, 1073741824, mesh-2d",
    "switch, 64, broadcast, 1048576, double-tree"
  })
  void autoChoosesBySizeAndTopology(
      String topology, String shape, String kind, long bytes, String chosen) {
    Result result = on(topology, shape, "auto", kind, bytes).run();

    assertThat(result.collectives().get(kind).algorithms()).containsExactly(chosen);
    assertThat(result.seconds())
        .isEqualTo(on(topology, shape, chosen, kind, bytes).run().seconds());
  }

  @ParameterizedTest
  @ValueSource(strings = {"1 MiB", "64 MiB", "1 GiB"})
  void autoNeverLetsAnEngineBeatTheIdealEndpoint(String size) {
    Scenario cluster =
        Scenario.parse(
            "{machine: {preset: dgx-h100, ranks: 144}, workload: {ops: [{id: sum, op: all-reduce, size: %s}]}}"
                .formatted(size));

    assertThat(cluster.with("machine.endpoint.kind", "ideal").run().seconds())
        .isLessThanOrEqualTo(cluster.with("machine.endpoint.kind", "ace").run().seconds());
  }

  @Test
  void oneDirectionHalvesARingsRate() {
    assertThat(
            on("ring", "4", "ring", "all-reduce", LARGE)
                .with("collectives.directions", "one")
                .run()
                .seconds())
        .isCloseTo(6 * Scenarios.LINK_LATENCY + 1.5 * LARGE / Scenarios.LINK_RATE, within(1e-11));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void splitsPassThroughDimensionsAsThroughAPipeline(String fidelity) {
    Result result =
        on("ring", "4x2", "ring", "reduce-scatter", 3 * 80_000)
            .with("fidelity", fidelity)
            .with(
                "collectives",
                "{algorithm: ring, splits: 3, directions: one, endpoint_delay: 10 ns, reduce_bandwidth: 300 GB/s}")
            .run();

    // A step moves 20 kB on the first dimension and 10 kB on the second, at 0.02 + 0.01 ns a byte.
    double firstNs = 10 + 3 * (500 + 600 + 10);
    double secondNs = 10 + 500 + 300 + 10;
    assertThat(1e9 * result.seconds()).isCloseTo(3 * firstNs + secondNs, within(0.1));
    assertThat(result.collectives().get("reduce-scatter").soloSeconds())
        .isCloseTo(result.seconds(), within(1e-10));
    assertThat(result.bytesPerRank().fabricSent()).isCloseTo(210_000, within(1e-6));
  }

  @Test
  void aDelayWithoutSplitsIsRefused() {
    assertThatThrownBy(
            () ->
                on("ring", "4", "ring", "all-reduce", 8)
                    .with("collectives.endpoint_delay", "1 ns")
                    .validate())
        .hasMessageContaining("needs collectives.splits");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm", "dma", "ace", "ideal"})
  void anMscclFileRunsWhereItFitsAndSaysWhereNot(String endpoint, @TempDir Path folder) {
    // Rank 0 sends to 1, which adds and passes on to 2: one chain, where a ring would use two.
    OutputFiles.replace(
        folder.resolve("chain.xml"),
        """
        <algo name="chain" coll="reduce" ngpus="3" nchunksperloop="1" inplace="1" minBytes="1000">
          <gpu id="0"><tb id="0" send="1" recv="-1" chan="0"><step s="0" type="s" srcbuf="i" srcoff="0" cnt="1"/></tb></gpu>
          <gpu id="1"><tb id="0" send="2" recv="0" chan="0"><step s="0" type="rrs" srcbuf="i" srcoff="0" cnt="1"/></tb></gpu>
          <gpu id="2"><tb id="0" send="-1" recv="1" chan="0"><step s="0" type="rrc" srcbuf="i" srcoff="0" dstbuf="o" dstoff="0" cnt="1"/></tb></gpu>
        </algo>""");
    Scenario chain =
        on("ring", "3", "ring", "reduce", 1 << 20)
            .with("workload.ops.0.root", "2")
            .with("machine.endpoint.kind", endpoint)
            .with("collectives.msccl", "['" + folder.resolve("chain.xml") + "']");

    for (String fidelity : List.of("flow", "cycle")) {
      Result result = chain.with("fidelity", fidelity).run();
      assertThat(result.collectives().get("reduce").algorithms()).containsExactly("msccl:chain");
      assertThat(result.seconds() * Scenarios.LINK_RATE / (1 << 20)).isBetween(1.0, 1.3);
    }
    assertThat(chain.with("workload.ops.0.size", "999").run().notes())
        .singleElement()
        .asString()
        .contains("chain.xml was not used", "1000 B or more");
  }
}
