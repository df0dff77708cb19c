package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.Protection;
import io.acesim.core.output.RelativePaths;
import io.acesim.report.TextTable;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.validation.Calibration;
import io.acesim.validation.Score;
import io.acesim.validation.Validation;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "calibrate",
    description =
        "Fit a few physical parameters of a machine to a table of measurements or an nccl-tests log, show the error on rows left out of the fit, and write a machine file.",
    footer = {"", "Example: acesim calibrate all_reduce.log --machine dgx-h100 --out mine"})
final class CalibrateCommand implements Runnable {
  private static final String REPORT = "report.html";

  @Mixin private MeasurementArguments input = new MeasurementArguments();
  @Mixin private Output output = new Output();
  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Threads threads = new Threads();

  @Option(
      names = "--fit",
      paramLabel = "KEY",
      split = ",",
      description =
          "Fit these machine keys, each a time, rate, size or share, instead of those that suit the table.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Write DIR/machine.yaml and DIR/report.html. Without it, a new file calibrated.yaml is written here.")
  private @Nullable Path folder;

  @Override
  public void run() {
    Path file = folder == null ? newFile() : folder.resolve(MachineFile.NAME);
    Protection protection = overwriting.protection(() -> input.visitFiles(overwriting));
    OutputFiles files =
        folder == null
            ? OutputFiles.fresh(List.of(file), protection)
            : OutputFiles.results(folder, List.of(MachineFile.NAME, REPORT), protection);
    Calibration calibration =
        Calibration.run(
            input.file(),
            input.testbed(overwriting.and(files::protect)),
            input.hints(),
            keys,
            threads.count());
    calibration.before().notes().forEach(output::note);
    if (!calibration.unused().isEmpty()) {
      output.note(
          "No row depends on "
              + String.join(", ", calibration.unused())
              + ", so nothing was fitted there.");
    }
    Resolved machine = ScenarioAccess.resolve(calibration.machine());
    Map<String, Object> document =
        MachineFile.document(
            machine,
            machine.root().get("machine").mapping(),
            calibration.parameters().stream()
                .map(parameter -> parameter.key().substring("machine.".length()))
                .toList(),
            "fitted to " + input.file().getFileName() + " by acesim calibrate");
    var contents = new LinkedHashMap<String, Content>();
    contents.put(
        OutputFiles.nameOf(file),
        Content.of(
            Documents.blockYaml(RelativePaths.in(document, files.folder(), overwriting.inputs()))));
    if (folder != null) {
      contents.put(
          REPORT,
          Content.of(
              ValidationReport.page(calibration.leftOut(), overwriting.inputs(), folder).html()));
    }
    files.write(contents);
    output.note(MachineFile.advice(file));
    Map<String, Object> data = calibration.toData();
    data.put("machine_file", file.toString());
    output.print(() -> data, () -> parameters(calibration) + "\n" + errors(calibration));
  }

  private static Path newFile() {
    return IntStream.iterate(1, number -> number + 1)
        .mapToObj(
            number -> Path.of(number == 1 ? "calibrated.yaml" : "calibrated-" + number + ".yaml"))
        .filter(file -> !Files.exists(file, LinkOption.NOFOLLOW_LINKS))
        .findFirst()
        .orElseThrow();
  }

  private static TextTable parameters(Calibration calibration) {
    var table = new TextTable("lrr").row("key", "was", "fitted");
    calibration
        .parameters()
        .forEach(parameter -> table.row(parameter.key(), parameter.before(), parameter.after()));
    return table;
  }

  private static TextTable errors(Calibration calibration) {
    var table =
        new TextTable("lrrrrr")
            .row("mean error", "rows", "before", "fitted", "left out", "worst left out");
    for (Score score : calibration.leftOut().scores()) {
      Function<Validation, String> mean =
          validation ->
              validation
                  .score(score.figure())
                  .map(found -> TextTable.percent(found.meanError()))
                  .orElse("-");
      table.row(
          score.figure(),
          Integer.toString(score.rows()),
          mean.apply(calibration.before()),
          mean.apply(calibration.fitted()),
          mean.apply(calibration.leftOut()),
          TextTable.percent(score.worstError()));
    }
    return table;
  }
}
