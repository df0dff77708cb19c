package io.acesim.validation;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InfeasibleException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.simulator.Scenario;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The scenario that a row of measured training steps describes. */
record TrainingRow(Row row) {
  static final String TIME = "iteration_s";

  static final List<String> REQUIRED_COLUMNS =
      List.of(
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

  private static final int CHUNK_LIMIT = 64;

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
          "seq",
          "global_batch",
          "micro_batch",
          "tp",
          "cp",
          "cp_exchange",
          "pp",
          "dp",
          "ep",
          "expert_tp",
          "ep_overlap",
          "node_limit",
          "shards",
          "virtual_stages",
          "sequence_parallel",
          "recompute",
          "attention",
          "dtype",
          "gradient_dtype",
          "software",
          "attention_kernel",
          "tp_chunks");

  /** What the columns do not say of a model, by the start of its name. */
  private static final Map<String, Map<String, Object>> FAMILIES =
      Map.of(
          "gpt", Documents.map("tied", true, "bias", "all", "dropout", true),
          "mpt", Documents.map("tied", true),
          "nemotron", Documents.map("rotary", true),
          "maxtext", Documents.map("norm", "rms", "rotary", true),
          "llama", Documents.map("gated", true, "norm", "rms", "rotary", true),
          "qwen3", Documents.map("gated", true, "norm", "rms", "rotary", true, "qk_norm", true),
          "deepseek-v3", Documents.map("model", "deepseek-v3"));

  /** {@code unstated} has workload keys for what the row's columns leave open. */
  Map<String, Object> keys(Testbed testbed, Map<String, Object> unstated) {
    var workload = new LinkedHashMap<String, Object>();
    workload.put("model", "transformer");
    workload.putAll(family());
    workload.putAll(unstated);
    workload.put("zero", zero());
    row.find("tp_overlap")
        .ifPresent(overlaps -> workload.put("tp_chunks", overlaps.bool() ? ringChunks() : 1));
    // Whether 1F1B is interleaved follows from virtual_stages.
    row.find("schedule")
        .map(Field::text)
        .filter(schedule -> !schedule.equalsIgnoreCase("interleaved"))
        .ifPresent(schedule -> workload.put("pipeline_schedule", schedule));
    KEYS.forEach(key -> row.find(key).ifPresent(cell -> workload.put(key, cell.text())));
    Map<String, Object> keys =
        Documents.map("machine.ranks", row.get("ranks").integer(1, 1 << 20), "workload", workload);
    row.find("ranks_per_node").ifPresent(unused -> keys.putAll(testbed.ranks(row)));
    // HybridEP is a branch of DeepEP, and moves the same tokens.
    row.find("dispatcher")
        .map(cell -> cell.text().toLowerCase(Locale.ROOT))
        .ifPresent(
            name ->
                keys.put("machine.endpoint.library", name.equals("hybridep") ? "deepep" : name));
    return keys;
  }

  int zero() {
    return row.find("zero_stage").map(stage -> stage.integer(0, 3)).orElse(0);
  }

  /** A product overlaps a ring of exchanges, one for each rank. */
  int ringChunks() {
    return Math.min(CHUNK_LIMIT, row.get("tp").integer(1, 1 << 20));
  }

  /** A measured row did run, so one that seems not to fit is timed and the miss is reported. */
  static Prediction timed(Scenario scenario, String column, double perSecond) {
    try {
      return new Prediction.Values(Map.of(column, perSecond * scenario.run().seconds()));
    } catch (InfeasibleException refusal) {
      long neededBytes = refusal.neededBytes().orElseThrow(() -> refusal);
      Scenario larger = scenario.with("machine.hbm.capacity", neededBytes + " B");
      return new Prediction.Values(
          Map.of(column, perSecond * larger.run().seconds()), refusal.neededBytes());
    }
  }

  /** Of an unknown family, a model is like Llama if it is gated, and otherwise like GPT. */
  Map<String, Object> family() {
    String model = row.get("model").text().toLowerCase(Locale.ROOT);
    long wide = 4L * row.get("hidden").integer(1, Integer.MAX_VALUE);
    boolean gated =
        row.find("gated")
            .map(Field::bool)
            .or(() -> row.find("ffn").map(ffn -> ffn.whole(1, Long.MAX_VALUE) != wide))
            .orElse(false);
    return requireNonNull(
        FAMILIES.get(
            FAMILIES.keySet().stream()
                .filter(model::startsWith)
                .findFirst()
                .orElse(gated ? "llama" : "gpt")));
  }
}
