package io.acesim.cli;

import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.planner.tag.PriorEvaluation;
import io.acesim.planner.tag.PriorTraining;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prior",
    description = "Train or evaluate the network that guides `plan --with tag`.",
    subcommands = {PriorCommand.Train.class, PriorCommand.Evaluate.class})
final class PriorCommand {
  private PriorCommand() {}

  @Command(
      name = "train",
      description = "Train it from searches on random clusters and models.",
      footer = {"", "Use the result with: acesim plan SCENARIO --with tag --set plan.prior=FILE"})
  static final class Train implements Runnable {
    @Parameters(paramLabel = "FILE", description = "Where to write the weights.")
    private Path file = Path.of("");

    @Option(
        names = "--seed",
        paramLabel = "N",
        description = "Fixes the weights (default: ${DEFAULT-VALUE}).")
    private long seed = 1;

    @Option(
        names = "--clusters",
        paramLabel = "N",
        description = "Random clusters, with six models each (default: ${DEFAULT-VALUE}).")
    private int clusters = 120;

    @Mixin private Output output = new Output();
    @Mixin private Overwriting overwriting = new Overwriting();
    @Mixin private Threads threads = new Threads();

    @Override
    public void run() {
      requireWithin("--clusters", clusters, 1000);
      OutputFiles files = OutputFiles.single(file, overwriting.protection());
      var log = new ArrayList<String>();
      String weights =
          watched(
              "training",
              output,
              progress -> PriorTraining.train(seed, clusters, threads.count(), log::add, progress));
      files.write(Map.of(OutputFiles.nameOf(file), Content.of(weights)));
      output.print(
          () -> Documents.map("file", file.toString(), "rounds", log),
          () -> String.join("\n", log) + "\nWrote " + file + "\n");
    }
  }

  @Command(
      name = "evaluate",
      description =
          "Compare it with the uniform prior, on models and clusters left out of training.")
  static final class Evaluate implements Runnable {
    @Parameters(
        paramLabel = "FILE",
        arity = "0..1",
        description = "The weights (default: those that ship).")
    private @Nullable Path file;

    @Option(
        names = "--seeds",
        paramLabel = "N",
        description = "Each has a random cluster of its own (default: ${DEFAULT-VALUE}).")
    private int seeds = 5;

    @Option(
        names = "--playouts",
        paramLabel = "N",
        description = "In each search (default: ${DEFAULT-VALUE}).")
    private int playouts = 800;

    @Mixin private Output output = new Output();
    @Mixin private Threads threads = new Threads();

    @Override
    public void run() {
      requireWithin("--seeds", seeds, 50);
      requireWithin("--playouts", playouts, 10_000);
      PriorEvaluation evaluation =
          watched(
              "searching",
              output,
              progress ->
                  new PriorEvaluation(
                      Optional.ofNullable(file), seeds, playouts, threads.count(), progress));
      output.print(evaluation::toData, evaluation::toText);
    }
  }

  private static <T> T watched(String label, Output output, Function<DoubleConsumer, T> work) {
    var share = new DoubleAccumulator(Math::max, 0);
    var progress = new Progress(label, output.err(), share::get);
    try (progress) {
      return work.apply(share::accumulate);
    }
  }

  private static void requireWithin(String option, int value, int most) {
    if (value < 1 || value > most) {
      throw new InputException("%s must be from 1 to %s, found %s.".formatted(option, most, value));
    }
  }
}
