package io.acesim.sweep;

import static io.acesim.sweep.Fixtures.ONE_KERNEL;
import static io.acesim.sweep.Fixtures.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.InputException;
import io.acesim.core.Units;
import io.acesim.simulator.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [3, all]                                   | 3, all
          {from: 4, to: 7}                           | 4, 5, 6, 7
          {from: 0.1, to: 0.35, step: 0.1}           | 0.1, 0.2, 0.3
          {from: 512 KiB, to: 2 MiB, times: 2}       | 512 KiB, 1024 KiB, 2048 KiB
          {from: 1, to: 1000, times: 10}             | 1, 10, 100, 1000
          {from: 1 GB/s, to: 16 Gb/s, step: 500MB/s} | 1 GB/s, 1.5 GB/s, 2 GB/s
          {from: 100 ns, to: 0.3 us, step: 100 ns}   | 100 ns, 200 ns, 300 ns
          {from: 0, to: 1, count: 5}                 | 0, 0.25, 0.5, 0.75, 1
          {from: 1 us, to: 1 ms, count: 4, scale: log} | 1 us, 10 us, 100 us, 1000 us
          """)
  void aRangeHasBothEndsInTheFirstOnesUnit(String values, String expected) {
    assertThat(String.join(", ", settings(sweep("vary: {a: " + values + "}"), "a")))
        .isEqualTo(expected);
  }

  @Test
  void theLastAxisChangesFastestAndVariantsFasterStill() {
    Sweep sweep = sweep("vary: {a: [1, 2], b: [x, y]}\nvariants: [sm, ace]");

    assertThat(settings(sweep, "a")).containsExactly("1", "1", "1", "1", "2", "2", "2", "2");
    assertThat(settings(sweep, "b")).containsExactly("x", "x", "y", "y", "x", "x", "y", "y");
    assertThat(settings(sweep, "variant")).startsWith("sm", "ace", "sm");
  }

  @Test
  void aCasesMappingMergesAndAKeyMayApplyToOnlySomeCases() {
    Sweep sweep =
        Fixtures.sweep(
            folder,
            """
        scenario:
          machine: {preset: dgx-h100, ranks: 4, hbm: {priority: compute}}
          workload: {ops: [{id: sum, op: all-reduce, size: 1 MiB}]}
        vary:
          form:
            nested: {machine: {hbm: {arbitration: priority}}}
            dotted: {machine.hbm.arbitration: priority}
            unchanged: {}
        """);

    assertThat(sweep.scenario(0).resolved()).isEqualTo(sweep.scenario(1).resolved());
    assertThat(sweep.scenario(2).run().seconds()).isPositive();
  }

  @Test
  void tiedKeysChangeTogether() {
    Sweep sweep =
        sweep(
            """
            vary:
              machine.compute.clock, machine.noc.clock: [1 GHz, 2 GHz]
              engine:
                small: {machine.endpoint.sram: 1 MiB, machine.endpoint.fsms: 8}
                large: {machine.endpoint.sram: 8 MiB, machine.endpoint.fsms: 20}
            """);

    assertThat(settings(sweep, "engine")).containsExactly("small", "large", "small", "large");
    assertThat(sweep.scenario(3).resolved())
        .isEqualTo(
            Scenario.parse(
                    """
                    workload: {ops: [{id: k, op: compute, time: 1 ms}]}
                    machine: {compute: {clock: 2 GHz}, noc: {clock: 2 GHz}, endpoint: {sram: 8 MiB, fsms: 20}}
                    """)
                .resolved());
  }

  @Test
  void exclusionsCompareAmountsAndSayWhenTheyMatchNothing() {
    Sweep sweep =
        sweep(
            """
            vary: {a: [1 MiB, 2 MiB], b: [1, 2, 3]}
            exclude:
              - {a: 1024 KiB, b: {min: 2}}
              - {b: [3, 4]}
              - {b: 9}
            """);

    assertThat(settings(sweep, "a")).containsExactly("1 MiB", "2 MiB", "2 MiB");
    assertThat(settings(sweep, "b")).containsExactly("1", "1", "2");
    assertThat(sweep.notes().get(0)).endsWith("sweep.yaml:6: this exclusion matches nothing.");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aLatinHypercubeHasOnePointInEachStratumOfEachAxis(int seed) {
    Sweep sweep =
        sweep("vary: {a: {from: 0, to: 99}, b: [x, y]}\nsample: {points: 20}\nseed: " + seed);

    assertThat(settings(sweep, "a").stream().map(text -> Integer.parseInt(text) / 5).sorted())
        .isEqualTo(IntStream.range(0, 20).boxed().toList());
    assertThat(settings(sweep, "b")).filteredOn("x"::equals).hasSize(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"random", "latin-hypercube"})
  void aSampleDependsOnItsSeedAlone(String method) {
    String yaml =
        "vary: {a: {from: 1 MB, to: 1 GB, scale: log}}\nsample: {points: 400, method: "
            + method
            + "}\nseed: ";
    List<String> first = settings(sweep(yaml + 1), "a");

    assertThat(settings(sweep(yaml + 1), "a")).isEqualTo(first);
    assertThat(settings(sweep(yaml + 2), "a")).isNotEqualTo(first);
    // A third of a logarithmic range lies in its first decade: 133, give or take 3 sigma of 9.4.
    assertThat(first.stream().filter(text -> Units.parseBytes(text) < 1e7).count())
        .isBetween(105L, 162L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          vray: {a: [1]}                                  | Did you mean "vary"?
          schema: 2                                       | Use a newer acesim
          vary: {a: []}                                   | vary.a: the list is empty
          vary: {a: 3}                                    | belongs under "set"
          vary: {a: {from: 2, to: 1}}                     | vary.a.to: is less than
          vary: {a: {from: 1, to: 2, step: 0}}            | must be above 0
          vary: {a: {from: 0, to: 2, times: 2}}           | must be above 0
          vary: {a: {from: 1 MB, to: 2 ms, count: 2}}     | need units of one kind
          vary: {a: {from: 1 MB, to: 2 MB}}               | needs a step, times or count
          vary: {a: {from: 1, to: 1e30, step: 1}}         | over the limit
          vary: {a: {from: 1, to: 9999}, b: {from: 1, to: 9999}} | Take a sample
          vary: {a: [1], "b, a": [2]}                     | a is varied twice
          variants: [sm, aec]                             | Did you mean "ace"?
          vary: {a: [1]}; objectives: {time: min}         | Did you mean "time_s"?
          vary: {a: [1]}; objectives: {speedup: max}      | is not a column here
          vary: {a: [1]}; constraints: {time_s: {max: 2 MB}} | wrong unit for time_s
          vary: {a: [1]}; exclude: [{a: 1}]               | every combination is excluded
          vary: {a: [1]}; refine: cycle                   | needs "objectives"
          vary: {machine.endpoint.kind: [sm]}; variants: all | varying it does nothing
          sensitivity: {all: 25}                          | expected a percentage
          """)
  void aMistakeIsRefusedWithItsLine(String lines, String cause) {
    String yaml = lines.replace("; ", "\n");

    assertThatThrownBy(() -> sweep(yaml))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("sweep.yaml:" + (1 + yaml.lines().count()) + ": ")
        .hasMessageContaining(cause);
  }

  private Sweep sweep(String yaml) {
    return Fixtures.sweep(folder, ONE_KERNEL + yaml);
  }
}
