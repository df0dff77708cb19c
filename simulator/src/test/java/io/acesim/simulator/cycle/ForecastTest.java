package io.acesim.simulator.cycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.Traffic;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ForecastTest {
  private static final String LOOP =
      """
      machine:
        preset: ace-2021
        endpoint: {kind: ideal}
        fabric:
          efficiency: 1
          dimensions: [{topology: ring, size: 2, bandwidth: 10 GB/s, latency: 1 ns}]
      fidelity: cycle
      workload:
        steady_state: true
        timed: {sm: 1.0, hbm: 0.2}
        ops:
          - {id: head, op: compute, time: 20 us, after_previous: [tail]}
          - {id: tail, op: compute, time: 10 us, after: [head], after_previous: [grads]}
          - {id: grads, op: all-gather, size: 1200 kB, after: [tail]}
      """;

  @Test
  void aWarmUpIsOnlySimulatedFromItsLastLullAndStillLeavesItsTail() {
    var hbm =
        new RunObserver() {
          final List<Boolean> usedByEachEnd = new ArrayList<>();
          @Nullable View run;

          @Override
          public void started(View view) {
            run = view;
          }

          @Override
          public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
            usedByEachEnd.add(
                Objects.requireNonNull(run).probes(0).loads().stream()
                    .anyMatch(
                        load ->
                            load.component().equals(Probes.HBM)
                                && load.busyPs().applyAsDouble(Traffic.COMPUTE) > 0));
          }
        };

    Result result = ScenarioAccess.run(Scenario.parse(LOOP), hbm);

    assertThat(hbm.usedByEachEnd).startsWith(false, true);
    // 600 kB over two links take 30 us, of which the next head hides 20.
    assertThat(result.seconds()).isCloseTo(40e-6, withinPercentage(1));
    assertThat(result.breakdown().exposedCommunication()).isCloseTo(10e-6, withinPercentage(3));
  }
}
