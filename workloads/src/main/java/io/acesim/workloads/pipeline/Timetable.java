package io.acesim.workloads.pipeline;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Names;
import io.acesim.workloads.graph.RunDependency;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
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

  private final List<List<PipelineSchedule.PassSequence>> sequences = new ArrayList<>();
  private final Map<StepPhase, Map<Integer, ChunkPasses>> byChunk = new EnumMap<>(StepPhase.class);
  private final int chunks;
  private final int group;
  private final long passesInSequence;

  Timetable(PipelineSchedule schedule, int stages, int microBatches, boolean trains) {
    chunks = schedule.chunks();
    group = schedule.group();
    passesInSequence = (long) chunks * microBatches;
    for (int stage = 0; stage < stages; stage++) {
      sequences.add(
          schedule.sequences(stage, stages).stream()
              .filter(each -> trains || each.phase() == StepPhase.FORWARD)
              .toList());
      for (ChunkPasses passes : on(stage)) {
        byChunk
            .computeIfAbsent(passes.phase(), unseen -> new HashMap<>())
            .put(passes.chunk(), passes);
      }
    }
  }

  List<PipelineSchedule.PassSequence> sequences(int stage) {
    return sequences.get(stage);
  }

  List<ChunkPasses> on(int stage) {
    return sequences(stage).stream()
        .flatMap(
            each -> IntStream.range(0, chunks).mapToObj(slot -> new ChunkPasses(stage, each, slot)))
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
      return "";
    }
    long own = passes.sequence().chunks().stream().filter(other -> other < passes.chunk()).count();
    return "stage" + passes.stage() + (chunks == 1 ? "" : ".chunk" + own);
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
      int sameRound = (int) Math.max(-most, Math.min(most, sameRound(passes, other)));
      boolean earlier = all.indexOf(other) < all.indexOf(passes.sequence());
      waits = waits.and(awaiting(passes, other, earlier ? sameRound : sameRound - 1, what));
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
          .ifPresent(id -> runs.add(new RunDependency(id, ahead, group, runsBack)));
    }
    return new ControlDeps(List.of(), runs);
  }

  /** The most that a stage holds at once, if a forward pass of each chunk keeps so many bytes. */
  double peakBytes(int stage, IntToDoubleFunction keptByChunk) {
    int longestLag =
        sequences(stage).stream().mapToInt(PipelineSchedule.PassSequence::lag).max().orElseThrow();
    double held = 0;
    double peak = 0;
    // Later rounds repeat these.
    for (long round = 0; round <= longestLag + (long) chunks * group; round++) {
      for (PipelineSchedule.PassSequence sequence : sequences(stage)) {
        long pass = round - sequence.lag();
        if (pass >= 0 && pass < passesInSequence) {
          double bytes =
              keptByChunk.applyAsDouble(sequence.chunks().get((int) (pass / group % chunks)));
          held += sequence.phase() == StepPhase.FORWARD ? bytes : -bytes;
          peak = Math.max(peak, held);
        }
      }
    }
    return peak;
  }

  private List<PipelineSchedule.PassSequence> ownFirst(ChunkPasses passes) {
    return Stream.concat(Stream.of(passes.sequence()), sequences(passes.stage()).stream())
        .distinct()
        .toList();
  }

  private Optional<ChunkPasses> neighbour(ChunkPasses passes, int step) {
    int chunk = passes.chunk() + (passes.phase() == StepPhase.FORWARD ? step : -step);
    return Optional.ofNullable(requireNonNull(byChunk.get(passes.phase())).get(chunk));
  }
}
