package io.acesim.benchmarks;

import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.graph.Graph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Reads and checks a long chain in each format, in a 3 GiB heap. Each reading is a new JVM's first,
 * as a user's is. The baseline is the same format at a tenth of the size.
 */
@State(Scope.Benchmark)
@Fork(
    value = 3,
    jvmArgsAppend = {
      "-Xmx3g",
      "-XX:+UseSerialGC",
      "-XX:-UseG1GC",
      "-XX:-UseParallelGC",
      "-XX:-UseZGC",
      "-XX:-UseShenandoahGC"
    })
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
public class ReaderBenchmark {
  @Param public LongChain format = LongChain.YAML;

  @Param({"100000", "1000000"})
  public int ops;

  private Path file = Path.of("");

  @Setup
  public void write() throws IOException {
    file = Files.createTempFile("chain", ".workload");
    format.write(file, ops);
  }

  @TearDown
  public void delete() throws IOException {
    Files.delete(file);
  }

  @Benchmark
  public Graph read() {
    Origin origin = Origin.named("benchmark");
    Graph graph =
        Workloads.read(
            new Field(
                "workload",
                new Node.Mapping(
                    Map.of("file", new Node.Scalar(file.toString(), true, origin)), origin),
                FileGuard.ANY_FILE),
            List.of(LongChain.RANKS));
    if (graph.ops().size() < ops) {
      throw new IllegalStateException("only " + graph.ops().size() + " operations were read");
    }
    return graph;
  }
}
