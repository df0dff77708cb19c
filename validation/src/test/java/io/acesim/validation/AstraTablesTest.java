package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AstraTablesTest {
  @TempDir Path folder;

  private Validation validate(String name) {
    Path file = folder.resolve(name);
    OutputFiles.replace(file, TextFiles.bundled(AstraTablesTest.class, name).orElseThrow());
    return Validation.run(file);
  }

  @Test
  void everyCollectiveIsPredictedAndTheSoundOnesMatch() {
    Validation result = validate("astra-sim.csv");
    Map<String, Score> scores =
        result.scores().stream().collect(Collectors.toMap(Score::figure, score -> score));

    assertThat(result.scores().stream().mapToInt(Score::rows).sum()).isEqualTo(108);
    // ASTRA-sim rounds each message's time down to a nanosecond.
    assertThat(scores.get("ring").worstError()).isLessThan(0.002);
    assertThat(scores.get("other-sound").worstError()).isLessThan(0.05);
    assertThat(result.scores()).allMatch(Score::holds);
    // Where it overfills links we must be slower, and where it stores and forwards, no slower.
    assertThat(errors(result, "overfull-links")).isNotEmpty().allMatch(error -> error > 0);
    assertThat(errors(result, "store-and-forward")).isNotEmpty().allMatch(error -> error < 0.005);
  }

  @Test
  void trainingRowsMatch() throws IOException {
    Path tables = Path.of(System.getProperty("acesim.shared", ""), "samples/astra/workload");
    assumeTrue(Files.isDirectory(tables));
    try (Stream<Path> files = Files.list(tables)) {
      for (Path file : files.toList()) {
        Files.write(folder.resolve(file.getFileName()), Files.readAllBytes(file));
      }
    }

    Score total = validate("astra-sim-training.csv").scores().get(0);

    assertThat(total.rows()).isEqualTo(30);
    assertThat(total.worstError()).isLessThan(0.005);
  }

  @Test
  void aRowWhoseWorkloadIsMissingSaysSo() {
    assertThat(validate("astra-sim-training.csv").rows().get(0).prediction())
        .isEqualTo(new Prediction.Skipped("Resnet50_DataParallel.txt is not beside the table"));
  }

  private static List<Double> errors(Validation result, String figure) {
    return result.rows().stream()
        .filter(row -> row.comparisons().containsKey(figure))
        .map(row -> row.comparisons().get(figure).error())
        .toList();
  }
}
