package io.acesim.validation;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Matrix products timed alone on real chips: in short bursts, unless a row says {@code loop}. */
record GemmTable(Testbed testbed) implements TableKind {
  static final String LONG_GEMMS = "GEMMs from 20 us";

  private static final String TIME = "time_us";

  /** Below this, a kernel's time is mostly its launch. */
  private static final double SHORT_US = 20;

  @Override
  public String name() {
    return "measured-gemm";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of("machine", "dtype", "m", "n", "k");
  }

  @Override
  public List<Metric> figures() {
    Predicate<Row> isShort = row -> Metric.cell(row, TIME).orElse(0.0) < SHORT_US;
    return List.of(
        new Metric(LONG_GEMMS, TIME, isShort.negate(), 0.10),
        new Metric("shorter GEMMs", TIME, isShort, 0.25));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return List.of(
        FitParameter.EFFICIENCY,
        FitParameter.MATRIX_ENERGY,
        FitParameter.EPILOGUE,
        FitParameter.KERNEL_LAUNCH,
        FitParameter.FP8_RATE);
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    Map<String, Object> gemm = operation(row);
    boolean burst = !row.find("loop").map(Field::bool).orElse(false);
    return unknownType(row)
        .orElseGet(
            () ->
                testbed.simulate(
                    row,
                    Map.of("workload.ops", List.of(gemm), "machine.power.burst", burst),
                    scenario ->
                        new Prediction.Values(Map.of(TIME, 1e6 * scenario.run().seconds()))));
  }

  static Map<String, Object> operation(Row row) {
    return Documents.map(
        "id",
        "gemm",
        "op",
        "gemm",
        "m",
        extent(row, "m"),
        "n",
        extent(row, "n"),
        "k",
        extent(row, "k"),
        "dtype",
        row.get("dtype").text());
  }

  static Optional<Supplier<Prediction>> unknownType(Row row) {
    String type = row.get("dtype").text();
    return Names.find(DataType.class, type).isPresent()
        ? Optional.empty()
        : Optional.of(Testbed.skip("products of type " + type + " are not modelled"));
  }

  static long extent(Row row, String column) {
    return row.get(column).whole(1, 1L << 40);
  }
}
