package io.acesim.cli;

import static io.acesim.core.Units.formatBytes;
import static io.acesim.core.Units.formatBytesPerSecond;
import static io.acesim.core.Units.formatSeconds;

import io.acesim.report.Listing;
import io.acesim.report.Report;
import io.acesim.report.TextTable;
import io.acesim.simulator.ExplainedCollective;
import io.acesim.simulator.flow.CollectiveArithmetic;
import io.acesim.simulator.placement.Rivals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The arithmetic of a collective, for a person to check by hand. */
final class CollectiveReport {
  private static final int MOST_RATES = 4;

  private CollectiveReport() {}

  static String text(List<ExplainedCollective> collectives) {
    return collectives.stream()
        .map(CollectiveReport::section)
        .map(
            section ->
                section.heading()
                    + "\n"
                    + (String.join("\n", section.paragraphs())
                            + "\n\n"
                            + section.listings().stream()
                                .map(Listing::toText)
                                .collect(Collectors.joining("\n")))
                        .replaceAll("(?m)^(?=.)", "  "))
        .collect(Collectors.joining("\n"));
  }

  static Report.Section section(ExplainedCollective collective) {
    CollectiveArithmetic sum = collective.arithmetic();
    var listings =
        new ArrayList<>(List.of(phases(sum), rates(sum), terms(sum), rivals(collective.rivals())));
    listings.removeIf(listing -> listing.rows().isEmpty());
    return new Report.Section(
        "%s of %s on %s ranks: %s alone"
            .formatted(
                collective.kind(),
                formatBytes((double) collective.bytes()),
                collective.ranks(),
                formatSeconds(sum.seconds())),
        List.of(
            "Such as \"%s\", in the group of rank %s; %s in a step."
                .formatted(
                    collective.name(),
                    collective.firstRank(),
                    TextTable.fixed(collective.count(), 0)),
            "It runs as %s, in %s of %s. %s"
                .formatted(
                    collective.algorithm(),
                    counted(sum.chunks(), "chunk"),
                    formatBytes(sum.chunkBytes()),
                    reason(collective.rivals()))),
        List.of(),
        listings);
  }

  private static Listing phases(CollectiveArithmetic sum) {
    var rows = new ArrayList<List<String>>();
    for (CollectiveArithmetic.PhaseTimes phase : sum.phases()) {
      rows.add(
          List.of(
              Integer.toString(rows.size() + 1),
              Integer.toString(phase.ranks()),
              Integer.toString(phase.steps()),
              formatBytes(phase.sentBytes() / phase.steps()),
              formatBytesPerSecond(phase.linkBytesPerSecond()),
              formatSeconds(phase.onLinks() / phase.steps()),
              formatSeconds(phase.linkLatency() / phase.steps()),
              formatSeconds(phase.control() / phase.steps())));
    }
    return new Listing(
        "One chunk, in the mean step of each phase",
        "lrrrrrrr",
        List.of(
            "phase",
            "ranks",
            "steps",
            "a rank sends",
            "slowest link",
            "on the links",
            "link latency",
            "control"),
        rows);
  }

  private static Listing rates(CollectiveArithmetic sum) {
    return new Listing(
        "The whole buffer, on the busiest resources",
        "lrrrl",
        List.of("resource", "bytes", "rate", "time", "what sets the rate"),
        sum.rates().stream()
            .limit(MOST_RATES)
            .map(
                rate ->
                    List.of(
                        rate.resource(),
                        formatBytes(rate.bytes()),
                        formatBytesPerSecond(rate.bytesPerSecond()),
                        formatSeconds(rate.seconds()),
                        rate.basis()))
            .toList());
  }

  private static Listing terms(CollectiveArithmetic sum) {
    TimeScale scale = TimeScale.of(sum.seconds());
    var rows = new ArrayList<List<String>>();
    rows.add(List.of("start", scale.cell(sum.start()), "launch, once"));
    rows.add(
        List.of(
            "first chunk: on the links",
            scale.cell(sum.onLinks()),
            stepwise(sum, CollectiveArithmetic.PhaseTimes::onLinks)));
    rows.add(
        List.of(
            "first chunk: link latency",
            scale.cell(sum.linkLatency()),
            stepwise(sum, CollectiveArithmetic.PhaseTimes::linkLatency)));
    rows.add(
        List.of(
            "first chunk: control",
            scale.cell(sum.control()),
            stepwise(sum, CollectiveArithmetic.PhaseTimes::control)));
    rows.add(
        List.of(
            "first chunk: on the chip",
            scale.cell(sum.endpoint()),
            "the endpoint's stages, with "
                + counted(Math.round(sum.memoryTrips()), "trip")
                + " to memory"));
    rows.add(
        List.of(
            "other chunks",
            scale.cell(sum.otherChunks()),
            sum.rates().isEmpty()
                ? ""
                : "%s/%s x %s"
                    .formatted(
                        sum.chunks() - 1,
                        sum.chunks(),
                        formatSeconds(sum.rates().get(0).seconds()))));
    rows.add(
        sum.overlap() <= 0
            ? List.of(
                "overlap",
                scale.cell(sum.overlap()),
                "simulated: chunks and stages that work at the same time")
            : List.of(
                "queueing",
                scale.cell(sum.overlap()),
                "simulated: chunks that wait for each other"));
    rows.removeIf(row -> row.get(1).matches("-|-?0\\.0*"));
    rows.add(List.of("in all", scale.cell(sum.seconds()), ""));
    return new Listing("The sum", "lrl", List.of("term", scale.unit(), "from"), rows);
  }

  private static String stepwise(
      CollectiveArithmetic sum, ToDoubleFunction<CollectiveArithmetic.PhaseTimes> seconds) {
    return sum.phases().stream()
        .map(
            phase ->
                phase.steps() + " x " + formatSeconds(seconds.applyAsDouble(phase) / phase.steps()))
        .collect(Collectors.joining(" + "));
  }

  private static String reason(Rivals rivals) {
    List<Rivals.Estimate> all = rivals.estimates();
    Rivals.Estimate chosen = all.stream().filter(Rivals.Estimate::chosen).findFirst().orElseThrow();
    double quickest = all.stream().mapToDouble(Rivals.Estimate::seconds).min().orElseThrow();
    if (all.size() == 1) {
      return "It is the only candidate.";
    } else if (chosen.seconds() <= quickest) {
      return "Its estimate is the lowest.";
    }
    return quickest >= rivals.share() * chosen.seconds()
        ? "It is preferred unless a rival's estimate is %s lower."
            .formatted(TextTable.percent(1 - rivals.share()))
        : "A rival is quicker here, but one choice serves all groups of this shape, and ideal's is made for the whole step.";
  }

  /** The best of each name, since one algorithm may be tried with several orders or channels. */
  private static Listing rivals(Rivals rivals) {
    var named = new HashSet<String>();
    List<Rivals.Estimate> quickest =
        rivals.estimates().stream()
            .sorted(
                Comparator.comparing((Rivals.Estimate each) -> !each.chosen())
                    .thenComparingDouble(Rivals.Estimate::seconds))
            .toList();
    var rows = new ArrayList<List<String>>();
    for (Rivals.Estimate each : quickest) {
      if (quickest.size() > 1 && named.add(each.algorithm())) {
        rows.add(
            List.of(
                each.algorithm()
                    + (each.channels() > 0 ? " on " + counted(each.channels(), "channel") : ""),
                Double.isFinite(each.seconds()) ? formatSeconds(each.seconds()) : "does not fit",
                each.chosen() ? "chosen" : ""));
      }
    }
    return new Listing(
        "The rivals, as estimated with nominal memory efficiencies",
        "lrl",
        List.of("algorithm", "estimate", ""),
        rows);
  }

  private static String counted(long count, String thing) {
    return count + " " + thing + (count == 1 ? "" : "s");
  }
}
