package io.acesim.simulator;

import io.acesim.core.Bound;
import io.acesim.core.ChipResource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Internal: says in words what limits a run, or where the part of one that has passed went. */
public final class Bottleneck {
  /** Below this share of the time, communication or idleness is not worth describing. */
  private static final double NEGLIGIBLE = 0.0005;

  /** The same for a further limit, or a difference between ranks. */
  private static final double NOTABLE = 0.01;

  private static final int FURTHER_LIMITS = 2;

  private record Item(String name, double seconds) {}

  private Bottleneck() {}

  /** What limits the step, and which ranks set its pace. */
  static String verdict(
      double seconds, CriticalPath path, List<SimulatedRank> ranks, double clockSeconds) {
    if (path.parts().isEmpty()) {
      return "The workload takes no time.";
    }
    CriticalPath.Cause first = path.parts().get(0);
    var text = new StringBuilder();
    boolean bubbles = path.waiting() > seconds / 2;
    if (bubbles) {
      text.append(
          "The step is limited by %s, for %s of its time."
              .formatted(
                  stages(ranks).size() > 1
                      ? "the pipeline's bubbles"
                      : "ranks that wait for each other",
                  percent(path.waiting() / seconds)));
    } else {
      text.append(
          "The step is limited by %s, for %s of its time."
              .formatted(first.words(), percent(first.seconds() / seconds)));
    }
    var further = new ArrayList<String>();
    for (CriticalPath.Cause part : path.parts().subList(bubbles ? 0 : 1, path.parts().size())) {
      // A listed link is likely a fault, and so the cheapest thing to mend.
      if (part.seconds() >= NOTABLE * seconds
          && (further.size() < FURTHER_LIMITS || part.bound() == Bound.LISTED_LINKS)) {
        further.add(part.words() + " (" + percent(part.seconds() / seconds) + ")");
      }
    }
    if (!further.isEmpty()) {
      text.append(" Next: ").append(listed(further)).append('.');
    }
    String split = sentence(seconds, path.rank().breakdown(), clockSeconds);
    List<SimulatedRank> busiest =
        ranks.stream()
            .filter(each -> each.waiting() <= path.rank().waiting() + NOTABLE * seconds)
            .toList();
    boolean holdsUp = path.rank().waiting() < seconds / 3 && first.bound() != Bound.LISTED_LINKS;
    return busiest.size() == ranks.size()
        ? text + " " + split
        : "%s %s %s. On rank %s, c%s"
            .formatted(
                text,
                holdsUp ? "The others wait for" : "The most work is on",
                name(busiest, ranks),
                path.rank().rank(),
                split.substring(1));
  }

  /**
   * How one rank's time is divided. {@code clockSeconds} is the part of the units' contention that
   * a lower clock caused.
   */
  public static String sentence(double seconds, Result.Breakdown time, double clockSeconds) {
    var costs = new ArrayList<Item>();
    costs.add(new Item("exposed communication", time.exposedCommunication()));
    time.contention()
        .forEach(
            (resource, lost) ->
                costs.add(
                    new Item(
                        "contention for " + name(resource),
                        lost - (resource == ChipResource.SM ? clockSeconds : 0))));
    costs.add(new Item("a clock lowered by the power that it draws", clockSeconds));
    Item largest = Collections.max(costs, Comparator.comparingDouble(Item::seconds));
    double communication = costs.stream().mapToDouble(Item::seconds).sum() / seconds;
    return "Computation takes %s of the time%s and communication %s."
        .formatted(
            percent(time.compute() / seconds),
            time.idle() < NEGLIGIBLE * seconds ? "," : ", idling " + percent(time.idle() / seconds),
            communication < NEGLIGIBLE
                ? "next to none"
                : percent(communication) + ", mostly as " + largest.name());
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share).replace(".0%", "%");
  }

  /** As whole stages where they are, and else by their first rank. */
  private static String name(List<SimulatedRank> some, List<SimulatedRank> all) {
    List<Integer> stages = stages(some);
    String named = (stages.size() == 1 ? "stage " : "stages ") + ranges(stages);
    if (all.stream().filter(each -> stages.contains(each.stage().orElse(-1))).count()
        == some.size()) {
      return named;
    }
    int others = some.stream().mapToInt(SimulatedRank::ranks).sum() - 1;
    return "rank "
        + some.get(0).rank()
        + (others == 0 ? "" : " and " + others + " more")
        + (stages(all).size() > 1 ? ", in " + named : "");
  }

  private static List<Integer> stages(List<SimulatedRank> ranks) {
    return ranks.stream().flatMapToInt(each -> each.stage().stream()).distinct().boxed().toList();
  }

  private static String ranges(List<Integer> ascending) {
    var ranges = new ArrayList<String>();
    for (int from = 0, to = 0; from < ascending.size(); from = ++to) {
      while (to + 1 < ascending.size() && ascending.get(to + 1) == ascending.get(to) + 1) {
        to++;
      }
      to = to == from + 1 ? from : to;
      ranges.add(ascending.get(from) + (to == from ? "" : " to " + ascending.get(to)));
    }
    return listed(ranges);
  }

  private static String listed(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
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
