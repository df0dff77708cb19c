package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.input.FileGuard;
import io.acesim.simulator.Scenario;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "explain",
    description = "Show every key of a scenario with its value, meaning and source.")
final class ExplainCommand implements Runnable {
  @Mixin private ScenarioArgument scenario = new ScenarioArgument();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    List<Scenario.Setting> settings = scenario.load(FileGuard.ANY_FILE).explain();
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
