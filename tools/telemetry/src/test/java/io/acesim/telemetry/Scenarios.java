package io.acesim.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.Documents;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.run.RunObserver;
import io.acesim.telemetry.recording.Recording;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Small scenarios whose times can be worked out by hand. */
public final class Scenarios {
  public static final String HOSTILE = "=</script><img id=marker src=x onerror=alert(1)>\"&";

  private static final String RING =
      """
      machine:
        endpoint: %s
        fabric:
          efficiency: 1
          dimensions: [{topology: ring, size: 4, bandwidth: 50 GB/s, latency: 1 ns}]
      collectives: {algorithm: ring}
      workload:
        timed: {sm: 1, hbm: 0.01}
        ops: %s
      """;

  private Scenarios() {}

  /** On a ring of four, with links of 50 GB/s. */
  public static String yaml(String endpoint, String ops) {
    return RING.formatted(endpoint, ops);
  }

  public static Scenario of(String endpoint, String ops) {
    return Scenario.parse(yaml(endpoint, ops));
  }

  /** 16 of 80 units are reserved, so a kernel of 1 ms takes 80 / 64 ms, beside an all-reduce. */
  public static Scenario stretched(String kernel) {
    return of(
        "{kind: sm, sms: 16, reserve_sms: true}",
        "[{id: %s, op: compute, time: 1 ms}, {id: grads, op: all-reduce, size: 8 MB}]"
            .formatted(Documents.jsonLine(kernel)));
  }

  /** So many kernels of 1 us, one after another. */
  public static Scenario chain(int kernels) {
    return of(
        "{kind: ideal}",
        "[{id: all, op: loop, count: %s, ops: [{id: k, op: compute, time: 1 us}]}]"
            .formatted(kernels));
  }

  /** A product beside an all-reduce on the engine, small enough for the cycle fidelity. */
  public static Scenario overlapped(String fidelity) {
    return of(
            "{kind: ace}",
            "[{id: mm, op: gemm, m: 1024, n: 1024, k: 512}, {id: grads, op: all-reduce, size: 1 MiB}]")
        .with("fidelity", fidelity);
  }

  /** Steps in which a product runs beside the all-reduce of the one before, after a lull. */
  public static Scenario repeating(String fidelity) {
    return of(
            "{kind: sm, sms: 16}",
            """
        [{id: first, op: gemm, m: 512, n: 512, k: 256, after_previous: [last]},
             {id: grads, op: all-reduce, size: 256 KiB, after: [first]},
             {id: second, op: gemm, m: 1024, n: 1024, k: 256, after: [first]},
             {id: last, op: gemm, m: 512, n: 512, k: 256, after: [second, grads]}]""")
        .with("workload.steady_state", "true")
        .with("fidelity", fidelity);
  }

  public static Recording recorded(String name, Scenario scenario) {
    var recording = new Recording(name);
    recording.run(scenario, RunObserver.NONE);
    return recording;
  }

  public static CompletableFuture<Result> inBackground(Recording recording, Scenario scenario) {
    return CompletableFuture.supplyAsync(
        () -> recording.run(scenario, RunObserver.NONE),
        work -> {
          var thread = new Thread(work);
          thread.setDaemon(true);
          thread.start();
        });
  }

  /** The limit is only there to end a test that would hang. */
  public static void await(String what, BooleanSupplier condition) {
    for (long began = System.nanoTime(); !condition.getAsBoolean(); ) {
      assertThat(Duration.ofNanos(System.nanoTime() - began))
          .as("waiting for " + what)
          .isLessThan(Duration.ofMinutes(3));
      LockSupport.parkNanos(10_000_000);
    }
  }
}
