package io.acesim.cli;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InputException;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.report.TextTable;
import io.acesim.simulator.uncertainty.Draws;
import io.acesim.validation.Accuracy;
import io.acesim.validation.IntervalCoverage;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "accuracy",
    description =
        "Simulate every bundled table of measurements and of other simulators' results, cross-validate the fits, and print the errors as Markdown. It takes a few minutes.",
    footer = {"", "Example: acesim accuracy --out docs"})
final class AccuracyCommand implements Runnable {
  private static final String PAGE = "validation.md";

  @Option(
      names = "--layer-tables",
      paramLabel = "DIR",
      description =
          "ASTRA-sim 1.0's inputs/workload folder, without which its training table is left out.")
  private @Nullable Path layerTables;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write DIR/validation.md instead of printing it.")
  private @Nullable Path folder;

  @Option(
      names = "--intervals",
      description =
          "Instead, print how many measured speed-ups lie within the intervals of compare --interval.")
  private boolean intervals;

  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Threads threads = new Threads();
  @Spec private @Nullable CommandSpec spec;

  @Override
  public void run() {
    CommandLine line = requireNonNull(spec).commandLine();
    if (intervals) {
      printIntervals(line);
      return;
    }
    Optional<OutputFiles> files =
        Optional.ofNullable(folder)
            .map(into -> OutputFiles.single(into.resolve(PAGE), overwriting.protection()));
    String page =
        AccuracyPage.markdown(
            new Accuracy(
                Optional.ofNullable(layerTables), threads.count(), line.getErr()::println));
    if (files.isEmpty()) {
      line.getOut().print(page);
      line.getOut().flush();
    } else {
      files.get().write(Map.of(PAGE, Content.of(page)));
      line.getErr().println("wrote " + files.get().folder().resolve(PAGE));
    }
  }

  private void printIntervals(CommandLine line) {
    if (folder != null || layerTables != null) {
      throw new InputException("--intervals takes neither --out nor --layer-tables.");
    }
    var coverage =
        IntervalCoverage.run(
            new Draws(Draws.DEFAULT_COUNT, Draws.DEFAULT_SEED),
            threads.count(),
            line.getErr()::println);
    var table =
        new TextTable("llrrrrl").row("pair", "change", "measured", "predicted", "low", "high", "");
    for (IntervalCoverage.Pair pair : coverage.pairs()) {
      table.row(
          pair.id(),
          pair.change(),
          TextTable.fixed(pair.measured(), 3),
          TextTable.fixed(pair.predicted(), 3),
          TextTable.fixed(pair.interval().low(), 3),
          TextTable.fixed(pair.interval().high(), 3),
          pair.held() ? "" : "missed");
    }
    line.getOut()
        .print(
            "%s\nThe 80%% intervals hold %s of %s measured speed-ups. Their mean width is %s of the speed-up.\n"
                .formatted(
                    table,
                    coverage.held(),
                    coverage.pairs().size(),
                    TextTable.percent(coverage.meanWidth())));
    line.getOut().flush();
  }
}
