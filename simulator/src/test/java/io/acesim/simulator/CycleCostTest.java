package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import io.acesim.simulator.run.RunObserver;
import java.util.ArrayList;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class CycleCostTest {
  private static Scenario streaming(int ranks) {
    return Scenario.parse(
        "{fidelity: cycle, fold: false, machine: {preset: dgx-h100, ranks: %s}, workload: {ops: [{id: a, op: compute, bytes: 40 GB}]}}"
            .formatted(ranks));
  }

  @Test
  void chipsThatExceedTheHeapAreRefusedUnbuilt() {
    assertThatThrownBy(() -> streaming(4096).with("machine.cache.capacity", "16 GiB").validate())
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("4096 ranks", "heap", "fidelity: flow", "-Xmx");
  }

  /** Stops the run at its estimate, which must so come before any of the work. */
  private static double estimate(Scenario scenario) {
    var estimates = new ArrayList<Double>();
    var observer =
        new RunObserver() {
          @Override
          public void estimated(double cpuSeconds) {
            estimates.add(cpuSeconds);
            throw new CancellationException();
          }
        };
    assertThatThrownBy(() -> ScenarioAccess.run(scenario, observer))
        .isInstanceOf(CancellationException.class);
    return estimates.get(0);
  }

  private static Scenario running(String ops) {
    return Scenario.parse(
        "{fidelity: cycle, machine: {preset: dgx-h100}, workload: {ops: [%s]}}".formatted(ops));
  }

  @Test
  void theEstimateCountsEverySimulatedRank() {
    assertThat(estimate(streaming(8))).isCloseTo(4 * estimate(streaming(2)), withinPercentage(1));
  }

  @Test
  void theEstimateCountsCacheHitsAndReruns() {
    String gemm = "{id: a, op: gemm, m: 4096, n: 4096, k: 4096}";
    double alone = estimate(running(gemm));

    // Three matrices of 32 MiB, of which tiles of 256 x 128 read two over ten times.
    assertThat(alone).isGreaterThan(3 * estimate(running("{id: a, op: compute, bytes: 96 MiB}")));
    assertThat(estimate(running(gemm + ", {id: b, op: all-gather, size: 64 MiB}")))
        .isGreaterThan(1.5 * alone);
  }

  /** Two iterations may be under way, so a chain of 40 us ends two of them in each 40 us. */
  @Test
  void periodsThatAlternateAreMeasuredTogether() {
    Result result =
        Scenario.parse(
                """
                fidelity: cycle
                machine: {ranks: 1}
                workload:
                  steady_state: true
                  timed: {sm: 0.2, hbm: 0.02}
                  ops:
                    - {id: a, op: compute, time: 10 us, stream: s1}
                    - {id: b, op: compute, time: 10 us, stream: s2, after: [a]}
                    - {id: c, op: compute, time: 10 us, stream: s3, after: [b]}
                    - {id: d, op: compute, time: 10 us, stream: s4, after: [c]}
                """)
            .run();

    assertThat(result.seconds()).isCloseTo(20e-6, withinPercentage(2));
  }
}
