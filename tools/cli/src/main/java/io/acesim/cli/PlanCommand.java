package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.RelativePaths;
import io.acesim.planner.Plan;
import io.acesim.planner.PlanReport;
import io.acesim.planner.PlanResult;
import io.acesim.planner.Planner;
import io.acesim.planner.Search;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import io.acesim.telemetry.server.Dashboard;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    description =
        "Search for a faster schedule or placement, costing each candidate in the simulator.",
    footer = {"", "Example: acesim plan coconet-mlp --with coconet --out plan"})
final class PlanCommand implements Runnable {
  private static final String PLANNED = "planned.yaml";
  private static final String PLAN = "plan.json";
  private static final String REPORT = "report.html";

  static final class PlannerNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Planners.all().stream().map(Planner::name).iterator();
    }
  }

  @Mixin private ScenarioArgument argument = new ScenarioArgument();

  @Option(
      names = "--with",
      required = true,
      paramLabel = "PLANNER",
      completionCandidates = PlannerNames.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  private String planner = "";

  @Option(
      names = "--budget",
      paramLabel = "TIME",
      description =
          "Try no more candidates after this long, as in 10s (default: plan.budget, 40 s).")
  private @Nullable String budget;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Seeds every random choice (default: plan.seed, 1).")
  private @Nullable String seed;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Also write planned.yaml, which `run` replays, plan.json and report.html in DIR.")
  private @Nullable Path folder;

  @Mixin private Output output = new Output();
  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Threads threads = new Threads();
  @Mixin private ServeOption serve = new ServeOption();

  @Override
  public void run() {
    Planner chosen = Planners.named(planner);
    Scenario scenario = with(with(argument.load(overwriting), "budget", budget), "seed", seed);
    Optional<OutputFiles> files =
        Optional.ofNullable(folder)
            .map(
                into ->
                    OutputFiles.results(
                        into,
                        List.of(PLANNED, PLAN, REPORT),
                        overwriting.protection(() -> visitFiles(scenario))));
    serve.around(
        output.err(),
        dashboard -> {
          dashboard.ifPresent(board -> show(board, "as given", scenario));
          PlanResult outcome =
              search(chosen, Planners.search(scenario, threads.count()), dashboard);
          outcome.notes().forEach(output::note);
          Optional<PlanReport> saved = files.map(each -> save(each, outcome));
          output.print(outcome::toData, () -> saved.orElseGet(outcome::report).toText());
          dashboard.ifPresent(
              board ->
                  show(board, "planned with " + chosen.name(), Scenario.parse(outcome.toYaml())));
        });
  }

  private PlanResult search(Planner chosen, Search search, Optional<Dashboard> dashboard) {
    String task = "Planning with " + chosen.name();
    var progress =
        new Progress(
            "planning",
            output.err(),
            () -> {
              double share = search.shareDone();
              dashboard.ifPresent(
                  board -> board.showProgress(task, share, search.trials() + " candidates so far"));
              return share;
            });
    PlanResult outcome;
    try (progress) {
      outcome = PlanResult.of(chosen, search);
    }
    String steps =
        outcome.steps().stream().map(Plan.Step::description).collect(Collectors.joining("; "));
    dashboard.ifPresent(
        board ->
            board.showProgress(
                task,
                1,
                outcome.summary()
                    + ". "
                    + (steps.isEmpty() ? "Nothing faster was found." : "Steps: " + steps + ".")));
    return outcome;
  }

  private static void visitFiles(Scenario scenario) {
    ScenarioAccess.resolve(scenario)
        .root()
        .find("plan")
        .flatMap(keys -> keys.find("prior"))
        .ifPresent(Field::file);
    scenario.validate();
  }

  private PlanReport save(OutputFiles files, PlanResult outcome) {
    PlanReport report = outcome.report();
    List<Path> inputs = overwriting.inputs();
    Object data = RelativePaths.in(outcome.toData(), files.folder(), inputs);
    files.write(
        Map.of(
            PLANNED, Content.of(outcome.toYaml(files.folder(), inputs)),
            PLAN, Content.of(Documents.json(data)),
            REPORT,
                Content.of(report.toHtml("Plan for " + argument.name(), files.folder(), inputs))));
    return report;
  }

  private static void show(Dashboard dashboard, String name, Scenario scenario) {
    dashboard.watch(name, scenario).run(scenario, RunObserver.NONE);
  }

  private static Scenario with(Scenario scenario, String key, @Nullable String value) {
    return value == null
        ? scenario
        : ScenarioAccess.with(
            scenario, "plan." + key, YamlReader.parseValue(value, Origin.named("--" + key)));
  }
}
