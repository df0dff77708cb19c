package io.acesim.validation;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Origin;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The model's errors on the bundled tables. Each is simulated once, when it is first asked for. */
public final class Accuracy {
  /** The one table that needs files which are not bundled. */
  public static final String ASTRA_TRAINING = "astra-sim-training";

  private static final String GEMM = "measured-gemm";
  private static final String CONTENTION = "measured-contention";
  private static final String TRAINING = "measured-training";

  /** A score on rows that the fit did not see, and what was left out at a time. */
  public record CrossValidated(String leftOut, Score score) {}

  private final Optional<Path> layerTables;
  private final int threads;
  private final Consumer<String> progress;
  private final Map<String, Validation> validations = new HashMap<>();

  /**
   * {@code layerTables} is a folder of ASTRA-sim 1.0's workloads. A wrong one is refused here,
   * before minutes of work.
   */
  public Accuracy(Optional<Path> layerTables, int threads, Consumer<String> progress) {
    this.layerTables = layerTables;
    this.threads = threads;
    this.progress = progress;
    layerTables.ifPresent(this::requireLayerTables);
  }

  private void requireLayerTables(Path folder) {
    for (RowResult row : table(ASTRA_TRAINING).rows()) {
      if (row.prediction() instanceof Prediction.Skipped skipped) {
        throw Origin.of(folder)
            .error(
                "expected ASTRA-sim 1.0's inputs/workload folder here: "
                    + skipped.reason().replace("beside the table", "in it")
                    + ".");
      }
    }
  }

  public boolean hasLayerTables() {
    return layerTables.isPresent();
  }

  /** The bundled table in {@code name}.csv. */
  public Validation table(String name) {
    return validations.computeIfAbsent(
        name,
        unseen -> {
          progress.accept("simulating " + name);
          return Validation.run(
              layerTables
                  .map(folder -> BundledTables.read(name, folder))
                  .orElseGet(() -> BundledTables.read(name)),
              Testbed.AS_GIVEN,
              threads);
        });
  }

  public Map<String, Score> trainingBySource() {
    Validation training = table(TRAINING);
    Map<String, String> sources =
        BundledTables.read(TRAINING).table().rows().stream()
            .collect(Collectors.toMap(Row::id, row -> row.text("source")));
    return training.apart(training.scores().get(0), row -> requireNonNull(sources.get(row.id())));
  }

  public Score gemmSlowdown() {
    return table(CONTENTION).score(ContentionTable.GEMM_SLOWDOWN).orElseThrow();
  }

  public Score longGemms() {
    return table(GEMM).score(GemmTable.LONG_GEMMS).orElseThrow();
  }

  /** The figures that have a target, in the tables that machines are fitted to. */
  public List<CrossValidated> crossValidated() {
    var scores = new ArrayList<CrossValidated>();
    for (String name : List.of(GEMM, "measured-collectives", CONTENTION)) {
      Measurements data = BundledTables.read(name);
      for (CrossValidation.Split split : CrossValidation.Split.values()) {
        progress.accept("fitting %s without %s".formatted(name, split.description));
        CrossValidation.run(data, split, threads).scores().stream()
            .filter(Score::hasTarget)
            .forEach(score -> scores.add(new CrossValidated(split.description, score)));
      }
    }
    return scores;
  }
}
