package io.acesim.simulator.cycle.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.run.Tally;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives under a library, packet by packet, against their algebra. */
class LibraryTest {
  private static final double PS_PER_US = 1e6;

  /** Nodes with links of 100 GB/s and 1 us, NICs of 10 GB/s and 2 us, and costs that are round. */
  private static Scenario nodes(int nodes, int width, String algorithm, String op) {
    return Scenario.parse(
        """
        machine:
          preset: ace-2021
          endpoint:
            kind: sm
            library: nccl
            sms: 4
            launch: 5 us
            bus_bandwidth: 100000 GB/s
            channels: {rate: 100000 GB/s, store_efficiency: 1, step: 3 us, barrier: 0 us,
                       proxy: 7 us, network_start: 11 us, switch_start: 13 us}
          fabric:
            efficiency: 1
            switch_reduction: 0.5
            dimensions:
              - {topology: switch, size: %s, bandwidth: 100 GB/s, latency: 1 us}
              - {topology: switch, size: %s, bandwidth: 10 GB/s, latency: 2 us}
        collectives: {algorithm: %s}
        workload: {ops: [{id: c, %s}]}
        """
            .formatted(width, nodes, algorithm, op));
  }

  private static double microseconds(Scenario scenario) {
    return new Rig(scenario).run().timePs() / PS_PER_US;
  }

  @ParameterizedTest
  @CsvSource({"ll, 1", "simple, 3"})
  void stepsWaitForEachOther(String protocol, int crossings) {
    Scenario scenario =
        nodes(1, 6, "ring", "op: all-reduce, size: 6 B").with("collectives.protocol", protocol);

    assertThat(microseconds(scenario)).isCloseTo(5 + 10 * (crossings + 3), withinPercentage(0.1));
  }

  @Test
  void aReductionInTheSwitchTakesTwoStepsHoweverManyMembers() {
    Scenario scenario = nodes(1, 12, "nvls", "op: all-reduce, size: 12 B");

    assertThat(microseconds(scenario)).isCloseTo(5 + 13 + 2 * (3 + 3), withinPercentage(0.1));
  }

  @Test
  void aLinkCarriesTheBufferAndOneSliceMoreWhenTheSwitchReduces() {
    double bytes = 64 << 20;

    assertThat(microseconds(nodes(1, 4, "nvls", "op: all-reduce, size: 64 MiB")))
        .isCloseTo(bytes * (1 + 1.0 / 4) / (0.5 * 100e3), withinPercentage(2));
  }

  @Test
  void aRingKeepsThePaceOfItsNic() {
    Scenario scenario =
        nodes(2, 4, "ring", "op: all-gather, size: 8 B").with("collectives.protocol", "ll");

    assertThat(microseconds(scenario)).isCloseTo(5 + 11 + 7 * (2 + 3 + 7), withinPercentage(0.1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4})
  void eachChannelHasOneNic(int channels) {
    Scenario scenario =
        nodes(2, 4, "ring", "op: all-gather, size: 32 MiB")
            .with("collectives.protocol", "simple")
            .with("machine.endpoint.sms", Integer.toString(channels))
            .with("machine.fabric.dimensions.1.bandwidth", "1 GB/s");
    // Each of seven steps also waits for a fenced crossing, its flag and the proxy.
    double linkUs = 5 + 11 + 7 * ((4 << 20) / (channels * 1e3) + 3 * 2 + 3 + 3 * 7);

    assertThat(microseconds(scenario)).isCloseTo(linkUs, withinPercentage(1));
    assertThat(scenario.run().seconds() * 1e6).isCloseTo(linkUs, withinPercentage(1));
  }

  @ParameterizedTest
  @CsvSource({
    "nccl, 1, 4, ring, all-reduce",
    "nccl, 3, 2, ring, all-reduce",
    "nccl, 2, 3, ring, all-gather",
    "nccl, 2, 3, ring, reduce-scatter",
    "nccl, 2, 3, ring, broadcast",
    "nccl, 2, 3, ring, reduce",
    "nccl, 1, 4, tree, all-reduce",
    "nccl, 5, 3, tree, all-reduce",
    "nccl, 1, 4, nvls, all-reduce",
    "nccl, 3, 3, nvls, all-reduce",
    "nccl, 5, 1, pat, all-gather",
    "nccl, 6, 1, pat, reduce-scatter",
    "nccl, 2, 3, hierarchical, all-reduce",
    "nccl, 2, 2, auto, all-to-all",
    "nccl-symmetric, 1, 4, auto, all-reduce",
    "nccl-symmetric, 1, 4, nvls, all-reduce",
    "nccl-symmetric, 1, 4, auto, all-gather",
    "nccl-symmetric, 1, 4, auto, reduce-scatter"
  })
  void valuesAreRightAndBytesMatchFlow(
      String library, int nodes, int width, String algorithm, String kind) {
    Rig rig =
        new Rig(
                nodes(nodes, width, algorithm, "op: " + kind + ", size: 50003 B")
                    .with("machine.endpoint.library", library)
                    .with("fold", "false"))
            .carryingValues()
            .withMemory(rank -> new FakeChip.Speed(900_000L * rank, 12, 3, 700_000L * (rank % 3)));

    Tally cycle = rig.run().tally();
    Tally flow = rig.runAsFlow().tally();

    assertThat(rig.tensors).singleElement().matches(Tensors::areRight);
    assertThat(cycle.sentBytes()).isCloseTo(flow.sentBytes(), withinPercentage(0.01));
    assertThat(cycle.readBytes()).isCloseTo(flow.readBytes(), withinPercentage(0.01));
    assertThat(cycle.writeBytes()).isCloseTo(flow.writeBytes(), withinPercentage(0.01));
  }

  @ParameterizedTest
  @CsvSource({"1, 8, switch", "2, 4, switch", "1, 6, full", "2, 4, full"})
  void oneRankStandsForAllWhereEveryLinkHasItsRing(int nodes, int width, String topology) {
    Scenario scenario =
        nodes(nodes, width, "ring", "op: all-reduce, size: 960 KiB")
            .with("machine.endpoint.sms", "20")
            .with("machine.fabric.switch_reduction", "0")
            .with("machine.fabric.dimensions.0.topology", topology);
    var folded = new Rig(scenario);

    assertThat(folded.placement.ranks()).isEqualTo(1);
    assertThat(folded.run().timePs() / PS_PER_US)
        .isCloseTo(microseconds(scenario.with("fold", "false")), withinPercentage(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void everyStepFeelsTheCache(String fidelity) {
    Scenario scenario =
        nodes(1, 4, "ring", "op: all-gather, size: 1 KiB").with("fidelity", fidelity);

    double longerUs =
        1e6
            * (scenario.with("machine.cache.latency", "2060 ns").run().seconds()
                - scenario.with("machine.cache.latency", "60 ns").run().seconds());

    // Each of three steps reads what it sends and writes what arrives.
    assertThat(longerUs).isCloseTo(3 * 2 * 2, withinPercentage(5));
  }

  @Test
  void channelsDoNotMakeUpForTheTimeThatTheyWaitedForUnits() {
    // One wave of tiles holds every unit, so the collective can only begin when the kernel ends.
    Scenario scenario =
        Scenario.parse(
            """
            machine: {preset: dgx2-v100, compute: {tiles: [32x32], matrix_flops_per_cycle: 20}}
            fidelity: cycle
            workload:
              ops:
                - {id: k, op: gemm, m: 320, n: 256, k: 1024}
                - {id: gap, op: delay, time: 10 us}
                - {id: c, op: all-reduce, size: 1 MiB, after: [gap]}
            """);

    Result result = scenario.run();

    double inTurn =
        result.breakdown().compute() + result.collectives().get("all-reduce").soloSeconds();
    assertThat(result.seconds()).isCloseTo(inTurn, withinPercentage(5));
  }
}
