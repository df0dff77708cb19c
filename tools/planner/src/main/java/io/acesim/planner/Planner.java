package io.acesim.planner;

import io.acesim.core.key.Key;
import java.util.List;

/**
 * A search for a faster program. Implementations hold no state, and are listed in {@code
 * registry.Planners}.
 */
public interface Planner {
  /** What {@code plan --with} calls it. */
  String name();

  /** Its own keys under the scenario's {@code plan}; {@link Search#setting} reads them. */
  default List<Key<?>> keys() {
    return List.of();
  }

  /**
   * Costs candidates through {@code search} until none is left or its time is up.
   *
   * @throws io.acesim.core.InputException if the workload lacks what this planner needs
   */
  Plan plan(Search search);
}
