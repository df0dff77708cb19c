package io.acesim.simulator.sampled;

import io.acesim.core.Estimate;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a sampled result rests on. Shares are of the step, as the mean over ranks; in the rest of it
 * nothing runs.
 *
 * @param situations the largest share first
 * @param spentSeconds of the budget, as estimated from the windows' bytes
 * @param outOfBudget whether the budget kept a window from being run or lengthened
 */
public record Sampling(
    List<Part> situations, double budgetSeconds, double spentSeconds, boolean outOfBudget) {
  /** A trace may have thousands. */
  private static final int MOST_LISTED = 200;

  /** What a situation's rates come from. */
  public enum Basis {
    /** Its operation was timed at cycle from start to end. */
    WHOLE,
    /** Its edges were, and its middle is extrapolated from steady windows. */
    WINDOWS,
    /** It was not timed at cycle. */
    FLOW,
    /** No window can hold it, so flow shares the chip among its parts. */
    FLOW_ONLY;

    public boolean atCycle() {
      return this == WHOLE || this == WINDOWS;
    }
  }

  /**
   * One situation.
   *
   * @param windows its steady windows, or the runs of an operation that was timed whole
   * @param spread the standard deviation of the times that those give, as a share of their mean
   * @param speed its rate as a multiple of flow's
   */
  public record Part(
      String name,
      double share,
      Basis basis,
      int windows,
      double spread,
      boolean settled,
      double speed) {}

  static Sampling of(
      Collection<Situation> all,
      double allPs,
      double budgetSeconds,
      double spentSeconds,
      boolean outOfBudget) {
    var alike = new LinkedHashMap<Object, Part>();
    for (Situation each : all) {
      if (each.timePs > 0) {
        alike.merge(
            List.of(each.name, each.windows()),
            part(each, each.timePs / allPs),
            (first, next) -> part(each, first.share() + next.share()));
      }
    }
    return new Sampling(
        alike.values().stream().sorted(Comparator.comparingDouble(each -> -each.share())).toList(),
        budgetSeconds,
        spentSeconds,
        outOfBudget);
  }

  private static Part part(Situation situation, double share) {
    if (!situation.isSampled()) {
      Basis basis = situation.measurable() ? Basis.FLOW : Basis.FLOW_ONLY;
      return new Part(situation.name, share, basis, 0, 0, false, 1);
    }
    List<CycleWindow<?>> windows = situation.windows();
    CycleWindow.Reading reading = windows.get(windows.size() - 1).reading().orElseThrow();
    Estimate ps = reading.ps();
    return new Part(
        situation.name,
        share,
        reading.whole() ? Basis.WHOLE : Basis.WINDOWS,
        Math.max(1, ps.windows()),
        ps.spread(),
        reading.error() <= Sampler.SETTLED,
        situation.speed());
  }

  /** The share of the step whose rates were measured at cycle. */
  public double cycleShare() {
    return share(each -> each.basis().atCycle());
  }

  /** The share of the step that rests on flow. */
  public double flowShare() {
    return share(each -> !each.basis().atCycle());
  }

  /** The windows' spread, as a mean weighted by their shares. */
  public double spread() {
    double sum = situations.stream().mapToDouble(each -> each.share() * each.spread()).sum();
    return sum == 0 ? 0 : sum / cycleShare();
  }

  private double share(Predicate<Part> counts) {
    return situations.stream().filter(counts).mapToDouble(Part::share).sum();
  }

  /** Says what was left to flow or has not settled, where that is more than a trifle. */
  public Optional<String> caveat() {
    double impossible = share(each -> each.basis() == Basis.FLOW_ONLY);
    double unsettled = share(each -> each.basis().atCycle() && !each.settled());
    var text = new StringBuilder();
    if (flowShare() > (outOfBudget ? 0 : Sampler.NEGLIGIBLE_SHARE)) {
      text.append(percent(flowShare())).append(" of the step rests on flow, not on cycle. ");
    }
    if (impossible > Sampler.NEGLIGIBLE_SHARE) {
      text.append(
          "For %s no window is possible: kernels run side by side, or a collective would need over %s chips. "
              .formatted(percent(impossible), Situations.MOST_CHIPS));
    }
    if (outOfBudget) {
      text.append(
              unsettled > 0 ? "The windows of " + percent(unsettled) + " have not settled. " : "")
          .append("Sampling stopped at its budget; raise sampling.budget to go on.");
    }
    return Optional.of(text.toString().strip()).filter(each -> !each.isEmpty());
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  /** As {@code result.json} holds it. */
  public Map<String, Object> toData() {
    return Documents.map(
        "cycle_share", cycleShare(),
        "flow_share", flowShare(),
        "spread", spread(),
        "budget_s", budgetSeconds,
        "spent_s", spentSeconds,
        "out_of_budget", outOfBudget,
        "situation_count", situations.size(),
        "situations", situations.stream().limit(MOST_LISTED).map(Sampling::toData).toList());
  }

  private static Map<String, Object> toData(Part part) {
    Map<String, Object> data =
        Documents.map("name", part.name(), "share", part.share(), "basis", Names.of(part.basis()));
    if (part.basis().atCycle()) {
      data.putAll(
          Documents.map(
              "windows", part.windows(),
              "spread", part.spread(),
              "settled", part.settled(),
              "speed", part.speed()));
    }
    return data;
  }
}
