package io.acesim.benchmarks;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** How a run's cost grows when one thing about it is ten and a hundred times larger. */
@State(Scope.Thread)
@Fork(
    value = 1,
    jvmArgsAppend = {
      "-Xms1g",
      "-Xmx1g",
      "-XX:+UseSerialGC",
      "-XX:-UseG1GC",
      "-XX:-UseParallelGC",
      "-XX:-UseZGC",
      "-XX:-UseShenandoahGC"
    })
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 3, time = 1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ScalingBenchmark {
  /** What grows, from 1,000 operations, 64 unfolded ranks or 1,000 iterations. */
  public enum Growing {
    OPERATIONS,
    RANKS,
    ITERATIONS,
    /** Folded to one, so that the cost is that of laying an all-to-all on a long torus. */
    ALL_TO_ALL_RANKS
  }

  @Param public Growing growing = Growing.OPERATIONS;

  @Param({"1", "10", "100"})
  public int times;

  private String yaml = "";

  @Setup
  public void write() {
    yaml =
        switch (growing) {
          case OPERATIONS -> "workload:\n  ops: " + layers(500 * times);
          case RANKS ->
              "machine: {fabric: {shape: %s}}\nfold: false\nworkload:\n  ops: %s"
                  .formatted(torus(), layers(10));
          case ALL_TO_ALL_RANKS ->
              "machine: {ranks: %s}\nworkload:\n  ops: [{id: swap, op: all-to-all, size: 1 MB}]"
                  .formatted(2560 * times);
          case ITERATIONS ->
              "workload:\n  ops: [{id: steps, op: loop, count: %s, ops: %s}]"
                  .formatted(1000 * times, layers(1));
        };
  }

  /** From the text, so that reading and checking count too. */
  @Benchmark
  public Result run() {
    return Scenario.parse("collectives: {algorithm: ring}\n" + yaml).run();
  }

  private String torus() {
    return times == 1 ? "4x4x4" : times == 10 ? "8x8x10" : "16x20x20";
  }

  /** A chain of kernels, each with an all-reduce that runs beside the next. */
  private static String layers(int count) {
    var ops = new StringJoiner(",\n    ", "[", "]");
    for (int i = 0; i < count; i++) {
      ops.add(
          "{id: k%s, op: compute, flops: 1e9, bytes: %s MB, after: [%s]}"
              .formatted(i, 64 + i % 7, i == 0 ? "" : "k" + (i - 1)));
      ops.add("{id: c%s, op: all-reduce, size: 1 MiB, after: [k%s]}".formatted(i, i));
    }
    return ops.toString();
  }
}
