package io.acesim.simulator.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import org.junit.jupiter.api.Test;

class DeratingsTest {
  private static final double H100_SECONDS = 1e14 / (132 * 4096 * 1.83e9);
  private static final String MATH = "ops: [{id: k, op: compute, flops: 1e14}]";

  private static Result run(String machine, String workload) {
    return Scenario.parse("{machine: {ranks: 1, %s}, workload: {%s}}".formatted(machine, workload))
        .run();
  }

  @Test
  void aUsersOwnSharesHoldAsTheyDidWithNoGovernor() {
    String machine = "preset: dgx-h100, compute: {sustained: 0.5}";

    assertThat(run(machine, MATH).seconds()).isCloseTo(H100_SECONDS / 0.5, withinPercentage(0.01));
    assertThat(run(machine, "continuous: true, " + MATH).seconds())
        .isCloseTo(H100_SECONDS / (0.5 * 0.75), withinPercentage(0.01));
    assertThat(run("preset: dgx-h100, compute: {sustained: 1, continuous: 1}", MATH).seconds())
        .isCloseTo(H100_SECONDS, withinPercentage(0.01));
  }

  @Test
  void sharesThatWereCopiedFromAPresetGiveWayToItsGovernorAndItsOwnCosts() {
    Result stored =
        run(
            """
            compute: {units: 132, clock: 1830 MHz, matrix_flops_per_cycle: 4096, launch: 2.61 us,
                      sustained: 0.856, continuous: 0.75},
            cost: {basis: "a V100-like chip at 12 nm, not this one", unit_watts: 2.25}""",
            MATH);
    Result today = run("preset: dgx-h100", MATH);

    assertThat(stored.seconds()).isCloseTo(today.seconds(), withinPercentage(0.01));
    assertThat(stored.power().limitWatts()).isEqualTo(700);
    assertThat(stored.cost().basis()).isEqualTo(today.cost().basis());
  }

  @Test
  void anUnknownChipLosesTheCostsThatItBorrowed() {
    Result stored =
        run(
            """
            compute: {units: 10, clock: 1 GHz, matrix_flops_per_cycle: 1000, sustained: 0.5},
            cost: {basis: "a V100-like chip at 12 nm, not this one"}""",
            MATH);

    assertThat(stored.seconds()).isCloseTo(20, withinPercentage(0.01));
    assertThat(stored.cost().known()).isFalse();
  }

  @Test
  void oldAndNewKeysTogetherAreRefused() {
    assertThatThrownBy(
            () -> run("preset: dgx-h100, compute: {sustained: 0.5}, power: {limit: 500 W}", MATH))
        .hasMessageContaining("was replaced by");
  }
}
