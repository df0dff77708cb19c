package io.acesim.simulator.run;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.event.EventLoop;
import io.acesim.simulator.placement.ClosedLoop;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.placement.Team;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Simulates the round of a {@link ClosedLoop} once, and from then on only lets its time pass, while
 * its ranks have nothing else under way. If a transfer reaches them meanwhile, they are put back at
 * the last checkpoint before it and simulated from there. So no time changes by a picosecond.
 */
final class RoundReplay {
  private record Start(int rank, Step step, LoopRound round) {}

  private final Steps steps;
  private final List<RankProgress> ranks;
  private final EventLoop loop;
  private final Reuse.Runner runner;
  private final ReusedWork reused;
  private final ClosedLoop.Finder finder;
  private final int resumed;

  /** By the loop's number and the rank; null until it is needed. */
  private final List<List<@Nullable Optional<LoopRound>>> rounds = new ArrayList<>();

  private final @Nullable LoopRound[] latestRounds;
  private final List<Start> held = new ArrayList<>();
  private final BitSet released = new BitSet();

  /** By rank: the round whose steps it holds, that it records, and that it replays. */
  private final @Nullable LoopRound[] holding;

  private final @Nullable LoopRound[] recording;
  private final @Nullable LoopRound[] replaying;
  private final List<LoopRound> interrupted = new ArrayList<>();
  private boolean catchingUp;

  RoundReplay(
      Hardware.Bench bench, List<RankProgress> ranks, Reuse.Runner runner, ReusedWork reused) {
    this.ranks = ranks;
    this.runner = runner;
    this.reused = reused;
    steps = bench.steps();
    loop = bench.loop();
    finder = new ClosedLoop.Finder(steps, bench.placement());
    steps.loops().forEach(each -> rounds.add(new ArrayList<>()));
    latestRounds = new LoopRound[ranks.size()];
    holding = new LoopRound[ranks.size()];
    recording = new LoopRound[ranks.size()];
    replaying = new LoopRound[ranks.size()];
    resumed = loop.register(this::resume);
  }

  /** Whether a step that could start may be replayed, and so is held back until {@link #decide}. */
  boolean holds(int rank, Step step) {
    if (catchingUp || released.get(rank) || !runner.isQuiet(rank)) {
      return false;
    }
    LoopRound round = roundOf(rank, step);
    if (round == null || round.isSimulated(ranks.get(rank))) {
      return false;
    }
    held.add(new Start(rank, step, round));
    return true;
  }

  /** Called when all else that this instant starts has been started. Says if any step was held. */
  boolean decide() {
    released.clear();
    if (held.isEmpty()) {
      return false;
    }
    for (Start start : held) {
      holding[start.rank()] = start.round();
    }
    for (Start start : held) {
      // Two loops that could both start on one rank disturb each other.
      if (holding[start.rank()] != start.round()) {
        holding[start.rank()] = null;
      }
    }
    for (Start start : held) {
      if (start.rank() == start.round().ranks[0] && allHold(start.round())) {
        holding[start.rank()] = null;
        reach(start.round());
      }
    }
    for (Start start : held) {
      holding[start.rank()] = null;
      if (replaying[start.rank()] == null) {
        released.set(start.rank());
        runner.consider(start.rank(), start.step().index());
      }
    }
    held.clear();
    return true;
  }

  /**
   * Called when every member has posted a collective. Says whether it has to wait until some of
   * them have {@linkplain #catchUp caught up}.
   */
  boolean interrupts(Team team, Step step) {
    boolean any = false;
    for (Team.Member member : team.members()) {
      LoopRound recorded = recording[member.rank()];
      if (recorded != null && !recorded.loop.contains(step.index())) {
        stopRecording(recorded);
      }
      LoopRound round = replaying[member.rank()];
      any |= round != null;
      if (round != null && !interrupted.contains(round)) {
        interrupted.add(round);
      }
    }
    return any;
  }

  /** Simulates interrupted ranks up to now. The hardware must have settled. */
  void catchUp() {
    catchingUp = true;
    for (LoopRound round : interrupted) {
      long fromPs = round.sincePs + endReplay(round);
      loop.catchUp(fromPs, runner::settle);
    }
    interrupted.clear();
    catchingUp = false;
  }

  /** Where an operation of this rank is counted. */
  Tally tally(int rank, Tally otherwise) {
    LoopRound round = recording[rank];
    return round == null ? otherwise : round.tally(otherwise);
  }

  void finished(int rank, Step step) {
    released.clear(rank);
    LoopRound round = roundOf(rank, step);
    if (round == null) {
      return;
    }
    round.finished(rank, step);
    if (recording[rank] == round && step.index() == round.last.index()) {
      recording[rank] = null;
      if (round.ranksEnded > 0 && round.endedPs != loop.nowPs()) {
        stopRecording(round);
      } else if (++round.ranksEnded == round.ranks.length) {
        round.record(round.start, loop.nowPs(), readings(round), reused);
        stopRecording(round);
      }
      round.endedPs = loop.nowPs();
    }
  }

  /** How long a rank has been replaying, or -1 if it is not. */
  long replayedPs(int rank) {
    LoopRound round = replaying[rank];
    return round == null ? -1 : loop.nowPs() - round.sincePs;
  }

  /** Counts what the replays under way have done so far. */
  void countUnderWay(ReusedWork.Counter counter) {
    for (int rank = 0; rank < replaying.length; rank++) {
      LoopRound round = replaying[rank];
      if (round != null && round.ranks[0] == rank) {
        round.countUnderWay(loop.nowPs(), counter);
      }
    }
  }

  /** The most instances of a step that a replay under way has yet to count. */
  long uncounted(int rank, Step step) {
    LoopRound round = replaying[rank];
    return round != null && round.loop.contains(step.index()) ? round.rounds * step.chunks() : 0;
  }

  private @Nullable LoopRound roundOf(int rank, Step step) {
    LoopRound latest = latestRounds[rank];
    if (latest != null && latest.loop.contains(step.index())) {
      return latest;
    }
    Steps.Loop around = steps.innermostLoopOf(step);
    if (around == null) {
      return null;
    }
    List<@Nullable Optional<LoopRound>> byRank = rounds.get(around.number());
    if (byRank.isEmpty()) {
      byRank.addAll(Collections.nCopies(ranks.size(), null));
    }
    Optional<LoopRound> round = byRank.get(rank);
    if (round == null) {
      round = finder.of(around, rank).map(closed -> new LoopRound(closed, steps, ranks));
      for (int member : round.map(found -> found.ranks).orElse(new int[] {rank})) {
        byRank.set(member, round);
      }
    }
    latestRounds[rank] = round.orElse(latest);
    return round.orElse(null);
  }

  private boolean allHold(LoopRound round) {
    long number = ranks.get(round.ranks[0]).instance(round.last);
    for (int rank : round.ranks) {
      if (holding[rank] != round
          || !runner.isQuiet(rank)
          || ranks.get(rank).instance(round.last) != number) {
        return false;
      }
    }
    return true;
  }

  /** Called when all of a round's ranks are between operations. */
  private void reach(LoopRound round) {
    boolean records = recording[round.ranks[0]] == round;
    LoopRound.Checkpoint here = round.checkpoint(records);
    if (here == null) {
      return;
    } else if (records) {
      round.record(here, loop.nowPs(), readings(round), reused);
      stopRecording(round);
    }
    if (!round.plan(here, loop.nowPs())) {
      return;
    } else if (here.next == null) {
      round.beginRecording(readings(round), heldSteps(round));
      mark(recording, round, round);
      return;
    }
    long durationPs = round.durationPs(Time.LIMIT_PS - loop.nowPs());
    if (durationPs > 0) {
      mark(replaying, round, round);
      round.untilPs = loop.nowPs() + durationPs;
      loop.schedule(round.untilPs, resumed, round.ranks[0]);
    }
  }

  private int[][] heldSteps(LoopRound round) {
    var byRank = new LinkedHashMap<Integer, IntStream.Builder>();
    for (int rank : round.ranks) {
      byRank.put(rank, IntStream.builder());
    }
    for (Start start : held) {
      if (start.round() == round) {
        requireNonNull(byRank.get(start.rank())).add(start.step().index());
      }
    }
    return byRank.values().stream().map(own -> own.build().toArray()).toArray(int[][]::new);
  }

  private void stopRecording(LoopRound round) {
    for (int rank : round.ranks) {
      recording[rank] = recording[rank] == round ? null : recording[rank];
    }
  }

  private static void mark(
      @Nullable LoopRound[] byRank, LoopRound round, @Nullable LoopRound with) {
    for (int rank : round.ranks) {
      byRank[rank] = with;
    }
  }

  private double[][] readings(LoopRound round) {
    double[][] readings = new double[round.ranks.length][];
    for (int i = 0; i < readings.length; i++) {
      readings[i] = runner.reading(round.ranks[i]);
    }
    return readings;
  }

  private void resume(long nowPs, long rank) {
    LoopRound round = replaying[(int) rank];
    if (round != null && round.untilPs == nowPs) {
      endReplay(round);
    }
  }

  /** Puts the ranks at the last checkpoint that they have reached, and says how long that took. */
  private long endReplay(LoopRound round) {
    long passedPs = round.replay(loop.nowPs() - round.sincePs, reused);
    mark(replaying, round, null);
    for (int member = 0; member < round.ranks.length; member++) {
      for (int step : round.next(member)) {
        runner.consider(round.ranks[member], step);
      }
    }
    return passedPs;
  }
}
