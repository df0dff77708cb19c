package io.acesim.simulator.tuning;

import io.acesim.core.InputException;
import io.acesim.core.Parallel;
import io.acesim.core.SimulationException;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Fidelity;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.tuning.SoftwareKeys.Decision;
import io.acesim.simulator.tuning.SoftwareKeys.Setting;
import io.acesim.simulator.tuning.SoftwareKeys.Trial;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/**
 * Finds the software that makes one scenario's step quickest, by coordinate descent over the keys
 * that its user left open. The search runs at flow; at another fidelity, one more run there decides
 * whether its choice is kept. Serves one search, whose progress any thread may ask for.
 */
public final class Tuner {
  public static final int RUN_LIMIT = 10;

  /** A smaller share of the step is not worth a changed setting, or a search. */
  private static final double LEAST_GAIN = 0.001;

  private record Point(List<Setting> settings, Result result) {}

  private final Scenario given;
  private final Result asGiven;
  private volatile double shareDone;
  private int runs;

  /** {@code asGiven} is the scenario's own result. */
  public Tuner(Scenario given, Result asGiven) {
    this.given = given;
    this.asGiven = asGiven;
  }

  /** From 0 to 1. */
  public double shareDone() {
    return shareDone;
  }

  public Tuned tune() {
    var best = new Point(List.of(), asGiven);
    if (Resolved.FIDELITY.in(ScenarioAccess.resolve(given).root()) == Fidelity.FLOW) {
      best = search(given, best, 1);
    } else if (canGain(asGiven)) {
      // Varying the fidelity lets keys stand that only the user's own has a use for.
      Scenario atFlow = ScenarioAccess.varying(given, List.of("fidelity")).with("fidelity", "flow");
      best =
          run(atFlow, List.of())
              .map(start -> search(atFlow, start, 0.1).settings())
              .filter(settings -> !settings.isEmpty())
              .flatMap(settings -> run(given, settings))
              .filter(confirmed -> gains(confirmed.result(), asGiven))
              .orElse(best);
    }
    shareDone = 1;
    var chosen = new LinkedHashMap<String, String>();
    best.settings().forEach(each -> chosen.put(each.key(), each.value()));
    return new Tuned(with(given, best.settings()), best.result(), asGiven.seconds(), chosen, runs);
  }

  /** {@code share} is the search's part of all the work. */
  private Point search(Scenario scenario, Point start, double share) {
    Point best = start;
    int limit = runs + RUN_LIMIT;
    for (Decision decision : new SoftwareKeys(scenario, start.result()).decisions()) {
      Point before = best;
      for (List<Trial> series : decision.series()) {
        if (decision.opposed() && gains(best.result(), before.result())) {
          break;
        }
        for (int i = 0; i < series.size() && runs < limit && canGain(best.result()); i++) {
          var settings = new ArrayList<>(before.settings());
          settings.addAll(series.get(i).settings());
          Optional<Point> tried = run(scenario, settings);
          shareDone = share * (1 - (double) (limit - runs) / RUN_LIMIT);
          if (tried.isEmpty() || !gains(tried.get().result(), best.result())) {
            break;
          }
          best = tried.get();
        }
      }
    }
    return best;
  }

  /** Empty if the machine cannot run these settings, as when a chunk outgrows an engine's SRAM. */
  private Optional<Point> run(Scenario scenario, List<Setting> settings) {
    runs++;
    try {
      return Optional.of(new Point(settings, with(scenario, settings).run()));
    } catch (InputException | SimulationException e) {
      Parallel.stopIfInterrupted("result");
      return Optional.empty();
    }
  }

  private static Scenario with(Scenario scenario, List<Setting> settings) {
    Scenario changed = scenario;
    for (Setting each : settings) {
      changed = changed.with(each.key(), each.value());
    }
    return changed;
  }

  private static boolean canGain(Result result) {
    return !result.collectives().isEmpty()
        && result.breakdown().compute() < (1 - LEAST_GAIN) * result.seconds();
  }

  private static boolean gains(Result tried, Result best) {
    return tried.seconds() < (1 - LEAST_GAIN) * best.seconds();
  }
}
