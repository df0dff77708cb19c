package io.acesim.validation;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A product and the collective that feeds or follows it: in turn, and overlapped in a piece for
 * each rank. They are timed in a long loop, unless a row's {@code loop} is false.
 */
record CutProductTable(Testbed testbed) implements TableKind {
  private static final String SERIAL = "serial_us";
  private static final String OVERLAPPED = "overlapped_us";
  private static final String GATHER_FIRST = "all_gather-gemm";

  @Override
  public String name() {
    return "measured-tp-overlap";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of("machine", "ranks", "pattern", "dtype", "m", "n", "k", "bytes", "method");
  }

  @Override
  public List<Metric> figures() {
    return List.of(
        new Metric("product and collective in turn", SERIAL, row -> true, 0.12),
        new Metric("overlapped in pieces", OVERLAPPED, row -> true, 0.15));
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    boolean gathers =
        row.get("pattern")
            .choice(List.of(GATHER_FIRST, "gemm-reduce_scatter"))
            .equals(GATHER_FIRST);
    boolean fused = row.get("method").choice(List.of("async-tp", "fused")).equals("fused");
    int ranks = row.get("ranks").integer(1, CollectiveTable.RANK_LIMIT);
    Map<String, Object> product = GemmTable.operation(row);
    Map<String, Object> collective =
        Documents.map(
            "id",
            "collective",
            "op",
            gathers ? "all-gather" : "reduce-scatter",
            "size",
            row.get("bytes").bytes());
    Map<String, Object> productPieces =
        with(product, "chunks", ranks, "launch", fused ? "once" : "each");
    Map<String, Object> collectivePieces = with(collective, "chunks", ranks);

    Map<String, Object> machine = testbed.ranks(row);
    machine.put("machine.power.burst", !row.find("loop").map(Field::bool).orElse(true));
    List<Map<String, Object>> serial =
        gathers ? chain(collective, "after", product) : chain(product, "after", collective);
    List<Map<String, Object>> overlapped =
        gathers
            ? chain(collectivePieces, "after_each", productPieces)
            : chain(productPieces, "after_each", collectivePieces);
    List<Supplier<Prediction>> runs =
        List.of(
            time(row, "gemm_us", with(machine, "workload.ops", List.of(product))),
            time(row, "comm_us", with(machine, "workload.ops", List.of(collective))),
            time(row, SERIAL, with(machine, "workload.ops", serial)),
            time(
                row,
                OVERLAPPED,
                with(machine, "workload.ops", overlapped, "machine.endpoint.kind", "dma")));
    return GemmTable.unknownType(row).orElse(() -> together(runs));
  }

  private Supplier<Prediction> time(Row row, String column, Map<String, Object> keys) {
    return testbed.simulate(
        row,
        keys,
        scenario -> new Prediction.Values(Map.of(column, 1e6 * scenario.run().seconds())));
  }

  /** The values of all runs, or the reason for which one is skipped. */
  private static Prediction together(List<Supplier<Prediction>> runs) {
    var all = new LinkedHashMap<String, Number>();
    for (Supplier<Prediction> run : runs) {
      Prediction prediction = run.get();
      if (!(prediction instanceof Prediction.Values values)) {
        return prediction;
      }
      all.putAll(values.byColumn());
    }
    return new Prediction.Values(all);
  }

  private static List<Map<String, Object>> chain(
      Map<String, Object> first, String waits, Map<String, Object> second) {
    return List.of(first, with(second, waits, List.of(String.valueOf(first.get("id")))));
  }

  private static Map<String, Object> with(Map<String, Object> keys, Object... more) {
    var all = new LinkedHashMap<>(keys);
    all.putAll(Documents.map(more));
    return all;
  }
}
