package io.acesim.simulator.cycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.SimulationException;
import io.acesim.core.Traffic;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadsTest {
  /** Ranks out of step, with overlapping groups, a send and two streams. */
  private static final String UNEVEN =
      """
      machine: {preset: ace-2021, compute: {units: 8}, fabric: {shape: 2x2}}
      fidelity: cycle
      fold: false
      workload:
        ops:
          - {id: late, op: compute, bytes: 300 KiB, ranks: [1, 2]}
          - {id: mm, op: gemm, m: 128, n: 256, k: 128, stream: side}
          - {id: pair, op: all-gather, size: 64 KiB, ranks: [0, 1]}
          - {id: all, op: all-reduce, size: 128 KiB, after: [late]}
          - {id: busy, op: compute, bytes: 512 KiB, after: [late]}
          - {id: next, op: send, size: 32 KiB, from: 0, to: 3, after: [mm]}
      """;

  @ParameterizedTest
  @ValueSource(strings = {"ace", "sm", "dma"})
  void resultsAreTheSameOnAnyNumberOfThreads(String endpoint) {
    Scenario scenario = Scenario.parse(UNEVEN).with("machine.endpoint.kind", endpoint);

    Result one = scenario.run();

    assertThat(one.breakdown().contention().values()).anyMatch(seconds -> seconds > 0);
    assertThat(figures(scenario.onThreads(2).run())).isEqualTo(figures(one));
    assertThat(figures(scenario.onThreads(9).run())).isEqualTo(figures(one));
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared", "partitioned"})
  void aSpareThreadReplaysAFoldedRunsKernelsWithTheSameResult(String arbitration) {
    Scenario scenario =
        Scenario.parse(
            """
        machine: {preset: ace-2021, compute: {units: 8}, hbm: {arbitration: %s}}
        fidelity: cycle
        workload:
          ops:
            - {id: grads, op: all-reduce, size: 512 KiB}
            - {id: lone, op: compute, bytes: 512 KiB}
            - {id: joined, op: compute, bytes: 1 MiB, after: [lone]}
            - {id: gap, op: delay, time: 1 us, after: [lone]}
            - {id: joiner, op: compute, bytes: 256 KiB, after: [gap], stream: side}
        """
                .formatted(arbitration));
    Result one = scenario.run();

    assertThat(one.breakdown().contention().values()).anyMatch(seconds -> seconds > 0);
    assertThat(figures(scenario.onThreads(2).run())).isEqualTo(figures(one));
  }

  @Test
  void spareThreadsReplayCollectivesWithTheSameResult() {
    Scenario scenario =
        Scenario.parse(
            """
            machine: {preset: ace-2021, compute: {units: 8}, endpoint: {kind: sm, sms: 2}}
            fidelity: cycle
            workload:
              ops:
                - {id: busy, op: compute, bytes: 1 MiB}
                - {id: first, op: all-reduce, size: 256 KiB}
                - {id: twin, op: all-reduce, size: 256 KiB}
                - {id: other, op: all-gather, size: 512 KiB, after: [twin]}
                - {id: again, op: compute, bytes: 1 MiB, after: [twin]}
            """);
    Result one = scenario.run();

    assertThat(one.collectives().values()).allMatch(each -> each.soloSeconds() < each.seconds());
    assertThat(figures(scenario.onThreads(3).run())).isEqualTo(figures(one));
  }

  @Test
  void readingTheCountersAtEveryInstantChangesNothing() {
    var reader =
        new RunObserver() {
          @Nullable View run;
          double busyPs;

          @Override
          public void started(View view) {
            run = view;
          }

          @Override
          public void reached(long nowPs) {
            for (int rank = 0; run != null && rank < 4; rank++) {
              busyPs = run.probes(rank).loads().get(0).busyPs().applyAsDouble(Traffic.COMPUTE);
            }
          }
        };
    Scenario scenario = Scenario.parse(UNEVEN);

    assertThat(figures(ScenarioAccess.run(scenario.onThreads(2), reader)))
        .isEqualTo(figures(scenario.run()));
    assertThat(reader.busyPs).isPositive();
  }

  @Test
  void anInterruptStopsTheRunAndItsThreads() throws InterruptedException {
    var interrupter =
        new RunObserver() {
          @Override
          public void reached(long nowPs) {
            if (nowPs > 500_000) {
              Thread.currentThread().interrupt();
            }
          }
        };

    assertThatThrownBy(() -> ScenarioAccess.run(Scenario.parse(UNEVEN).onThreads(3), interrupter))
        .isInstanceOf(SimulationException.class)
        .hasMessageStartingWith("Stopped at");

    assertThat(Thread.interrupted()).isTrue();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("acesim-chips")) {
        thread.join(10_000);
        assertThat(thread.isAlive()).isFalse();
      }
    }
  }

  private static Map<String, Object> figures(Result result) {
    Map<String, Object> data = result.toData();
    data.remove("host");
    return data;
  }
}
