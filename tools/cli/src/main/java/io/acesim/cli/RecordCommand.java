package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.replay.ProfilerWriter;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "record",
    description = "Run a scenario, and write each rank's trace as torch.profiler would have.",
    footer = {"", "Example: acesim record job.yaml traces"})
final class RecordCommand implements Runnable {
  @Mixin private ScenarioArgument scenario = new ScenarioArgument();

  @Parameters(
      index = "1",
      paramLabel = "DIR",
      description = "The folder for rank0.json and the rest.")
  private Path folder = Path.of("");

  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    Scenario unfolded = overwriting.reading(scenario::load).with("fold", "false");
    Resolved resolved = overwriting.reading(() -> ScenarioAccess.resolve(unfolded));
    List<Integer> sizes = resolved.machine().fabric().topology().sizes();
    Graph graph = overwriting.reading(() -> Workloads.read(resolved.root().get("workload"), sizes));
    var writer = new ProfilerWriter(resolved.context());
    Result result = ScenarioAccess.run(unfolded, graph, writer);
    result.notes().forEach(output::note);
    if (graph.steadyState()) {
      output.note("The workload repeats, and the trace holds every iteration that was run.");
    }
    var files = new LinkedHashMap<Path, Content>();
    writer.files().forEach((name, content) -> files.put(folder.resolve(name), content));
    List<String> written = NewFiles.write(files, overwriting.protection());
    output.print(
        () -> Documents.map("time_s", result.seconds(), "files", written),
        () -> NewFiles.summary(written));
  }
}
