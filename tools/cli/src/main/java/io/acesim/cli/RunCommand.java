package io.acesim.cli;

import io.acesim.simulator.Result;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "run",
    description = "Simulate a scenario and say where the time went.",
    footer = {"", "Example: acesim run ace-resnet50 --set machine.endpoint.kind=sm"})
final class RunCommand implements Runnable {
  @Mixin private ScenarioArgument scenario = new ScenarioArgument();
  @Mixin private Output output = new Output();
  @Mixin private Runs runs = new Runs();

  @Override
  public void run() {
    runs.run(Map.of(scenario.name(), scenario.load(runs.guard())), output, this::answer);
  }

  private Supplier<Map<String, Object>> answer(Map<String, Result> results) {
    Result result = results.values().iterator().next();
    result.notes().forEach(output::note);
    output.printResult(result::toData, () -> ResultText.of(result));
    return result::toData;
  }
}
