package io.acesim.workloads.pipeline;

import io.acesim.core.Names;
import io.acesim.workloads.graph.RunDependency;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A schedule for so many stages and micro-batches: each chunk's passes, and who follows whom. */
final class Timetable {
  /** The passes of one chunk in one phase: the chunk whose turn in a sequence is {@code slot}. */
  record ChunkPasses(int stage, PipelineSchedule.PassSequence sequence, int slot) {
    int chunk() {
      return sequence.chunks().get(slot);
    }

    StepPhase phase() {
      return sequence.phase();
    }

    /** The name of one of its statements, within its {@link #layer}. */
    String name(String action) {
      return Names.of(phase()) + "." + action;
    }
  }

  private record Place(StepPhase phase, int copy, int chunk) {}

  /** The passes of a sequence, from one number until another, that have the same lag. */
  private record Stretch(long from, long until, long lag) {}

  private final PipelineSchedule schedule;
  private final List<List<PipelineSchedule.PassSequence>> sequences = new ArrayList<>();
  private final Map<Place, ChunkPasses> byPlace = new HashMap<>();
  private final int chunks;
  private final int group;
  private final long passesInSequence;

  Timetable(PipelineSchedule schedule, int stages, int microBatches, boolean trains) {
    this.schedule = schedule;
    chunks = schedule.chunks();
    group = schedule.group();
    passesInSequence = (long) chunks * microBatches / schedule.copies();
    for (int stage = 0; stage < stages; stage++) {
      sequences.add(
          schedule.sequences(stage, stages).stream()
              .filter(each -> trains || each.phase() == StepPhase.FORWARD)
              .toList());
      for (ChunkPasses passes : on(stage)) {
        byPlace.put(new Place(passes.phase(), passes.sequence().copy(), passes.chunk()), passes);
      }
    }
  }

  List<PipelineSchedule.PassSequence> sequences(int stage) {
    return sequences.get(stage);
  }

  /** Phase by phase. */
  List<ChunkPasses> on(int stage) {
    return sequences(stage).stream()
        .flatMap(
            each -> IntStream.range(0, chunks).mapToObj(slot -> new ChunkPasses(stage, each, slot)))
        .sorted(Comparator.comparing(ChunkPasses::phase))
        .toList();
  }

  /** The passes that make these ones' input, unless they are the first of their direction. */
  Optional<ChunkPasses> source(ChunkPasses passes) {
    return neighbour(passes, -1);
  }

  /** The passes that take these ones' result, unless they are the last of their direction. */
  Optional<ChunkPasses> target(ChunkPasses passes) {
    return neighbour(passes, 1);
  }

  /** Names the stage, and the chunk among the stage's own, as far as there are several. */
  String layer(ChunkPasses passes) {
    if (sequences.size() == 1) {
      return schedule.copies() == 1 ? "" : "copy" + passes.sequence().copy();
    }
    long own = passes.sequence().chunks().stream().filter(other -> other < passes.chunk()).count();
    return "stage"
        + passes.stage()
        + (schedule.copies() == 1 ? "" : ".copy" + passes.sequence().copy())
        + (chunks == 1 ? "" : ".chunk" + own);
  }

  /** The graph's id for one of their statements. */
  String id(ChunkPasses passes, String action) {
    return Statement.name(layer(passes), passes.name(action));
  }

  /** Waits for {@code what} of the last pass before this one in each of the stage's sequences. */
  ControlDeps predecessors(ChunkPasses passes, Function<ChunkPasses, Optional<String>> what) {
    List<PipelineSchedule.PassSequence> all = sequences(passes.stage());
    long most = passesInSequence - 1;
    ControlDeps waits = ControlDeps.NOTHING;
    for (PipelineSchedule.PassSequence other : ownFirst(passes)) {
      int theirs = all.indexOf(other);
      int mine = all.indexOf(passes.sequence());
      boolean beside = theirs < mine && schedule.runsBeside(all, theirs, mine);
      int round =
          (int)
              Math.max(
                  -most - (beside ? 1 : 0),
                  Math.min(most, sameRound(passes, other) - (beside ? 1 : 0)));
      boolean earlier = theirs < mine;
      waits =
          waits.and(
              pauses(passes.stage())
                  ? inRounds(
                      passes,
                      other,
                      earlier && !beside ? 0 : -1,
                      Integer.MIN_VALUE,
                      Integer.MAX_VALUE,
                      what)
                  : awaiting(passes, other, earlier ? round : round - 1, what));
    }
    return waits;
  }

  /** Waits for {@code what} of the next pass in this one's round, if that runs beside it. */
  ControlDeps partner(ChunkPasses passes, Function<ChunkPasses, Optional<String>> what) {
    List<PipelineSchedule.PassSequence> all = sequences(passes.stage());
    int next = all.indexOf(passes.sequence()) + 1;
    if (next == all.size() || !schedule.runsBeside(all, next - 1, next)) {
      return ControlDeps.NOTHING;
    }
    PipelineSchedule.PassSequence other = all.get(next);
    return pauses(passes.stage())
        ? inRounds(passes, other, 0, Integer.MIN_VALUE, Integer.MAX_VALUE, what)
        : awaiting(passes, other, sameRound(passes, other), what);
  }

  /** Waits for {@code what} of the other passes that this one is a unit with. */
  ControlDeps joined(ChunkPasses passes, Function<ChunkPasses, Optional<String>> what) {
    ControlDeps waits = ControlDeps.NOTHING;
    for (PipelineSchedule.Joint joint : schedule.joints(passes.stage(), sequences.size())) {
      for (PipelineSchedule.PassSequence other : sequences(passes.stage())) {
        if (!other.equals(passes.sequence())
            && joint.sequences().containsAll(List.of(passes.sequence(), other))) {
          waits =
              waits.and(inRounds(passes, other, 0, joint.fromRound(), joint.untilRound(), what));
        }
      }
    }
    return waits;
  }

  /** Waits for {@code what} of every pass in the round that is {@code offset} from this one's. */
  ControlDeps round(ChunkPasses passes, int offset, Function<ChunkPasses, Optional<String>> what) {
    return ownFirst(passes).stream()
        .map(other -> awaiting(passes, other, offset + sameRound(passes, other), what))
        .reduce(ControlDeps.NOTHING, ControlDeps::and);
  }

  /** How far the number of the other sequence's pass in the same round is from this one's. */
  static int sameRound(ChunkPasses passes, PipelineSchedule.PassSequence other) {
    return passes.sequence().lag() - other.lag();
  }

  /**
   * Makes the pass numbered i in its sequence wait for {@code what} of number i + {@code offset} in
   * {@code other}, where that pass has it.
   */
  ControlDeps awaiting(
      ChunkPasses passes,
      PipelineSchedule.PassSequence other,
      int offset,
      Function<ChunkPasses, Optional<String>> what) {
    IntFunction<Optional<String>> inSlot =
        slot -> what.apply(new ChunkPasses(passes.stage(), other, Math.floorMod(slot, chunks)));
    int slot = passes.slot() - Math.floorDiv(-offset, group);
    int runsBack = Math.floorMod(-offset, group);
    var runs = new ArrayList<RunDependency>();
    inSlot
        .apply(slot)
        .ifPresent(
            id ->
                runs.add(
                    new RunDependency(
                        id, (long) group * Math.floorDiv(slot, chunks) + 1 - runsBack)));
    if (runsBack > 0) {
      // The first few of a group reach back into the slot before.
      long ahead = group * (Math.floorDiv(slot - 1, chunks) + 1L) + 1 - runsBack;
      inSlot
          .apply(slot - 1)
          .ifPresent(id -> runs.add(new RunDependency(id, ahead, group, runsBack, 0)));
    }
    return new ControlDeps(List.of(), runs);
  }

  /** The most that a stage holds at once, if each pass adds so many bytes, or frees them. */
  double peakBytes(int stage, ToDoubleFunction<ChunkPasses> change) {
    IntSummaryStatistics lags =
        sequences(stage).stream().mapToInt(PipelineSchedule.PassSequence::lag).summaryStatistics();
    // Without pauses, later rounds repeat these.
    long last = lags.getMax() + (pauses(stage) ? passesInSequence : (long) chunks * group);
    double held = 0;
    double peak = 0;
    for (long round = lags.getMin(); round <= last; round++) {
      for (PipelineSchedule.PassSequence sequence : sequences(stage)) {
        for (Stretch stretch : stretches(sequence)) {
          long pass = round - stretch.lag();
          if (pass >= stretch.from() && pass < stretch.until()) {
            held +=
                change.applyAsDouble(
                    new ChunkPasses(stage, sequence, (int) (pass / group % chunks)));
            peak = Math.max(peak, held);
          }
        }
      }
    }
    return peak;
  }

  /**
   * Makes each pass in the given rounds wait for {@code what} of the last pass that {@code other}
   * runs up to the round {@code offset} from its own. Both sequences have one chunk.
   */
  private ControlDeps inRounds(
      ChunkPasses passes,
      PipelineSchedule.PassSequence other,
      int offset,
      long fromRound,
      long untilRound,
      Function<ChunkPasses, Optional<String>> what) {
    Optional<String> id = what.apply(new ChunkPasses(passes.stage(), other, 0));
    var runs = new ArrayList<RunDependency>();
    for (Stretch mine : stretches(passes.sequence())) {
      for (Stretch theirs : stretches(other)) {
        long shift = mine.lag() + offset - theirs.lag();
        long from = Math.max(Math.max(mine.from(), fromRound - mine.lag()), theirs.from() - shift);
        long until = Math.min(mine.until(), untilRound - mine.lag());
        if (id.isPresent() && from < until) {
          // Once one pass has waited for the last of theirs, those after it need not.
          runs.add(
              new RunDependency(
                  id.get(),
                  Math.min(shift + 1, theirs.until() - from),
                  passesInSequence,
                  Math.max(from + 1, Math.min(until, theirs.until() - shift)),
                  from));
        }
      }
    }
    return new ControlDeps(List.of(), runs);
  }

  private List<Stretch> stretches(PipelineSchedule.PassSequence sequence) {
    PipelineSchedule.Pause pause = sequence.pause();
    return pause.before() >= passesInSequence
        ? List.of(new Stretch(0, passesInSequence, sequence.lag()))
        : List.of(
            new Stretch(0, pause.before(), sequence.lag()),
            new Stretch(pause.before(), passesInSequence, (long) sequence.lag() + pause.rounds()));
  }

  private boolean pauses(int stage) {
    return sequences(stage).stream().anyMatch(sequence -> stretches(sequence).size() > 1);
  }

  private List<PipelineSchedule.PassSequence> ownFirst(ChunkPasses passes) {
    return Stream.concat(Stream.of(passes.sequence()), sequences(passes.stage()).stream())
        .distinct()
        .toList();
  }

  private Optional<ChunkPasses> neighbour(ChunkPasses passes, int step) {
    int chunk = passes.chunk() + (passes.phase() == StepPhase.FORWARD ? step : -step);
    return passes.phase() == StepPhase.WEIGHT_GRADIENT
        ? Optional.empty()
        : Optional.ofNullable(
            byPlace.get(new Place(passes.phase(), passes.sequence().copy(), chunk)));
  }
}
