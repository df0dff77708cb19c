package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.input.FileGuard;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.RelativePaths;
import io.acesim.report.TextTable;
import io.acesim.validation.Prediction;
import io.acesim.validation.RowResult;
import io.acesim.validation.Validation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "validate",
    description =
        "Simulate each row of a table or an nccl-tests log from its settings, and compare with its results. Tables hold measured GEMMs, collectives, contention or training steps, or runs of a reference simulator.",
    footer = {"", "Example: acesim validate all_reduce.log --machine dgx-h100 --out checked"})
final class ValidateCommand implements Runnable {
  private static final String REPORT = "report.html";

  @Mixin private MeasurementArguments input = new MeasurementArguments();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Also write DIR/result.json, and DIR/report.html with the plots.")
  private @Nullable Path folder;

  @Mixin private Output output = new Output();
  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Threads threads = new Threads();

  @Override
  public void run() {
    Optional<OutputFiles> files =
        Optional.ofNullable(folder)
            .map(
                into ->
                    OutputFiles.results(
                        into,
                        List.of(Runs.RESULT, REPORT),
                        overwriting.protection(() -> input.visitFiles(overwriting))));
    FileGuard guard = overwriting.and(file -> files.ifPresent(each -> each.protect(file)));
    Validation validation =
        Validation.run(input.file(), input.testbed(guard), input.hints(), threads.count());
    validation.notes().forEach(output::note);
    output.print(validation::toData, () -> rows(validation) + summary(validation));
    files.ifPresent(each -> save(each, validation));
  }

  private void save(OutputFiles files, Validation validation) {
    Object data = RelativePaths.in(validation.toData(), files.folder(), overwriting.inputs());
    files.write(
        Map.of(
            Runs.RESULT,
            Content.of(Documents.json(data)),
            REPORT,
            Content.of(
                ValidationReport.page(validation, overwriting.inputs(), files.folder()).html())));
    output.note("the plots are in " + files.folder().resolve(REPORT));
  }

  private static String rows(Validation validation) {
    var table = new TextTable("llrrrl").row("row", "figure", "predicted", "reference", "error");
    for (RowResult row : validation.rows()) {
      if (row.prediction() instanceof Prediction.Skipped skipped) {
        table.row(row.id(), "skipped", "", "", "", skipped.reason());
      } else if (row.comparisons().isEmpty()
          && row.prediction() instanceof Prediction.Values values) {
        values
            .byColumn()
            .forEach((column, value) -> table.row(row.id(), column, number(value.doubleValue())));
      }
      row.comparisons()
          .forEach(
              (figure, pair) ->
                  table.row(
                      row.id(),
                      figure,
                      number(pair.predicted()),
                      number(pair.reference()),
                      TextTable.percent(pair.error(), 2)));
    }
    return table.toString();
  }

  private static String summary(Validation validation) {
    return validation.scores().isEmpty()
        ? ""
        : "\n"
            + ValidationReport.worstRows(validation).toText()
            + "\n"
            + ValidationReport.scores(validation).toText();
  }

  private static String number(double value) {
    return TextTable.fixed(value, value % 1 == 0 ? 0 : Math.abs(value) < 10 ? 4 : 1);
  }
}
