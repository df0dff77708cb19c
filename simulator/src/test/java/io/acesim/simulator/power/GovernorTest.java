package io.acesim.simulator.power;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.ChipResource;
import io.acesim.core.ContentionCause;
import io.acesim.core.InputException;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The chip does 120 TFLOPS at its top clock and one voltage, for 240 W. Nothing else draws power,
 * and the governor aims at 99.5% of the limit, which is 120 W. So it halves the clock.
 */
class GovernorTest {
  private static final double TOP_HZ = 1.5e9;
  private static final double FLOPS = 1.2e10;
  private static final double TOP_SECONDS = FLOPS / 120e12;
  private static final String MATH = "{id: k, op: compute, flops: 1.2e10}";
  private static final String GRADS = "{id: c, op: all-reduce, size: 4 MB}";

  private static Scenario running(String... ops) {
    return Scenario.parse(
        """
        machine:
          fabric: {dimensions: [{topology: ring, size: 4, bandwidth: 100 GB/s, latency: 100 ns}]}
          compute: {clock: 1.5 GHz, matrix_flops_per_cycle: 1000, launch: 0 ns}
          power: {limit: 120.603 W, peak: 100}
          cost:
            {matrix_pj_per_flop: 2, unit_watts: 0, hbm_pj_per_byte: 0, noc_pj_per_byte: 0,
             link_pj_per_byte: [0], engine_watts: {scale: 0}}
        workload: {ops: [%s]}
        """
            .formatted(String.join(", ", ops)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void halfThePowerIsHalfTheClock(String fidelity) {
    Result result = running(MATH).with("fidelity", fidelity).run();

    assertThat(result.seconds()).isCloseTo(2 * TOP_SECONDS, withinPercentage(0.5));
    assertThat(result.power().clockHz()).isCloseTo(TOP_HZ / 2, withinPercentage(0.1));
    assertThat(result.power().meanWatts()).isCloseTo(120, withinPercentage(0.5));
    assertThat(result.breakdown().totalContention()).isZero();
  }

  @Test
  void aLowerVoltageSparesTheClock() {
    // With the voltage in proportion to the clock, power goes with its cube.
    Result result =
        running(MATH)
            .with("machine.power.floor_clock", "0.2")
            .with("machine.power.floor_voltage", "0.2")
            .run();

    assertThat(result.power().clockHz()).isCloseTo(TOP_HZ * Math.cbrt(0.5), withinPercentage(0.1));
  }

  @Test
  void idleTimeGivesClockBackAsFarAsThePeakAllows() {
    // 24 mJ take 200 us at 120 W, of which the wait is 75.
    Scenario scenario = running(MATH, "{id: wait, op: delay, time: 75 us, after: [k]}");

    assertThat(scenario.run().breakdown().compute()).isCloseTo(125e-6, withinPercentage(0.5));
    assertThat(scenario.with("machine.power.peak", "1.2").run().breakdown().compute())
        .isCloseTo(TOP_SECONDS * 240 / (1.2 * 120.603), withinPercentage(0.1));
  }

  @Test
  void aBurstIsHeldOnlyByItsOwnPeak() {
    Scenario burst = running(MATH).with("machine.power.burst", "true");

    assertThat(burst.run().seconds()).isCloseTo(2 * TOP_SECONDS, withinPercentage(0.1));
    assertThat(burst.with("machine.power.burst_peak", "1.5").run().seconds())
        .isCloseTo(TOP_SECONDS * 240 / (1.5 * 120.603), withinPercentage(0.1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void communicationsWattsAreChargedToTheClock(String fidelity) {
    Scenario free = running(MATH, GRADS).with("fidelity", fidelity);
    // The engine reads and writes 4 MB, for 6 mJ, which take 50 us at 120 W.
    Result result = free.with("machine.cost.hbm_pj_per_byte", "750").run();

    assertThat(result.contentionCauses().get(ContentionCause.CLOCK))
        .isCloseTo(50e-6, withinPercentage(2))
        .isEqualTo(result.breakdown().contention().get(ChipResource.SM));
    assertThat(result.breakdown().compute()).isCloseTo(free.run().seconds(), withinPercentage(0.5));
    assertThat(result.bottleneck()).contains("a clock lowered");
    assertThat(free.run().breakdown().totalContention()).isLessThan(1e-7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void unitsThatStandIdleGiveTheirPowerToTheOthers(String fidelity) {
    Scenario scenario =
        running(MATH)
            .with("machine.endpoint", "{kind: sm, sms: 20, reserve_sms: true}")
            .with("fidelity", fidelity);
    Result result = scenario.run();

    assertThat(result.power().clockHz()).isCloseTo(TOP_HZ / 2 * 80 / 60, withinPercentage(0.5));
    assertThat(result.breakdown().totalContention()).isLessThan(0.01 * result.seconds());
    assertThat(
            scenario
                .with("machine.power.limit", "none")
                .run()
                .contentionCauses()
                .get(ContentionCause.UNITS))
        .isCloseTo(TOP_SECONDS / 3, withinPercentage(2));
  }

  @Test
  void communicationTakesItsWattsFromThePeakThoughTheMeanIsLow() {
    // Its 6 mJ and the kernel's 24 take 250 us at a peak of 120 W.
    Result result =
        running(MATH, GRADS, "{id: wait, op: delay, time: 1 s, after: [k]}")
            .with("machine.power.peak", "0.995")
            .with("machine.cost.hbm_pj_per_byte", "750")
            .run();

    assertThat(result.contentionCauses().get(ContentionCause.CLOCK))
        .isCloseTo(50e-6, withinPercentage(4));
    assertThat(result.power().meanWatts()).isLessThan(1);
  }

  @Test
  void eachKindOfChipHasItsOwnLimit() {
    Result result =
        running(MATH).with("machine.unlike", "[{ranks: [2], power: {limit: 60.3015 W}}]").run();

    assertThat(result.seconds()).isCloseTo(4 * TOP_SECONDS, withinPercentage(0.5));
    assertThat(result.power().meanWatts()).isCloseTo(60, withinPercentage(0.5));
  }

  @Test
  void theGovernorDoesNotUndoASlowdown() {
    assertThat(running(MATH).with("machine.slowdown", "1.5").run().seconds())
        .isCloseTo(3 * TOP_SECONDS, withinPercentage(0.5));
  }

  @Test
  void aLimitThatCannotBeMetIsRefused() {
    assertThatThrownBy(running(MATH).with("machine.power.limit", "5 W")::run)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("cannot be met");
    assertThatThrownBy(running(MATH).with("machine.power.idle", "130 W")::run)
        .hasMessageContaining("when idle");
    assertThatThrownBy(running(MATH).with("machine.cost.basis", "none")::run)
        .hasMessageContaining("no energies");
    assertThatThrownBy(running(MATH).with("machine.power.limit", "450")::run)
        .hasMessageContaining("450 W");
  }

  @Property(tries = 12, seed = "17")
  void aStepKeepsItsLimitWatchedOrNotAndFoldedOrNot(
      @ForAll @IntRange(min = 300, max = 900) int watts,
      @ForAll @IntRange(min = 1, max = 400) int megabytes) {
    Scenario scenario =
        Scenario.parse(
            """
            machine: {preset: dgx-h100, ranks: 4, power: {limit: %s W}}
            workload:
              ops:
                - {id: sum, op: all-reduce, size: %s MB}
                - {id: product, op: gemm, m: 8192, n: 8192, k: 4096}
                - {id: norm, op: compute, bytes: 100 MB, after: [product]}
            """
                .formatted(watts, megabytes));
    Result result = scenario.run();

    assertThat(result.power().meanWatts()).isLessThanOrEqualTo(watts);
    assertThat(result.contentionCauses().values().stream().mapToDouble(s -> s).sum())
        .isCloseTo(result.breakdown().totalContention(), withinPercentage(1e-6));
    assertThat(ScenarioAccess.run(scenario, new RunObserver() {}).seconds())
        .isEqualTo(result.seconds());
    assertThat(scenario.with("fold", "false").run().seconds())
        .isCloseTo(result.seconds(), withinPercentage(1e-4));
  }
}
