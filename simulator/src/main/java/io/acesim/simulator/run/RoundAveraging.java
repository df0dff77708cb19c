package io.acesim.simulator.run;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.event.EventLoop;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Extends a steady state that never repeats, as when a pipeline's sends meet other kernels in each
 * round. Once all ranks have gone through their outermost loops at one pace for a window of rounds,
 * the rounds that follow are given the window's mean time. This happens once in a run at most.
 */
final class RoundAveraging {
  /** Fewer say too little of their spread. */
  private static final int LEAST_PERIODS = 3;

  /** The most samples in a window. */
  private static final int MOST_SAMPLES = 40;

  /**
   * A rank's step in the body of an outermost loop, and when it last ended a period of that loop.
   */
  private record Pace(Steps.Loop loop, int step, long rounds, long timePs) {}

  /**
   * @param instances finished on all ranks, by outermost loop, and last those outside loops
   * @param totals only where a window may start, since they are large
   */
  private record Sample(
      long round, List<Pace> paces, List<Long> instances, ReusedWork.@Nullable Totals totals) {}

  private final Averaging accuracy;
  private final Steps steps;
  private final List<RankProgress> ranks;
  private final EventLoop loop;
  private final Skipping skipping;
  private final ReusedWork reused;
  private final Supplier<ReusedWork.Totals> totals;

  /** By step: its outermost loop, and what that loop's operations have done. */
  private final Steps.@Nullable Loop[] outermost;

  private final @Nullable Tally[] tallies;

  /** Rank by rank, in the order of their steps. */
  private final List<Pace> paces = new ArrayList<>();

  private final int[] firstPaces;
  private final int[] pacedSteps;
  private final List<Sample> samples = new ArrayList<>();

  /** The place of the first rank's pace that sets off samples; negative if there is none. */
  private int watched = -1;

  private long period = 1;
  private boolean due;
  private Averaging.Extent extent = Averaging.Extent.NONE;

  /** {@code totals} include the replays under way, and {@code whole} is the run's tally. */
  RoundAveraging(
      Averaging accuracy,
      Hardware.Bench bench,
      List<RankProgress> ranks,
      Skipping skipping,
      ReusedWork reused,
      Supplier<ReusedWork.Totals> totals,
      Tally whole) {
    this.accuracy = accuracy;
    this.ranks = ranks;
    this.skipping = skipping;
    this.reused = reused;
    this.totals = totals;
    steps = bench.steps();
    loop = bench.loop();
    outermost = new Steps.Loop[steps.all().size()];
    tallies = new Tally[outermost.length];
    // A loop is listed after those inside it.
    for (Steps.Loop each : steps.loops()) {
      Arrays.fill(outermost, each.opening() + 1, each.closing(), each);
      Arrays.fill(tallies, each.opening() + 1, each.closing(), whole.part());
    }
    firstPaces = new int[ranks.size() + 1];
    for (int rank = 0; rank < ranks.size(); rank++) {
      addPaces(ranks.get(rank));
      firstPaces[rank + 1] = paces.size();
    }
    pacedSteps = paces.stream().mapToInt(Pace::step).toArray();
    // Of equally long loops the last starts latest, when a pipeline is full.
    for (int at = 0; at < firstPaces[1]; at++) {
      if (watched < 0 || paces.get(at).loop().count() >= paces.get(watched).loop().count()) {
        watched = at;
      }
    }
    if (watched >= 0) {
      period = skipping.period(paces.get(watched).loop(), paces.get(watched).loop().count());
    }
  }

  Averaging.Extent extent() {
    return extent;
  }

  /** Where a step is counted. */
  Tally tally(Step step, Tally whole) {
    Tally part = tallies[step.index()];
    return part == null ? whole : part;
  }

  void finished(int rank, Step step) {
    Steps.Loop around = outermost[step.index()];
    if (around == null || !isPaced(step, around)) {
      return;
    }
    long instance = ranks.get(rank).instance(step);
    if (instance % (period * step.chunks()) == 0) {
      int at =
          Arrays.binarySearch(pacedSteps, firstPaces[rank], firstPaces[rank + 1], step.index());
      paces.set(at, new Pace(around, step.index(), instance / step.chunks(), loop.nowPs()));
      due |= at == watched;
    }
  }

  /** Called when an instant is over. */
  void settled() {
    if (!due || loop.nextPs() == loop.nowPs()) {
      return;
    }
    due = false;
    Pace pace = paces.get(watched);
    long leastRounds = Math.max(accuracy.leastRounds, LEAST_PERIODS * period);
    if (reused.skippedPs() > 0
        || (accuracy.awaitsTurnover && pace.rounds() < roundsInFlight())
        || pace.loop().count() - pace.rounds() < leastRounds) {
      samples.clear();
      return;
    }
    boolean starts = samples.isEmpty() || pace.rounds() % (leastRounds / LEAST_PERIODS) < period;
    var now =
        new Sample(pace.rounds(), List.copyOf(paces), instances(), starts ? totals.get() : null);
    samples.add(now);
    for (int first = 0; samples.size() - first > LEAST_PERIODS; first++) {
      Sample then = samples.get(first);
      if (then.totals() != null
          && now.round() - then.round() >= leastRounds
          && onlyLoopsRan(then, now)
          && isSteady(samples.subList(first, samples.size()))) {
        extend(then, now, leastRounds);
        break;
      }
    }
    if (samples.size() > MOST_SAMPLES) {
      samples.remove(0);
    }
  }

  /**
   * How far the foremost loop is ahead of the watched one: a pipeline's micro-batches under way.
   */
  private long roundsInFlight() {
    Pace last = paces.get(watched);
    return paces.stream()
        .filter(
            pace ->
                pace.loop().count() == last.loop().count() && pace.rounds() < pace.loop().count())
        .mapToLong(pace -> pace.rounds() - last.rounds())
        .max()
        .orElse(0);
  }

  /** The steps of an inner loop keep pace with the two that open and close it. */
  private boolean isPaced(Step step, Steps.Loop around) {
    return step.instances() == around.count() * step.chunks()
        && (around.innermost() || steps.innermostLoopOf(step) == null);
  }

  private void addPaces(RankProgress rank) {
    for (Step step : rank.own().stream().sorted(Comparator.comparingInt(Step::index)).toList()) {
      Steps.Loop around = outermost[step.index()];
      if (around != null && isPaced(step, around)) {
        paces.add(new Pace(around, step.index(), 0, 0));
      }
    }
  }

  private List<Long> instances() {
    long[] sums = new long[steps.loops().size() + 1];
    for (RankProgress rank : ranks) {
      for (Step step : rank.own()) {
        Steps.Loop around = outermost[step.index()];
        sums[around == null ? sums.length - 1 : around.number()] += rank.instance(step);
      }
    }
    return Arrays.stream(sums).boxed().toList();
  }

  /** Whether all that ran between two samples is in loops of which every rank has ended rounds. */
  private boolean onlyLoopsRan(Sample then, Sample now) {
    IntPredicate ran = at -> now.instances().get(at) > then.instances().get(at);
    return !ran.test(steps.loops().size())
        && IntStream.range(0, paces.size())
            .allMatch(at -> moved(then, now, at) == ran.test(paces.get(at).loop().number()));
  }

  /**
   * Whether a window's mean is known well enough. It is uncertain by its margin, and by as much as
   * any rank's pace differs from it. A difference beyond the margins is a trend: ranks are sliding
   * into another state, in which they may slow each other more.
   */
  private boolean isSteady(List<Sample> window) {
    Sample then = window.get(0);
    Sample now = window.get(window.size() - 1);
    double leftShare = 1;
    for (int at = 0; at < paces.size(); at++) {
      Pace pace = now.paces().get(at);
      if (moved(then, now, at)) {
        leftShare = Math.min(leftShare, 1 - (double) pace.rounds() / (double) pace.loop().count());
      }
    }
    double margin = margin(window, watched);
    boolean steady = margin * leftShare <= accuracy.tolerance;
    for (int at = 0; at < paces.size() && steady; at++) {
      if (moved(then, now, at)) {
        double off = Math.abs(roundPs(then, now, at) / roundPs(then, now, watched) - 1);
        steady =
            off * leftShare <= accuracy.tolerance
                && (off <= accuracy.trend || off <= margin + margin(window, at));
      }
    }
    return steady;
  }

  /** Twice the standard error of one pace's mean round, as a share of it. */
  private static double margin(List<Sample> window, int pace) {
    double meanPs = roundPs(window.get(0), window.get(window.size() - 1), pace);
    double squares = 0;
    for (int at = 1; at < window.size(); at++) {
      if (moved(window.get(at - 1), window.get(at), pace)) {
        squares += Math.pow(roundPs(window.get(at - 1), window.get(at), pace) / meanPs - 1, 2);
      }
    }
    return 2 * Math.sqrt(squares / (window.size() - 2) / (window.size() - 1));
  }

  private static boolean moved(Sample then, Sample now, int pace) {
    return now.paces().get(pace).rounds() > then.paces().get(pace).rounds();
  }

  private static double roundPs(Sample then, Sample now, int pace) {
    Pace from = then.paces().get(pace);
    Pace to = now.paces().get(pace);
    return (double) (to.timePs() - from.timePs()) / (double) (to.rounds() - from.rounds());
  }

  private void extend(Sample then, Sample now, long leastRounds) {
    var moving = new BitSet();
    for (int at = 0; at < paces.size(); at++) {
      moving.set(paces.get(at).loop().number(), moved(then, now, at));
    }
    long[][] strides = new long[ranks.size()][];
    Arrays.setAll(
        strides,
        rank -> ranks.get(rank).own().stream().mapToLong(step -> stride(step, moving)).toArray());
    double periodPs = (double) period * roundPs(then, now, watched);
    long periods =
        skipping.periods(strides, (long) ((Time.LIMIT_PS - loop.nowPs()) / periodPs) + 1);
    long rounds = periods * period;
    if (rounds < leastRounds) {
      return;
    }

    extent = new Averaging.Extent(rounds, now.round() - then.round());
    reused.average(
        requireNonNull(then.totals()), totals.get(), (double) rounds / extent.windowRounds());
    skipping.skip(strides, periods);
    moving.stream()
        .mapToObj(steps.loops()::get)
        .forEach(
            each ->
                reused.scale(
                    requireNonNull(tallies[each.opening() + 1]),
                    (double) rounds / (each.count() - rounds)));
  }

  private long stride(Step step, BitSet moving) {
    Steps.Loop around = outermost[step.index()];
    return around != null && moving.get(around.number())
        ? period * (step.instances() / around.count())
        : 0;
  }
}
