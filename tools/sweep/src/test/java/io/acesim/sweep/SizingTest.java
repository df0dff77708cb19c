package io.acesim.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.TextFiles;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each job is a kernel beside an all-reduce, and takes the longer of the two. The all-reduce sends
 * 0.375 x 64 MiB on each outer ring, half of it each way, and links carry 94% of their rating: 1.34
 * ms at 10 GB/s, and 1.03 ms at 13 GB/s.
 */
class SizingTest {
  private static final String RATE = "machine.fabric.dimensions.1.bandwidth";
  private static final String JOBS =
      """
      scenario:
        machine: {endpoint: {kind: ideal}}
        collectives: {algorithm: ring}
        workload: {ops: [{id: k, op: compute, time: 1 ms}, {id: sum, op: all-reduce, size: 64 MiB}]}
      vary:
        job: {short: {workload.ops.0.time: 1 ms}, long: {workload.ops.0.time: 4 ms}}
        machine.fabric.dimensions.1.bandwidth, machine.fabric.dimensions.2.bandwidth:
          [30 GB/s, 5 GB/s, 10 GB/s, 13 GB/s, 15 GB/s]
      """;

  @TempDir Path folder;

  private Sizing sized(String keys, String more) {
    String yaml = JOBS + "size: {across: job, least: " + RATE + keys + "}\n" + more;
    return Fixtures.run(folder, yaml).exhibits().sizings().get(0).sizing();
  }

  @Test
  void theWorstWorkloadDecidesAndShowsTheCliff() {
    Sizing sizing = sized("", "");

    assertThat(sizing.chosen.orElseThrow().values()).containsExactly("15 GB/s");
    Sizing.Margin margin = sizing.margins().get(0);
    assertThat(margin.last().value()).isEqualTo("13 GB/s");
    Sizing.Neighbour cliff = margin.cliff().orElseThrow();
    assertThat(List.of(cliff.value(), cliff.workload())).containsExactly("10 GB/s", "short");
    assertThat(cliff.slowdown()).isCloseTo(1.34, within(0.03));
    assertThat(TextFiles.read(folder.resolve("out/designs.csv"), FileGuard.ANY_FILE).lines())
        .hasSize(6)
        .filteredOn(line -> line.endsWith("true,true"))
        .singleElement()
        .asString()
        .startsWith("15000000000,");
  }

  @Test
  void theMeanIsGeometricAndWeighsAShortJobLikeALongOne() {
    Sizing sizing = sized(", by: mean, within: 20%", "");

    Sizing.Judged chosen = sizing.chosen.orElseThrow();
    assertThat(chosen.values()).containsExactly("10 GB/s");
    assertThat(sizing.slowdown(chosen)).isCloseTo(Math.sqrt(1.34), within(0.02));
  }

  @Test
  void theFastestWithinTheConstraintsIsTakenIfNoneIsFastEnough() {
    Sizing sizing = sized("", "constraints: {" + RATE + ": {max: 10 GB/s}}");

    assertThat(sizing.chosen.orElseThrow().values()).containsExactly("10 GB/s");
    assertThat(new SizingReport(sizing).summary()).startsWith("No feasible design is within 2%");
  }

  @Test
  void aDesignThatLacksAWorkloadIsNotChosen() {
    Sizing sizing = sized("", "exclude: [{job: long, " + RATE + ": 15 GB/s}]");

    assertThat(sizing.chosen.orElseThrow().values()).containsExactly("30 GB/s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          size: {} | different workloads
          size: {across: jobs} | is not a column
          size: {across: job, within: 2} | expected a percentage
          size: {across: job, least: price} | is not a column
          size: {across: job};objectives: {time_s: min} | cannot stand beside
          size: {across: job};sample: {points: 3} | needs a grid
          """)
  void aWrongGoalIsRefusedWithItsLine(String keys, String cause) {
    assertThatThrownBy(() -> Fixtures.run(folder, JOBS + keys.replace(';', '\n')))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("sweep.yaml:9", cause);
  }

  @Test
  void theBundledExampleIsValid() {
    Sweep sweep =
        Sweep.load(Path.of(System.getProperty("acesim.root"), "examples/sweeps/one-engine.yaml"));

    assertThat(SizingGoal.of(sweep).orElseThrow().sized()).hasSize(3);
    sweep.scenario(sweep.size() - 1).validate();
  }
}
