package io.acesim.sweep;

import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.report.Report;
import io.acesim.simulator.scenario.Resolved;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A sweep, or a shard of one, that has been run. */
public final class Summary {
  private final Sweep sweep;
  private final boolean whole;
  private final int reused;
  private final Findings findings;
  private final List<Row> refined;
  private final SweepFigures exhibits;
  private final String closing;

  /** {@code closing} says where the results are. */
  Summary(
      Sweep sweep,
      boolean whole,
      int reused,
      Findings findings,
      List<Row> refined,
      SweepFigures exhibits,
      String closing) {
    this.sweep = sweep;
    this.whole = whole;
    this.reused = reused;
    this.findings = findings;
    this.refined = refined;
    this.exhibits = exhibits;
    this.closing = closing;
  }

  public Sweep sweep() {
    return sweep;
  }

  /** The points that an earlier run, or a shard, had finished. */
  int reused() {
    return reused;
  }

  public Findings findings() {
    return findings;
  }

  /** The front and its baselines at a finer fidelity, if the sweep asks for that. */
  List<Row> refined() {
    return refined;
  }

  /** Fails if points failed and none has a result. A shard leaves that verdict to the merge. */
  public void requireAnyResult() {
    if (whole
        && findings.failed() > 0
        && findings.failed() + findings.infeasible() == findings.points()) {
      throw new SimulationException(
          "No point has a result. The first: "
              + findings.failures().get(0).failure().orElseThrow());
    }
  }

  /** What {@code --json} prints. */
  public Map<String, Object> toData() {
    Map<String, Object> data =
        Documents.map(
            "schema",
            Resolved.SCHEMA,
            "points",
            findings.points(),
            "reused",
            reused,
            "failed",
            findings.failed(),
            "infeasible",
            findings.infeasible(),
            "front",
            findings.onFront().stream().boxed().toList(),
            "sensitivity",
            exhibits.rankings().stream().map(Ranking::toData).toList(),
            "notes",
            findings.notes());
    if (!exhibits.sizings().isEmpty()) {
      data.put(SweepRecord.SIZING, exhibits.sizings().stream().map(SizingReport::toData).toList());
    }
    return data;
  }

  /** Its tables, its counts and where the results are, for a terminal. */
  public String toText() {
    return tables()
        + "%s points, %s reused, %s. %s\n"
            .formatted(findings.points(), reused, withoutResult(), closing);
  }

  SweepFigures exhibits() {
    return exhibits;
  }

  String tables() {
    return Stream.concat(
            exhibits.listings().stream().map(listing -> listing.toText() + "\n"),
            choices().map(text -> text + "\n\n"))
        .collect(Collectors.joining());
  }

  Report.Section section(String heading) {
    String text =
        "%s %s points, %s.".formatted(sweep.explanation(), findings.points(), withoutResult());
    return new Report.Section(
        heading,
        sweep.subject(),
        Stream.concat(Stream.of(text.strip()), choices()).toList(),
        findings.notes(),
        exhibits.figures(),
        exhibits.listings());
  }

  private Stream<String> choices() {
    return exhibits.sizings().stream().map(SizingReport::summary);
  }

  private String withoutResult() {
    return (findings.infeasible() > 0 ? findings.infeasible() + " infeasible, " : "")
        + findings.failed()
        + " failed";
  }
}
