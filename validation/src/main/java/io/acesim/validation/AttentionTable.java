package io.acesim.validation;

import io.acesim.core.DataType;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Calls of fused attention, timed alone on real chips: in bursts, unless a row says {@code loop}.
 */
record AttentionTable(Testbed testbed) implements TableKind {
  private static final String TIME = "time_us";
  private static final int MOST_HEADS = 1 << 16;

  @Override
  public String name() {
    return "measured-attention";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of(
        "machine",
        "pass",
        "dtype",
        "batch",
        "q_len",
        "kv_len",
        "heads",
        "kv_heads",
        "head_width",
        "causal");
  }

  @Override
  public List<Metric> figures() {
    return List.of(new Metric("attention", TIME, row -> true, 0.12));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return List.of(FitParameter.SOFTMAX_OVERLAP);
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    return GemmTable.unknownType(row).orElseGet(() -> simulate(row));
  }

  private Supplier<Prediction> simulate(Row row) {
    boolean backward =
        row.get("pass").choice(List.of("forward", "backward", "decode")).equals("backward");
    DataType type = row.get("dtype").choice(DataType.class);
    long batch = GemmTable.extent(row, "batch");
    long queries = GemmTable.extent(row, "q_len");
    int heads = count(row.get("heads"));
    int kvHeads = count(row.get("kv_heads"));
    int headWidth = count(row.get("head_width"));
    int valueWidth = row.find("value_width").map(AttentionTable::count).orElse(headWidth);
    Map<String, Object> attention =
        Documents.map(
            "id",
            "attention",
            "op",
            "attention",
            "batch",
            batch,
            "heads",
            heads,
            "kv_heads",
            kvHeads,
            "queries",
            queries,
            "keys",
            GemmTable.extent(row, "kv_len"),
            "head_width",
            headWidth,
            "value_width",
            valueWidth,
            "causal",
            row.get("causal").bool(),
            "pass",
            backward ? "backward" : "forward",
            "dtype",
            row.text("dtype"));
    var operations = new ArrayList<>(List.of(attention));
    Map<String, Object> keys =
        Documents.map(
            "workload.ops",
            operations,
            "machine.power.burst",
            !row.find("loop").map(Field::bool).orElse(false));
    if (row.text("library").toLowerCase(Locale.ROOT).startsWith("trtllm") && !backward) {
      // Its call begins with a kernel that rotates queries and keys in place and fills the cache.
      double elementBytes = (double) batch * queries * type.bytes();
      double cached = elementBytes * kvHeads * (headWidth + valueWidth);
      double packed = elementBytes * heads * headWidth + cached;
      operations.add(
          0,
          Documents.map(
              "id",
              "rotate",
              "op",
              "compute",
              "read_bytes",
              (long) packed,
              "write_bytes",
              (long) (packed + cached)));
      attention.put("after", List.of("rotate"));
      keys.put(FitParameter.SOFTMAX_OVERLAP.key(), 0);
    }
    return testbed.simulate(
        row, keys, scenario -> new Prediction.Values(Map.of(TIME, 1e6 * scenario.run().seconds())));
  }

  private static int count(Field cell) {
    return cell.integer(1, MOST_HEADS);
  }
}
