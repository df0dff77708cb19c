package io.acesim.simulator.sampled;

import io.acesim.core.extension.Context;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.GraphRunner;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.RunObserver;
import io.acesim.simulator.scenario.Resolved;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Runs a step to find its situations, times those at cycle, and repeats until no new one matters or
 * the budget is spent. A window counts against the budget even if another run has timed it, so a
 * result depends on nothing but its scenario.
 */
public final class Sampler {
  /** The smallest situations, which together make up this share of a step, are not worth timing. */
  static final double NEGLIGIBLE_SHARE = 0.002;

  /** A window whose standard error is below this share has settled. */
  static final double SETTLED = 0.01;

  /** Nor is it lengthened for an error of less than this share of the step. */
  private static final double NEGLIGIBLE_ERROR = 0.001;

  /** Each shifts operations against each other, and may bring out a few more situations. */
  private static final int MOST_ROUNDS = 16;

  /**
   * Nobody knows how many rounds will follow, so progress gives each this share of what is left.
   */
  private static final double ROUND_SHARE = 0.6;

  private final Steps steps;
  private final CollectivePolicy policy;
  private final Situations situations;
  private final KnownWindows readings;
  private final double budgetSeconds;
  private final int threads;
  private final RunObserver progress;
  private double spentSeconds;
  private double shareDone;
  private int rounds;
  private boolean outOfBudget;

  /**
   * Has timed nothing yet.
   *
   * @param placement at about the clocks that it will run at
   * @param unfolding gives the same with every rank
   */
  public Sampler(
      Resolved scenario,
      Steps steps,
      Placement placement,
      Supplier<Placement> unfolding,
      CollectivePolicy policy,
      int threads,
      RunObserver progress) {
    this.steps = steps;
    this.policy = policy;
    this.threads = threads;
    this.progress = progress;
    Context context = scenario.context();
    Object keys =
        List.of(
            scenario.root().get("machine").node().plain(),
            scenario.root().get("collectives").node().plain());
    situations = new Situations(keys, steps, placement, policy, unfolding);
    readings = KnownWindows.of(context);
    budgetSeconds = Resolved.SAMPLING_BUDGET.in(scenario.root());
  }

  /** Times what the step needs at these clocks, and returns a runner on those rates. */
  public GraphRunner runner(Placement clocked, RunObserver observer) {
    while (rounds < MOST_ROUNDS) {
      double allPs = rankPs(paced(clocked, RunObserver.NONE).run(), clocked);
      outOfBudget = false;
      List<CycleWindow<?>> next = unread(allPs);
      next = next.isEmpty() ? unsettled(allPs) : next;
      if (next.isEmpty()) {
        break;
      }
      time(next);
      rounds++;
    }
    return paced(clocked, observer);
  }

  /** What the latest run rests on. */
  public Sampling sampling(Measurement run, Placement placement) {
    return Sampling.of(
        situations.all(), rankPs(run, placement), budgetSeconds, spentSeconds, outOfBudget);
  }

  private static double rankPs(Measurement run, Placement placement) {
    return Math.max(1, (double) run.endPs() * placement.machine().ranks());
  }

  private GraphRunner paced(Placement clocked, RunObserver observer) {
    return new GraphRunner(
        steps,
        clocked,
        policy,
        bench -> new SampledHardware(bench, situations),
        /* awaitsSettling= */ true,
        observer);
  }

  /** The windows of situations that rest on flow, with most of the step for their cost first. */
  private List<CycleWindow<?>> unread(double allPs) {
    var open =
        new ArrayList<>(
            situations.all().stream()
                .filter(each -> each.unread().findAny().isPresent())
                .sorted(Comparator.comparingDouble(each -> each.timePs))
                .toList());
    int negligible = 0;
    for (double ps = 0; negligible < open.size(); negligible++) {
      ps += open.get(negligible).timePs;
      if (ps > NEGLIGIBLE_SHARE * allPs) {
        break;
      }
    }
    open.subList(0, negligible).clear();
    open.sort(Comparator.comparingDouble(each -> cpuSeconds(each.unread().toList()) / each.timePs));
    var chosen = new LinkedHashSet<CycleWindow<?>>();
    for (Situation each : open) {
      List<CycleWindow<?>> more =
          each.unread().filter(one -> !chosen.contains(one)).distinct().toList();
      if (affords(more)) {
        chosen.addAll(more);
      }
    }
    return List.copyOf(chosen);
  }

  /** The windows to lengthen, with the largest error for their cost first. */
  private List<CycleWindow<?>> unsettled(double allPs) {
    var errors = new LinkedHashMap<CycleWindow<?>, Double>();
    for (Situation each : situations.all()) {
      for (CycleWindow<?> window : each.windows()) {
        double error = window.reading().map(CycleWindow.Reading::error).orElse(0.0);
        if (error > SETTLED) {
          errors.merge(window, error * each.timePs / allPs, Double::sum);
        }
      }
    }
    errors.values().removeIf(error -> error < NEGLIGIBLE_ERROR);
    var open = new ArrayList<>(errors.entrySet());
    open.sort(Comparator.comparingDouble(each -> each.getKey().nextCpuSeconds() / each.getValue()));
    var chosen = new ArrayList<CycleWindow<?>>();
    for (Map.Entry<CycleWindow<?>, Double> each : open) {
      if (affords(List.of(each.getKey()))) {
        chosen.add(each.getKey());
      }
    }
    return chosen;
  }

  /** Charges them to the budget, if they fit. */
  private boolean affords(List<CycleWindow<?>> windows) {
    boolean fits = spentSeconds + cpuSeconds(windows) <= budgetSeconds;
    spentSeconds += fits ? cpuSeconds(windows) : 0;
    outOfBudget |= !fits;
    return fits;
  }

  private static double cpuSeconds(List<CycleWindow<?>> windows) {
    return windows.stream().mapToDouble(CycleWindow::nextCpuSeconds).sum();
  }

  private void time(List<CycleWindow<?>> windows) {
    double sharePerSecond = ROUND_SHARE * (1 - shareDone) / cpuSeconds(windows);
    // The longest go first, so that the threads end together.
    List<CycleWindow<?>> ordered =
        windows.stream()
            .sorted(Comparator.comparingDouble(window -> -window.nextCpuSeconds()))
            .toList();
    double heapBytes = windows.stream().mapToDouble(CycleWindow::heapBytes).max().orElseThrow();
    double room = Runtime.getRuntime().maxMemory() / 2.0 / heapBytes;
    readings.advance(
        ordered,
        (int) Math.max(1, Math.min(threads, room)),
        window -> advance(sharePerSecond * window.nextCpuSeconds()));
    situations.all().stream()
        .filter(each -> each.windows().stream().anyMatch(windows::contains))
        .forEach(Situation::update);
  }

  private synchronized void advance(double share) {
    shareDone += share;
    progress.sampled(shareDone);
  }
}
