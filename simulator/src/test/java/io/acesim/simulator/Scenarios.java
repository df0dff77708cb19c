package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds scenarios on the bundled chip. */
final class Scenarios {
  static final double LINK_RATE = 50e9;
  static final double LINK_LATENCY = 500e-9;

  private Scenarios() {}

  /** On the 4x4x4 torus. */
  static Scenario of(String endpoint, String... ops) {
    return Scenario.parse(
        "{machine: {endpoint: {kind: %s}}, collectives: {algorithm: ring}, workload: {ops: [%s]}}"
            .formatted(endpoint, String.join(", ", ops)));
  }

  /** On one dimension of lossless links. */
  static Scenario onLine(String topology, int ranks, String endpoint, String... ops) {
    return of(endpoint, ops)
        .with(
            "machine.fabric",
            "{efficiency: 1, dimensions: [{topology: %s, size: %s, bandwidth: 50 GB/s, latency: 500 ns}]}"
                .formatted(topology, ranks));
  }

  static double contention(Result result) {
    return result.breakdown().totalContention();
  }

  static void assertBreakdownSums(Result result) {
    Result.Breakdown parts = result.breakdown();
    assertThat(parts.contention().values()).allMatch(seconds -> seconds >= 0);
    assertThat(List.of(parts.compute(), parts.exposedCommunication(), parts.idle()))
        .allMatch(seconds -> seconds >= 0);
    assertThat(parts.compute() + contention(result) + parts.exposedCommunication() + parts.idle())
        .isCloseTo(result.seconds(), within(1e-9 * result.seconds()));
  }

  /** When each operation ended on the first simulated rank, in seconds. */
  static Map<String, Double> endings(Scenario scenario) {
    var endings = new LinkedHashMap<String, Double>();
    ScenarioAccess.run(
        scenario,
        new RunObserver() {
          @Override
          public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
            endings.put(kernel.step().name(), nowPs / 1e12);
          }

          @Override
          public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
            endings.put(collective.step().name(), nowPs / 1e12);
          }
        });
    return endings;
  }

  static Map<String, Object> withoutHost(Result result) {
    Map<String, Object> data = result.toData();
    data.remove("host");
    return data;
  }
}
