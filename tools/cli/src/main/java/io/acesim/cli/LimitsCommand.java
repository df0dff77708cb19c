package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.RelativePaths;
import io.acesim.simulator.Doublings;
import io.acesim.simulator.ExplainedCollective;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.Subject;
import io.acesim.simulator.scenario.Resolved;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "limits",
    description =
        "Double each resource in turn and rank the speed-ups. Show the arithmetic of the collectives that take longest.",
    footer = {"", "Example: acesim limits ace-resnet50 --set machine.endpoint.kind=sm"})
final class LimitsCommand implements Runnable {
  private static final String LIMITS = "limits.json";
  private static final String REPORT = "report.html";
  private static final int MOST_COLLECTIVES = 8;

  @Mixin private ScenarioArgument argument = new ScenarioArgument();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Also write limits.json and report.html in DIR.")
  private @Nullable Path folder;

  @Mixin private Output output = new Output();
  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Threads threads = new Threads();

  @Override
  public void run() {
    Scenario scenario = argument.load(overwriting);
    Optional<OutputFiles> files =
        Optional.ofNullable(folder)
            .map(
                into ->
                    OutputFiles.results(
                        into, List.of(LIMITS, REPORT), overwriting.protection(scenario::validate)));
    Result asGiven = threads.run(List.of(scenario), output.err()).get(0);
    var doublings = new Doublings(scenario, asGiven);
    List<Doublings.Doubled> ranked;
    var progress = new Progress("doubling", output.err(), doublings::shareDone);
    try (progress) {
      ranked = doublings.ranked(threads.count());
    }
    List<ExplainedCollective> collectives =
        ExplainedCollective.covers(scenario)
            ? ExplainedCollective.of(scenario, MOST_COLLECTIVES)
            : List.of();
    var report = new LimitsReport(asGiven, ranked, collectives);
    List<String> notes =
        Stream.concat(asGiven.notes().stream(), report.refusals().stream()).toList();
    notes.forEach(output::note);
    Map<String, Object> data = Documents.map("schema", Resolved.SCHEMA);
    data.putAll(Doublings.toData(ranked));
    data.put("collectives", collectives.stream().map(ExplainedCollective::toData).toList());
    data.put("as_given", asGiven.toData());
    output.printResult(() -> data, report::toText);
    files.ifPresent(
        each -> {
          List<Path> inputs = overwriting.inputs();
          String html =
              report.toHtml(
                  "Limits of " + argument.name(),
                  Subject.of(scenario).text(),
                  notes.stream()
                      .map(note -> RelativePaths.inNote(note, each.folder(), inputs))
                      .toList());
          each.write(
              Map.of(
                  LIMITS, Content.of(Documents.json(RelativePaths.in(data, each.folder(), inputs))),
                  REPORT, Content.of(html)));
        });
  }
}
