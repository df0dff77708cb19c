package io.acesim.validation;

import static io.acesim.validation.ContentionTable.ALONE;
import static io.acesim.validation.ContentionTable.BOTH;
import static io.acesim.validation.ContentionTable.COMM_ALONE;
import static io.acesim.validation.ContentionTable.SLOWDOWN;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The contention table's experiments, with a product's span from its own start, and power. */
record OverlapTable(Testbed testbed) implements TableKind {
  private static final String SPAN = "compute_span_us";
  private static final String BOTH_WATTS = "both_w";
  private static final String ALONE_WATTS = "compute_alone_w";
  private static final String COMM_WATTS = "comm_alone_w";
  private static final String BOTH_CLOCK = "both_mhz";
  private static final double LARGE_SLOWDOWN = 1.25;

  @Override
  public String name() {
    return "measured-overlap";
  }

  @Override
  public List<String> requiredColumns() {
    return Stream.concat(new ContentionTable(testbed).requiredColumns().stream(), Stream.of(SPAN))
        .toList();
  }

  @Override
  public List<Metric> figures() {
    Predicate<Row> any = row -> true;
    Function<Row, Optional<Double>> slowdown =
        row ->
            Metric.cell(row, ALONE)
                .flatMap(alone -> Metric.cell(row, SPAN).map(span -> span / alone));
    return List.of(
        new Metric("product's slowdown", SLOWDOWN, any, 0.05, slowdown),
        new Metric(
            "slowdown from 1.25x",
            SLOWDOWN,
            row -> slowdown.apply(row).orElse(0.0) >= LARGE_SLOWDOWN,
            0.07,
            slowdown),
        new Metric("until both end", BOTH, any, 0.06),
        new Metric("watts of both", BOTH_WATTS, any, 0.12),
        new Metric(
            "collective alone", COMM_ALONE, row -> ContentionTable.is(row, "kind", "sms"), 0.10),
        new Metric("watts of the product", ALONE_WATTS, any, Metric.NO_TARGET),
        new Metric("watts of the collective", COMM_WATTS, any, Metric.NO_TARGET),
        new Metric("clock under both", BOTH_CLOCK, any, Metric.NO_TARGET));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return new ContentionTable(testbed).fitParameters();
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    var table = new ContentionTable(testbed);
    return ContentionTable.is(row, "kind", "pair")
        ? table.read(row, OverlapTable::pair)
        : table.read(row);
  }

  private static Prediction pair(ContentionTable.Runs runs) {
    ContentionTable.Timed computation = runs.computation().get();
    ContentionTable.Timed both = runs.both().get();
    Map<String, Number> values = ContentionTable.pair(computation.timer(), both.timer());
    double spanUs = both.timer().computeEndUs - runs.delayUs();
    values.put(SPAN, spanUs);
    values.put(SLOWDOWN, spanUs / computation.timer().computeEndUs);
    if (!Double.isNaN(both.power().meanWatts())) {
      values.put(ALONE_WATTS, computation.power().meanWatts());
      values.put(COMM_WATTS, runs.collective().get().power().meanWatts());
      values.put(BOTH_WATTS, both.power().meanWatts());
    }
    values.put("compute_alone_mhz", computation.power().clockHz() / 1e6);
    values.put(BOTH_CLOCK, both.power().clockHz() / 1e6);
    return new Prediction.Values(values);
  }
}
