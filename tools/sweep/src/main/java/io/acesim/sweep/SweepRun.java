package io.acesim.sweep;

import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.Protection;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.scenario.Resolved;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs a sweep into a folder, taking up whatever the folder's journals already hold. */
public final class SweepRun {
  public static final String RESULTS = "results.csv";
  public static final String RECORD = "sweep.json";
  private static final String CYCLE_RESULTS = "cycle.csv";
  static final String REPORT = "report.html";

  private final Sweep sweep;
  private final List<Plot> plots;
  private final Path folder;
  private final Workers workers;
  private final SweepListener listener;

  public SweepRun(Sweep sweep, Path folder, Workers workers, SweepListener listener) {
    this.sweep = sweep;
    plots = Plot.all(sweep);
    this.folder = folder;
    this.workers = workers;
    this.listener = listener;
  }

  /** Checks every point of the shard that has not finished, and then runs them. */
  public Summary run(Shard shard) {
    return run(shard, List.of(), /* merging= */ false);
  }

  /**
   * Gathers the points that shards have left in {@code folders} and in its own; none may be
   * missing.
   */
  public Summary merge(List<Path> folders) {
    return run(
        Shard.WHOLE,
        folders.stream().flatMap(each -> journalsIn(each).stream()).toList(),
        /* merging= */ true);
  }

  static SimulationException stopped() {
    return new SimulationException("Stopped. Finished points are kept; the same command resumes.");
  }

  private Summary run(Shard shard, List<Path> given, boolean merging) {
    OutputFiles.results(folder, List.of(), Protection.DEFAULT);
    boolean whole = shard.count() == 1;
    Path journal = folder.resolve(shard.journalName());
    int reused;
    Findings findings;
    Map<String, Object> record;
    Pass refinement;
    try (var batch =
        new Batch(sweep, Pass.FIRST, shard.points(sweep), journal, workers, listener)) {
      reused = batch.size() - batch.gather(whole ? others(journal, given) : List.of(), !merging);
      if (merging) {
        requireAll(batch);
      }
      if (sweep.refines()) {
        new Pass(true, Map.of()).check(sweep, 0);
      }
      batch.check();
      removeOldResults();
      batch.run();
      findings = new Findings(sweep, batch, whole);
      if (!whole && !others(journal, List.of()).isEmpty()) {
        return shardSummary(reused, findings);
      }
      writeResults(batch, findings, whole);
      record = record(shard, batch);
      refinement = refinement(batch, findings);
    }
    List<Row> refined =
        whole && sweep.refines() ? refine(refinement, journal, given, findings) : List.of();
    Summary summary =
        whole ? wholeSummary(reused, findings, refined) : shardSummary(reused, findings);
    record.putAll(summary.toData());
    OutputFiles.replace(folder.resolve(RECORD), Documents.json(record));
    if (whole) {
      OutputFiles.replace(folder.resolve(REPORT), SweepPage.html(summary));
    }
    return summary;
  }

  private Summary wholeSummary(int reused, Findings findings, List<Row> refined) {
    String closing = "See %s and %s.".formatted(folder.resolve(RESULTS), folder.resolve(REPORT));
    return new Summary(
        sweep, reused, findings, refined, new Exhibits(sweep, plots, findings, refined), closing);
  }

  private Summary shardSummary(int reused, Findings findings) {
    String closing = "When every shard has finished, join them with `acesim merge`.";
    return new Summary(sweep, reused, findings, List.of(), new Exhibits(sweep, findings), closing);
  }

  private void requireAll(Batch batch) {
    int[] missing = batch.pendingPoints();
    if (missing.length > 0) {
      throw new InputException(
          "%s of %s points are in no journal; the first is point %s. A shard has not finished, or it ran other inputs or another build. Run it again, or let `acesim sweep` with --out %s finish the rest."
              .formatted(missing.length, batch.size(), missing[0], folder));
    }
  }

  private void writeResults(Batch batch, Findings findings, boolean whole) {
    var extra = new LinkedHashMap<String, Function<Row, Object>>();
    if (!sweep.goals().constraints().columns().isEmpty()) {
      extra.put("feasible", sweep.goals()::feasible);
    }
    // A shard's own front is not the sweep's.
    if (whole && !sweep.goals().objectives().isEmpty()) {
      extra.put("pareto", row -> findings.onFront().get(row.point()));
    }
    ResultsTable.write(folder.resolve(RESULTS), sweep, batch, extra);
  }

  /** The front and the baselines of its speed-ups, each with the value that its seek found. */
  private Pass refinement(Batch batch, Findings findings) {
    var rungs = new TreeMap<Integer, Integer>();
    if (sweep.refines()) {
      var wanted = (BitSet) findings.onFront().clone();
      findings.onFront().stream().forEach(point -> sweep.baselinesOf(point).forEach(wanted::set));
      batch.forEach(
          (row, outcome) -> {
            if (wanted.get(row.point()) && outcome.succeeded()) {
              rungs.put(row.point(), outcome.rung());
            }
          });
    }
    return new Pass(true, rungs);
  }

  private List<Row> refine(Pass pass, Path journal, List<Path> given, Findings findings) {
    int[] points = pass.rungs().keySet().stream().mapToInt(point -> point).toArray();
    var rows = new ArrayList<Row>();
    try (var batch = new Batch(sweep, pass, points, journal, workers, listener)) {
      batch.gather(others(journal, given), /* retrying= */ true);
      batch.run();
      batch.forEach((row, outcome) -> rows.add(row));
      ResultsTable.write(
          folder.resolve(CYCLE_RESULTS),
          sweep,
          batch,
          Map.of("pareto", row -> findings.onFront().get(row.point())));
    }
    return rows;
  }

  /** What it takes to know where the results came from. */
  private Map<String, Object> record(Shard shard, Batch batch) {
    var files = new ArrayList<>(List.of(sweep.source().path()));
    Field scenario = sweep.file().get("scenario");
    if (scenario.node() instanceof Node.Scalar && Files.isRegularFile(scenario.file())) {
      files.add(scenario.file());
    }
    files.addAll(batch.inputFiles());
    var hashes = new LinkedHashMap<String, String>();
    files.forEach(file -> hashes.put(file.toString(), Fingerprints.ofFile(file)));
    return Documents.map(
        "schema", Resolved.SCHEMA,
        "version", Catalog.version(),
        "model_sha256", Fingerprints.MODEL,
        "seed", sweep.seed(),
        "shard", shard.index() + "/" + shard.count(),
        "inputs_sha256", hashes,
        "set",
            sweep.source().overrides().stream()
                .map(each -> each.key() + "=" + each.value())
                .toList(),
        "sweep", sweep.file().node().plain(),
        "first_scenario", Pass.FIRST.inputs(sweep, 0).get(0));
  }

  /** If this run is cut short, nothing from an earlier one can be taken for its results. */
  private void removeOldResults() {
    for (String name : List.of(RESULTS, CYCLE_RESULTS, RECORD, REPORT)) {
      Path file = folder.resolve(name);
      try {
        if (Files.exists(file) && Files.isSameFile(file, sweep.source().path())) {
          throw Origin.of(file)
              .error("the results would replace this sweep file. Use another --out.");
        }
        Files.deleteIfExists(file);
      } catch (IOException e) {
        throw Origin.of(file).error("cannot be replaced: " + TextFiles.reason(e) + ".");
      }
    }
  }

  private List<Path> others(Path journal, List<Path> given) {
    Path own = journal.toAbsolutePath().normalize();
    return Stream.concat(journalsIn(folder).stream(), given.stream())
        .map(path -> path.toAbsolutePath().normalize())
        .filter(path -> !path.equals(own))
        .distinct()
        .toList();
  }

  private static List<Path> journalsIn(Path place) {
    return Folders.filesEndingIn(place, Journal.EXTENSION);
  }
}
