package io.acesim.telemetry.server;

import io.acesim.core.input.Documents;
import java.util.Map;
import java.util.Optional;

/**
 * Runs whose speed-ups are over one baseline, whatever else is on show. A changed run joins the
 * comparison of its base.
 *
 * @param baseline of a saved comparison; otherwise it is the first of the runs
 */
record Comparison(String id, String name, Optional<Baseline> baseline) {
  /** Runs that were opened or started one by one. */
  static final Comparison SINGLE_RUNS = new Comparison("single", "", Optional.empty());

  static final Comparison COMMAND_LINE = new Comparison("command", "", Optional.empty());

  record Baseline(String name, double seconds) {}

  Map<String, Object> toData() {
    Map<String, Object> data = Documents.map("id", id, "name", name);
    baseline.ifPresent(
        run -> data.put("baseline", Documents.map("name", run.name(), "step_s", run.seconds())));
    return data;
  }
}
