package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystolicTableTest {
  @Test
  void stallFreeRowsMatchToTheCycleAndTheOthersSayWhyNot(@TempDir Path folder) {
    Path file = folder.resolve("systolic.csv");
    OutputFiles.replace(
        file, TextFiles.bundled(SystolicTableTest.class, "systolic.csv").orElseThrow());

    Validation result = Validation.run(file);

    Score cycles = result.scores().get(0);
    assertThat(cycles.worstError()).isZero();
    assertThat(result.rows())
        .filteredOn(row -> row.prediction() instanceof Prediction.Skipped)
        .hasSize(result.rows().size() - cycles.rows());
    assertThat(cycles.rows()).isGreaterThan(50);
  }
}
