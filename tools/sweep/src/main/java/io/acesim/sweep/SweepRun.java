package io.acesim.sweep;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.Protection;
import io.acesim.sweep.space.Column;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs a sweep into a folder, taking up whatever the folder's journals already hold. */
public final class SweepRun {
  public static final String RESULTS = "results.csv";
  public static final String RECORD = "sweep.json";
  private static final String CYCLE_RESULTS = "cycle.csv";
  private static final String DESIGNS = "designs.csv";
  static final String REPORT = "report.html";

  private final Sweep sweep;
  private final List<Plot> plots;
  private final Optional<SizingGoal> sizingGoal;
  private final Path folder;
  private final Workers workers;
  private final SweepListener listener;
  private final boolean force;

  public SweepRun(Sweep sweep, Path folder, Workers workers, SweepListener listener) {
    this(sweep, folder, workers, listener, /* force= */ false);
  }

  /** With {@code force}, the results may replace files that acesim did not write. */
  public SweepRun(
      Sweep sweep, Path folder, Workers workers, SweepListener listener, boolean force) {
    this.force = force;
    this.sweep = sweep;
    plots = Plot.all(sweep);
    sizingGoal = SizingGoal.of(sweep);
    this.folder = folder;
    this.workers = workers;
    this.listener = listener;
  }

  /** Checks every point of the shard that has not finished, and then runs them. */
  public Summary run(Shard shard) {
    return claim(shard).run();
  }

  /**
   * Gathers the points that shards have left in {@code folders} and in its own; none may be
   * missing.
   */
  public Summary merge(List<Path> folders) {
    List<Path> journals = folders.stream().flatMap(each -> journalsIn(each).stream()).toList();
    return claim(Shard.WHOLE).run(journals, /* merging= */ true);
  }

  Claim claim(Shard shard) {
    return new Claim(shard);
  }

  static SimulationException stopped() {
    return new SimulationException("Stopped. Finished points are kept; the same command resumes.");
  }

  /** A shard whose inputs are known, and whose results will lose no file. Nothing has run yet. */
  final class Claim {
    private final Shard shard;
    private final PointKeys keys;
    private final List<Path> inputs;
    private final OutputFiles files;

    private Claim(Shard shard) {
      this.shard = shard;
      keys = new PointKeys(sweep, Pass.FIRST, shard.points(sweep), workers, listener);
      inputs = Stream.concat(sweep.files().stream(), keys.files.stream()).toList();
      var names = new ArrayList<>(List.of(RESULTS, REPORT, RECORD));
      sizingGoal.ifPresent(goal -> names.add(1, DESIGNS));
      if (sweep.refines()) {
        names.add(1, CYCLE_RESULTS);
      }
      files = OutputFiles.results(folder, names, new Protection(force, () -> inputs));
    }

    List<Path> inputs() {
      return inputs;
    }

    /** Refuses if the results would replace another sweep's input. */
    void protect(Path input) {
      files.protect(input);
    }

    Summary run() {
      return run(List.of(), /* merging= */ false);
    }

    private Summary run(List<Path> given, boolean merging) {
      boolean whole = shard.isWhole();
      Path journal = folder.resolve(shard.journalName());
      int reused;
      Findings findings;
      List<SizingReport> sizings;
      Pass refinement;
      try (files) {
        try (var batch = new Batch(sweep, keys, journal, workers, listener)) {
          reused =
              batch.size() - batch.gather(whole ? others(journal, given) : List.of(), !merging);
          if (merging) {
            requireAll(batch);
          }
          if (sweep.refines()) {
            new Pass(true, Map.of()).check(sweep, 0);
          }
          batch.check();
          batch.run();
          findings = new Findings(sweep, batch, whole);
          listener.noted(findings.notes());
          if (!whole && !takesFolder(journal)) {
            return shardSummary(reused, findings);
          }
          files.stage(RESULTS, results(batch, findings, whole));
          sizings = whole ? sizings(findings) : List.of();
          if (!sizings.isEmpty()) {
            files.stage(DESIGNS, SizingReport.table(sizings));
          }
          refinement = refinement(batch, findings, sizings);
        }
        List<Row> refined =
            whole && sweep.refines()
                ? refine(refinement, journal, given, findings, files)
                : List.of();
        Summary summary =
            whole
                ? wholeSummary(reused, findings, sizings, refined)
                : shardSummary(reused, findings);
        if (whole) {
          files.stage(REPORT, Content.of(SweepPage.html(summary)));
        }
        files.stage(
            RECORD, Content.of(Documents.json(SweepRecord.of(summary, shard, inputs, folder))));
        files.commit();
        return summary;
      }
    }

    /**
     * Whether a shard is to write a table of its own points: only in a folder of its own, and never
     * in place of finished results. Once shards share the folder, such a table would mislead.
     */
    private boolean takesFolder(Path journal) {
      boolean partial = SweepRecord.isPartial(folder.resolve(RECORD));
      if (others(journal, List.of()).isEmpty()) {
        return partial || Stream.of(RESULTS, RECORD).map(folder::resolve).noneMatch(Files::exists);
      } else if (partial) {
        files.withdraw();
      }
      return false;
    }
  }

  private List<SizingReport> sizings(Findings findings) {
    return sizingGoal.stream()
        .flatMap(goal -> Sizing.of(sweep, goal, findings.rows()).stream())
        .map(SizingReport::new)
        .toList();
  }

  private Summary wholeSummary(
      int reused, Findings findings, List<SizingReport> sizings, List<Row> refined) {
    String closing = "See %s and %s.".formatted(folder.resolve(RESULTS), folder.resolve(REPORT));
    return new Summary(
        sweep,
        /* whole= */ true,
        reused,
        findings,
        refined,
        new SweepFigures(sweep, plots, findings, sizings, refined),
        closing);
  }

  private Summary shardSummary(int reused, Findings findings) {
    String closing = "When every shard has finished, join them with `acesim merge`.";
    return new Summary(
        sweep,
        /* whole= */ false,
        reused,
        findings,
        List.of(),
        new SweepFigures(sweep, findings),
        closing);
  }

  private void requireAll(Batch batch) {
    int[] missing = batch.pendingPoints();
    if (missing.length > 0) {
      throw new InputException(
          "%s of %s points are in no journal; the first is point %s. A shard has not finished, or it ran other inputs or another build. Run it again, or let `acesim sweep` with --out %s finish the rest."
              .formatted(missing.length, batch.size(), missing[0], folder));
    }
  }

  private Content results(Batch batch, Findings findings, boolean whole) {
    var extra = new LinkedHashMap<String, Function<Row, Object>>();
    if (findings.hasModels() || !sweep.goals().constraints().columns().isEmpty()) {
      extra.put("feasible", sweep.goals()::feasible);
    }
    // A shard's own front is not the sweep's.
    if (whole && !sweep.goals().objectives().isEmpty()) {
      extra.put("pareto", row -> findings.onFront().get(row.point()));
    }
    return ResultsTable.of(sweep, figures(findings), batch, extra);
  }

  /** A model's columns are left out where they would be empty, unless a goal names them. */
  private List<Column> figures(Findings findings) {
    return sweep.figureColumns().stream()
        .filter(
            column ->
                findings.hasModels()
                    || !Metric.OF_MODELS.contains(column)
                    || sweep.goals().columns().contains(column.name()))
        .toList();
  }

  /**
   * The front or the chosen design, and their baselines, each with the sought value and layout that
   * it had.
   */
  private Pass refinement(Batch batch, Findings findings, List<SizingReport> sizings) {
    var earlier = new TreeMap<Integer, Outcome>();
    if (sweep.refines()) {
      var wanted = (BitSet) findings.onFront().clone();
      sizings.forEach(
          each ->
              each.sizing()
                  .chosen
                  .ifPresent(
                      design -> design.rows().values().forEach(row -> wanted.set(row.point()))));
      wanted.stream()
          .boxed()
          .toList()
          .forEach(point -> sweep.baselinesOf(point).forEach(wanted::set));
      batch.forEach(
          (row, outcome) -> {
            if (wanted.get(row.point()) && (outcome.succeeded() || outcome.infeasible())) {
              earlier.put(row.point(), outcome);
            }
          });
    }
    return new Pass(true, earlier);
  }

  private List<Row> refine(
      Pass pass, Path journal, List<Path> given, Findings findings, OutputFiles files) {
    int[] points = pass.earlier().keySet().stream().mapToInt(point -> point).toArray();
    var rows = new ArrayList<Row>();
    var keys = new PointKeys(sweep, pass, points, workers, listener);
    try (var batch = new Batch(sweep, keys, journal, workers, listener)) {
      batch.gather(others(journal, given), /* retrying= */ true);
      batch.run();
      batch.forEach(
          (row, outcome) -> {
            rows.add(row);
            findings.noteRefined(
                row.point(), outcome, requireNonNull(pass.earlier().get(row.point())));
          });
      files.stage(
          CYCLE_RESULTS,
          ResultsTable.of(
              sweep,
              figures(findings),
              batch,
              Map.of("pareto", row -> findings.onFront().get(row.point()))));
    }
    return rows;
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
