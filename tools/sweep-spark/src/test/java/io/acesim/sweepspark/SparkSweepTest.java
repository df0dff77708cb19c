package io.acesim.sweepspark;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.FileGuard;
import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import io.acesim.sweep.LocalWorkers;
import io.acesim.sweep.Shard;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import io.acesim.sweep.SweepRun;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pom puts Spark in local mode on the loopback address, without its UI. */
class SparkSweepTest {
  @TempDir Path folder;

  @Test
  void givesTheRowsThatThreadsDoWhateverTheClusterSets() {
    Path file =
        write(
            """
            scenario: {workload: {ops: [{id: sum, op: all-reduce, size: 1 MiB}]}}
            vary: {workload.ops.0.size: {from: 1 MiB, to: 64 MiB}, machine.endpoint.fsms: {from: 4, to: 32}}
            sample: {points: 20}
            variants: [sm, ace]
            objectives: {speedup: max, engine_area_mm2: min}
            """);
    new SweepRun(
            Sweep.load(file),
            folder.resolve("threads"),
            new LocalWorkers(2),
            new SweepListener() {})
        .run(Shard.WHOLE);

    // As a cluster's spark-defaults.conf may. One task's answers are over this limit.
    Map<String, String> cluster =
        Map.of(
            "spark.serializer", "org.apache.spark.serializer.KryoSerializer",
            "spark.kryo.registrationRequired", "true",
            "spark.driver.maxResultSize", "1k");
    cluster.forEach(System::setProperty);
    try {
      assertThat(SparkSweep.execute(file.toString(), "--out", folder.resolve("spark").toString()))
          .isZero();
    } finally {
      cluster.keySet().forEach(System::clearProperty);
    }
    assertThat(TextFiles.read(folder.resolve("spark/results.csv"), FileGuard.ANY_FILE))
        .hasLineCount(41)
        .isEqualTo(TextFiles.read(folder.resolve("threads/results.csv"), FileGuard.ANY_FILE));
  }

  @Test
  void aPointThatAnExecutorRefusesIsWrongInput() {
    Path file = write("scenario: ace-resnet50\nvary: {machine.endpoint.fsms: [16, 1]}");

    assertThat(SparkSweep.execute(file.toString(), "--out", folder.toString())).isEqualTo(2);
    assertThat(TextFiles.read(folder.resolve("points.journal"), FileGuard.ANY_FILE))
        .hasLineCount(1);
  }

  private Path write(String yaml) {
    Path file = folder.resolve("sweep.yaml");
    OutputFiles.replace(file, yaml);
    return file;
  }
}
