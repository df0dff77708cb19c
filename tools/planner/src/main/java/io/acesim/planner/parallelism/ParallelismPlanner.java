package io.acesim.planner.parallelism;

import io.acesim.core.InfeasibleException;
import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.planner.Candidate;
import io.acesim.planner.Plan;
import io.acesim.planner.Planner;
import io.acesim.planner.Search;
import io.acesim.planner.Trial;
import io.acesim.report.Listing;
import io.acesim.report.Report;
import io.acesim.report.TextTable;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Fidelity;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.Workloads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/** Plans by {@link LayoutSearch}. Its plan is the same model with other keys. */
public final class ParallelismPlanner implements Planner {
  /** The rest is left for tuning the units, and for the report's timelines. */
  private static final double SHARE_OF_BUDGET = 0.7;

  private static final double NEARLY_FULL = 0.95;
  private static final int FASTEST_SHOWN = 5;
  private static final int MOST_SHOWN = 10;

  @Override
  public String name() {
    return "parallelism";
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(LayoutSearch.HOLD, LayoutSearch.AMONG, LayoutSearch.SIMULATIONS);
  }

  @Override
  public Plan plan(Search search) {
    var layouts = new LayoutSearch(search.scenario(), key -> false);
    Plan plan = new Plan().keepingModel();
    Optional<Trial> input = input(search, plan);
    if (input.isPresent() && !layouts.allowsGiven()) {
      plan.replacingInput(
          "The scenario's own layout is not among those that plan.among allows, so the plan stands even if it is slower.");
    }
    boolean atFlow = Resolved.FIDELITY.in(search.keys()) == Fidelity.FLOW;
    LayoutChoice choice =
        layouts.run(
            search.threads(),
            () -> atFlow ? input.map(Trial::result) : layouts.runAsGiven(),
            share -> search.outOfTime(share * SHARE_OF_BUDGET),
            search::reached);
    search.count(choice.ranked().size());
    LayoutChoice.Simulated best = choice.best();
    Field workload = ScenarioAccess.resolve(best.applyTo(search.scenario())).root().get("workload");
    var candidate =
        new Candidate(
            Workloads.read(workload, search.machine().fabric().topology().sizes()),
            best.settings());
    Trial trial = atFlow ? new Trial(candidate, best.result()) : search.cost(candidate);
    if (input.isEmpty() || !layouts.allowsGiven() || trial.beats(input.get())) {
      plan.step(best.layout().text(), trial);
    }
    double full = best.model().facts().memory().total() / (double) best.model().capacityBytes();
    if (full > NEARLY_FULL) {
      plan.note(
          "The best layout fills %s%% of a rank's memory. Workspace and fragmentation are not counted; to leave room for them, lower machine.hbm.capacity."
              .formatted(TextTable.fixed(100 * full, 1)));
    }
    return plan.section(
            new Report.Section(
                "Layouts", List.of(account(choice)), List.of(), List.of(table(choice))))
        .detail("layouts", choice.ranked().stream().map(LayoutChoice.Simulated::toData).toList())
        .detail("estimated", choice.estimated())
        .detail("too_large", choice.tooLarge())
        .detail("too_slow", choice.tooSlow())
        .detail("settled", choice.settled());
  }

  /** Empty, with a note in the plan, if it does not fit or does not divide. */
  private static Optional<Trial> input(Search search, Plan plan) {
    try {
      return Optional.of(search.baseline());
    } catch (InfeasibleException cannotRun) {
      plan.withoutBaseline(
          cannotRun.neededBytes().isPresent()
              ? "As given, the model does not fit: a rank needs %s. No gain is claimed."
                  .formatted(Units.formatBytes((double) cannotRun.neededBytes().getAsLong()))
              : "As given, it cannot run, so no gain is claimed. " + cannotRun.getMessage());
      return Optional.empty();
    }
  }

  private static String account(LayoutChoice choice) {
    return "Of %s layouts examined, %s do not fit, and %s would be slower even at the chips' peak. %s were simulated at flow; %s."
        .formatted(
            choice.estimated(),
            choice.tooLarge(),
            choice.tooSlow(),
            choice.ranked().size(),
            choice.settled()
                ? "no other is likely to be faster"
                : "a larger plan.simulations or --budget may find a faster one");
  }

  /** The fastest few, and then the fastest of each other mesh. */
  private static Listing table(LayoutChoice choice) {
    var rows = new ArrayList<List<String>>();
    var meshes = new HashSet<List<String>>();
    for (LayoutChoice.Simulated each : choice.ranked()) {
      if ((meshes.add(each.layout().mesh()) || rows.size() < FASTEST_SHOWN)
          && rows.size() < MOST_SHOWN) {
        double seconds = each.result().seconds();
        rows.add(
            List.of(
                Units.formatSeconds(seconds),
                rows.isEmpty()
                    ? ""
                    : "+"
                        + TextTable.fixed(100 * (seconds / choice.best().result().seconds() - 1), 1)
                        + "%",
                Units.formatBytes(each.model().facts().memory().total()),
                TextTable.fixed(100 * each.model().flopsUtilisation(), 1) + "%",
                each.layout().text()));
      }
    }
    return new Listing(
        "The best layout, and runners-up",
        "rrrrl",
        List.of("time", "slower", "memory", "MFU", "layout"),
        rows);
  }
}
