package io.acesim.simulator;

import io.acesim.core.ChipResource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Internal: says in one sentence what limits a run, or the part of one that has passed. */
public final class Bottleneck {
  /** Below this share of the time, communication is not worth describing. */
  private static final double NEGLIGIBLE = 0.0005;

  private record Item(String name, double seconds) {}

  private Bottleneck() {}

  /**
   * {@code clockSeconds} is the part of the units' contention that a lower clock caused, and {@code
   * collectiveLimit} names what bounds the collectives when they run alone.
   */
  public static String sentence(
      double seconds,
      Result.Breakdown breakdown,
      double clockSeconds,
      Optional<String> collectiveLimit) {
    if (seconds == 0) {
      return "The workload takes no time.";
    }
    String bound =
        collectiveLimit.map(limit -> " (collectives are bound by " + limit + ")").orElse("");
    var costs = new ArrayList<Item>();
    costs.add(new Item("exposed communication" + bound, breakdown.exposedCommunication()));
    breakdown
        .contention()
        .forEach(
            (resource, lost) ->
                costs.add(
                    new Item(
                        "contention for " + name(resource),
                        lost - (resource == ChipResource.SM ? clockSeconds : 0))));
    costs.add(new Item("a clock lowered by the power that it draws", clockSeconds));
    Item largest = Collections.max(costs, Comparator.comparingDouble(Item::seconds));
    double communication = costs.stream().mapToDouble(Item::seconds).sum();
    if (communication > Math.max(breakdown.compute(), breakdown.idle())) {
      return "Communication limits the step: it takes %s of the time, mostly as %s."
          .formatted(percent(communication / seconds), largest.name());
    }
    String lead =
        breakdown.compute() >= breakdown.idle()
            ? "Computation limits the step: it takes " + percent(breakdown.compute() / seconds)
            : "Waiting limits the step: the last rank is idle for "
                + percent(breakdown.idle() / seconds);
    return communication < NEGLIGIBLE * seconds
        ? lead + " of the time, and communication next to none."
        : "%s of the time, and communication %s, mostly as %s."
            .formatted(lead, percent(communication / seconds), largest.name());
  }

  /** Says what the rank that the last one mostly waits for is doing. */
  static String ofBusiest(int rank, double seconds, Result.Breakdown time) {
    double communication = Math.max(0, seconds - time.compute() - time.idle());
    return "The busiest rank, %s, computes for %s of the time, loses %s to communication and is idle for %s."
        .formatted(
            rank,
            percent(time.compute() / seconds),
            percent(communication / seconds),
            percent(time.idle() / seconds));
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share).replace(".0%", "%");
  }

  private static String name(ChipResource resource) {
    return switch (resource) {
      case SM -> "compute units";
      case L2 -> "the cache";
      case NOC -> "the on-chip network";
      case HBM -> "HBM";
    };
  }
}
