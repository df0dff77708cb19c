package io.acesim.simulator.tuning;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.endpoint.DataPath;
import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.Names;
import io.acesim.core.Parallel;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.tuning.EqualCost.Budget;
import io.acesim.simulator.uncertainty.DrawnTimes;
import io.acesim.simulator.uncertainty.Draws;
import io.acesim.simulator.uncertainty.Interval;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Tuned variants of a scenario, judged against the first.
 *
 * @param base the scenario of which they are variants
 * @param intervals of each variant's gain from hardware; empty unless they were asked for
 * @param equalCosts by variant, for the budgets that were asked for
 */
public record Comparison(
    Scenario base,
    Map<String, Tuned> variants,
    Map<String, Interval> intervals,
    Map<Budget, Map<String, EqualCost>> equalCosts) {
  /** Variants whose times differ by no more than this share count as equally quick. */
  public static final double CLOSE = 0.01;

  /**
   * Speed-ups over the first variant as given.
   *
   * @param software what the first variant gains by its own tuning
   * @param hardware what this one, tuned, gains beyond that
   */
  public record Gain(double software, double hardware) {
    public double total() {
      return software * hardware;
    }
  }

  /**
   * Which variant to take, of those that can be built.
   *
   * @param close those within {@link #CLOSE} of the quickest, quickest first
   * @param cheapest of those; empty if one differs from the first variant in something unpriced
   */
  public record Verdict(List<String> close, Optional<Priced> cheapest) {}

  public record Priced(String name, AddedHardware added) {}

  public Comparison(Scenario base, Map<String, Tuned> variants) {
    this(base, variants, Map.of(), Map.of());
  }

  /** The same with intervals. Each variant keeps its software in every draw. */
  public Comparison withIntervals(Draws draws, int threads, Runnable afterRun) {
    var times = new LinkedHashMap<String, DrawnTimes>();
    variants.forEach(
        (name, each) ->
            times.put(name, draws.run(each.scenario(), each.result(), threads, afterRun)));
    DrawnTimes first = times.values().iterator().next();
    var found = new LinkedHashMap<String, Interval>();
    times.forEach(
        (name, own) ->
            gain(name)
                .ifPresent(gain -> found.put(name, draws.interval(gain.hardware(), first, own))));
    return new Comparison(base, variants, found, equalCosts);
  }

  /** The same with every variant also held to the first one's {@code budget}. */
  public Comparison withEqual(Budget budget, int threads) {
    Iterator<EqualCost> found =
        Parallel.map(
                List.copyOf(variants.values()),
                threads,
                "result",
                each -> EqualCost.of(budget, first(), each))
            .iterator();
    var byName = new LinkedHashMap<String, EqualCost>();
    variants.keySet().forEach(name -> byName.put(name, found.next()));
    var all = new TreeMap<>(equalCosts);
    all.put(budget, byName);
    return new Comparison(base, variants, intervals, all);
  }

  /** Its speed-up over the first variant, tuned. */
  public double hardware(EqualCost variant) {
    return ratio(first().result().seconds(), variant.seconds());
  }

  /** Empty if only one of the two takes no time. */
  public Optional<Gain> gain(String name) {
    Tuned first = first();
    var gain =
        new Gain(
            ratio(first.asGivenSeconds(), first.result().seconds()),
            ratio(first.result().seconds(), seconds(name)));
    return Double.isFinite(gain.total()) ? Optional.of(gain) : Optional.empty();
  }

  /** Empty unless there are two to choose from. The ideal endpoint is only a bound. */
  public Optional<Verdict> verdict() {
    List<String> rivals =
        variants.keySet().stream()
            .filter(
                name ->
                    ScenarioAccess.endpoints(variant(name).result()).stream()
                        .noneMatch(each -> DataPath.isFree(each.design())))
            .sorted(Comparator.comparingDouble(this::seconds))
            .toList();
    if (rivals.size() < 2) {
      return Optional.empty();
    }
    List<String> close =
        rivals.stream()
            .filter(name -> seconds(name) <= (1 + CLOSE) * seconds(rivals.get(0)))
            .toList();
    return Optional.of(new Verdict(close, cheapest(close)));
  }

  /** The {@code gains} and {@code verdict} of {@code compare}'s JSON. */
  public Map<String, Object> toData() {
    var gains = new LinkedHashMap<String, Object>();
    variants.forEach(
        (name, tuned) -> {
          var own = new LinkedHashMap<String, Object>();
          gain(name)
              .ifPresent(
                  gain ->
                      own.putAll(
                          Documents.map(
                              "total", gain.total(),
                              "software", gain.software(),
                              "hardware", gain.hardware())));
          Optional.ofNullable(intervals.get(name)).ifPresent(each -> own.putAll(each.toData()));
          equalCosts.forEach(
              (budget, byName) ->
                  own.put("equal_" + Names.of(budget), toData(requireNonNull(byName.get(name)))));
          own.putAll(
              Documents.map(
                  "time_s", seconds(name), "chose", tuned.chosen(), "runs", tuned.runs()));
          gains.put(name, own);
        });
    Map<String, Object> data = Documents.map("gains", gains);
    verdict()
        .ifPresent(
            verdict -> {
              Map<String, Object> own =
                  Documents.map("best", verdict.close().get(0), "close", verdict.close());
              verdict.cheapest().ifPresent(cheapest -> own.put("cheapest", cheapest.name()));
              data.put("verdict", own);
            });
    return data;
  }

  private Map<String, Object> toData(EqualCost variant) {
    Map<String, Object> data = Documents.map("units", variant.units(), "time_s", variant.seconds());
    if (Double.isFinite(hardware(variant))) {
      data.put("hardware", hardware(variant));
    }
    return data;
  }

  private Tuned first() {
    return variants.values().iterator().next();
  }

  /** Of two that cost the same, the quicker. */
  private Optional<Priced> cheapest(List<String> close) {
    Map<String, Object> rest = AddedHardware.everythingElse(first().scenario());
    String ownKind =
        Endpoints.KIND
            .in(ScenarioAccess.resolve(base).root().get("machine").get("endpoint"))
            .toLowerCase(Locale.ROOT);
    List<Priced> priced =
        close.stream()
            .filter(name -> AddedHardware.everythingElse(variant(name).scenario()).equals(rest))
            .flatMap(
                name ->
                    AddedHardware.of(variant(name), ownKind)
                        .map(added -> new Priced(name, added))
                        .stream())
            .toList();
    return priced.size() < close.size()
        ? Optional.empty()
        : priced.stream().min(Comparator.comparing(Priced::added, AddedHardware.CHEAPEST_FIRST));
  }

  private Tuned variant(String name) {
    return requireNonNull(variants.get(name));
  }

  private double seconds(String name) {
    return variant(name).result().seconds();
  }

  private static double ratio(double seconds, double otherSeconds) {
    return seconds == otherSeconds ? 1 : seconds / otherSeconds;
  }
}
