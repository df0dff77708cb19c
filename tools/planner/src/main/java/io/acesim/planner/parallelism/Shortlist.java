package io.acesim.planner.parallelism;

import io.acesim.core.InputException;
import io.acesim.core.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Estimates the layouts that may be fastest: all of a small space, and in a large one the
 * neighbours of the most promising so far, starting from every tp and pp.
 */
final class Shortlist {
  private static final int SMALL_SPACE = 400;
  private static final int MOST_ESTIMATES = 2500;

  /** Once a small space's worth is known, layouts that promise less than this are not followed. */
  private static final double MARGIN = 1.12;

  /**
   * Each visit to a mesh counts so much against the next, so that its variants crowd out no others.
   */
  private static final double REVISIT = 0.015;

  private final LayoutSpace space;
  private final Estimator estimator;
  private final int threads;
  private final Set<ParallelLayout> seen = new HashSet<>();
  private final List<LayoutEstimate> estimates = new ArrayList<>();
  private final Set<ParallelLayout> followed = new HashSet<>();
  private Optional<InputException> refusal = Optional.empty();

  Shortlist(LayoutSpace space, Estimator estimator, int threads) {
    this.space = space;
    this.estimator = estimator;
    this.threads = threads;
  }

  void fill(ParallelLayout given, BooleanSupplier outOfTime) {
    List<ParallelLayout> all = space.first(SMALL_SPACE + 1);
    if (all.size() <= SMALL_SPACE) {
      add(all);
      return;
    }
    add(Stream.concat(space.nearest(given).stream(), space.starts().stream()).toList());
    var visits = new HashMap<List<String>, Integer>();
    while (seen.size() < MOST_ESTIMATES) {
      double bestSeconds =
          estimates.stream()
              .filter(LayoutEstimate::fits)
              .mapToDouble(LayoutEstimate::seconds)
              .min()
              .orElse(Double.POSITIVE_INFINITY);
      LayoutEstimate next = null;
      double least = seen.size() < SMALL_SPACE ? Double.POSITIVE_INFINITY : MARGIN * bestSeconds;
      for (LayoutEstimate each : estimates) {
        // A layout that does not fit may be a step away from one that does.
        double promise = each.seconds() * Math.sqrt(Math.max(1, each.memoryShare()));
        if (promise < least && !followed.contains(each.layout())) {
          promise *= 1 + REVISIT * visits.getOrDefault(each.layout().mesh(), 0);
          next = promise < least ? each : next;
          least = Math.min(least, promise);
        }
      }
      if (next == null || outOfTime.getAsBoolean()) {
        return;
      }
      visits.merge(next.layout().mesh(), 1, Integer::sum);
      follow(next.layout());
    }
  }

  void follow(ParallelLayout layout) {
    if (followed.add(layout)) {
      add(space.neighbours(layout));
    }
  }

  /** In the order in which they were made. */
  List<LayoutEstimate> estimates() {
    return estimates;
  }

  /** Why the first layout that the model or machine cannot have was refused. */
  Optional<InputException> refusal() {
    return refusal;
  }

  private void add(List<ParallelLayout> layouts) {
    List<ParallelLayout> unseen = layouts.stream().filter(seen::add).toList();
    for (Attempt<LayoutEstimate> each :
        Parallel.map(unseen, threads, "plan", layout -> Attempt.of(() -> estimator.of(layout)))) {
      each.value().ifPresent(estimates::add);
      refusal = refusal.or(each::refusal);
    }
  }
}
