package io.acesim.benchmarks;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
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

/**
 * Training steps on 1,024 GPUs, whose graphs and groups are already known. What reuse gains is
 * {@link #everyOperation} over {@link #reused}, and a point's check costs {@link #validated}.
 */
@State(Scope.Thread)
@Fork(
    value = 1,
    jvmArgsAppend = {
      "-XX:+UseSerialGC",
      "-XX:-UseG1GC",
      "-XX:-UseParallelGC",
      "-XX:-UseZGC",
      "-XX:-UseShenandoahGC"
    })
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 3, time = 2)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ReuseBenchmark {
  /** What runs beside the layers. */
  public enum Beside {
    GRADIENT_BUCKETS("tp: 8, pp: 8, zero: 1, global_batch: 1024"),
    SENDS("tp: 8, pp: 8, virtual_stages: 2, zero: 1, global_batch: 1024"),
    PREFETCHES("tp: 8, zero: 3, global_batch: 4096");

    private final String keys;

    Beside(String keys) {
      this.keys = keys;
    }
  }

  @Param public Beside beside = Beside.GRADIENT_BUCKETS;

  @Benchmark
  public Result reused() {
    return step().run();
  }

  /** The same folded ranks, for an observer that must see all that they run. */
  @Benchmark
  public Result everyOperation() {
    return ScenarioAccess.run(step(), new RunObserver() {});
  }

  @Benchmark
  public void validated() {
    step().validate();
  }

  private Scenario step() {
    return Scenario.parse(
        "{machine: {preset: dgx-a100, ranks: 1024}, workload: {model: gpt3-175b, %s}}"
            .formatted(beside.keys));
  }
}
