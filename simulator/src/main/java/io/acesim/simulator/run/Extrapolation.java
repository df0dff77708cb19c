package io.acesim.simulator.run;

import io.acesim.core.Time;
import io.acesim.core.event.EventLoop;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Extends a steady state that has repeated. When every rank is where it was some rounds of a loop
 * earlier, with the same operations under way for as long, the periods that would follow are only
 * counted: as many as pass before any dependency changes its form. The hardware is left as it is,
 * since it would be in the same state after them.
 */
final class Extrapolation {
  /**
   * How far an operation may have moved within a period, as a share of it. The relative error in
   * time is about as much at most.
   */
  static final double DRIFT = 2e-4;

  /** Up to so many rounds, multiples of a schedule's own period are tried too. */
  private static final int SHORT_PERIOD = 8;

  /** A sample costs about as much as simulating one step for every so many that there are. */
  private static final int STEPS_PER_OPERATION = 64;

  /** The run at the end of a round. Arrays are by rank, and then by the rank's own steps. */
  private static final class Sample {
    final long round;
    final long[][] instances;

    /** With how long the rank has been replaying after the last. */
    final long[][] agesPs;

    final ReusedWork.Totals totals;

    /** The periods, in samples, at which it is like an earlier one. */
    final BitSet repeats = new BitSet();

    Sample(long round, int ranks, ReusedWork.Totals totals) {
      this.round = round;
      this.totals = totals;
      instances = new long[ranks][];
      agesPs = new long[ranks][];
    }
  }

  /** A loop of the first rank, sampled every {@code stride} rounds; its period is in samples. */
  private record Watched(Step last, long count, int stride, int period, List<Sample> samples) {}

  private final Steps steps;
  private final List<RankProgress> ranks;
  private final EventLoop loop;
  private final RoundReplay replay;
  private final Skipping skipping;
  private final ReusedWork reused;
  private final Supplier<ReusedWork.Totals> totals;
  private final @Nullable Watched[] byLastStep;
  private final List<Watched> due = new ArrayList<>();

  Extrapolation(
      Hardware.Bench bench,
      List<RankProgress> ranks,
      RoundReplay replay,
      Skipping skipping,
      ReusedWork reused,
      Supplier<ReusedWork.Totals> totals) {
    this.ranks = ranks;
    this.replay = replay;
    this.skipping = skipping;
    this.reused = reused;
    this.totals = totals;
    steps = bench.steps();
    loop = bench.loop();
    byLastStep = new Watched[steps.all().size()];
    long allSteps = ranks.stream().mapToLong(rank -> rank.own().size()).sum();
    for (Steps.Loop each : steps.loops()) {
      Step last = steps.all().get(each.closing() - 1);
      if (each.count() > 3 && each.contains(last.index()) && ranks.get(0).runs(last)) {
        watch(each, last, allSteps);
      }
    }
  }

  void finished(int rank, Step step) {
    Watched watched = rank == 0 ? byLastStep[step.index()] : null;
    if (watched != null && !due.contains(watched)) {
      due.add(watched);
    }
  }

  /** Called when an instant is over. */
  void settled() {
    if (due.isEmpty() || loop.nextPs() == loop.nowPs()) {
      return;
    }
    due.forEach(this::sample);
    due.clear();
  }

  private void watch(Steps.Loop around, Step last, long allSteps) {
    long rounds = last.instances() / last.chunks();
    long sharing = ranks.stream().filter(rank -> rank.runs(last)).count();
    long operations = 0;
    for (Step step : steps.all().subList(around.opening() + 1, around.closing())) {
      operations += step.instances() / rounds;
    }
    // One stage's layers do not keep step with another's.
    if (around.innermost() && sharing < ranks.size()) {
      return;
    }
    long stride =
        around.innermost() ? 1 + allSteps / (STEPS_PER_OPERATION * operations * sharing) : 1;
    long period = skipping.period(around, rounds);
    period /= Skipping.gcd(period, stride);
    if (period <= Skipping.LONGEST_PERIOD && 2 * period * stride < around.count()) {
      byLastStep[last.index()] =
          new Watched(last, around.count(), (int) stride, (int) period, new ArrayList<>());
    }
  }

  private void sample(Watched watched) {
    long round = ranks.get(0).instance(watched.last()) / watched.last().chunks();
    List<Sample> samples = watched.samples();
    if (round % watched.stride() != 0) {
      return;
    } else if (!samples.isEmpty()
        && samples.get(samples.size() - 1).round != round - watched.stride()) {
      samples.clear();
    }
    long left = Math.floorMod(-round, watched.count()) / watched.stride();
    if (left <= watched.period()) {
      return;
    }
    Sample now = take(round);
    int longest = Math.max(2 * watched.period(), SHORT_PERIOD);
    for (int period = watched.period();
        period <= Math.min(longest, samples.size());
        period += watched.period()) {
      Sample then = samples.get(samples.size() - period);
      now.repeats.set(period, alike(then, now));
      // Ages do not tell all of the hardware's state, so the round before must have repeated too.
      if (now.repeats.get(period)
          && samples.get(samples.size() - 1).repeats.get(period)
          && extend(then, now)) {
        samples.clear();
        return;
      }
    }
    samples.add(now);
    if (samples.size() > longest) {
      samples.remove(0);
    }
  }

  private Sample take(long round) {
    var sample = new Sample(round, ranks.size(), totals.get());
    for (int rank = 0; rank < ranks.size(); rank++) {
      RankProgress progress = ranks.get(rank);
      sample.instances[rank] = progress.instances();
      sample.agesPs[rank] = progress.agesPs(loop.nowPs());
      sample.agesPs[rank][progress.own().size()] = replay.replayedPs(rank);
    }
    return sample;
  }

  private static boolean alike(Sample then, Sample now) {
    double driftPs = DRIFT * (double) (now.totals.timePs() - then.totals.timePs());
    for (int rank = 0; rank < now.agesPs.length; rank++) {
      for (int at = 0; at < now.agesPs[rank].length; at++) {
        long agePs = now.agesPs[rank][at];
        long earlierPs = then.agesPs[rank][at];
        if (Math.abs(agePs - earlierPs) > (Math.min(agePs, earlierPs) < 0 ? 0 : driftPs)) {
          return false;
        }
      }
    }
    return driftPs > 0;
  }

  private boolean extend(Sample then, Sample now) {
    long[][] strides = new long[ranks.size()][];
    for (int rank = 0; rank < strides.length; rank++) {
      strides[rank] = now.instances[rank].clone();
      for (int at = 0; at < strides[rank].length; at++) {
        strides[rank][at] -= then.instances[rank][at];
      }
    }
    long periodPs = now.totals.timePs() - then.totals.timePs();
    long periods = skipping.periods(strides, (Time.LIMIT_PS - now.totals.timePs()) / periodPs + 1);
    if (periods > 0) {
      skipping.skip(strides, periods);
      reused.repeat(then.totals, now.totals, periods);
    }
    return periods > 0;
  }
}
