package io.acesim.sweep;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Origin;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.Protection;
import io.acesim.report.Report;
import io.acesim.simulator.scenario.Resolved;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A folder of sweep files, run in order of their names and shown on one page. */
public final class Study {
  private final Path folder;
  private final Map<String, Sweep> sweeps = new LinkedHashMap<>();

  /** The sweeps of a study that has been run, by name. */
  public record Outcomes(Map<String, Summary> summaries, Path page) {
    /** Each once, after the names of the sweeps that it is about. */
    public List<String> notes() {
      var sweepsByNote = new LinkedHashMap<String, List<String>>();
      summaries.forEach(
          (name, summary) ->
              summary
                  .findings()
                  .notes()
                  .forEach(
                      note ->
                          sweepsByNote
                              .computeIfAbsent(note, unused -> new ArrayList<>())
                              .add(name)));
      return sweepsByNote.entrySet().stream()
          .map(each -> String.join(", ", each.getValue()) + ": " + each.getKey())
          .toList();
    }

    public Map<String, Object> toData() {
      var byName = new LinkedHashMap<String, Object>();
      summaries.forEach((name, summary) -> byName.put(name, summary.toData()));
      return Documents.map("schema", Resolved.SCHEMA, "sweeps", byName);
    }

    public String toText() {
      return summaries.values().stream()
              .map(summary -> "== " + summary.sweep().title() + "\n\n" + summary.tables())
              .collect(Collectors.joining())
          + "The plots are in "
          + page
          + ", and each sweep's results in a folder beside it.\n";
    }
  }

  /**
   * Reads every {@code .yaml} file in {@code folder} itself; scenarios can go in a folder beneath.
   */
  public Study(Path folder, List<Sweep.Assignment> overrides) {
    this.folder = folder;
    for (Path file : Folders.filesEndingIn(folder, ".yaml")) {
      String name = String.valueOf(file.getFileName());
      sweeps.put(
          name.substring(0, name.lastIndexOf('.')),
          Sweep.load(new Sweep.Source(file.toString(), overrides)));
    }
    if (sweeps.isEmpty()) {
      throw Origin.of(folder).error("holds no sweep file ending in .yaml.");
    }
  }

  /**
   * Runs each sweep into a folder of its name under {@code out}. With {@code force}, the results
   * may replace files that acesim did not write.
   */
  public Outcomes run(Path out, Workers workers, SweepListener listener, boolean force) {
    var claims = new LinkedHashMap<String, SweepRun.Claim>();
    sweeps.forEach(
        (name, sweep) ->
            claims.put(
                name,
                new SweepRun(sweep, out.resolve(name), workers, listener, force)
                    .claim(Shard.WHOLE)));
    List<Path> inputs = claims.values().stream().flatMap(claim -> claim.inputs().stream()).toList();
    claims.values().forEach(claim -> inputs.forEach(claim::protect));
    OutputFiles page =
        OutputFiles.results(out, List.of(SweepRun.REPORT), new Protection(force, () -> inputs));
    var summaries = new LinkedHashMap<String, Summary>();
    claims.forEach((name, claim) -> summaries.put(name, claim.run()));
    var outcomes = new Outcomes(summaries, out.resolve(SweepRun.REPORT));
    var sections = new ArrayList<Report.Section>();
    summaries.values().forEach(summary -> sections.add(summary.section(summary.sweep().title())));

    String title = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
    page.write(Map.of(SweepRun.REPORT, Content.of(Report.page(title, sections, Map.of()).html())));
    return outcomes;
  }
}
