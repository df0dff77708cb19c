package io.acesim.benchmarks;

import io.acesim.sweep.LocalWorkers;
import io.acesim.sweep.Shard;
import io.acesim.sweep.Summary;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import io.acesim.sweep.SweepRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * A whole sweep, from reading its file to writing its report, by the number of threads. The JVM is
 * warm, since a cold one's compilers take a core of their own. Run it from the checkout's root.
 */
@Fork(
    value = 1,
    jvmArgsAppend = {
      "-XX:+UseSerialGC",
      "-XX:-UseG1GC",
      "-XX:-UseParallelGC",
      "-XX:-UseZGC",
      "-XX:-UseShenandoahGC"
    })
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 3)
@Measurement(iterations = 4)
@State(Scope.Thread)
public class SweepBenchmark {
  @Param({"examples/sweeps/resnet50-1000.yaml", "examples/sweeps/gpt3-144.yaml"})
  public String file = "";

  @Param({"1", "2"})
  public int threads;

  private Path folder = Path.of("");

  /** A new folder, so that no point is reused. */
  @Setup(Level.Iteration)
  public void makeFolder() throws IOException {
    folder = Files.createTempDirectory("acesim-sweep");
  }

  @Benchmark
  public Summary sweep() {
    return new SweepRun(
            Sweep.load(Path.of(file)), folder, new LocalWorkers(threads), new SweepListener() {})
        .run(Shard.WHOLE);
  }

  @TearDown(Level.Iteration)
  public void removeFolder() throws IOException {
    try (Stream<Path> written = Files.list(folder)) {
      for (Path each : written.toList()) {
        Files.delete(each);
      }
    }
    Files.delete(folder);
  }
}
