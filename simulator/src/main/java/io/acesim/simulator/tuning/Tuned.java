package io.acesim.simulator.tuning;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import java.util.Map;

/**
 * A scenario with the best software that was found for it.
 *
 * @param scenario has the {@code chosen} values, and gives {@code result}
 * @param chosen YAML values by dotted key, as {@code --set} takes them
 * @param runs the simulations that the search took
 */
public record Tuned(
    Scenario scenario, Result result, double asGivenSeconds, Map<String, String> chosen, int runs) {
  public static Tuned asGiven(Scenario scenario, Result result) {
    return new Tuned(scenario, result, result.seconds(), Map.of(), 0);
  }
}
