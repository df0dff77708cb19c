package io.acesim.validation;

import io.acesim.core.input.Documents;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Measured prefills, decode steps and whole generations. */
record InferenceTable(Testbed testbed) implements TableKind {
  private static final String TIME = "time_ms";
  private static final int LENGTH_LIMIT = 1 << 23;

  /** Columns that are workload keys of the same name. */
  private static final List<String> KEYS =
      List.of(
          "layers",
          "hidden",
          "heads",
          "kv_heads",
          "head_width",
          "ffn",
          "vocab",
          "gated",
          "tied",
          "experts",
          "experts_per_token",
          "expert_ffn",
          "dtype",
          "kv_dtype",
          "tp",
          "pp",
          "ep");

  private enum Phase {
    PREFILL,
    DECODE,
    GENERATE
  }

  private enum Communication {
    MULTIMEM,
    NCCL,
    REMOVED,
    OVERLAPPED
  }

  @Override
  public String name() {
    return "measured-inference";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of(
        "machine",
        "ranks",
        "model",
        "layers",
        "hidden",
        "heads",
        "tp",
        "phase",
        "batch",
        "input_len",
        "output_len");
  }

  @Override
  public List<Metric> figures() {
    return List.of(new Metric("inference", TIME, row -> true, 0.10));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return List.of(FitParameter.KERNEL_LAUNCH);
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    return testbed.simulate(row, keys(row), scenario -> TrainingRow.timed(scenario, TIME, 1e3));
  }

  Map<String, Object> keys(Row row) {
    Phase phase = row.get("phase").choice(Phase.class);
    int input = row.get("input_len").integer(1, LENGTH_LIMIT);
    int output = row.get("output_len").integer(1, LENGTH_LIMIT);
    Map<String, Object> workload = Documents.map("model", "transformer");
    workload.putAll(new TrainingRow(row).family());
    KEYS.forEach(key -> row.find(key).ifPresent(cell -> workload.put(key, cell.text())));
    workload.put("mode", phase.name().toLowerCase(Locale.ROOT));
    workload.put("global_batch", row.get("batch").text());
    // The mean decode step sees half of the output.
    workload.put("seq", phase == Phase.DECODE ? input + output / 2 : input);
    if (phase == Phase.GENERATE) {
      workload.put("output_tokens", output);
    }
    workload.put("software", software(row.text("software").toLowerCase(Locale.ROOT)));
    Map<String, Object> keys = Documents.map("workload", workload);
    keys.putAll(testbed.ranks(row));
    // A server's own all-reduce loads and stores its peers' memory, as symmetric kernels do.
    Communication kind =
        row.find("comm")
            .map(cell -> cell.choice(Communication.class))
            .orElse(Communication.MULTIMEM);
    if (kind == Communication.REMOVED) {
      keys.put("machine.endpoint.kind", "ideal");
      keys.put("machine.fabric.dimensions.0.bandwidth", "1000000 GB/s");
      keys.put("machine.fabric.dimensions.0.latency", "1 ns");
    } else if (kind != Communication.NCCL) {
      keys.put("machine.endpoint.library", "nccl-symmetric");
    }
    if (kind == Communication.OVERLAPPED) {
      workload.put("split_tokens", true);
      workload.put("sequence_parallel", true);
    }
    return keys;
  }

  /** A cell names a server and its version. Other servers are taken to be like vLLM. */
  private static String software(String server) {
    if (server.matches("trtllm-(2023|0\\.[0-6](\\..*)?)")) {
      return "trtllm-2023";
    }
    return server.startsWith("trtllm") ? "trtllm" : "vllm";
  }
}
