package io.acesim.cli;

import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Origin;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.RelativePaths;
import io.acesim.workloads.Standalone;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.format.WorkloadWriter;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "convert",
    description = "Rewrite a workload file in another format.",
    footer = {"", "Example: acesim convert rank0.json.gz step.yaml"})
final class ConvertCommand implements Runnable {
  static final class Formats implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return names().iterator();
    }
  }

  @Mixin private WorkloadArgument workload = new WorkloadArgument();

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "The file to write. A format with a file for each rank numbers them.")
  private Path out = Path.of("");

  @Option(
      names = "--to",
      paramLabel = "FORMAT",
      completionCandidates = Formats.class,
      description = "One of ${COMPLETION-CANDIDATES} (default: by the ending of OUT).")
  private @Nullable String format;

  @Mixin private Overwriting overwriting = new Overwriting();

  @Mixin private Output output = new Output();

  @Override
  public void run() {
    OutputFiles.nameOf(out);
    WorkloadWriter writer = format == null ? byEnding() : named(format);
    Standalone file = workload.read(/* toRun= */ true, output, overwriting);
    Path folder = Origin.of(out).folder();
    Graph graph =
        file.graph()
            .withNotesMapped(note -> RelativePaths.inNote(note, folder, overwriting.inputs()));
    WorkloadWriter.Output planned = writer.plan(graph, file.ranks(), out);
    List<String> written = NewFiles.write(planned.files(), overwriting.protection());
    planned.notes().forEach(output::note);
    if (file.graph().recording().isPresent()) {
      output.note(
          "The new file keeps the kernels' recorded times on any chip. Run the trace itself to have them scaled.");
    }
    output.print(
        () ->
            Documents.map(
                "format",
                writer.name(),
                "ranks",
                file.ranks(),
                "files",
                written,
                "notes",
                planned.notes()),
        () -> NewFiles.summary(written));
  }

  private static List<String> names() {
    return Workloads.writers().stream().map(WorkloadWriter::name).toList();
  }

  private static WorkloadWriter named(String name) {
    return Workloads.writers().stream()
        .filter(writer -> writer.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                Origin.named("--to")
                    .error("\"" + name + "\" is not known. " + Names.suggest(name, names())));
  }

  private WorkloadWriter byEnding() {
    String name = out.toString().toLowerCase(Locale.ROOT);
    String endings =
        Workloads.writers().stream()
            .flatMap(writer -> writer.extensions().stream())
            .collect(Collectors.joining(", "));
    return Workloads.writers().stream()
        .filter(writer -> writer.extensions().stream().anyMatch(name::endsWith))
        .findFirst()
        .orElseThrow(
            () ->
                Origin.of(out)
                    .error("names no format. End it with one of " + endings + ", or add --to."));
  }
}
