package io.acesim.sweep;

import static io.acesim.sweep.Fixtures.csv;
import static io.acesim.sweep.Fixtures.numbers;
import static io.acesim.sweep.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InfeasibleTest {
  /** Its 1.1 billion parameters take 16 bytes each in training, which is over 16 GB. */
  private static final String MODEL =
      """
      scenario:
        machine: {preset: dgx-h100, ranks: 8}
        workload: {model: llama3-8b, layers: 1, global_batch: 8, seq: 512, zero: 0}
      """;

  @TempDir Path folder;

  @Test
  void aModelThatDoesNotFitIsARowWithItsMemoryAndIsNotOnTheFront() {
    String yaml =
        MODEL
            + "vary: {machine.hbm.capacity: [16 GB, 80 GB]}\n"
            + "objectives: {machine.hbm.capacity: min, memory_bytes: min}";
    Summary summary = run(folder, yaml);

    List<Row> rows = summary.findings().rows();
    assertThat(rows).extracting(row -> row.cell("fits")).containsExactly("false", "true");
    assertThat(rows.get(0).number("time_s")).isNaN();
    assertThat(rows.get(0).number("memory_bytes"))
        .isGreaterThan(16e9)
        .isCloseTo(rows.get(1).number("memory_bytes"), withinPercentage(1e-6));
    assertThat(rows.get(1).number("tokens_per_s") * rows.get(1).number("time_s"))
        .isCloseTo(8 * 512, withinPercentage(1e-6));
    assertThat(summary.toData())
        .containsEntry("front", List.of(1))
        .containsEntry("infeasible", 1)
        .containsEntry("failed", 0);
    String table = csv(folder.resolve("out"));
    assertThat(table)
        .contains("capacity,feasible,pareto,", "fits,memory_bytes,tokens_per_s,flops_utilisation")
        .contains("\n0,16000000000,false,false,,", "\n1,80000000000,true,true,")
        .doesNotContain(folder.toString());

    assertThat(run(folder, yaml).toData())
        .containsEntry("reused", 2)
        .containsEntry("infeasible", 1);
    assertThat(csv(folder.resolve("out"))).isEqualTo(table);
  }

  @Test
  void energyIsEmptyAndNoGoalForAChipThatHasNoEnergies() {
    String yaml = MODEL + "vary: {machine.power.limit: [none], machine.cost.basis: [mine, none]}\n";

    assertThat(run(folder, yaml).findings().rows())
        .extracting(row -> Double.isNaN(row.number("energy_j")))
        .containsExactly(false, true);
    assertThatThrownBy(() -> run(folder, yaml + "objectives: {energy_j: min}"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("point 1 has no areas or energies");
  }

  @Test
  void aLayoutThatDoesNotDivideIsARowAndTheNewColumnsServeAsGoals() {
    Summary summary =
        run(
            folder,
            MODEL
                + """
                vary: {workload.tp: [3, 1, 8]}
                objectives: {tokens_per_s: max}
                constraints: {fits: true, memory_bytes: {max: 10 GB}, flops_utilisation: {min: 0.001}}
                """);

    assertThat(summary.findings().rows().get(0).failure().orElseThrow()).contains("tp");
    assertThat(summary.toData()).containsEntry("infeasible", 1).containsEntry("front", List.of(2));
  }

  @Test
  void aSeekStepsOverValuesThatDoNotDivide() {
    Summary summary =
        run(
            folder,
            MODEL
                + """
                set: {machine.hbm.capacity: 16 GB}
                seek: {least: workload.tp, among: {from: 1, to: 7}, until: {fits: true}}
                """);

    assertThat(summary.findings().rows().get(0).text("workload.tp")).isEqualTo("2");
  }

  @Test
  void speedUpIsOverTheFastestBaselineThatCanRun() {
    Summary summary =
        run(
            folder,
            MODEL
                + "variants: {odd: {workload.tp: 3}, even: {workload.tp: 2}}\nbaseline: [odd, even]");

    assertThat(numbers(summary.findings().rows(), "speedup")).containsExactly(Double.NaN, 1.0);
  }

  @Test
  void aSweepWithoutAModelHasNoneOfItsColumns() {
    run(folder, Fixtures.ONE_KERNEL + "variants: [sm]");

    assertThat(csv(folder.resolve("out"))).doesNotContain("fits", "feasible");
  }
}
