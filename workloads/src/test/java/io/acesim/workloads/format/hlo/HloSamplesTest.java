package io.acesim.workloads.format.hlo;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.FileGuard;
import io.acesim.workloads.Fixtures;
import io.acesim.workloads.Standalone;
import io.acesim.workloads.format.CharScanner;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.graph.DeviceCounts;
import java.nio.file.Path;
import java.util.HashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real dumps, against the counts of an independent reader. */
class HloSamplesTest {
  private static Path sample(String name) {
    return Fixtures.sample("hlo/" + name);
  }

  private static Standalone survey(String name) {
    return Fixtures.survey(sample(name), "");
  }

  @ParameterizedTest
  @CsvSource({
    "recent/hlo_llama31_70b_bf16_16x8.hlo.gz, 128, 139, 1875, 807, 6125568152, 2445, 8528430660321280",
    "recent/hlo_llama3_8b_cp_bf16_1x4.hlo.gz, 4, 137, 2325, 734, 3532697752, 1133, 234825222979584",
    "recent/hlo_mixtral_8x7b_bf16_1x8.hlo.gz, 8, 3714, 41881, 30358, 16833327144, 1775, 471595999035392",
    "recent/u4_all_gather_1x8.hlo, 8, 1, 2, 2, 262144, 1, 0",
    "2021/hlo_after_optimizations_dlrm_32_tpuv3.txt.gz, 64, 307, 2923, 134, 42175548, 64001, 0"
  })
  void aDumpIsReadWhole(
      String name,
      int ranks,
      int computations,
      long instructions,
      int inEntry,
      long operandBytes,
      double collectivesRun,
      double dotFlops) {
    Standalone file = survey(name);
    assertThat(file.ranks()).isEqualTo(ranks);
    assertThat(file.counts())
        .containsEntry("computations", computations)
        .containsEntry("instructions", instructions)
        .containsEntry("entry_instructions", inEntry);
    assertThat(
            file.counts().entrySet().stream()
                .filter(count -> count.getKey().endsWith("operand_bytes"))
                .mapToLong(count -> (Long) count.getValue())
                .sum())
        .isEqualTo(operandBytes);
    var transfers = new HashMap<>(new DeviceCounts(file.graph(), 0).transfers());
    transfers.remove("receive");
    assertThat(transfers.values().stream().mapToDouble(DeviceCounts.Transfers::count).sum())
        .isEqualTo(collectivesRun);
    assertThat(Fixtures.gemmFlops(file.graph().ops())).isEqualTo(dotFlops);
  }

  @Test
  void dilatedConvolutionsCountOnlyTheirValidPairs() {
    WorkloadFile file =
        WorkloadFile.open(
            sample("2021/hlo_after_optimizations_dlrm_32_tpuv3.txt.gz"), FileGuard.ANY_FILE);
    HloModule module = file.readText(text -> Parser.module(new CharScanner(text, file.origin())));
    var costs = new CostAnalysis(module, new ReaderNotes());
    assertThat(
            module
                .instructions()
                .filter(op -> op.opcode().equals("convolution"))
                .mapToDouble(op -> costs.of(op).matrixFlops())
                .sum())
        .isEqualTo(3_085_697_024.0);
  }

  @ParameterizedTest
  @CsvSource({"dlrm, 240, 57, 21087748", "resnet, 550, 1, 51106384"})
  void aProfileIsAStepOfItsOwn(String model, int rows, long unknown, double bytes) {
    Standalone file = survey("2021/hlo_after_optimizations_" + model + "_32_tpuv3_stats.csv.gz");
    assertThat(file.counts()).containsEntry("rows", rows).containsEntry("unknown_rows", unknown);
    assertThat(new DeviceCounts(file.graph(), 0).transfers())
        .containsEntry("all-reduce", new DeviceCounts.Transfers(1, bytes));
  }
}
