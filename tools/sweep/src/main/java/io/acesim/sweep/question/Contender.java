package io.acesim.sweep.question;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Documents;
import io.acesim.planner.parallelism.LayoutChoice;
import io.acesim.planner.parallelism.LayoutSearch;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.tuning.Tuned;
import io.acesim.simulator.tuning.Tuner;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A variant with its best parallel layout and software.
 *
 * @param layout empty if the workload has none to choose
 */
record Contender(String name, Optional<LayoutChoice.Simulated> layout, Tuned tuned) {
  /** Other software may suit another layout, so the layout is chosen again after tuning. */
  static Contender best(Scenario base, String name, Scenario variant) {
    if (!LayoutSearch.appliesTo(variant)) {
      return new Contender(name, Optional.empty(), new Tuner(variant, variant.run()).tune());
    }
    Predicate<String> held = key -> ScenarioAccess.variantsThatSet(base, key).contains(name);
    LayoutChoice.Simulated first = new LayoutSearch(variant, held).run(1).best();
    Tuned tuned = new Tuner(first.applyTo(variant), first.result()).tune();
    if (!tuned.chosen().isEmpty()) {
      LayoutChoice.Simulated second = new LayoutSearch(tuned.scenario(), held).run(1).best();
      if (second.result().seconds() < tuned.result().seconds()) {
        return new Contender(
            name,
            Optional.of(second),
            new Tuned(
                second.applyTo(tuned.scenario()),
                second.result(),
                tuned.asGivenSeconds(),
                tuned.chosen(),
                tuned.runs()));
      }
    }
    return new Contender(name, Optional.of(first), tuned);
  }

  Result result() {
    return tuned.result();
  }

  double seconds() {
    return result().seconds();
  }

  /** The keys that make the variant's own scenario give this time. */
  Map<String, String> settings() {
    var settings =
        new LinkedHashMap<>(layout.map(LayoutChoice.Simulated::settings).orElse(Map.of()));
    settings.putAll(tuned.chosen());
    return settings;
  }

  Map<String, Object> toData() {
    return Documents.map(
        "time_s",
        seconds(),
        "breakdown_s",
        requireNonNull(result().toData().get("breakdown_s")),
        "settings",
        settings());
  }
}
