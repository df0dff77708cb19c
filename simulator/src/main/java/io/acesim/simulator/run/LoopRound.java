package io.acesim.simulator.run;

import static java.util.Objects.requireNonNull;

import io.acesim.simulator.placement.ClosedLoop;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is known of a closed loop's round when nothing runs beside it, from point to point. */
final class LoopRound {
  /** Each takes memory in proportion to the loop's body. */
  private static final int MOST_CHECKPOINTS = 64;

  /** Bounds the search for the first round that has to wait for something outside its loop. */
  private static final int LOOKAHEAD_ROUNDS = 1 << 12;

  /** A point of the round at which none of its ranks has anything under way. */
  static final class Checkpoint {
    private final long position;

    /** The instances finished in this round, by rank and then by step. */
    private final int[][] done;

    /** Where the ranks come next; null until that has been simulated undisturbed. */
    @Nullable Checkpoint next;

    private long toNextPs;

    /** By rank, the steps that start here; empty until a recording has begun here. */
    private int[][] starting = {};

    /** The number that {@link ReusedWork} has for the way there. */
    private int stretch;

    /** The same from the start of a round that is known whole; negative if it is not on its way. */
    private long fromStartPs = -1;

    private int stretchFromStart;

    private Checkpoint(long position, int[][] done) {
      this.position = position;
      this.done = done;
    }
  }

  /** Where a replay comes to, the rounds that it has ended, and how long that takes. */
  private record Reach(Checkpoint at, long ended, long durationPs) {}

  private record OutsideNeed(Step step, Step.Need need, Step other) {}

  final Steps.Loop loop;
  final int[] ranks;

  final Step last;
  final Checkpoint start;

  /** When the recording or replay began, when a replay is due to end, and the rounds it may end. */
  long sincePs;

  long untilPs;
  long rounds;

  /** While it is recorded: the ranks that have ended the round, and when. */
  int ranksEnded;

  long endedPs;

  private final Steps steps;
  private final List<RankProgress> progress;
  private final List<Checkpoint> checkpoints = new ArrayList<>();
  private final List<Checkpoint> way = new ArrayList<>();
  private final List<OutsideNeed> outsideNeeds = new ArrayList<>();

  /** Outside the loop. Those that run once, as gradient buckets do, wait until a late round. */
  private final List<Step> onceSuccessors = new ArrayList<>();

  private final long firstOnceRound;
  private final List<Step> otherSuccessors = new ArrayList<>();

  /** By rank: its own steps of the loop, and what all but the last add to the position. */
  private final Step[][] bodies;

  private final Map<Integer, Long> roundHashes = new HashMap<>();
  private final long spacing;

  /** A sum of hashes of what has finished in the present round, which tells checkpoints apart. */
  private long position;

  private long finishedSincePlan;
  private Checkpoint from;
  private double[][] before = {};
  private @Nullable Tally tally;

  /** Of a whole round, once all of it is known; otherwise negative. */
  private long wholePs = -1;

  private int wholeStretch;
  private long simulatedRound = -1;

  LoopRound(ClosedLoop closed, Steps steps, List<RankProgress> progress) {
    this.steps = steps;
    this.progress = progress;
    loop = closed.loop();
    ranks = closed.ranks().stream().mapToInt(Integer::intValue).toArray();
    last = closed.last();
    bodies = new Step[ranks.length][];
    long instances = 0;
    for (int i = 0; i < ranks.length; i++) {
      bodies[i] = closed.body().stream().filter(progress.get(ranks[i])::runs).toArray(Step[]::new);
      long sum = -hash(ranks[i], last);
      for (Step step : bodies[i]) {
        instances += step.chunks();
        sum += step.chunks() * hash(ranks[i], step);
      }
      roundHashes.put(ranks[i], sum);
    }
    start =
        new Checkpoint(
            0, Arrays.stream(bodies).map(own -> new int[own.length]).toArray(int[][]::new));
    from = start;
    checkpoints.add(start);
    var successors = new LinkedHashMap<Integer, Step>();
    for (Step step : closed.body()) {
      for (Step.Need need : step.needs()) {
        if (need instanceof Step.RunNeed) {
          outsideNeeds.add(new OutsideNeed(step, need, steps.all().get(need.step())));
        }
      }
      for (int index : steps.successors(step)) {
        if (index != loop.closing() && !loop.contains(index)) {
          successors.put(index, steps.all().get(index));
        }
      }
    }
    for (Step outside : successors.values()) {
      (outside.instances() == 1 ? onceSuccessors : otherSuccessors).add(outside);
    }
    firstOnceRound =
        onceSuccessors.stream()
            .flatMap(step -> step.needs().stream())
            .filter(need -> loop.contains(need.step()))
            .mapToLong(need -> roundOf(need, 0))
            .min()
            .orElse(Long.MAX_VALUE);

    spacing = 2 * instances / MOST_CHECKPOINTS;
  }

  /** Whether the round that a rank is in has been found to need simulating. */
  boolean isSimulated(RankProgress rank) {
    return wholePs == 0 || rank.instance(last) == simulatedRound;
  }

  void finished(int rank, Step step) {
    finishedSincePlan++;
    if (step.index() != last.index()) {
      position += hash(rank, step);
      return;
    }
    position -= requireNonNull(roundHashes.get(rank));
  }

  /** The checkpoint that the ranks are at, which is made if one is due. */
  @Nullable Checkpoint checkpoint(boolean records) {
    for (Checkpoint each : checkpoints) {
      if (each.position == position) {
        return each;
      }
    }
    // Once the whole round is known, its own checkpoints are soon met.
    if (wholePs >= 0
        || checkpoints.size() == MOST_CHECKPOINTS
        || (records && finishedSincePlan < spacing)) {
      return null;
    }
    int[][] done = new int[ranks.length][];
    for (int i = 0; i < ranks.length; i++) {
      RankProgress rank = progress.get(ranks[i]);
      done[i] =
          Arrays.stream(bodies[i])
              .mapToInt(step -> (int) (rank.instance(step) - rank.instance(last) * step.chunks()))
              .toArray();
    }
    checkpoints.add(new Checkpoint(position, done));
    return checkpoints.get(checkpoints.size() - 1);
  }

  /**
   * Finds how many rounds, this one included, neither wait for a step outside the loop nor release
   * one. Says whether there are any.
   */
  boolean plan(Checkpoint here, long nowPs) {
    from = here;
    sincePs = nowPs;
    finishedSincePlan = 0;
    long number = progress.get(ranks[0]).instance(last);
    rounds = wholePs == 0 ? 0 : loop.count() - number % loop.count();
    for (int rank : ranks) {
      stopBeforeRelease(otherSuccessors, progress.get(rank), number);
      if (number + rounds > firstOnceRound) {
        stopBeforeRelease(onceSuccessors, progress.get(rank), number);
      }
      for (OutsideNeed outside : outsideNeeds) {
        rounds = roundsMet(outside, progress.get(rank), number);
      }
    }
    simulatedRound = rounds > 0 ? -1 : number;
    return rounds > 0;
  }

  void beginRecording(double[][] readings, int[][] starting) {
    from.starting = starting;
    before = readings;
    tally = null;
    ranksEnded = 0;
  }

  /** Counts what is recorded, and passes it on to the run's {@code whole} tally. */
  Tally tally(Tally whole) {
    tally = tally == null ? whole.part() : tally;
    return tally;
  }

  /** Keeps the way from the planned checkpoint to this one. */
  void record(Checkpoint to, long nowPs, double[][] readings, ReusedWork reused) {
    for (int i = 0; i < readings.length; i++) {
      for (int at = 0; at < readings[i].length; at++) {
        readings[i][at] -= before[i][at];
      }
    }
    from.next = to;
    from.toNextPs = nowPs - sincePs;
    from.stretch =
        reused.define(ranks, from.toNextPs, readings, tally == null ? new Tally() : tally);
    Checkpoint at = start.next;
    while (at != null && at != start) {
      at = at.next;
    }
    if (at == start && wholePs < 0) {
      close(reused);
    }
  }

  /** Sums the way from the round's start to each checkpoint on it, and to the end. */
  private void close(ReusedWork reused) {
    wholePs = 0;
    wholeStretch = reused.define(List.of());
    Checkpoint at = start;
    do {
      at.fromStartPs = wholePs;
      at.stretchFromStart = wholeStretch;
      way.add(at);
      wholePs += at.toNextPs;
      wholeStretch = reused.define(List.of(wholeStretch, at.stretch));
      at = requireNonNull(at.next);
    } while (at != start);
  }

  /** How long the known part of the plan takes, as far as it fits in {@code mostPs}. */
  long durationPs(long mostPs) {
    return follow(mostPs, (stretch, times) -> {}).durationPs();
  }

  /** Moves the ranks that far, and returns the same. */
  long replay(long mostPs, ReusedWork reused) {
    Reach reach = follow(mostPs, reused::count);
    moveTo(reach.at(), reach.ended());
    return reach.durationPs();
  }

  /** Counts a replay up to now, with a share of the stretch that it is in, and moves nothing. */
  void countUnderWay(long nowPs, ReusedWork.Counter counter) {
    Reach reach = follow(nowPs - sincePs, counter);
    long morePs = nowPs - sincePs - reach.durationPs();
    if (morePs > 0) {
      counter.count(reach.at().stretch, (double) morePs / reach.at().toNextPs);
    }
  }

  private Reach follow(long mostPs, ReusedWork.Counter counter) {
    Checkpoint at = from;
    long ended = 0;
    long ps = 0;
    while (at.fromStartPs < 0 && ended < rounds && at.next != null && at.toNextPs <= mostPs - ps) {
      counter.count(at.stretch, 1);
      ps += at.toNextPs;
      at = at.next;
      ended += at == start ? 1 : 0;
    }
    if (at.fromStartPs >= 0 && ended < rounds) {
      long reachPs = at.fromStartPs + mostPs - ps;
      long wholes = Math.min(rounds - ended, reachPs / wholePs);
      ended += wholes;
      Checkpoint to = ended == rounds ? start : lastWithin(reachPs - wholes * wholePs);
      counter.count(at.stretchFromStart, -1);
      counter.count(wholeStretch, (double) wholes);
      counter.count(to.stretchFromStart, 1);
      ps += wholes * wholePs + to.fromStartPs - at.fromStartPs;
      at = to;
    }
    return new Reach(at, ended, ps);
  }

  private Checkpoint lastWithin(long fromStartPs) {
    int low = 0;
    for (int high = way.size(); high - low > 1; ) {
      int middle = (low + high) / 2;
      if (way.get(middle).fromStartPs <= fromStartPs) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return way.get(low);
  }

  private void moveTo(Checkpoint to, long ended) {
    position = to.position;
    for (int i = 0; i < ranks.length; i++) {
      RankProgress rank = progress.get(ranks[i]);
      for (int at = 0; at < bodies[i].length; at++) {
        long instances = ended * bodies[i][at].chunks() + to.done[i][at] - from.done[i][at];
        if (instances > 0) {
          rank.pass(bodies[i][at], instances);
        }
      }
    }
    from = to;
  }

  /** The steps that may start after a replay. No step but the last has released any outside. */
  int[] next(int member) {
    if (from == start) {
      int[] successors = progress.get(ranks[member]).successors(last);
      int[] next = Arrays.copyOf(successors, successors.length + 1);
      next[successors.length] = last.index();
      return next;
    }
    return from.starting.length > 0
        ? from.starting[member]
        : Arrays.stream(bodies[member]).mapToInt(Step::index).toArray();
  }

  /** Of the planned rounds from that {@code number} on, those whose need is met now. */
  private long roundsMet(OutsideNeed outside, RankProgress rank, long number) {
    long finished = rank.instance(outside.other());
    if (!rank.runs(outside.step())
        || !rank.runs(outside.other())
        || finished == outside.other().instances()) {
      return rounds;
    }
    long count = 0;
    while (count < Math.min(rounds, LOOKAHEAD_ROUNDS)
        && outside.need().before((number + count) * outside.step().chunks()) <= finished) {
      count++;
    }
    return count;
  }

  private void stopBeforeRelease(List<Step> successors, RankProgress rank, long number) {
    for (int i = 0; i < successors.size() && rounds > 0; i++) {
      rounds = Math.min(rounds, roundOfRelease(successors.get(i), rank) - number);
    }
  }

  /** The first round that a step outside the loop may start in, or at the start of. */
  private long roundOfRelease(Step outside, RankProgress rank) {
    if (!rank.runs(outside)
        || rank.instance(outside) == outside.instances()
        || rank.underWay(outside)) {
      return Long.MAX_VALUE;
    }
    Step.Need need = rank.unmet(outside);
    if (need == null || !loop.contains(need.step())) {
      return need == null ? 0 : Long.MAX_VALUE;
    }
    return roundOf(need, rank.instance(outside));
  }

  private long roundOf(Step.Need need, long instance) {
    long awaited = need.before(instance);
    return need.step() == last.index()
        ? awaited
        : (awaited - 1) / steps.all().get(need.step()).chunks();
  }

  private static long hash(int rank, Step step) {
    long mixed = ((long) rank << Integer.SIZE | step.index()) * 0x9E3779B97F4A7C15L + 1;
    mixed = (mixed ^ mixed >>> 30) * 0xBF58476D1CE4E5B9L;
    return (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
  }
}
