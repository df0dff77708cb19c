package io.acesim.benchmarks;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Seconds for an unfolded cycle run of 16 ranks, by threads. Four is more than two cores have. */
@State(Scope.Thread)
@Fork(
    value = 1,
    jvmArgsAppend = {
      "-Xmx1g",
      "-XX:+UseSerialGC",
      "-XX:-UseG1GC",
      "-XX:-UseParallelGC",
      "-XX:-UseZGC",
      "-XX:-UseShenandoahGC"
    })
@Warmup(iterations = 1)
@Measurement(iterations = 3)
@BenchmarkMode(Mode.SingleShotTime)
public class ParallelBenchmark {
  private final Scenario scenario =
      Scenario.parse(
          """
          machine: {preset: ace-2021, fabric: {shape: 4x2x2}}
          fidelity: cycle
          fold: false
          workload:
            ops:
              - {id: stream, op: compute, bytes: 32 MiB}
              - {id: grads, op: all-reduce, size: 8 MiB}
          """);

  @Param({"1", "2", "4"})
  public int threads = 1;

  @Benchmark
  public Result sixteenRanks() {
    return scenario.onThreads(threads).run();
  }
}
