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

/** Seconds for a kernel beside an all-gather on a large chip at cycle, with their reruns alone. */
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
@Measurement(iterations = 2)
@BenchmarkMode(Mode.SingleShotTime)
public class CycleBenchmark {
  /** A GEMM mostly loads the network and the cache, and a stream the HBM controllers. */
  public enum Load {
    GEMM("op: gemm, m: 4096, n: 4096, k: 1024"),
    STREAM("op: compute, bytes: 128 MiB");

    private final String keys;

    Load(String keys) {
      this.keys = keys;
    }
  }

  @Param({"dgx-h100", "gb200-nvl72"})
  public String preset = "dgx-h100";

  @Param public Load kernel = Load.GEMM;

  @Benchmark
  public Result besideAnAllGather() {
    return Scenario.parse(
            """
            machine: {preset: %s, ranks: 8}
            fidelity: cycle
            workload: {ops: [{id: work, %s}, {id: gather, op: all-gather, size: 16 MiB}]}
            """
                .formatted(preset, kernel.keys))
        .onThreads(1)
        .run();
  }
}
