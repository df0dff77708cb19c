package io.acesim.validation;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Division;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** One chip's time, clock and power in a loop of one kernel, or of nothing. */
record PowerTable(Testbed testbed) implements TableKind {
  private static final String TIME = "time_us";
  private static final String WATTS = "power_w";
  private static final String CLOCK = "clock_mhz";

  /** Fitted to B300's products of constants. Zeros switch no more than those. */
  private static final double UNCHANGING_SWITCHING = 0.2;

  private static final Map<String, Double> SWITCHING =
      Map.of(
          "random",
          1.0,
          "ramp",
          1.0,
          "constant",
          UNCHANGING_SWITCHING,
          "zeros",
          UNCHANGING_SWITCHING);

  @Override
  public String name() {
    return "measured-power";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of("machine", "kernel", "dtype", "m", "n", "k", "data", "cap_w");
  }

  @Override
  public List<Metric> figures() {
    return List.of(
        new Metric("time in a loop", TIME, row -> true, 0.10),
        new Metric("watts", WATTS, row -> true, 0.10),
        new Metric("clock", CLOCK, row -> true, Metric.NO_TARGET));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return List.of(FitParameter.MATRIX_ENERGY, FitParameter.VECTOR_ENERGY, FitParameter.HBM_ENERGY);
  }

  @Override
  public Supplier<Prediction> read(Row measured) {
    // Here the column is a result. The limit, which other tables give in it, is cap_w.
    var cells = new HashMap<>(measured.cells());
    cells.remove(WATTS);
    var row = new Row(measured.origin(), cells);
    String kernel = row.get("kernel").choice(List.of("idle", "gemm", "stream"));
    Map<String, Object> keys =
        Documents.map("machine.ranks", 1, "workload.ops", List.of(operation(row, kernel)));
    row.find("cap_w").ifPresent(cap -> keys.put("machine.power.limit", cap.number(1, 1e6) + " W"));
    row.find("data")
        .map(data -> data.choice(SWITCHING.keySet().stream().sorted().toList()))
        .ifPresent(
            data -> keys.put("machine.power.switching", requireNonNull(SWITCHING.get(data))));
    Optional<Double> lockHz = row.find("lock_mhz").map(lock -> 1e6 * lock.number(1, 1e5));
    return testbed.simulate(
        row,
        keys,
        scenario -> {
          Result result = lockHz.map(hz -> locked(scenario, hz)).orElse(scenario).run();
          var values = new LinkedHashMap<String, Number>();
          if (!kernel.equals("idle")) {
            values.put(TIME, 1e6 * result.seconds());
          }
          values.put(CLOCK, result.power().clockHz() / 1e6);
          if (result.cost().known()) {
            values.put(WATTS, result.power().meanWatts());
          }
          return new Prediction.Values(values);
        });
  }

  private static Scenario locked(Scenario scenario, double hz) {
    return scenario.with("machine.power.max_clock", Math.round(hz) + " Hz");
  }

  private static Map<String, Object> operation(Row row, String kernel) {
    if (kernel.equals("idle")) {
      return Documents.map("id", kernel, "op", "delay", "time", "1 us");
    } else if (kernel.equals("stream")) {
      long bytes = row.get("bytes").bytes();
      double flops = bytes * row.find("flops_per_byte").map(f -> f.number(0, 1e6)).orElse(0.0);
      return Documents.map(
          "id",
          kernel,
          "op",
          "compute",
          "read_bytes",
          bytes,
          "write_bytes",
          0,
          "flops",
          flops,
          "pipe",
          "vector");
    }
    Map<String, Object> gemm = GemmTable.operation(row);
    switch (row.text("dtype").toLowerCase(Locale.ROOT)) {
      case "16-bit" -> gemm.put("dtype", "fp16");
      case "fp8-block" -> gemm.put("dtype", "fp8");
      case "fp4", "nvfp4", "mxfp4" -> {
        // Two 4-bit values take the bytes and the cycles of one 8-bit value.
        gemm.put("dtype", "fp8");
        gemm.put("k", Division.ceil(GemmTable.extent(row, "k"), 2));
      }
      default -> {}
    }
    return gemm;
  }
}
