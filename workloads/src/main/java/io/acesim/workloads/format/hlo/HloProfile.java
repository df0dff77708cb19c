package io.acesim.workloads.format.hlo;

import io.acesim.core.Time;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.OpListBuilder;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.WorkloadFormat;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.keys.TimedShares;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A TPU profile without its module, read as one step whose operations run one after another. */
public final class HloProfile implements WorkloadFormat {
  @Override
  public String name() {
    return "hlo-profile";
  }

  @Override
  public String description() {
    return "a TPU profile table (with a column \"HLO op\")";
  }

  @Override
  public boolean recognises(WorkloadFile file) {
    return file.isText() && Profile.startsLikeOne(file);
  }

  @Override
  public List<Key<?>> keys() {
    return TimedShares.keysWith();
  }

  @Override
  public OptionalInt ranks(WorkloadFile file, Field workload) {
    return HloText.stated(
        new ReplicaGroups(Map.of(), file.origin()).need(Profile.read(file).instructions()));
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Profile profile = Profile.read(file);
    var groups = new ReplicaGroups(Map.of(), file.origin());
    int ranks = HloText.fitted(groups.need(profile.instructions()), dimensionSizes, file);
    var readerNotes = new ReaderNotes();
    var exchanges = new HloCollectives(groups, ranks, readerNotes);
    TimedShares timed = TimedShares.in(workload);
    Profile.Row pace =
        Collections.max(
            profile.rows(),
            Comparator.comparing(Profile.Row::communicates)
                .thenComparingDouble(row -> row.selfPs() * row.occurrences()));
    var list = new OpListBuilder();
    List<String> previous = List.of();
    for (Profile.Row row : profile.rows()) {
      double runsPerStep = row.occurrences() / pace.occurrences();
      if (row.communicates() && Math.round(runsPerStep) == 0) {
        readerNotes.count("Collectives that ran in under half the steps are left out", name(row));
      } else if (row.communicates()) {
        var body = new OpListBuilder();
        exchanges.add(row.instruction().orElseThrow(), List.of(), body);
        var loop = new Work.Loop(Math.round(runsPerStep), body.ops());
        previous = List.of(list.add(name(row), loop, new Scope.All(), previous, row.origin()));
      } else {
        if (row.instruction().isEmpty()) {
          readerNotes.count(
              "Rows that name no instruction are kernels of their recorded time", name(row));
        }
        var work =
            new Work.Compute(
                timed.kernel(Time.ceilPs(row.selfPs() * runsPerStep)),
                Work.Compute.DEFAULT_STREAM,
                Work.Compute.ALL_UNITS);
        previous = List.of(list.add(name(row), work, new Scope.All(), previous, row.origin()));
      }
    }
    readerNotes.count(
        "A profile has no dependencies, so nothing overlaps. One step is the mean time between runs of this row",
        name(pace));
    return new Graph(list.ops(), false, readerNotes.notes());
  }

  @Override
  public Survey survey(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Profile profile = Profile.read(file);
    long unknown = profile.rows().size() - profile.instructions().count();
    return new Survey(
        read(file, workload, dimensionSizes),
        Documents.map("rows", profile.rows().size(), "unknown_rows", unknown));
  }

  private static String name(Profile.Row row) {
    return row.instruction().map(HloInstruction::name).orElse("unknown");
  }
}
