package io.acesim.cli;

import io.acesim.sweep.LocalWorkers;
import io.acesim.sweep.Study;
import io.acesim.sweep.Summary;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "study",
    description = "Run every sweep file in a folder, and put their plots on one page.",
    footer = {"", "The ACE paper's experiments: acesim study examples/ace-study --out ace-study"})
final class StudyCommand implements Runnable {
  @Parameters(paramLabel = "FOLDER", description = "A folder of sweep files ending in .yaml.")
  private Path folder = Path.of("");

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder for report.html, and for a folder of results for each sweep.")
  private Path out = Path.of("");

  @Mixin private Overrides overrides = new Overrides();
  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Threads threads = new Threads();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    var study = new Study(folder, overrides.parsed());
    Study.Outcomes outcomes;
    try (var progress = new SweepProgress(output.err())) {
      outcomes = study.run(out, new LocalWorkers(threads.count()), progress, overwriting.force());
    }
    outcomes.notes().forEach(output::note);
    output.print(outcomes::toData, outcomes::toText);
    outcomes.summaries().values().forEach(Summary::requireAnyResult);
  }
}
