package io.acesim.validation.soak;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Documents;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs one random scenario up to three times, and throws at the first {@link Invariant} it breaks.
 */
final class InvariantCheck {
  /** Folding changes the order in which rates are summed, and so the last picoseconds. */
  private static final double FOLDING_SHARE = 1e-6;

  private static final double FOLDING_SECONDS = 2e-11;

  private final RandomScenario generated;

  InvariantCheck(RandomScenario generated) {
    this.generated = generated;
  }

  /** Returns whether any ranks were folded together. */
  boolean run() {
    Scenario scenario = Scenario.parse(generated.yaml());
    Result first = monitored(scenario);
    Map<String, Object> expected = withoutHost(first);
    Map<String, Object> again = withoutHost(Scenario.parse(first.toJson()).onThreads(2).run());
    expected.forEach(
        (field, value) -> {
          String own = Documents.jsonLine(value);
          String other = Documents.jsonLine(requireNonNull(again.get(field)));
          if (!own.equals(other) && !value.equals(again.get(field))) {
            throw new InvariantViolation(
                Invariant.REPEATS, "%s was %s, and then %s", field, own, other);
          }
        });
    if (first.simulatedRanks() == first.ranks()) {
      return false;
    }
    Map<String, Double> folded = times(first);
    times(monitored(scenario.with("fold", "false")))
        .forEach(
            (part, seconds) ->
                requireAlike(part, requireNonNull(folded.get(part)), seconds, first));
    return true;
  }

  private Result monitored(Scenario scenario) {
    var bytes = new ByteMonitor(generated.cycle());
    var slowdown = new SlowdownMonitor();
    Result result =
        ScenarioAccess.run(
            scenario,
            RunObserver.both(
                new BoundsMonitor(generated.wiring(), generated.cycle()),
                RunObserver.both(bytes, slowdown)));
    slowdown.check();
    generated
        .workload()
        .bytesByKind()
        .ifPresent(
            asked -> {
              bytes.check(result, asked);
              requireAlike(
                  "the time with repeated rounds reused",
                  result.seconds(),
                  slowdown.endSeconds(),
                  result);
            });
    result
        .utilisation()
        .forEach(
            (component, shares) -> {
              // At cycle, a packet that is still on its way at the end has been counted whole.
              double slackSeconds = generated.cycle() ? 1e-8 : 1e-11;
              if (!(shares.busiest() <= 1 + 1e-6 + slackSeconds / result.seconds())) {
                throw new InvariantViolation(
                    Invariant.BOUNDS, "%s is busy for %s of the time", component, shares.busiest());
              }
            });
    Result.Breakdown time = result.breakdown();
    var parts = new ArrayList<>(time.contention().values());
    parts.addAll(List.of(time.compute(), time.exposedCommunication(), time.idle()));
    DoubleSummaryStatistics all =
        parts.stream().mapToDouble(Double::doubleValue).summaryStatistics();
    if (!(all.getMin() >= 0
        && Math.abs(all.getSum() - result.seconds()) <= 1e-9 * result.seconds())) {
      throw new InvariantViolation(
          Invariant.ACCOUNTS, "%s s is divided into %s", result.seconds(), time);
    }
    return result;
  }

  private static void requireAlike(
      String what, double foldedSeconds, double fullSeconds, Result run) {
    if (!(Math.abs(foldedSeconds - fullSeconds)
        <= FOLDING_SHARE * run.seconds() + FOLDING_SECONDS)) {
      throw new InvariantViolation(
          Invariant.FOLDS,
          "%s is %s s, and %s s when all is simulated",
          what,
          foldedSeconds,
          fullSeconds);
    }
  }

  private static Map<String, Double> times(Result result) {
    var times = new LinkedHashMap<String, Double>();
    times.put("the time", result.seconds());
    times.put("contention", result.breakdown().totalContention());
    result
        .collectives()
        .forEach((kind, all) -> times.put("the mean " + kind, all.seconds() / all.count()));
    return times;
  }

  private static Map<String, Object> withoutHost(Result result) {
    Map<String, Object> data = result.toData();
    data.remove("host");
    // A note may be about which keys were left to the preset, and a result leaves none.
    data.remove("notes");
    return data;
  }
}
