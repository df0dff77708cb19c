package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.ChipResource;
import io.acesim.core.ContentionCause;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each case makes one resource the cause of contention, and then gives the chip so much of it that
 * communication has, in effect, a copy of its own.
 */
class AttributionTest {
  private static final String STREAM = "{id: k, op: compute, read_bytes: 12 MB, write_bytes: 0}";
  private static final String GRADS = "{id: c, op: all-reduce, size: 4 MB}";

  /** Returns the seconds lost to it. */
  private static double assertBlames(ChipResource resource, Scenario scenario, String fidelity) {
    Result result = scenario.with("fidelity", fidelity).run();
    Result alone = scenario.with("fidelity", fidelity).with("machine.endpoint.kind", "ideal").run();
    Scenarios.assertBreakdownSums(result);
    assertThat(Scenarios.contention(alone)).isZero();
    assertThat(result.breakdown().compute())
        .isCloseTo(alone.breakdown().compute(), withinPercentage(0.01));
    assertThat(result.breakdown().contention().get(resource))
        .isGreaterThan(0.02 * result.breakdown().compute())
        .isGreaterThan(0.85 * Scenarios.contention(result));
    assertThat(result.contentionCauses().get(ContentionCause.values()[resource.ordinal()]))
        .isGreaterThan(0.8 * result.breakdown().contention().get(resource));
    assertThat(result.contentionCauses().values().stream().mapToDouble(s -> s).sum())
        .isCloseTo(Scenarios.contention(result), withinPercentage(1e-6));
    return result.breakdown().contention().get(resource);
  }

  private static void assertCuredBy(
      ChipResource resource, Scenario scarce, String key, String plenty, String fidelity) {
    double lost = assertBlames(resource, scarce, fidelity);

    assertThat(
            scarce
                .with(key, plenty)
                .with("fidelity", fidelity)
                .run()
                .breakdown()
                .contention()
                .get(resource))
        .isLessThan(0.1 * lost);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void hbm(String fidelity) {
    assertCuredBy(
        ChipResource.HBM,
        Scenarios.of("ace", STREAM, GRADS),
        "machine.hbm.bandwidth",
        "8192 GB/s",
        fidelity);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void cache(String fidelity) {
    String width = "machine.cache.slice_width";
    assertCuredBy(
        ChipResource.L2,
        Scenarios.of("ace", STREAM, GRADS).with(width, "8 B"),
        width,
        "256 B",
        fidelity);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void network(String fidelity) {
    String clock = "machine.noc.clock";
    assertCuredBy(
        ChipResource.NOC,
        Scenarios.of("ace", STREAM.replace("12 MB", "4 MB"), GRADS).with(clock, "150 MHz"),
        clock,
        "2400 MHz",
        fidelity);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void units(String fidelity) {
    Scenario scenario =
        Scenarios.of("sm", "{id: k, op: compute, flops: 4e9}", GRADS)
            .with("machine.endpoint.sms", "16");
    assertBlames(ChipResource.SM, scenario, fidelity);
    // Sixteen more units for communication leave the kernel its eighty.
    Scenario ownUnits =
        Scenarios.of("sm", "{id: k, op: compute, flops: 4e9, units: 80}", GRADS)
            .with("machine.endpoint.sms", "16")
            .with("machine.compute.units", "96");
    assertThat(Scenarios.contention(ownUnits.with("fidelity", fidelity).run())).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void aKernelThatOnlyMovesBytesTakesUnitsFromAnotherStream(String fidelity) {
    // The copy outlasts the arithmetic, which has 76 units of the 80 meanwhile.
    String copy = "{id: copy, op: compute, read_bytes: 16 MB, write_bytes: 0, units: 4, stream: b}";
    var end = new long[1];
    Result result =
        ScenarioAccess.run(
            Scenarios.of("ace", copy, "{id: k, op: compute, flops: 3e9}")
                .with("fidelity", fidelity),
            new RunObserver() {
              @Override
              public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
                end[0] = end[0] == 0 ? nowPs : end[0];
              }
            });

    assertThat(end[0] / 1e12).isCloseTo(3e9 / 120e12 * 80 / 76, withinPercentage(2));
    assertThat(Scenarios.contention(result)).isZero();
  }

  @ParameterizedTest
  @CsvSource({"10 us, 60", "0 us, 84"})
  void onA100AChannelThatStartsFirstTakesTwoUnits(String delay, int unitsLeft) {
    Result result =
        Scenario.parse(
                """
                machine: {preset: dgx-a100, ranks: 4, power: {limit: none}}
                workload:
                  ops:
                    - {id: sum, op: all-reduce, size: 1 GB}
                    - {id: wait, op: delay, time: %s}
                    - {id: k, op: compute, flops: 3e11, after: [wait]}
                """
                    .formatted(delay))
            .run();

    assertThat(result.contentionCauses().get(ContentionCause.UNITS) / result.breakdown().compute())
        .isCloseTo(108.0 / unitsLeft - 1, withinPercentage(2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void aReservationCostsEvenWithNothingToSend(String fidelity) {
    Result units =
        Scenarios.of("sm", "{id: k, op: compute, flops: 1.2e10}")
            .with("machine.endpoint.sms", "20")
            .with("machine.endpoint.reserve_sms", "true")
            .with("fidelity", fidelity)
            .run();
    assertThat(units.breakdown().contention().get(ChipResource.SM))
        .isCloseTo(1e-4 * (80.0 / 60 - 1), withinPercentage(2));

    Result memory =
        Scenarios.of("ace", STREAM)
            .with("machine.hbm.arbitration", "partitioned")
            .with("machine.endpoint.hbm_bandwidth", "415 GB/s")
            .with("fidelity", fidelity)
            .run();
    // That is half of what HBM attains, so the kernel takes twice as long.
    assertThat(memory.breakdown().contention().get(ChipResource.HBM))
        .isCloseTo(memory.breakdown().compute(), withinPercentage(8));
  }

  @Test
  void priorityForComputationRemovesItsLossAndPriorityForCommunicationRemovesTheCollectives() {
    Scenario scenario =
        Scenarios.of(
                "ace", "{id: k, op: compute, bytes: 2 GB}", "{id: c, op: all-reduce, size: 64 MB}")
            .with("machine.hbm.arbitration", "priority");
    assertThat(Scenarios.contention(scenario.with("machine.hbm.priority", "compute").run()))
        .isCloseTo(0, within(1e-9));
    Result.Collectives favoured =
        scenario
            .with("machine.hbm.priority", "communication")
            .run()
            .collectives()
            .get("all-reduce");
    assertThat(favoured.seconds()).isCloseTo(favoured.soloSeconds(), withinPercentage(0.5));
  }

  @Test
  void unitsChangeHandsAtTheEndOfAWave() {
    // Eighty tiles, one to a unit: a collective that comes just after them must wait for them all.
    String gemm = "{id: k, op: gemm, m: 320, n: 256, k: 65536}";
    Map<String, Double> endings =
        Scenarios.endings(
            Scenarios.of(
                    "sm",
                    gemm,
                    "{id: gap, op: delay, time: 1 us}",
                    "{id: c, op: all-reduce, size: 1 MB, after: [gap]}")
                .with("machine.compute.kind", "systolic"));
    assertThat(endings.get("c")).isGreaterThan(endings.get("k"));
  }

  @Test
  void communicationEvictsAKernelsOperandsAtTheCycleFidelity() {
    Scenario scenario =
        Scenarios.of(
                "ace",
                "{id: k, op: gemm, m: 8192, n: 512, k: 512}",
                "{id: c, op: all-reduce, size: 8 MB}")
            .with("machine.cache.capacity", "1 MiB")
            .with("machine.compute.units", "16")
            .with("fidelity", "cycle");
    double alone =
        scenario.with("machine.endpoint.kind", "ideal").run().bytesPerRank().hbmCompute();
    assertThat(scenario.run().bytesPerRank().hbmCompute()).isGreaterThan(1.01 * alone);
  }

  @Test
  void anAssumedDemandIsStated() {
    Result result =
        Scenarios.of("ace", "{id: k, op: compute, time: 1 ms}")
            .with("workload.timed", "{sm: 1, hbm: 0.25}")
            .run();
    assertThat(result.notes())
        .singleElement()
        .asString()
        .contains("100% of the compute time", "25% of attainable HBM");
  }
}
