package io.acesim.validation;

import io.acesim.core.Time;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Computation beside a collective on real machines, and collectives given few compute units. */
record ContentionTable(Testbed testbed) implements TableKind {
  static final String GEMM_SLOWDOWN = "GEMM's slowdown";

  static final String ALONE = "compute_alone_us";
  private static final String OVERLAPPED = "compute_overlapped_us";
  static final String COMM_ALONE = "comm_alone_us";
  static final String BOTH = "both_us";
  static final String SLOWDOWN = "slowdown";

  /** Where a row gives no size, the collective outlasts the kernel. */
  private static final long COVERING_BYTES = 1L << 40;

  /** Sums the times of the first rank's operations, in microseconds. */
  static final class Timer implements RunObserver {
    double computeAloneUs;
    double computeEndUs;
    double commAloneUs;
    double commEndUs;

    @Override
    public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
      if (kernel.rank() == 0) {
        computeAloneUs += soloPs / 1e6;
        computeEndUs = nowPs / 1e6;
      }
    }

    @Override
    public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
      commAloneUs = soloPs / 1e6;
      commEndUs = nowPs / 1e6;
    }
  }

  /** A run of the computation, the collective or both. */
  record Timed(Timer timer, Result.Power power) {}

  /**
   * The runs that a row can be asked for.
   *
   * @param delayUs of the computation, when both run
   */
  record Runs(
      Supplier<Timed> computation,
      Supplier<Timed> collective,
      Supplier<Timed> both,
      double delayUs) {}

  @Override
  public String name() {
    return "measured-contention";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of(
        "kind",
        "machine",
        "ranks",
        "compute",
        "dtype",
        "m",
        "n",
        "k",
        "collective",
        "bytes",
        "comm_engine",
        "comm_sms");
  }

  @Override
  public List<Metric> figures() {
    Predicate<Row> gemm = row -> is(row, "compute", "gemm");
    Function<Row, Optional<Double>> slowdown =
        row ->
            Metric.cell(row, ALONE)
                .flatMap(
                    alone -> Metric.cell(row, OVERLAPPED).map(overlapped -> overlapped / alone));
    return List.of(
        new Metric(GEMM_SLOWDOWN, SLOWDOWN, gemm, 0.10, slowdown),
        new Metric("GEMM and collective", BOTH, gemm, 0.12),
        new Metric("collective by units", COMM_ALONE, row -> is(row, "kind", "sms"), 0.12),
        new Metric(
            "traced kernel's slowdown",
            SLOWDOWN,
            row -> is(row, "kind", "kernel"),
            Metric.NO_TARGET,
            slowdown),
        new Metric(
            "attention block and collective",
            BOTH,
            row -> is(row, "compute", "attention-block"),
            Metric.NO_TARGET));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return List.of(FitParameter.MATRIX_ENERGY, FitParameter.CHANNEL_RATE, FitParameter.STORES);
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    return read(row, runs -> new Prediction.Values(values(row, runs)));
  }

  Supplier<Prediction> read(Row row, Function<Runs, Prediction> prediction) {
    String kind = row.get("kind").choice(List.of("pair", "sms", "kernel"));
    Map<String, Object> keys = testbed.ranks(row);
    long bytes = kind.equals("kernel") ? COVERING_BYTES : row.get("bytes").bytes();
    Optional<Map<String, Object>> collective = CollectiveTable.operation(row, bytes);
    if (collective.isEmpty()) {
      return CollectiveTable.unknownCollective(row);
    }
    Optional<ConcurrentKernels> computation =
        kind.equals("sms") ? Optional.of(ConcurrentKernels.NONE) : ConcurrentKernels.of(row);
    if (computation.isEmpty()) {
      return Testbed.skip(
          is(row, "compute", "attention-block")
              ? "an attention block needs the columns "
                  + String.join(", ", ConcurrentKernels.BLOCK_COLUMNS)
              : "the computation " + row.text("compute") + " is not modelled");
    }
    keys.putAll(computation.get().keys());
    Optional<Integer> units =
        row.find("comm_sms").map(count -> count.integer(0, 1 << 16)).filter(count -> count > 0);
    long delayCycles =
        row.find("start_delay_cycles").map(cycles -> cycles.whole(0, 1L << 40)).orElse(0L);
    boolean capped = endpoint(row, keys);
    return testbed.simulate(
        row,
        keys,
        scenario -> {
          Field machine = ScenarioAccess.resolve(scenario).root().get("machine");
          Field most = machine.get("endpoint").get("sms");
          int given =
              units
                  .map(
                      count ->
                          capped && !most.text().equalsIgnoreCase("all")
                              ? Math.min(count, most.integer(1, 1 << 16))
                              : count)
                  .orElse(0);
          double delayPs =
              delayCycles
                  * (double) Time.PS_PER_SECOND
                  / machine.get("compute").get("clock").hertz();
          Scenario limited =
              given > 0 ? scenario.with("machine.endpoint.sms", Integer.toString(given)) : scenario;
          List<Map<String, Object>> alone = List.of(collective.get());
          return prediction.apply(
              new Runs(
                  () -> run(limited, row, operations(List.of(), 0, computation.get())),
                  () -> run(limited, row, alone),
                  () -> run(limited, row, operations(alone, delayPs, computation.get())),
                  delayPs / 1e6));
        });
  }

  private static Timed run(Scenario scenario, Row row, List<Map<String, Object>> operations) {
    var timer = new Timer();
    Result result =
        ScenarioAccess.run(
            ScenarioAccess.with(
                scenario,
                "workload.ops",
                YamlReader.parseValue(Documents.yamlLine(operations), row.origin())),
            timer);
    return new Timed(timer, result.power());
  }

  /**
   * Adds the keys for what moves the data, and says whether it is the machine's own library, which
   * takes no more units than it would by itself.
   */
  private static boolean endpoint(Row row, Map<String, Object> keys) {
    String engine =
        row.find("comm_engine").map(Field::text).orElse("nccl").toLowerCase(Locale.ROOT);
    if (engine.equals("copy-engine")) {
      keys.put("machine.endpoint.kind", "dma");
      return false;
    } else if (engine.equals("multimem")) {
      keys.put("machine.endpoint.library", "nccl-symmetric");
      keys.put("collectives.algorithm", "nvls");
      return false;
    } else if (!engine.equals("nccl") && !engine.equals("rccl")) {
      keys.put("machine.endpoint.library", engine.startsWith("deepep") ? "deepep" : engine);
      keys.put("collectives.algorithm", "ring");
      keys.put("collectives.protocol", "simple");
      return false;
    }
    if (row.find("comm_sms").isPresent()) {
      // What was measured with a count of channels is the ring.
      keys.put("collectives.algorithm", "ring");
    }
    return true;
  }

  /** Any collective first, then the kernels one after another. */
  private static List<Map<String, Object>> operations(
      List<Map<String, Object>> collective, double delayPs, ConcurrentKernels computation) {
    var operations = new ArrayList<>(collective);
    operations.add(Documents.map("id", "0", "op", "delay", "time", Math.round(delayPs) + " ps"));
    int count = 0;
    for (Map<String, Object> kernel : computation.kernels()) {
      var next = new LinkedHashMap<>(kernel);
      next.put("after", List.of(Integer.toString(count++)));
      next.put("id", Integer.toString(count));
      operations.add(next);
    }
    return operations;
  }

  private static Map<String, Number> values(Row row, Runs runs) {
    Timer both = runs.both().get().timer();
    if (is(row, "kind", "sms")) {
      return Map.of(COMM_ALONE, both.commAloneUs);
    } else if (is(row, "kind", "kernel")) {
      // Its shape is unknown, so only a ratio is predicted; both its times are of one job's clock.
      return Map.of(SLOWDOWN, both.computeEndUs / both.computeAloneUs);
    }
    return pair(runs.computation().get().timer(), both);
  }

  /** The computation alone is a run of its own, in which the governor chooses another clock. */
  static Map<String, Number> pair(Timer computation, Timer both) {
    var values = new LinkedHashMap<String, Number>();
    values.put(ALONE, computation.computeEndUs);
    values.put(COMM_ALONE, both.commAloneUs);
    values.put("serial_us", computation.computeEndUs + both.commAloneUs);
    values.put(OVERLAPPED, both.computeEndUs);
    values.put("comm_overlapped_us", both.commEndUs);
    values.put(BOTH, Math.max(both.computeEndUs, both.commEndUs));
    values.put(SLOWDOWN, both.computeEndUs / computation.computeEndUs);
    return values;
  }

  static boolean is(Row row, String column, String text) {
    return row.text(column).equalsIgnoreCase(text);
  }
}
