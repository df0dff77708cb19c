package io.acesim.simulator.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.Scenario;
import io.acesim.simulator.tuning.EqualCost.Budget;
import org.junit.jupiter.api.Test;

class EqualCostTest {
  private static final String KIND = "machine.endpoint.kind";

  /** Units of 2 mm2 and 4 W, an engine of 5 mm2 and 6 W, and work that only arithmetic bounds. */
  private static final Scenario CHIP =
      Scenario.parse(
          """
          machine:
            preset: ace-2021
            compute: {units: 10}
            cost:
              unit_mm2: 2
              unit_watts: 4
              matrix_pj_per_flop: 0
              engine_mm2: {sram_mib: 0, fsm: 0, alu: 0, rest: 5, scale: 1}
              engine_watts: {sram_mib: 0, fsm: 0, alu: 0, rest: 6, scale: 1}
            endpoint: {kind: sm}
          workload: {ops: [{id: g, op: gemm, m: 32768, n: 32768, k: 4096}]}
          """);

  private static Tuned given(Scenario scenario) {
    return Tuned.asGiven(scenario, scenario.run());
  }

  @Test
  void anEngineIsPaidForInComputeUnits() {
    Tuned first = given(CHIP);
    Tuned engine = given(CHIP.with(KIND, "ace"));
    EqualCost area = EqualCost.of(Budget.AREA, first, engine);

    assertThat(area.units()).isCloseTo(10 - 5 / 2.0, within(1e-9));
    assertThat(area.seconds())
        .isCloseTo(first.result().seconds() * (10 / 7.0 + 10 / 8.0) / 2, withinPercentage(0.5));
    assertThat(EqualCost.of(Budget.POWER, first, engine).units())
        .isCloseTo(10 - 6 / 4.0, within(1e-9));
    assertThat(EqualCost.of(Budget.AREA, engine, first).units()).isCloseTo(12.5, within(1e-9));
  }

  @Test
  void copyEnginesThatEveryChipHasCostNothing() {
    assertThat(EqualCost.of(Budget.AREA, given(CHIP), given(CHIP.with(KIND, "dma"))).units())
        .isEqualTo(10);
  }

  @Test
  void underAPowerLimitAnEngineIsNotChargedTwice() {
    Scenario limited = CHIP.with("machine.power.limit", "300 W");
    Tuned engine = given(limited.with(KIND, "ace"));

    assertThat(EqualCost.of(Budget.POWER, given(limited), engine))
        .isEqualTo(new EqualCost(10, engine.result().seconds()));
  }

  @Test
  void hardwareWithoutAPriceIsRefused() {
    Scenario larger = CHIP.with("machine.cache.capacity", "64 MiB");

    EqualCost.requirePriced(Budget.AREA, CHIP, "ace", CHIP.with(KIND, "ace"));
    assertThatThrownBy(() -> EqualCost.requirePriced(Budget.AREA, CHIP, "big", larger))
        .hasMessageContainingAll("big at equal area", "machine.cache.capacity");
  }
}
