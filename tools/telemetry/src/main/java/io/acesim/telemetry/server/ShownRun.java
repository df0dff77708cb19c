package io.acesim.telemetry.server;

import io.acesim.simulator.Scenario;
import java.time.Instant;
import java.util.Map;

/** A run in the registry, as the API gives it. */
sealed interface ShownRun permits LiveRun, SavedRun {
  /** Its name and status. Quick, and takes no lock. */
  Map<String, Object> summary();

  /** The summary and everything else but the timeline, as JSON. */
  String detail();

  Map<String, Object> timeline(int generation, int from, int limit);

  /** The detail with the whole timeline. */
  Map<String, Object> document();

  /** What to change and run again. It may read files. */
  Scenario scenario();

  Comparison comparison();

  /** When this process began it, or opened it. */
  Instant since();

  /** When it read its files, as far as is known. */
  Instant ranAt();

  boolean ended();

  /** Whether a viewer added it, and so may take it away. */
  boolean removable();
}
