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
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Whole runs at the flow fidelity, from a loaded scenario to its result, in a 256 MiB heap. */
@State(Scope.Thread)
@Fork(
    value = 1,
    jvmArgsAppend = {
      "-Xmx256m",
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
public class IterationBenchmark {
  private final NewFabric fabric = new NewFabric();
  private final Scenario folded = Scenario.load("ace-resnet50");
  private final Scenario unfolded = folded.with("fold", "false");
  private final Scenario modest = allReduce("64 MiB");
  private final Scenario huge = allReduce("64 GiB");
  private final Scenario table =
      folded.with("workload", "{model: resnet50-table}").with("machine.fabric.shape", "4x8x4");
  private long points;

  @Benchmark
  public Result resNet50Folded() {
    return fabric.run(folded);
  }

  /** As in a sweep: 40 engines, each met again with another compute time. */
  @Benchmark
  public Result tablePointOfASweep() {
    points++;
    return table
        .with("machine.endpoint.fsms", Long.toString(4 + 4 * (points % 8)))
        .with("machine.endpoint.sram", (1 << (points / 8 % 5)) + " MiB")
        .with("workload.compute_time", (500 + points / 40 % 1500) + " us")
        .run();
  }

  @Benchmark
  public Result resNet50Unfolded() {
    return fabric.run(unfolded);
  }

  @Benchmark
  public Result allReduce64MiB() {
    return fabric.run(modest);
  }

  @Benchmark
  public Result allReduce64GiB() {
    return fabric.run(huge);
  }

  private static Scenario allReduce(String size) {
    return Scenario.parse("workload: {ops: [{id: grads, op: all-reduce, size: " + size + "}]}");
  }
}
