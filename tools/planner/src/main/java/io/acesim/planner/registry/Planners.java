package io.acesim.planner.registry;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.planner.Planner;
import io.acesim.planner.Search;
import io.acesim.planner.centauri.Centauri;
import io.acesim.planner.coconet.Coconet;
import io.acesim.planner.parallelism.ParallelismPlanner;
import io.acesim.planner.tag.TagPlanner;
import io.acesim.simulator.Scenario;
import java.util.List;

/** The planners that {@code plan --with} can name. */
public final class Planners {
  private static final List<Planner> ALL =
      List.of(new Coconet(), new Centauri(), new TagPlanner(), new ParallelismPlanner());

  private Planners() {}

  public static List<Planner> all() {
    return ALL;
  }

  /** A search of a scenario whose {@code plan} may give the keys of any planner. */
  public static Search search(Scenario scenario, int threads) {
    return new Search(scenario, threads, ALL);
  }

  /** The one of this name, in any letter case. */
  public static Planner named(String name) {
    return ALL.stream()
        .filter(planner -> planner.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "\"%s\" is not a planner. %s"
                        .formatted(
                            name, Names.suggest(name, ALL.stream().map(Planner::name).toList()))));
  }
}
