package io.acesim.validation;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.MatrixUnit;
import io.acesim.core.compute.cycle.StallFreeRun;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;

/** SCALE-Sim's runs of one GEMM on one systolic array. */
final class SystolicTable implements TableKind {
  private static final String BANDWIDTH = "dram_words_per_cycle";
  private static final int SIDE_LIMIT = 1 << 12;
  private static final int EXTENT_LIMIT = 1 << 24;
  private static final double FOLD_LIMIT = 1e8;

  @Override
  public String name() {
    return "systolic";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of("array_rows", "array_cols", "dataflow", "M", "N", "K");
  }

  @Override
  public List<Metric> figures() {
    return List.of(
        new Metric("cycles", "total_cycles", row -> row.find(BANDWIDTH).isEmpty(), 0.005));
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    var array =
        new MatrixUnit.SystolicArray(
            row.get("array_rows").integer(1, SIDE_LIMIT),
            row.get("array_cols").integer(1, SIDE_LIMIT),
            row.get("dataflow").choice(MatrixUnit.Dataflow.class));
    // SCALE-Sim's words are one byte.
    var gemm =
        new Kernel.Gemm(extent(row, "M"), extent(row, "N"), extent(row, "K"), 1, DataType.FP8);
    if (row.find(BANDWIDTH).isPresent()) {
      return () ->
          new Prediction.Skipped(
              "SCALE-Sim's three private DRAM ports are not modelled; here arrays stall on the chip's own memory");
    } else if (gemm.flops() / array.flopsPerCycle() / Math.min(gemm.k(), array.rows())
        > FOLD_LIMIT) {
      return () -> new Prediction.Skipped("it is over the limit of 1e8 folds");
    }
    return () -> {
      // SCALE-Sim reports the number of the last cycle, counted from 0.
      long cycles = StallFreeRun.cycles(gemm, array, 1, Long.MAX_VALUE) - 1;
      var values = new LinkedHashMap<String, Number>();
      values.put("total_cycles", cycles);
      values.put("stall_cycles", 0);
      values.put("compute_cycles", cycles);
      values.put(
          "overall_util_pct", 100 * gemm.flops() / array.flopsPerCycle() / Math.max(1, cycles));
      return new Prediction.Values(values);
    };
  }

  private static long extent(Row row, String column) {
    return row.get(column).integer(1, EXTENT_LIMIT);
  }
}
