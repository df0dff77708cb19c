package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.input.FileGuard;
import io.acesim.simulator.ExplainedCollective;
import io.acesim.simulator.Scenario;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description = "Show every key of a scenario with its value, meaning and source.")
final class ExplainCommand implements Runnable {
  @Mixin private ScenarioArgument scenario = new ScenarioArgument();
  @Mixin private Output output = new Output();

  @Option(
      names = "--collectives",
      description =
          "Show instead the arithmetic of each collective's time alone, and why its algorithm won.")
  private boolean collectives;

  @Override
  public void run() {
    Scenario loaded = scenario.load(FileGuard.ANY_FILE);
    if (collectives) {
      explainCollectives(ExplainedCollective.of(loaded, Integer.MAX_VALUE));
    } else {
      explainKeys(loaded.explain());
    }
  }

  private void explainCollectives(List<ExplainedCollective> all) {
    output.print(
        () -> Documents.map("collectives", all.stream().map(ExplainedCollective::toData).toList()),
        () -> all.isEmpty() ? "The workload has no collectives.\n" : CollectiveReport.text(all));
  }

  private void explainKeys(List<Scenario.Setting> settings) {
    output.print(
        () ->
            Documents.map(
                "keys",
                settings.stream()
                    .map(
                        each ->
                            Documents.map(
                                "key",
                                each.key(),
                                "value",
                                each.value(),
                                "meaning",
                                each.meaning(),
                                "source",
                                each.source()))
                    .toList()),
        () ->
            settings.stream()
                .map(
                    each ->
                        "%s: %s\n    %s\n    source: %s\n"
                            .formatted(each.key(), each.value(), each.meaning(), each.source()))
                .collect(Collectors.joining()));
  }
}
