package io.acesim.workloads.format.kineto;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.WorkloadFormat;
import io.acesim.workloads.format.trace.MissingSizes;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.format.trace.RankPrograms;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.TracedRun;
import io.acesim.workloads.keys.TimedShares;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A PyTorch profiler trace: one rank's, which every rank then runs, or a file for each. */
public final class KinetoTrace implements WorkloadFormat {
  private static final Pattern START =
      Pattern.compile(
          "\"(traceEvents|deviceProperties|distributedInfo)\"\\s*+:|\\A\\s*+\\[\\s*+\\{[^\\]]{0,2000}?\"ph\"\\s*+:");
  private static final Pattern RANKED = Pattern.compile("(?i)(.*rank[-_]?)(\\d{1,7})(\\D.*)");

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
        ReplayWindow.STEP, ReplayWindow.DEVICE, MissingSizes.KEY, RankFiles.ALONE);
  }

  @Override
  public OptionalInt ranks(WorkloadFile file, Field workload) {
    return IntStream.of(Collectives.worldSize(ProfilerFile.read(file)))
        .filter(size -> size > 0)
        .findFirst();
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
    int worldSize = Collectives.worldSize(ProfilerFile.read(file));
    List<Path> files =
        worldSize == ranks && !RankFiles.ALONE.in(workload)
            ? everyRanksFile(file.path(), ranks)
            : List.of(file.path());
    var readerNotes = new ReaderNotes();
    var notes = new ArrayList<String>();
    if (files.size() == 1 && ranks > 1) {
      notes.add(
          "This is one rank's trace%s, so each of the %s ranks runs it, and none waits for a slower one as the recorded collectives did."
              .formatted(worldSize > 0 && worldSize != ranks ? " out of " + worldSize : "", ranks));
    }
    var programs = new ArrayList<List<RankStep>>();
    long recordedNs = 0;
    for (Path path : files) {
      WorkloadFile own = file.beside(path);
      ProfilerFile trace = ProfilerFile.read(own);
      own.forget();
      if (trace.events.isEmpty()) {
        throw noDeviceWork(own);
      } else if (files.size() > 1 && trace.rank != programs.size()) {
        throw own.origin()
            .error(
                "is named for rank %s, but holds rank %s's trace."
                    .formatted(programs.size(), trace.rank));
      }
      var sizes = new MissingSizes(workload, toRun, readerNotes);
      ReplayWindow window = ReplayWindow.of(trace, workload, readerNotes);
      var replay =
          new TraceReplay(
              trace,
              window,
              new Collectives(trace, ranks, files.size() == 1, sizes, readerNotes),
              TimedShares.in(workload));
      programs.add(replay.steps());
      sizes.requireAll();
      recordedNs = Math.max(recordedNs, window.durationNs());
      if (programs.size() == 1) {
        notes.addAll(trace.readerNotes.notes());
        notes.addAll(replay.notes());
        if (trace.hostCollectives > 0) {
          notes.add(
              trace.hostCollectives
                  + " collectives ran on the host, through Gloo or MPI. They are part of its gaps.");
        }
      }
    }
    notes.addAll(readerNotes.notes());
    return new Graph(
            files.size() == 1
                ? RankPrograms.everywhere(programs.get(0))
                : RankPrograms.merge(programs),
            false,
            notes)
        .recordedAs(
            new TracedRun(
                Optional.empty(),
                Optional.empty(),
                Optional.of(new TracedRun.Times(1000 * recordedNs, 0, 0, 0, 0, 1, false)),
                Optional.empty(),
                file.origin()));
  }

  /** The files whose names differ from this one's in the number after "rank", if all are there. */
  private static List<Path> everyRanksFile(Path file, int ranks) {
    Matcher name = RANKED.matcher(String.valueOf(file.getFileName()));
    if (!name.matches()) {
      return List.of(file);
    }
    String number = name.group(2).startsWith("0") ? "%0" + name.group(2).length() + "d" : "%d";
    List<Path> files =
        IntStream.range(0, ranks)
            .mapToObj(
                rank ->
                    file.resolveSibling(
                        name.group(1) + String.format(Locale.ROOT, number, rank) + name.group(3)))
            .takeWhile(Files::isRegularFile)
            .toList();
    return files.size() == ranks && files.contains(file) ? files : List.of(file);
  }
}
