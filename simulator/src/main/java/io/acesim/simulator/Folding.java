package io.acesim.simulator;

import io.acesim.core.input.Documents;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.Averaging;
import io.acesim.simulator.run.GraphRunner;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;

/**
 * What a run did not have to simulate, with next to no effect on its result.
 *
 * @param ranks in words, how the ranks were folded or why they were not
 * @param reusedShare of the simulated ranks' operations, those taken from an earlier round of their
 *     loop
 * @param loops in words, what was reused or why nothing was; empty if the graph has no loop
 */
public record Folding(String ranks, double reusedShare, String loops) {
  /** For a step, on average. */
  private static final int LEAST_ROUNDS = 3;

  private static final String DISTURBED =
      "other work runs beside its rounds, and no steady state has repeated";

  /** Why a run's loops cannot be reused, whatever they hold; empty if they can. */
  static Optional<String> obstacle(
      boolean fold, boolean flow, Steps steps, CollectivePolicy policy) {
    if (!fold) {
      return Optional.of("fold is false");
    } else if (!flow) {
      return Optional.of("only flow reuses rounds, since memory keeps state at cycle");
    } else if (steps.steadyState()) {
      return Optional.of("a steady state's iterations overlap");
    } else if (policy.splitting().isPresent() || policy.withPlugins()) {
      return Optional.of(
          "queues of splits, and plugins, may keep state from one round to the next");
    } else if (!repeatsMuch(steps)) {
      return Optional.of("its loops are too short to gain by it");
    }
    return Optional.empty();
  }

  /** Otherwise, a run that is watched would cost nearly two. */
  private static boolean repeatsMuch(Steps steps) {
    return steps.repeats()
        && steps.all().stream().mapToDouble(step -> (double) step.instances() / step.chunks()).sum()
            >= LEAST_ROUNDS * steps.all().size();
  }

  /** {@code classes} is the placement that folding found, and {@code used} the one that ran. */
  static Folding of(
      Placement classes,
      Placement used,
      boolean fold,
      Steps steps,
      Optional<String> obstacle,
      GraphRunner run) {
    double all = obstacle.isEmpty() ? operations(steps, used) : 0;
    double share = all == 0 ? 0 : 1 - run.simulatedOperations() / all;
    String loops = "";
    if (share > 0) {
      loops =
          "%s of the operations repeat an earlier round of their loop, and were reused."
                  .formatted(Bottleneck.percent(share))
              + (share < 0.5 ? " Most others could not be: " + DISTURBED + "." : "")
              + averaged(run.averaged());
    } else if (steps.repeats()) {
      loops = "No round of a loop was reused: %s.".formatted(obstacle.orElse(DISTURBED));
    }
    return new Folding(ranks(classes, used, fold), share, loops);
  }

  /** Both sentences. */
  public String text() {
    return (ranks + " " + loops).strip();
  }

  Map<String, Object> toData() {
    return Documents.map("ranks", ranks, "reused_share", reusedShare, "loops", loops);
  }

  private static String averaged(Averaging.Extent extent) {
    return extent.rounds() == 0
        ? ""
        : " Rounds differ slightly, so %s were given the mean time of the %s before them, which leaves the time uncertain by about 0.1%%."
            .formatted(extent.rounds(), extent.windowRounds());
  }

  private static String ranks(Placement classes, Placement used, boolean fold) {
    int all = used.machine().ranks();
    if (!fold) {
      return "Every rank was simulated: fold is false.";
    } else if (classes.ranks() == 1 && used.ranks() == 1) {
      return all == 1 ? "There is only one rank." : "All ranks are alike, so one was simulated.";
    } else if (used.ranks() > classes.ranks()) {
      return "Every rank was simulated: cycle folds only where all ranks, and all members of each collective, do the same.";
    }
    var causes = new ArrayList<String>();
    int chips = used.machine().classes().size();
    if (chips > 1) {
      causes.add("their chips");
    }
    if (used.programs() > chips) {
      causes.add("the operations they run");
    }
    if (used.ranks() > used.programs()) {
      causes.add("their parts in collectives or the links they use");
    }
    return (used.ranks() == all
            ? "Every rank was simulated: they"
            : "One rank of each of " + used.ranks() + " classes was simulated, which")
        + " differ in "
        + String.join(", and in ", causes)
        + ".";
  }

  private static double operations(Steps steps, Placement placement) {
    double operations = 0;
    for (Step step : steps.all()) {
      for (int rank = 0; rank < placement.ranks() && !(step.work() instanceof Work.Delay); rank++) {
        operations += placement.runs(rank, step) ? (double) step.instances() : 0;
      }
    }
    return operations;
  }
}
