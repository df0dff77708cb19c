package io.acesim.validation;

import static java.util.Objects.requireNonNull;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.uncertainty.DrawnTimes;
import io.acesim.simulator.uncertainty.Draws;
import io.acesim.simulator.uncertainty.Interval;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Measured speed-ups between runs that differ in one thing, beside their predicted intervals. */
public record IntervalCoverage(List<Pair> pairs) {
  /** Speed-ups are in throughput for each rank. */
  public record Pair(
      String id, String change, double measured, double predicted, Interval interval) {
    public boolean held() {
      return interval.contains(measured);
    }
  }

  private record Side(double throughput, DrawnTimes times) {}

  public static IntervalCoverage run(Draws draws, int threads, Consumer<String> progress) {
    return run(BundledTables.read("measured-whatif").table().rows(), draws, threads, progress);
  }

  static IntervalCoverage run(
      List<Row> pairs, Draws draws, int threads, Consumer<String> progress) {
    Testbed testbed = Testbed.AS_GIVEN;
    var runs = new HashMap<String, Function<Draws, Side>>();
    Map.<String, Function<Row, Map<String, Object>>>of(
            "measured-steps", new TrainingTable(testbed)::keys,
            "measured-inference", new InferenceTable(testbed)::keys)
        .forEach(
            (table, keys) -> {
              for (Row row : BundledTables.read(table).table().rows()) {
                runs.put(
                    row.id(),
                    each -> side(row, testbed.scenarioOf(row, keys.apply(row)), each, threads));
              }
            });
    var sides = new HashMap<String, Side>();
    Function<String, Side> side =
        id -> sides.computeIfAbsent(id, unseen -> requireNonNull(runs.get(id), id).apply(draws));
    var found = new ArrayList<Pair>();
    for (Row pair : pairs) {
      progress.accept("drawing " + pair.id());
      Side before = side.apply(pair.text("id_a"));
      Side after = side.apply(pair.text("id_b"));
      double predicted = after.throughput() / before.throughput();
      found.add(
          new Pair(
              pair.id(),
              pair.text("change"),
              pair.get("speedup").number(0, 1000),
              predicted,
              draws.interval(predicted, before.times(), after.times())));
    }
    return new IntervalCoverage(found);
  }

  public long held() {
    return pairs.stream().filter(Pair::held).count();
  }

  /** From low to high, as a share of the predicted speed-up. */
  public double meanWidth() {
    return pairs.stream()
        .mapToDouble(pair -> (pair.interval().high() - pair.interval().low()) / pair.predicted())
        .average()
        .orElseThrow();
  }

  /** A measured row did run, so it is given the memory that it seems to need. */
  private static Side side(Row row, Scenario measured, Draws draws, int threads) {
    Scenario scenario = measured.with("machine.hbm.capacity", "1 TiB");
    Result result = scenario.run();
    double sequences = row.find("global_batch").map(cell -> cell.number(1, 1e9)).orElse(1.0);
    return new Side(
        sequences / result.ranks() / result.seconds(),
        draws.run(scenario, result, threads, () -> {}));
  }
}
