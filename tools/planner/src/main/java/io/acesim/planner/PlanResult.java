package io.acesim.planner;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Parallel;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.core.output.RelativePaths;
import io.acesim.report.TextTable;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.Subject;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.format.GraphYaml;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A finished search: the steps chosen, and a scenario that replays them.
 *
 * <pre>{@code
 * PlanResult outcome = PlanResult.of(Planners.named("coconet"), Planners.search(Scenario.load("coconet-mlp"), 1));
 * }</pre>
 */
public final class PlanResult {
  private final String planner;
  private final Search search;
  private final Plan plan;
  private final List<Plan.Step> steps;
  private final List<String> notes;
  private final double wallSeconds;

  private PlanResult(Planner planner, Search search) {
    this.planner = planner.name();
    this.search = search;
    plan = planner.plan(search);
    steps = new ArrayList<>(plan.steps());
    notes = new ArrayList<>(plan.notes());
    UnitTuning.improve(search, planned()).ifPresent(steps::add);
    if (!plan.replacesInput() && planned().seconds() > baseline().seconds()) {
      notes.add(
          "The schedule takes %s, which is slower than the input, so the input is kept."
              .formatted(Units.formatSeconds(planned().seconds())));
      steps.clear();
      UnitTuning.improve(search, baseline()).ifPresent(steps::add);
    }
    if (search.cutShort()) {
      notes.add("The time budget ended the search; with a longer --budget it may find more.");
    }
    planned().result().notes().stream().filter(note -> !notes.contains(note)).forEach(notes::add);
    wallSeconds = search.elapsedSeconds();
  }

  /** Runs the planner, and then tunes the units given to communication. */
  public static PlanResult of(Planner planner, Search search) {
    return new PlanResult(planner, search);
  }

  String subject() {
    return Subject.of(search.scenario()).text();
  }

  /** The input; or the first step, if the input could not be timed. */
  public Trial baseline() {
    return plan.hasBaseline() ? search.baseline() : steps.get(0).trial();
  }

  public Trial planned() {
    return steps.isEmpty() ? baseline() : steps.get(steps.size() - 1).trial();
  }

  public List<Plan.Step> steps() {
    return Collections.unmodifiableList(steps);
  }

  public List<String> notes() {
    return Collections.unmodifiableList(notes);
  }

  /** How many times faster than its input the plan is. */
  public double gain() {
    return planned().seconds() > 0 ? baseline().seconds() / planned().seconds() : 1;
  }

  /** A scenario that holds its own workload, and takes the planned time. */
  public String toYaml() {
    return toYaml(Path.of(""), List.of());
  }

  /**
   * The same for saving in {@code folder}, from which it names any MSCCL files and {@code inputs}.
   */
  public String toYaml(Path folder, Collection<Path> inputs) {
    Candidate candidate = planned().candidate();
    Map<String, Object> keys =
        RelativePaths.in(candidate.applyTo(search.scenario()).resolved(), folder);
    keys.keySet().removeAll(List.of("plan", "description"));
    Graph graph =
        candidate.graph().withNotesMapped(note -> RelativePaths.inNote(note, folder, inputs));
    if (!plan.keepsModel()) {
      keys.remove("workload");
      keys.put("workload", GraphYaml.inlineKeys(graph));
    }
    var text = new StringBuilder("# Planned with " + planner + ". `acesim run FILE` replays it.\n");
    Stream.concat(steps.stream().map(Plan.Step::description), graph.notes().stream())
        .forEach(
            line ->
                text.append("# ")
                    .append(line.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " "))
                    .append('\n'));
    return text + Documents.yaml(keys);
  }

  public Map<String, Object> toData() {
    var chosen = new ArrayList<Object>();
    double before = baseline().seconds();
    for (Plan.Step step : steps) {
      chosen.add(
          Documents.map(
              "step",
              step.description(),
              "time_s",
              step.trial().seconds(),
              "gained_s",
              before - step.trial().seconds()));
      before = step.trial().seconds();
    }
    Map<String, Object> data =
        Documents.map(
            "schema",
            Resolved.SCHEMA,
            "planner",
            planner,
            "baseline_s",
            baseline().seconds(),
            "planned_s",
            planned().seconds(),
            "gain",
            gain(),
            "baseline_fits",
            plan.inputUsable(),
            "steps",
            chosen,
            "settings",
            planned().candidate().settings(),
            "baseline_breakdown_s",
            requireNonNull(baseline().result().toData().get("breakdown_s")),
            "planned_breakdown_s",
            requireNonNull(planned().result().toData().get("breakdown_s")),
            "details",
            plan.details(),
            "notes",
            notes,
            "seed",
            search.seed(),
            "trials",
            search.trials(),
            "host",
            Documents.map("wall_s", wallSeconds));
    if (!plan.hasBaseline()) {
      data.keySet().removeAll(List.of("baseline_s", "gain", "baseline_breakdown_s"));
    }
    return data;
  }

  /** Simulates the input and the plan once more, for their timelines. */
  public PlanReport report() {
    List<Trial> shown = plan.hasBaseline() ? List.of(baseline(), planned()) : List.of(planned());
    return new PlanReport(
        this, plan, Parallel.map(shown, search.threads(), "plan", this::timeline));
  }

  /** The gain in one line. */
  public String summary() {
    String planned = Units.formatSeconds(planned().seconds());
    return "%s: %s (%s candidate%s in %s s)"
        .formatted(
            planner,
            plan.inputUsable()
                ? "%s to %s, %sx"
                    .formatted(
                        Units.formatSeconds(baseline().seconds()),
                        planned,
                        TextTable.fixed(gain(), 2))
                : planned
                    + ", where the input "
                    + (plan.hasBaseline() ? "does not fit" : "cannot run"),
            search.trials(),
            search.trials() == 1 ? "" : "s",
            TextTable.fixed(wallSeconds, 1));
  }

  private PlanTimeline timeline(Trial trial) {
    var timeline = new PlanTimeline(trial.result());
    ScenarioAccess.run(
        trial.candidate().applyTo(search.scenario()), trial.candidate().graph(), timeline);
    return timeline;
  }
}
