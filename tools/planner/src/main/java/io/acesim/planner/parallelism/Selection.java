package io.acesim.planner.parallelism;

import io.acesim.simulator.Result;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Chooses which layouts of a shortlist to simulate next, from what simulations have shown. */
final class Selection {
  /** Layouts chosen at a time. It is fixed, so that the choices do not depend on the threads. */
  private static final int ROUND = 4;

  /** Enough for some runners-up, and for the estimates' errors to show. */
  private static final int LEAST_SIMULATIONS = 12;

  /** As a guard against estimates that err in a way not yet seen, quick runs go on to more. */
  private static final int LEAST_QUICK_SIMULATIONS = 32;

  /** All those runs then take a few seconds together. */
  private static final long QUICK_EVENTS = 1_000_000;

  /** A layout is not worth simulating for a smaller gain. */
  private static final double LEAST_GAIN = 0.003;

  private final Shortlist shortlist;
  private final int most;
  private final Correction correction = new Correction();
  private final Set<ParallelLayout> tried = new HashSet<>();
  private double bestSeconds = Double.POSITIVE_INFINITY;
  private long events;
  private boolean settled;

  Selection(Shortlist shortlist, int most) {
    this.shortlist = shortlist;
    this.most = most;
  }

  boolean mayContinue() {
    return !settled && tried.size() < most;
  }

  /** Whether no layout is left that is likely to be faster. */
  boolean settled() {
    return settled || next().isEmpty();
  }

  List<ParallelLayout> nextRound() {
    var round = new ArrayList<ParallelLayout>();
    while (round.size() < ROUND && tried.size() < most) {
      Optional<LayoutEstimate> next = next();
      if (next.isEmpty()) {
        break;
      }
      correction.choose(next.get());
      tried.add(next.get().layout());
      round.add(next.get().layout());
    }
    settled = round.isEmpty();
    return round;
  }

  /** Takes the runs of a round's layouts in order; nothing for one that could not run. */
  void learn(Optional<Result> run) {
    Optional<Double> seconds = run.map(Result::seconds);
    events += run.map(result -> result.measurement().events()).orElse(0L);
    correction.learn(seconds);
    bestSeconds = Math.min(bestSeconds, seconds.orElse(bestSeconds));
  }

  private Optional<LayoutEstimate> next() {
    int least = events < QUICK_EVENTS ? LEAST_QUICK_SIMULATIONS : LEAST_SIMULATIONS;
    double toBeat =
        tried.size() < Math.min(most, least)
            ? Double.POSITIVE_INFINITY
            : (1 - LEAST_GAIN) * bestSeconds;
    return shortlist.estimates().stream()
        .filter(
            each ->
                each.fits() && each.leastSeconds() < bestSeconds && !tried.contains(each.layout()))
        .map(each -> Map.entry(each, correction.optimisticSeconds(each)))
        .min(Map.Entry.comparingByValue())
        .filter(best -> best.getValue() < toBeat)
        .map(Map.Entry::getKey);
  }
}
