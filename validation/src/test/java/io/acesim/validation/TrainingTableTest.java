package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainingTableTest {
  @Test
  void stepsAreScoredByKindAndTakeTheirSoftwareFromAColumn(@TempDir Path folder)
      throws IOException {
    Path table =
        Files.writeString(
            folder.resolve("steps.csv"),
            """
            id,machine,ranks,model,layers,hidden,heads,vocab,seq,global_batch,micro_batch,tp,pp,cp,software,iteration_s
            fused,dgx-h100,2,llama,2,1024,8,1024,4096,2,1,1,1,1,megatron,0.1
            eager,dgx-h100,2,llama,2,1024,8,1024,4096,2,1,1,1,1,pytorch,0.1
            shared,dgx-h100,2,llama,2,1024,8,1024,4096,2,1,1,1,2,megatron,0.1
            """);

    Validation result = Validation.run(table, 1);

    assertThat(result.scores())
        .extracting(score -> score.figure() + " " + score.rows())
        .containsExactly("dense steps 2", "context-parallel steps 1");
    assertThat(result.notes()).isEmpty();
    assertThat(result.rows().get(1).prediction()).isNotEqualTo(result.rows().get(0).prediction());
  }

  /** Three layers of 12 x 16384^2 weights, at 18 bytes each, are 162 GiB on a chip of 80. */
  @Test
  void aMeasuredRowThatSeemsNotToFitIsTimedAndReported(@TempDir Path folder) throws IOException {
    Path table =
        Files.writeString(
            folder.resolve("steps.csv"),
            """
            id,machine,ranks,model,layers,hidden,heads,vocab,seq,global_batch,micro_batch,tp,pp,iteration_s
            wide,dgx-h100,1,gpt,3,16384,128,1024,128,1,1,1,1,0.1
            narrow,dgx-h100,1,gpt,3,1024,8,1024,128,1,1,1,1,0.1
            """);

    Validation result = Validation.run(table, 1, List.of(new TrainingTable(Testbed.AS_GIVEN)));

    assertThat(result.rows()).hasSize(2).allMatch(row -> !row.comparisons().isEmpty());
    assertThat(result.notes()).singleElement().asString().contains("wide", "not fit", "needs 162");
  }
}
