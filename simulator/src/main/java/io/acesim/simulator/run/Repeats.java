package io.acesim.simulator.run;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.event.EventLoop;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.ClosedLoop;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Simulates a loop's round once, and then only lets its time pass. That is done where it is certain
 * that the round would take the same course: on an {@link ClosedLoop} whose ranks have nothing
 * under way, for as many rounds as release no other step and wait for none. A rank's steps start
 * only when others of its own finish, so nothing can then disturb it.
 */
final class Repeats {
  /** Bounds the search for the first round that has to wait for something outside its loop. */
  private static final int LOOKAHEAD_ROUNDS = 1 << 12;

  /** What the runner is asked to do. */
  interface Runner {
    /** A rank's ledger and loads up to now. */
    double[] reading(int rank);

    /** Looks again at whether a step can start. */
    void consider(int rank, int step);
  }

  private enum State {
    UNKNOWN,
    RECORDING,
    KNOWN,
    UNUSABLE
  }

  /** A closed loop's round. */
  private static final class Round {
    final ClosedLoop closedLoop;
    final Tally tally = new Tally();

    /** What the round adds to each rank's reading. */
    final Map<Integer, double[]> gains = new HashMap<>();

    State state = State.UNKNOWN;
    long startPs;
    long durationPs;
    int ranksEnded;
    long skipping;
    long skipped;

    Round(ClosedLoop closedLoop) {
      this.closedLoop = closedLoop;
    }
  }

  private record Start(int rank, Step step, Round round) {}

  private final Steps steps;
  private final Placement placement;
  private final List<RankProgress> ranks;
  private final EventLoop loop;
  private final Runner runner;
  private final ClosedLoop.Finder finder;
  private final boolean skips;
  private final int resumed;
  private final Map<Long, Optional<Round>> roundsByPlace = new HashMap<>();
  private final List<Round> rounds = new ArrayList<>();
  private final List<Start> held = new ArrayList<>();
  private final @Nullable Round[] recording;
  private final BitSet released = new BitSet();
  private boolean couldSkip;

  /** Unless it {@code skips}, it only finds out whether it could have. */
  Repeats(
      Steps steps,
      Placement placement,
      List<RankProgress> ranks,
      EventLoop loop,
      Runner runner,
      boolean skips) {
    this.steps = steps;
    this.placement = placement;
    this.ranks = ranks;
    this.loop = loop;
    this.runner = runner;
    this.skips = skips;
    finder = new ClosedLoop.Finder(steps, placement);
    recording = new Round[ranks.size()];
    resumed = loop.register(this::resume);
  }

  boolean couldSkip() {
    return couldSkip;
  }

  /**
   * Whether a step that could start may open a round, and so is held back until {@link #decide}.
   */
  boolean holds(int rank, Step step) {
    Steps.Loop around = steps.opensRoundOf(step);
    if (around == null
        || ranks.get(rank).busy()
        || released.get(rank)
        || recording[rank] != null
        || (couldSkip && !skips)) {
      return false;
    }
    Optional<Round> round = round(around, rank).filter(found -> found.state != State.UNUSABLE);
    round.ifPresent(found -> held.add(new Start(rank, step, found)));
    return round.isPresent();
  }

  /** Called when all else that this instant starts has been started. Says if any step was held. */
  boolean decide() {
    released.clear();
    if (held.isEmpty()) {
      return false;
    }
    // Two loops that could both start on one rank disturb each other.
    var chosen = new HashMap<Integer, Optional<Round>>();
    for (Start start : held) {
      chosen.merge(
          start.rank(),
          Optional.of(start.round()),
          (one, other) -> one.equals(other) ? one : Optional.empty());
    }
    for (Start start : held) {
      Round round = start.round();
      if (round.skipping == 0
          && round.state != State.RECORDING
          && start.rank() == round.closedLoop.ranks().get(0)
          && round.closedLoop.ranks().stream()
              .allMatch(rank -> Optional.of(round).equals(chosen.get(rank)))) {
        open(round);
      }
    }
    for (Start start : held) {
      if (start.round().skipping == 0) {
        released.set(start.rank());
        runner.consider(start.rank(), start.step().index());
      }
    }
    held.clear();
    return true;
  }

  /** Where an operation of this rank is counted. */
  Tally tally(int rank, Tally otherwise) {
    Round round = recording[rank];
    return round == null ? otherwise : round.tally;
  }

  void finished(int rank, Step step) {
    Round round = recording[rank];
    if (round == null || step.index() != round.closedLoop.last().index()) {
      return;
    }
    recording[rank] = null;
    double[] gain = requireNonNull(round.gains.get(rank));
    double[] now = runner.reading(rank);
    Arrays.setAll(gain, i -> now[i] - gain[i]);
    long durationPs = loop.nowPs() - round.startPs;
    if (durationPs == 0 || (round.ranksEnded > 0 && durationPs != round.durationPs)) {
      round.state = State.UNUSABLE;
    }
    round.durationPs = durationPs;
    if (++round.ranksEnded == round.gains.size() && round.state == State.RECORDING) {
      round.state = State.KNOWN;
    }
  }

  /** The operations that were not simulated, on the simulated ranks. */
  double skippedOperations() {
    double operations = 0;
    for (Round round : rounds) {
      for (int rank : round.closedLoop.ranks()) {
        operations +=
            (double) round.skipped
                * round.closedLoop.body().stream()
                    .filter(
                        step -> !(step.work() instanceof Work.Delay) && ranks.get(rank).runs(step))
                    .mapToInt(Step::chunks)
                    .sum();
      }
    }
    return operations;
  }

  /** Adds what the skipped rounds did, in place of the idle time that they were counted as. */
  Measurement complete(Measurement partial) {
    int rank = partial.lastRank();
    Chip chip = placement.chip(rank);

    var loads = new ArrayList<>(partial.loads());
    for (Round round : rounds) {
      partial.tally().add(round.tally, 1 + round.skipped);
      double[] gain = round.gains.get(rank);
      if (gain == null || round.skipped == 0) {
        continue;
      }
      double times = (double) round.skipped;
      for (int i = 0; i < loads.size(); i++) {
        Measurement.Busy busy = loads.get(i);
        // Units that are reserved for good were counted all along.
        double counted =
            busy.component().equals(Probes.UNITS)
                ? (double) round.durationPs
                    * chip.endpoints().reservedUnits()
                    / chip.compute().units()
                : 0;
        int at = Ledger.TOTALS + 2 * i;
        loads.set(
            i,
            new Measurement.Busy(
                busy.component(),
                busy.computePs() + times * gain[at],
                busy.communicationPs() + times * (gain[at + 1] - counted)));
      }
    }
    return partial.with(this::complete, loads);
  }

  /** The same for one rank's ledger. */
  private List<Double> complete(int rank, List<Double> partialPs) {
    var ledgerPs = new ArrayList<>(partialPs);
    for (Round round : rounds) {
      double[] gain = round.gains.get(rank);
      for (int i = 0; gain != null && i < Ledger.TOTALS; i++) {
        double eachPs = gain[i] - (i == Ledger.IDLE ? round.durationPs : 0);
        ledgerPs.set(i, Math.max(0, ledgerPs.get(i) + (double) round.skipped * eachPs));
      }
    }
    return ledgerPs;
  }

  private Optional<Round> round(Steps.Loop around, int rank) {
    Optional<Round> known = roundsByPlace.get(place(around, rank));
    if (known != null) {
      return known;
    }
    Optional<Round> round = finder.of(around, rank).map(Round::new);
    round.ifPresent(rounds::add);
    round
        .map(found -> found.closedLoop.ranks())
        .orElse(List.of(rank))
        .forEach(member -> roundsByPlace.put(place(around, member), round));
    return round;
  }

  private long place(Steps.Loop around, int rank) {
    return (long) around.opening() * ranks.size() + rank;
  }

  private void open(Round round) {
    long count = Long.MAX_VALUE;
    for (int rank : round.closedLoop.ranks()) {
      count = Math.min(count, undisturbedRounds(round.closedLoop, ranks.get(rank)));
    }
    if (count == 0) {
      return;
    } else if (round.state == State.UNKNOWN) {
      round.state = State.RECORDING;
      round.startPs = loop.nowPs();
      for (int rank : round.closedLoop.ranks()) {
        recording[rank] = round;
        round.gains.put(rank, runner.reading(rank));
      }
      return;
    }
    couldSkip = true;
    if (skips) {
      round.skipping = count;
      long leftPs = Time.LIMIT_PS - loop.nowPs();
      long endPs =
          count > leftPs / round.durationPs
              ? Time.LIMIT_PS
              : loop.nowPs() + count * round.durationPs;
      loop.schedule(
          endPs, resumed, place(round.closedLoop.loop(), round.closedLoop.ranks().get(0)));
    }
  }

  private long undisturbedRounds(ClosedLoop closedLoop, RankProgress progress) {
    Steps.Loop around = closedLoop.loop();
    long done = progress.instance(closedLoop.last());
    long count = progress.busy() ? 0 : around.count() - done % around.count();
    for (Step step : closedLoop.body()) {
      if (count == 0 || !progress.runs(step)) {
        continue;
      } else if (progress.instance(step) != done * step.chunks()) {
        return 0;
      }
      for (Step.Need need : step.needs()) {
        if (need instanceof Step.RunNeed) {
          count = roundsMet(step, need, progress, count);
        }
      }
      for (int index : steps.successors(step)) {
        if (index != around.closing() && !around.contains(index)) {
          count =
              Math.min(count, roundsBeforeRelease(steps.all().get(index), closedLoop, progress));
        }
      }
    }
    return count;
  }

  /** Of the next {@code most} rounds, those whose need of a step outside the loop is met now. */
  private long roundsMet(Step step, Step.Need need, RankProgress progress, long most) {
    Step other = steps.all().get(need.step());
    if (!progress.runs(other) || progress.instance(other) == other.instances()) {
      return most;
    }
    long count = 0;
    while (count < Math.min(most, LOOKAHEAD_ROUNDS)
        && need.before(progress.instance(step) + count * step.chunks())
            <= progress.instance(other)) {
      count++;
    }
    return count;
  }

  /** The whole rounds that can pass before a step outside the loop may start. */
  private long roundsBeforeRelease(Step outside, ClosedLoop closedLoop, RankProgress progress) {
    if (!progress.runs(outside) || progress.instance(outside) == outside.instances()) {
      return Long.MAX_VALUE;
    }
    Step.Need need = progress.unmet(outside);
    if (need == null || !closedLoop.loop().contains(need.step())) {
      return need == null ? 0 : Long.MAX_VALUE;
    }
    Step awaited = steps.all().get(need.step());
    long missing = need.before(progress.instance(outside)) - progress.instance(awaited);
    return awaited.index() == closedLoop.last().index()
        ? missing
        : (missing - 1) / awaited.chunks();
  }

  private void resume(long nowPs, long place) {
    Round round = requireNonNull(roundsByPlace.get(place)).orElseThrow();
    for (int rank : round.closedLoop.ranks()) {
      RankProgress progress = ranks.get(rank);
      for (Step step : round.closedLoop.body()) {
        if (progress.runs(step)) {
          progress.pass(step, round.skipping * step.chunks());
        }
      }
      // No step but the last has released any other.
      for (int successor : steps.successors(round.closedLoop.last())) {
        runner.consider(rank, successor);
      }
      runner.consider(rank, round.closedLoop.last().index());
    }
    round.skipped += round.skipping;
    round.skipping = 0;
  }
}
