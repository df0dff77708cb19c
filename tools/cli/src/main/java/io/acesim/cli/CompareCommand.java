package io.acesim.cli;

import static java.util.Objects.requireNonNull;

import io.acesim.core.ChipResource;
import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.report.TextTable;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.tuning.Comparison;
import io.acesim.simulator.tuning.EqualCost;
import io.acesim.simulator.tuning.EqualCost.Budget;
import io.acesim.simulator.tuning.Tuned;
import io.acesim.simulator.uncertainty.Draws;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "compare",
    description =
        "Run each variant under the scenario's `compare:` key, or else each kind of endpoint, and print them side by side. Then give each its best software, and split its gain into software and hardware.",
    footer = {"", "Example: acesim compare ace-resnet50 --set workload.batch=1"})
final class CompareCommand implements Runnable {
  @Mixin private ScenarioArgument scenario = new ScenarioArgument();
  @Mixin private Output output = new Output();
  @Mixin private Runs runs = new Runs();

  @Option(names = "--no-tune", description = "Run the variants only as given.")
  private boolean untuned;

  @Option(
      names = "--best-layout",
      description =
          "First give each variant the fastest parallel layout that fits it, as plan --with parallelism does.")
  private boolean bestLayout;

  @Mixin private IntervalOptions interval = new IntervalOptions();

  @Option(
      names = "--equal",
      split = ",",
      paramLabel = "COST",
      description =
          "Also compare at the first variant's area or power, or both, as in area,power. The difference goes to compute units.")
  private List<String> equal = new ArrayList<>();

  @Override
  public void run() {
    Scenario base = scenario.load(runs.guard());
    Map<String, Scenario> variants = base.variants();
    Optional<Draws> draws = interval.draws();
    Scenario first = variants.values().iterator().next();
    for (Budget budget : budgets()) {
      variants.forEach((name, each) -> EqualCost.requirePriced(budget, first, name, each));
    }
    BestLayouts layouts =
        bestLayout ? BestLayouts.of(base, runs.threads().count(), output.err()) : BestLayouts.NONE;
    runs.run(
        layouts.applyTo(variants),
        output,
        results -> answer(base, variants, layouts, results, draws));
  }

  private List<Budget> budgets() {
    return equal.stream()
        .map(
            name ->
                new Field("", new Node.Scalar(name, true, Origin.named("--equal")))
                    .choice(Budget.class))
        .distinct()
        .toList();
  }

  private Comparison extended(Comparison comparison, Optional<Draws> draws) {
    int threads = runs.threads().count();
    Comparison extended = comparison;
    for (Budget budget : budgets()) {
      extended = extended.withEqual(budget, threads);
    }
    if (draws.isEmpty()) {
      return extended;
    }
    var done = new AtomicInteger();
    double all = (double) draws.get().count() * comparison.variants().size();
    var progress = new Progress("drawing", output.err(), () -> done.get() / all);
    try (progress) {
      return extended.withIntervals(draws.get(), threads, done::incrementAndGet);
    }
  }

  private Supplier<Map<String, Object>> answer(
      Scenario base,
      Map<String, Scenario> variants,
      BestLayouts layouts,
      Map<String, Result> results,
      Optional<Draws> draws) {
    results.values().stream()
        .flatMap(result -> result.notes().stream())
        .distinct()
        .forEach(output::note);
    noteOverruledKeys(base);
    Comparison comparison =
        extended(new Comparison(base, tuned(layouts.applyTo(variants), results)), draws);

    Supplier<Map<String, Object>> data =
        () -> {
          var byName = new LinkedHashMap<String, Object>();
          results.forEach((name, result) -> byName.put(name, result.toData()));
          Map<String, Object> all = Documents.map("schema", Resolved.SCHEMA, "variants", byName);
          all.putAll(layouts.toData());
          all.putAll(comparison.toData());
          return all;
        };
    output.printResult(
        data,
        () ->
            layouts.toText()
                + table(results)
                + "\n"
                + engineLimits(results)
                + verdict(results, ownVariant(base, variants))
                + "\n\n"
                + (untuned ? "" : GainsText.table(comparison, scale(results)) + "\n")
                + GainsText.intervals(comparison)
                + GainsText.equalCosts(comparison)
                + GainsText.verdict(comparison, !untuned));
    return data;
  }

  private Map<String, Tuned> tuned(Map<String, Scenario> variants, Map<String, Result> results) {
    var tuned = new LinkedHashMap<String, Tuned>();
    variants.forEach(
        (name, each) -> tuned.put(name, Tuned.asGiven(each, requireNonNull(results.get(name)))));
    if (!untuned) {
      Iterator<Tuned> best =
          runs.threads().tune(List.copyOf(tuned.values()), output.err()).iterator();
      tuned.replaceAll((name, asGiven) -> best.next());
    }
    return tuned;
  }

  private static TimeScale scale(Map<String, Result> results) {
    return TimeScale.of(results.values().stream().mapToDouble(Result::seconds).max().orElseThrow());
  }

  private void noteOverruledKeys(Scenario base) {
    for (String key : scenario.overriddenKeys()) {
      List<String> names = ScenarioAccess.variantsThatSet(base, key);
      if (!names.isEmpty()) {
        output.note(
            "--set "
                + key
                + " does not reach "
                + String.join(", ", names)
                + ": a variant's own value comes last.");
      }
    }
  }

  /** The variant that is the scenario's own setting, or else the first. */
  private static String ownVariant(Scenario base, Map<String, Scenario> variants) {
    Map<String, Object> own = values(base);
    return variants.entrySet().stream()
        .filter(variant -> values(variant.getValue()).equals(own))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(variants.keySet().iterator().next());
  }

  private static Map<String, Object> values(Scenario scenario) {
    var values = new LinkedHashMap<>(scenario.resolved());
    values.remove("given");
    return values;
  }

  private static String engineLimits(Map<String, Result> results) {
    var lines = new StringBuilder();
    results.forEach(
        (name, result) ->
            result
                .engineLimit()
                .ifPresent(
                    limit ->
                        lines.append(
                            "The limiting part of %s: %s.\n"
                                .formatted(name, limit.description()))));
    return lines.toString();
  }

  private static String verdict(Map<String, Result> results, String name) {
    String sentence = requireNonNull(results.get(name)).bottleneck();
    return "With "
        + name
        + ", "
        + Character.toLowerCase(sentence.charAt(0))
        + sentence.substring(1);
  }

  private static String table(Map<String, Result> results) {
    Map.Entry<String, Result> baseline = results.entrySet().iterator().next();
    TimeScale scale = scale(results);
    boolean anyIdle =
        results.values().stream()
            .anyMatch(result -> result.breakdown().idle() * scale.perSecond() >= 0.0005);
    var table = new TextTable("lrrrrrrrrrrrr");
    boolean governed =
        results.values().stream().allMatch(result -> Double.isFinite(result.power().limitWatts()));
    var heading = new ArrayList<>(List.of("system", "time", "compute"));
    heading.addAll(Names.all(ChipResource.class));
    heading.addAll(anyIdle ? List.of("exposed", "idle") : List.of("exposed"));
    heading.addAll(governed ? List.of("W", "MHz") : List.of());
    heading.addAll(List.of("comm HBM", "speed-up"));
    table.row(heading);
    results.forEach(
        (name, result) -> {
          Result.Breakdown time = result.breakdown();
          var cells =
              new ArrayList<>(
                  List.of(name, scale.cell(result.seconds()), scale.cell(time.compute())));
          time.contention().values().forEach(seconds -> cells.add(scale.cell(seconds)));
          cells.add(scale.cell(time.exposedCommunication()));
          if (anyIdle) {
            cells.add(scale.cell(time.idle()));
          }
          if (governed) {
            cells.add(TextTable.fixed(result.power().meanWatts(), 0));
            cells.add(TextTable.fixed(result.power().clockHz() / 1e6, 0));
          }
          double bytes =
              result.bytesPerRank().hbmCommunicationRead()
                  + result.bytesPerRank().hbmCommunicationWrite();
          cells.add(bytes == 0 ? "-" : Units.formatBytes(bytes));
          cells.add(
              result.seconds() == 0
                  ? "-"
                  : TextTable.fixed(baseline.getValue().seconds() / result.seconds(), 3) + "x");
          table.row(cells);
        });
    return "Times in %s. sm, l2, noc, hbm: computation lost to contention for each. exposed: waiting for\ncommunication. comm HBM: its HBM traffic on each rank. Speed-up is over %s, as given.%s\n\n%s"
        .formatted(
            scale.unit(),
            baseline.getKey(),
            governed ? "\nW, MHz: mean power and clock. What a lower clock costs is under sm." : "",
            table);
  }
}
