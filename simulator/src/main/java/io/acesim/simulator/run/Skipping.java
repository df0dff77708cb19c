package io.acesim.simulator.run;

import io.acesim.core.event.EventLoop;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import java.util.List;

/**
 * Moves all ranks on by whole periods of a steady state, as far as no dependency changes its form.
 * A stride is the instances of a step in one period; strides are by rank, and then by its own
 * steps.
 */
final class Skipping {
  /** The most rounds that a period may have. */
  static final int LONGEST_PERIOD = 256;

  private final Steps steps;
  private final List<RankProgress> ranks;
  private final EventLoop loop;
  private final RoundReplay replay;

  Skipping(Hardware.Bench bench, List<RankProgress> ranks, RoundReplay replay) {
    this.ranks = ranks;
    this.replay = replay;
    steps = bench.steps();
    loop = bench.loop();
  }

  /** The rounds after which the needs repeat, of a loop that has so many in all; or too many. */
  long period(Steps.Loop around, long rounds) {
    long period = 1;
    for (Step step : steps.all().subList(around.opening() + 1, around.closing())) {
      for (Step.Need need : step.needs()) {
        if (step.instances() / step.chunks() == rounds && period <= LONGEST_PERIOD) {
          period *= need.period() / gcd(period, need.period());
        }
      }
    }
    return period;
  }

  static long gcd(long one, long other) {
    return other == 0 ? one : gcd(other, one % other);
  }

  /** How many periods can be skipped, of at {@code most} so many. */
  long periods(long[][] strides, long most) {
    long periods = most;
    long[] byStep = new long[steps.all().size()];
    for (int rank = 0; rank < ranks.size() && periods > 0; rank++) {
      List<Step> own = ranks.get(rank).own();
      for (int at = 0; at < own.size(); at++) {
        byStep[own.get(at).index()] = strides[rank][at];
      }
      for (int at = 0; at < own.size() && periods > 0; at++) {
        periods =
            strides[rank][at] == 0
                ? whileWaiting(rank, own.get(at), byStep, periods)
                : whileRepeating(rank, own.get(at), byStep, periods);
      }
    }
    return periods;
  }

  void skip(long[][] strides, long periods) {
    for (int rank = 0; rank < ranks.size(); rank++) {
      List<Step> own = ranks.get(rank).own();
      for (int at = 0; at < own.size(); at++) {
        ranks.get(rank).pass(own.get(at), periods * strides[rank][at]);
      }
    }
  }

  /**
   * Of at {@code most} so many periods, those in which a step that stood still goes on doing so.
   */
  private long whileWaiting(int rank, Step step, long[] strides, long most) {
    RankProgress progress = ranks.get(rank);
    if (progress.instance(step) == step.instances() || progress.underWay(step)) {
      return progress.agePs(step, loop.nowPs()) < 0 ? most : 0;
    }
    Step.Need need = progress.unmet(step);
    if (need == null || strides[need.step()] == 0) {
      return need == null ? 0 : most;
    }
    Step other = steps.all().get(need.step());
    long reached = progress.instance(other) + replay.uncounted(rank, other);
    long spare = need.before(progress.instance(step)) - 1 - reached;
    return Math.min(most, spare / strides[need.step()]);
  }

  /** The same in which each need of a step that moved either repeats or is met throughout. */
  private long whileRepeating(int rank, Step step, long[] strides, long most) {
    RankProgress progress = ranks.get(rank);
    long stride = strides[step.index()];
    long first = progress.instance(step) - stride;
    long last = progress.instance(step) + Math.max(0, replay.uncounted(rank, step) - 1);
    long periods =
        stride % step.chunks() == 0 ? Math.min(most, (step.instances() - 1 - last) / stride) : 0;
    for (Step.Need need : step.needs()) {
      Step other = steps.all().get(need.step());
      if (!progress.runs(other)) {
        continue;
      }
      long theirs = strides[need.step()];
      long good = Math.max(0, (need.repeatsUntil(first, stride, theirs) - last) / stride);
      for (long bad = periods + 1; bad - good > 1; ) {
        long middle = bad - (bad - good) / 2;
        if (need.mostBefore(first, last + middle * stride) <= progress.instance(other) - theirs) {
          good = middle;
        } else {
          bad = middle;
        }
      }
      periods = Math.min(periods, good);
    }
    return periods;
  }
}
