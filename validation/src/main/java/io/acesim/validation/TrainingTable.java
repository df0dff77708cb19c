package io.acesim.validation;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InfeasibleException;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Scenario;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Measured training steps of transformers. Where a row does not name its software, that follows
 * from the settings that it has.
 */
record TrainingTable(Testbed testbed) implements TableKind {
  private static final String TIME = "iteration_s";
  private static final int CHUNK_LIMIT = 64;

  /** Columns that are workload keys of the same name. */
  private static final List<String> KEYS =
      List.of(
          "layers",
          "hidden",
          "heads",
          "kv_heads",
          "ffn",
          "vocab",
          "seq",
          "global_batch",
          "micro_batch",
          "tp",
          "pp",
          "dp",
          "virtual_stages",
          "sequence_parallel",
          "recompute",
          "attention",
          "dtype",
          "software",
          "tp_chunks");

  private static final Map<String, Map<String, Object>> FAMILIES =
      Map.of(
          "gpt", Documents.map("tied", true, "bias", "all", "dropout", true),
          "mpt", Documents.map("tied", true),
          "llama", Documents.map("gated", true, "norm", "rms", "rotary", true));

  @Override
  public String name() {
    return "measured-training";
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
        "seq",
        "global_batch",
        "micro_batch",
        "tp",
        "pp");
  }

  @Override
  public List<Metric> figures() {
    return List.of(new Metric("training steps", TIME, row -> true, 0.08));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return List.of(FitParameter.CONTINUOUS);
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    var workload = new LinkedHashMap<String, Object>(family(row));
    workload.put("model", "transformer");
    workload.put("zero", zero(row));
    workload.putAll(software(row));
    KEYS.forEach(key -> row.find(key).ifPresent(cell -> workload.put(key, cell.text())));
    Map<String, Object> keys =
        Documents.map("machine.ranks", row.get("ranks").integer(1, 1 << 20), "workload", workload);
    return testbed.simulate(row, keys, TrainingTable::step);
  }

  /** A measured row did run, so one that seems not to fit is timed and the miss is reported. */
  private static Prediction step(Scenario scenario) {
    try {
      return new Prediction.Values(Map.of(TIME, scenario.run().seconds()));
    } catch (InfeasibleException refusal) {
      long neededBytes = refusal.neededBytes().orElseThrow(() -> refusal);
      Scenario larger = scenario.with("machine.hbm.capacity", neededBytes + " B");
      return new Prediction.Values(Map.of(TIME, larger.run().seconds()), refusal.neededBytes());
    }
  }

  /** Of an unknown family, a model is like GPT if its feed-forward layer is four times as wide. */
  private static Map<String, Object> family(Row row) {
    String model = row.get("model").text().toLowerCase(Locale.ROOT);
    long wide = 4L * row.get("hidden").integer(1, Integer.MAX_VALUE);
    boolean likeGpt = row.find("ffn").map(ffn -> ffn.whole(1, Long.MAX_VALUE) == wide).orElse(true);
    return requireNonNull(
        FAMILIES.get(
            FAMILIES.keySet().stream()
                .filter(model::startsWith)
                .findFirst()
                .orElse(likeGpt ? "gpt" : "llama")));
  }

  private static Map<String, Object> software(Row row) {
    String software = row.text("software");
    if (software.isEmpty()) {
      software =
          zero(row) >= 2
              ? "pytorch"
              : row.text("attention").equalsIgnoreCase("unfused") ? "megatron-2022" : "megatron";
    }
    // Transformer Engine overlaps a product with a ring of exchanges, one for each rank.
    int chunks =
        software.equalsIgnoreCase("megatron")
            ? Math.min(CHUNK_LIMIT, row.get("tp").integer(1, 1 << 20))
            : 1;
    return Documents.map("software", software, "tp_chunks", chunks);
  }

  private static int zero(Row row) {
    return row.find("zero_stage").map(stage -> stage.integer(0, 3)).orElse(0);
  }
}
