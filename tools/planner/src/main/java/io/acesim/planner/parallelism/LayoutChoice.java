package io.acesim.planner.parallelism;

import io.acesim.core.input.Documents;
import io.acesim.simulator.ModelFigures;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import java.util.List;
import java.util.Map;

/**
 * What a search of layouts found.
 *
 * @param ranked the layouts that ran, fastest first; never empty
 * @param estimated how many layouts had their memory and a rough time worked out
 * @param tooLarge those of them that do not fit
 * @param tooSlow those that fit, and whose matrix work alone takes longer than the best step
 * @param settled whether it ended because no other layout was likely to be faster
 */
public record LayoutChoice(
    List<Simulated> ranked, int estimated, int tooLarge, int tooSlow, boolean settled) {
  /**
   * A layout, and its run at {@code flow}.
   *
   * @param settings the dotted keys that give a scenario this layout, and keep its job
   */
  public record Simulated(ParallelLayout layout, Map<String, String> settings, Result result) {
    public Scenario applyTo(Scenario scenario) {
      return LayoutChoice.with(scenario, settings);
    }

    public Map<String, Object> toData() {
      return Documents.map(
          "layout",
          layout.text(),
          "settings",
          settings,
          "time_s",
          result.seconds(),
          "memory_bytes",
          Math.round(model().facts().memory().total()),
          "flops_utilisation",
          model().flopsUtilisation());
    }

    double seconds() {
      return result.seconds();
    }

    ModelFigures model() {
      return result.model().orElseThrow();
    }
  }

  public Simulated best() {
    return ranked.get(0);
  }

  static Scenario with(Scenario scenario, Map<String, String> settings) {
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      scenario = scenario.with(setting.getKey(), setting.getValue());
    }
    return scenario;
  }
}
