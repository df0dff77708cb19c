package io.acesim.benchmarks;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The jobs that ASTRA-sim is timed on, and two that are larger, in a 1 GiB heap. */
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
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class LargeJobsBenchmark {
  private static final String TORUS_ALL_REDUCE =
      """
      machine: {fabric: {shape: 16x16x16}}
      collectives: {algorithm: ring}
      workload: {ops: [{id: sum, op: all-reduce, size: 64 MiB}]}
      """;

  /** A scenario. */
  public enum Job {
    RESNET_TABLE_128(
        """
        machine: {fabric: {shape: 4x8x4}}
        collectives: {algorithm: ring}
        workload: {model: resnet50-table}
        """),
    ALL_REDUCE_4096(TORUS_ALL_REDUCE),
    ALL_REDUCE_4096_UNFOLDED(TORUS_ALL_REDUCE + "fold: false"),
    NCCL_ALL_REDUCE_16384(
        """
        machine: {preset: dgx-h100, ranks: 16384}
        workload: {ops: [{id: sum, op: all-reduce, size: 64 MiB}]}
        """),
    ALL_TO_ALL_2048(
        """
        machine: {preset: dgx-h100, ranks: 2048}
        workload: {ops: [{id: swap, op: all-to-all, size: 64 MiB}]}
        """),
    LLAMA_405B_16384(
        """
        machine: {preset: dgx-h100, ranks: 16384}
        workload: {model: llama3-405b, global_batch: 2048, micro_batch: 1, seq: 8192, tp: 8, pp: 16, zero: 1}
        """);

    private final String yaml;

    Job(String yaml) {
      this.yaml = yaml;
    }
  }

  @Param public Job job = Job.RESNET_TABLE_128;

  private final NewFabric fabric = new NewFabric();

  @Benchmark
  public Result run() {
    return fabric.run(Scenario.parse(job.yaml));
  }
}
