package io.acesim.workloads.format.kineto;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.WorkloadFormat;
import io.acesim.workloads.format.kineto.Communication.Transfers;
import io.acesim.workloads.format.trace.MissingSizes;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.format.trace.RankPrograms;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.format.trace.ReplayKeys;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.TracedRun;
import io.acesim.workloads.keys.TimedShares;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A PyTorch profiler trace: one rank's, which every rank then runs, or a file for each. */
public final class KinetoTrace implements WorkloadFormat {
  private static final Pattern START =
      Pattern.compile(
          "\"(traceEvents|deviceProperties|distributedInfo)\"\\s*+:|\\A\\s*+\\[\\s*+\\{[^\\]]{0,2000}?\"ph\"\\s*+:");

  /** The most files that are read only to find who waited for whom: a node's. */
  private static final int PEER_LIMIT = 7;

  /** One rank's trace, reduced to what a graph needs. */
  private record Rank(
      List<RankStep> steps, RankTimes times, List<String> notes, Optional<TracedRun.Gpu> gpu) {}

  /** What the ranks' readers share. */
  private record Reading(
      Field workload,
      List<Integer> dimensionSizes,
      Communication.Transfers transfers,
      boolean toRun,
      ReaderNotes readerNotes) {}

  @Override
  public String name() {
    return "kineto";
  }

  @Override
  public String description() {
    return "a PyTorch profiler trace";
  }

  @Override
  public boolean recognises(WorkloadFile file) {
    return file.isText() && START.matcher(file.headText()).find();
  }

  @Override
  public List<Key<?>> keys() {
    return TimedShares.keysWith(
        ReplayWindow.STEP,
        ReplayWindow.DEVICE,
        MissingSizes.KEY,
        ProfilerGroups.SIZE,
        Communication.NAMED_ALGORITHMS,
        RankFiles.ALONE,
        ReplayKeys.RECORDED_ON,
        ReplayKeys.HOST_GAPS);
  }

  @Override
  public OptionalInt ranks(WorkloadFile file, Field workload) {
    return IntStream.of(ProfilerFile.read(file).worldSize()).filter(size -> size > 0).findFirst();
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    if (ProfilerFile.read(file).events.isEmpty()) {
      throw noDeviceWork(file);
    }
    return graph(file, workload, dimensionSizes, /* toRun= */ true);
  }

  @Override
  public Survey survey(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Map<String, Object> counts = EventCounts.of(ProfilerFile.read(file));
    return new Survey(
        ProfilerFile.read(file).events.isEmpty()
            ? new Graph(List.of(), false, List.of("The trace has no device work."))
            : graph(file, workload, dimensionSizes, /* toRun= */ false),
        counts);
  }

  private static InputException noDeviceWork(WorkloadFile file) {
    return file.origin()
        .error(
            "has no device work: no event is a kernel, a copy or a fill. Profile with ProfilerActivity.CUDA.");
  }

  private static Graph graph(
      WorkloadFile file, Field workload, List<Integer> dimensionSizes, boolean toRun) {
    int ranks = dimensionSizes.stream().reduce(1, Math::multiplyExact);
    int worldSize = ProfilerFile.read(file).worldSize();
    int ownRank = ProfilerFile.read(file).rank;
    boolean alone = RankFiles.ALONE.in(workload);
    SortedMap<Integer, Path> files =
        alone || worldSize < 2
            ? new TreeMap<>(Map.of(ownRank, file.path()))
            : ProfilerFiles.beside(file, ownRank).headMap(worldSize);
    boolean everyRank = ranks > 1 && worldSize == ranks && files.size() == ranks;
    var reading =
        new Reading(
            workload,
            dimensionSizes,
            everyRank ? Transfers.PAIRED : alone || !toRun ? Transfers.KEPT : Transfers.REFUSED,
            toRun,
            new ReaderNotes());
    var notes = new ArrayList<String>();
    var replayed = new ArrayList<Rank>();
    if (everyRank) {
      files.forEach(
          (rank, path) -> replayed.add(rank(file.beside(path), OptionalInt.of(rank), reading)));
    } else {
      replayed.add(rank(file, OptionalInt.empty(), reading));
      if (ranks > 1) {
        notes.add(
            "This is one rank's trace%s, so each of the %s ranks runs it, and none waits for a slower one as the recorded collectives did."
                .formatted(
                    worldSize > 0 && worldSize != ranks ? " out of " + worldSize : "", ranks));
      }
    }
    List<RankTimes> times = replayed.stream().map(Rank::times).toList();
    List<List<RankStep>> programs = replayed.stream().map(Rank::steps).toList();
    var read = new ArrayList<>(times);
    if (everyRank) {
      RankTimes.dropUnpairedFirstTurns(times, programs);
    } else if (toRun) {
      var peers =
          new Reading(
              workload, dimensionSizes, Transfers.KEPT, /* toRun= */ false, new ReaderNotes());
      files.values().stream()
          .filter(path -> !path.equals(file.path()))
          .limit(PEER_LIMIT)
          .forEach(
              path ->
                  peer(WorkloadFile.open(path, workload.guard()), worldSize, peers)
                      .ifPresent(read::add));
    }
    notes.addAll(replayed.get(0).notes());
    notes.addAll(reading.readerNotes().notes());
    return new Graph(
            everyRank ? RankPrograms.merge(programs) : RankPrograms.everywhere(programs.get(0)),
            false,
            notes)
        .recordedAs(
            new TracedRun(
                ReplayKeys.RECORDED_ON.in(workload),
                replayed.get(0).gpu(),
                Optional.of(RankTimes.summary(times, read)),
                MissingSizes.advice(workload),
                file.origin()));
  }

  /** Empty if the file is of another job. */
  private static Optional<RankTimes> peer(WorkloadFile file, int worldSize, Reading reading) {
    ProfilerFile trace = ProfilerFile.read(file);
    return trace.worldSize() == worldSize && !trace.events.isEmpty()
        ? Optional.of(rank(file, OptionalInt.empty(), reading).times())
        : Optional.empty();
  }

  /** {@code place} is the rank that the file must hold, if each rank runs its own. */
  private static Rank rank(WorkloadFile file, OptionalInt place, Reading reading) {
    ProfilerFile trace = ProfilerFile.read(file);
    file.forget();
    if (trace.events.isEmpty()) {
      throw noDeviceWork(file);
    } else if (place.orElse(trace.rank) != trace.rank) {
      throw file.origin()
          .error(
              "is named for rank %s, but holds rank %s's trace."
                  .formatted(place.getAsInt(), trace.rank));
    }
    Field workload = reading.workload();
    ReaderNotes readerNotes = reading.readerNotes();
    var sizes = new MissingSizes(workload, reading.toRun(), readerNotes);
    var groups =
        new ProfilerGroups(trace, workload, reading.dimensionSizes(), place.isEmpty(), readerNotes);
    ReplayWindow window = ReplayWindow.of(trace, workload, readerNotes);
    var replay =
        new TraceReplay(
            trace,
            window,
            new Communication(
                workload,
                trace.rank,
                groups,
                reading.transfers(),
                sizes,
                reading.toRun(),
                readerNotes),
            TimedShares.in(workload),
            ReplayKeys.HOST_GAPS.in(workload));
    sizes.requireAll();
    List<RankStep> steps = replay.steps();
    var notes = new ArrayList<>(trace.readerNotes.notes());
    notes.addAll(replay.notes());
    if (trace.hostCollectives > 0) {
      notes.add(
          trace.hostCollectives
              + " collectives ran on the host, through Gloo or MPI. They are part of its gaps.");
    }
    long device = window.events().get(0).device;
    return new Rank(
        steps,
        replay.times(),
        notes,
        trace.gpus.stream()
            .skip(device >= 0 && device < trace.gpus.size() ? device : 0)
            .findFirst());
  }
}
