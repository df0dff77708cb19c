package io.acesim.simulator;

import io.acesim.core.input.Documents;
import io.acesim.core.output.OutputFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Builds one rank's profiler trace. Times are microseconds, and arguments alternate with keys. */
final class TraceText {
  private final int rank;
  private final Map<String, Object> document;
  private final List<Object> events = new ArrayList<>();

  TraceText(int rank, int worldSize) {
    this.rank = rank;
    document =
        Documents.map("distributedInfo", Documents.map("rank", rank, "world_size", worldSize));
  }

  /** The profiler's arguments for a call on bytes. */
  static Object[] call(String name, long bytes, Object... more) {
    var all =
        new ArrayList<>(
            List.<Object>of("Collective name", name, "dtype", "Byte", "In msg nelems", bytes));
    all.addAll(List.of(more));
    return all.toArray();
  }

  TraceText on(String gpu, int units, int gibibytes) {
    document.put(
        "deviceProperties",
        List.of(
            Documents.map("name", gpu, "numSms", units, "totalGlobalMem", (long) gibibytes << 30)));
    return this;
  }

  TraceText range(String name, double at, double duration, Object... args) {
    return event("cpu_op", name, at, duration, Documents.map(args));
  }

  /** An operator on 16-bit tensors, around a launch at this time. */
  TraceText operator(String name, double at, List<?>... shapes) {
    return range(
        name,
        at,
        1,
        "Input Dims",
        List.of(shapes),
        "Input type",
        Collections.nCopies(shapes.length, "c10::BFloat16"));
  }

  TraceText kernel(
      String name, int stream, double launchedAt, double at, double duration, Object... args) {
    return launch(launchedAt, 0.5).unlaunched(name, stream, at, duration, args);
  }

  /** The call that launches the next kernel. */
  TraceText launch(double at, double duration) {
    return event(
        "cuda_runtime",
        "cudaLaunchKernel",
        at,
        duration,
        Documents.map("correlation", events.size() + 1));
  }

  TraceText unlaunched(String name, int stream, double at, double duration, Object... args) {
    Map<String, Object> all = Documents.map(args);
    all.putAll(Map.of("device", 0, "stream", stream, "correlation", events.size()));
    return event("kernel", name, at, duration, all);
  }

  Path writeIn(Path folder) {
    return write(folder.resolve("rank" + rank + ".json"));
  }

  Path write(Path file) {
    document.put("traceEvents", events);
    OutputFiles.replace(file, Documents.json(document));
    return file;
  }

  /** With this as the workload of a machine. */
  Scenario runOn(Scenario machine, Path folder) {
    return machine.with("workload", Documents.jsonLine(Map.of("file", writeIn(folder).toString())));
  }

  static Scenario preset(String name, int ranks) {
    return Scenario.parse("machine: {preset: %s, ranks: %s}".formatted(name, ranks));
  }

  private TraceText event(
      String category, String name, double at, double duration, Map<String, Object> args) {
    events.add(
        Documents.map(
            "ph", "X", "cat", category, "name", name, "tid", 1, "ts", at, "dur", duration, "args",
            args));
    return this;
  }
}
