package io.acesim.benchmarks;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;

/** Runs a scenario on a fabric unlike any before, so that no collective's timing is reused. */
final class NewFabric {
  private long runs;

  Result run(Scenario scenario) {
    return scenario.with("machine.fabric.efficiency", Double.toString(0.94 + 1e-9 * runs++)).run();
  }
}
