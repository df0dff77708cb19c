package io.acesim.planner;

import io.acesim.core.ChipResource;
import io.acesim.core.Names;
import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.core.output.RelativePaths;
import io.acesim.report.Figure;
import io.acesim.report.Listing;
import io.acesim.report.Report;
import io.acesim.report.TextTable;
import io.acesim.simulator.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** An outcome for people: as text for a terminal, or as a page. */
public final class PlanReport {
  private static final int COLUMNS = 72;

  /** Of the input's time; less hidden communication than this is not what the plan gained by. */
  private static final double WORTH_A_WORD = 0.005;

  private final PlanResult outcome;
  private final Plan plan;
  private final Map<String, PlanTimeline> timelines = new LinkedHashMap<>();

  /** {@code shown} are the input's, if it was timed, and the plan's. */
  PlanReport(PlanResult outcome, Plan plan, List<PlanTimeline> shown) {
    this.outcome = outcome;
    this.plan = plan;
    if (plan.hasBaseline()) {
      timelines.put("Before", shown.get(0));
    }
    timelines.put("After", shown.get(shown.size() - 1));
  }

  public String toText() {
    var text = new StringJoiner("\n");
    text.add(outcome.summary() + "\n").add(steps().toText());
    for (Report.Section section : plan.sections()) {
      section.paragraphs().forEach(paragraph -> text.add(paragraph + "\n"));
      section.listings().forEach(listing -> text.add(listing.toText()));
    }
    return text.add(timelines()).add(verdict() + "\n").toString();
  }

  /** For saving in {@code folder}, from which its notes name the {@code inputs}. */
  public String toHtml(String title, Path folder, Collection<Path> inputs) {
    var sections = new ArrayList<Report.Section>();
    sections.add(
        new Report.Section(
            "",
            "",
            List.of(outcome.summary(), verdict()),
            outcome.notes().stream()
                .map(note -> RelativePaths.inNote(note, folder, inputs))
                .toList(),
            List.of(breakdown()),
            List.of(steps())));
    sections.addAll(plan.sections());
    Map<String, Object> more =
        Documents.map(
            "subject",
            outcome.subject(),
            "details",
            plan.details(),
            "timelines",
            timelines.entrySet().stream()
                .map(each -> each.getValue().toData(each.getKey()))
                .toList());
    return plan.drawOn(Report.page(title, sections, more).script(PlanReport.class, "timelines.js"))
        .html();
  }

  private Listing steps() {
    var rows = new ArrayList<List<String>>();
    Trial previous = outcome.baseline();
    if (plan.hasBaseline()) {
      rows.add(row("as given", previous, ""));
    }
    for (Plan.Step step : outcome.steps()) {
      double saved = previous.seconds() - step.trial().seconds();
      rows.add(
          row(
              (outcome.steps().indexOf(step) + 1) + ". " + step.description(),
              step.trial(),
              rows.isEmpty() ? "" : (saved < 0 ? "-" : "") + Units.formatSeconds(Math.abs(saved))));
      previous = step.trial();
    }
    return new Listing(
        outcome.steps().isEmpty() ? "Nothing faster was found" : "Steps",
        "lrrrrrr",
        List.of("", "time", "gained", "so far", "compute", "contention", "exposed"),
        rows);
  }

  private List<String> row(String description, Trial trial, String gained) {
    Result.Breakdown time = trial.result().breakdown();
    return List.of(
        description,
        Units.formatSeconds(trial.seconds()),
        gained,
        gained.isEmpty()
            ? ""
            : TextTable.fixed(outcome.baseline().seconds() / trial.seconds(), 2) + "x",
        Units.formatSeconds(time.compute()),
        Units.formatSeconds(trial.contentionSeconds()),
        Units.formatSeconds(time.exposedCommunication()));
  }

  /** What became of the communication that the plan hid. */
  private String verdict() {
    Trial input = outcome.baseline();
    Trial planned = outcome.planned();
    double hidden =
        input.result().breakdown().exposedCommunication()
            - planned.result().breakdown().exposedCommunication();
    double added = planned.contentionSeconds() - input.contentionSeconds();
    if (hidden <= WORTH_A_WORD * input.seconds()) {
      return "The plan leaves %s of communication exposed, and loses %s to contention."
          .formatted(
              Units.formatSeconds(planned.result().breakdown().exposedCommunication()),
              Units.formatSeconds(planned.contentionSeconds()));
    }
    String lead =
        "The plan hides or removes " + Units.formatSeconds(hidden) + " of exposed communication";
    return added > 0
        ? lead
            + "; contention takes back %s, or %s%% of that."
                .formatted(Units.formatSeconds(added), TextTable.fixed(100 * added / hidden, 0))
        : -added > WORTH_A_WORD * input.seconds()
            ? lead + ", and saves " + Units.formatSeconds(-added) + " of contention."
            : lead + ", and adds no contention.";
  }

  private Figure breakdown() {
    var names = new ArrayList<String>();
    var trials = new ArrayList<Trial>();
    if (plan.hasBaseline()) {
      names.add("as given");
      trials.add(outcome.baseline());
    }
    for (Plan.Step step : outcome.steps()) {
      names.add("step " + (outcome.steps().indexOf(step) + 1));
      trials.add(step.trial());
    }
    List<Result.Breakdown> times =
        trials.stream().map(trial -> trial.result().breakdown()).toList();
    var series = new LinkedHashMap<String, List<Double>>();
    series.put("compute", times.stream().map(Result.Breakdown::compute).toList());
    for (ChipResource resource : ChipResource.values()) {
      series.put(
          Names.of(resource) + " contention",
          times.stream().map(time -> time.contention().getOrDefault(resource, 0.0)).toList());
    }
    series.put(
        "exposed communication",
        times.stream().map(Result.Breakdown::exposedCommunication).toList());
    series.put("idle", times.stream().map(Result.Breakdown::idle).toList());
    return new Figure(
        Figure.Kind.STACKED_BARS,
        "Where the time goes after each step",
        new Figure.Axis(new Figure.Label("", ""), names, List.of()),
        new Figure.Label("time", "s"),
        "",
        series);
  }

  private String timelines() {
    double longest = Math.max(outcome.baseline().seconds(), outcome.planned().seconds());
    double psPerColumn = Math.max(1, longest * Time.PS_PER_SECOND / COLUMNS);
    var table = new TextTable("lll");
    timelines.forEach(
        (when, timeline) ->
            addRows(
                table,
                when.toLowerCase(Locale.ROOT) + ", rank " + timeline.lastRank(),
                timeline.toText(psPerColumn)));
    return "Timelines of the last rank to finish; a column is "
        + Units.formatSeconds(Time.seconds(psPerColumn))
        + "\n"
        + table;
  }

  private static void addRows(TextTable table, String title, Map<String, String> lanes) {
    for (Map.Entry<String, String> lane : lanes.entrySet()) {
      table.row(title, lane.getKey(), lane.getValue());
      title = "";
    }
  }
}
