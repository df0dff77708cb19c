package io.acesim.sweep;

import io.acesim.core.input.FileGuard;
import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Small sweeps whose times are known without a simulator. */
final class Fixtures {
  /** One kernel that takes {@code workload.ops.0.time}. */
  static final String ONE_KERNEL =
      "scenario: {workload: {ops: [{id: k, op: compute, time: 1 ms}]}}\n";

  static final String KERNEL_TIME = "workload.ops.0.time";

  /** On the default torus it sends 0.375 bytes on each outer ring for each of its 64 MiB. */
  static final String ALL_REDUCE =
      "scenario: {workload: {ops: [{id: sum, op: all-reduce, size: 64 MiB}]}}\n";

  static final SweepListener SILENT = new SweepListener() {};

  private Fixtures() {}

  static Sweep sweep(Path folder, String yaml) {
    Path file = folder.resolve("sweep.yaml");
    OutputFiles.replace(file, yaml);
    return Sweep.load(file);
  }

  static SweepRun into(Path out, Sweep sweep) {
    return new SweepRun(sweep, out, new LocalWorkers(2), SILENT);
  }

  /** Runs into {@code folder}/out. */
  static Summary run(Path folder, String yaml) {
    return into(folder.resolve("out"), sweep(folder, yaml)).run(Shard.WHOLE);
  }

  static List<String> settings(Sweep sweep, String column) {
    return IntStream.range(0, sweep.size())
        .mapToObj(point -> sweep.settings(point).get(column))
        .toList();
  }

  static List<Double> numbers(List<Row> rows, String column) {
    return rows.stream().map(row -> row.number(column)).toList();
  }

  static String csv(Path out) {
    return TextFiles.read(out.resolve("results.csv"), FileGuard.ANY_FILE);
  }
}
