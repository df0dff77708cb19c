package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.output.OutputFiles;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.replay.ProfilerWriter;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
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
    Scenario unfolded = scenario.load(overwriting).with("fold", "false");
    Resolved resolved = ScenarioAccess.resolve(unfolded);
    List<Integer> sizes = resolved.machine().fabric().topology().sizes();
    Graph graph = Workloads.read(resolved.root().get("workload"), sizes);
    List<String> names =
        IntStream.range(0, sizes.stream().reduce(1, Math::multiplyExact))
            .mapToObj(ProfilerWriter::fileName)
            .toList();
    OutputFiles files =
        OutputFiles.results(folder, names, overwriting.protection(unfolded::validate));
    var writer = new ProfilerWriter(resolved.context());
    Result result = ScenarioAccess.run(unfolded, graph, writer);
    result.notes().forEach(output::note);
    if (graph.steadyState()) {
      output.note("The workload repeats, and the trace holds every iteration that was run.");
    }
    files.write(writer.files());
    List<String> written = names.stream().map(name -> folder.resolve(name).toString()).toList();
    output.print(
        () -> Documents.map("time_s", result.seconds(), "files", written),
        () -> NewFiles.summary(written));
  }
}
