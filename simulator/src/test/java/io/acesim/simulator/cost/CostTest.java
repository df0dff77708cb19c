package io.acesim.simulator.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import org.junit.jupiter.api.Test;

class CostTest {
  private static final double BYTES = 64 << 20;
  private static final Scenario ALL_REDUCE =
      Scenario.parse("workload: {ops: [{id: sum, op: all-reduce, size: 64 MiB}]}");

  @Test
  void unscaledTheEngineCostsWhatThePaperSays() {
    Cost cost =
        ALL_REDUCE
            .with("machine.cost.engine_mm2.scale", "1")
            .with("machine.cost.engine_watts.scale", "1")
            .run()
            .cost();

    assertThat(cost.engineAreaMm2()).isCloseTo(5.34, within(0.005));
    assertThat(cost.engineWatts()).isCloseTo(4.26, within(0.005));
  }

  @Test
  void areaGrowsWithEachPart() {
    Cost cost =
        ALL_REDUCE
            .with(
                "machine.cost.engine_mm2", "{sram_mib: 1000, fsm: 10, alu: 1, rest: 0.5, scale: 2}")
            .with("machine.endpoint", "{sram: 3 MiB, fsms: 20, alus: 2, alu_width: 128 B}")
            .run()
            .cost();

    assertThat(cost.engineAreaMm2()).isEqualTo(2 * (3000 + 200 + 4 + 0.5));
  }

  @Test
  void energyFollowsTheBytesOfAHierarchicalAllReduce() {
    Result result =
        ALL_REDUCE
            .with(
                "machine.cost",
                "{hbm_pj_per_byte: 30, noc_pj_per_byte: 2, link_pj_per_byte: [4, 80]}")
            .run();
    Cost.Energy energy = result.cost().energy();

    // The engine reads and writes each byte once. On 4x4x4 a rank sends 1.5 bytes on the inner
    // ring for each, and 0.375 on each outer one.
    assertThat(energy.hbm()).isCloseTo(2 * BYTES * 30e-12, withinPercentage(0.01));
    assertThat(energy.noc()).isCloseTo(2 * BYTES * 2e-12, withinPercentage(0.01));
    assertThat(energy.fabric())
        .isCloseTo(BYTES * (1.5 * 4e-12 + 0.75 * 80e-12), withinPercentage(0.01));
    assertThat(energy.engine())
        .isCloseTo(result.cost().engineWatts() * result.seconds(), withinPercentage(0.01));
    assertThat(energy.units()).isZero();
  }

  @Test
  void unitsHeldForCommunicationDrawPowerAndThereIsNoEngine() {
    Result result =
        ALL_REDUCE
            .with("machine.endpoint", "{kind: sm, sms: 6}")
            .with("machine.cost.unit_watts", "2")
            .run();

    assertThat(result.cost().energy().units())
        .isCloseTo(6 * 2 * result.seconds(), withinPercentage(1));
    assertThat(result.cost().engineAreaMm2()).isZero();
  }

  @Test
  void otherEndpointsArePricedByTheirEnginesBuffersAndAdders() {
    Scenario scenario =
        ALL_REDUCE
            .with("machine.compute.clock", "1 GHz")
            .with(
                "machine.cost.engine_mm2", "{sram_mib: 1000, fsm: 10, alu: 1, rest: 0.5, scale: 1}")
            .with(
                "machine.endpoint",
                "{copy_engines: 2, copy_bandwidth: 128 GB/s, bytes_in_flight: 512 KiB, memory_adder: 640 GB/s}");
    double engines = 1000 + 20 + 0.5;

    assertThat(areaMm2(scenario, "dma")).isEqualTo(engines);
    assertThat(areaMm2(scenario, "reducing-dma")).isCloseTo(engines + 4, within(1e-9));
    assertThat(areaMm2(scenario, "near-memory")).isCloseTo(engines + 10, within(1e-9));
    assertThat(areaMm2(scenario, "ideal")).isZero();
  }

  @Test
  void aChipIsPricedOnItsOwnProcessOrNotAtAll() {
    Scenario gemm =
        Scenario.parse("workload: {ops: [{id: g, op: gemm, m: 16384, n: 16384, k: 16384}]}");

    // Google measured 90 W idle and 192 W at most on TPU v4, and 123 W and 262 W on v3.
    assertThat(gemm.with("machine", "{preset: tpu-v4, ranks: 1}").run().power().meanWatts())
        .isBetween(130.0, 200.0);
    assertThat(gemm.with("machine", "{preset: tpu-v3, ranks: 1}").run().power().meanWatts())
        .isBetween(180.0, 270.0);
    Result unknown = gemm.with("machine.cost.basis", "none").run();
    assertThat(unknown.cost().energy().total()).isNaN();
    assertThat(unknown.toJson()).doesNotContain("mean_w", "energy_j", "NaN");
  }

  private static double areaMm2(Scenario scenario, String kind) {
    return scenario.with("machine.endpoint.kind", kind).run().cost().engineAreaMm2();
  }
}
