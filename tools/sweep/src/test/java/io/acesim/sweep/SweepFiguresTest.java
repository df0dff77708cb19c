package io.acesim.sweep;

import static io.acesim.sweep.Fixtures.ONE_KERNEL;
import static io.acesim.sweep.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.input.FileGuard;
import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import io.acesim.report.Figure;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepFiguresTest {
  private static final String GRID =
      ONE_KERNEL
          + """
          vary: {workload.ops.0.time: [4 s, 1 s], machine.endpoint.fsms: [8, 16]}
          variants: {slow: {workload.ops.0.time: 8 s}, fast: {}}
          exclude: [{workload.ops.0.time: 1 s, machine.endpoint.fsms: 16}]
          """;

  @TempDir Path folder;

  @Test
  void aPlotSortsItsAxisAndIsDrawnOnceForEachValueOfTheOthers() {
    List<Figure> figures =
        run(folder, GRID + "plots: [{line: speedup, x: workload.ops.0.time, series: variant}]")
            .exhibits()
            .figures();

    assertThat(figures).extracting(Figure::title).containsExactly("speedup: 8", "speedup: 16");
    assertThat(figures.get(0).x().texts()).containsExactly("1 s", "4 s");
    assertThat(figures.get(0).series())
        .isEqualTo(Map.of("slow", List.of(1.0, 1.0), "fast", List.of(8.0, 2.0)));
  }

  @Test
  void aTableHasAGapWhereAPointIsExcluded() {
    Summary summary =
        run(
            folder,
            GRID
                + "plots: [{table: time_s, x: workload.ops.0.time, series: machine.endpoint.fsms, where: {variant: fast}}]");

    assertThat(summary.exhibits().listings().get(0).rows())
        .containsExactly(List.of("1 s", "1 s", "-"), List.of("4 s", "4 s", "4 s"));
  }

  @Test
  void aWrongPlotIsRefusedBeforeAnythingIsWritten() {
    assertThatThrownBy(() -> run(folder, GRID + "plots: [{line: speedup, x: time_s}]"))
        .hasMessageContaining("sweep.yaml:5: plots[0].x: \"time_s\" is not a column here");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void theBreakdownsOfOnePlotKeepThePartsThatAnyOfThemHas() {
    Summary summary =
        run(
            folder,
            """
            scenario: {workload: {ops: [{id: k, op: compute, time: 1 s}]}}
            vary:
              work:
                busy: {}
                waiting: {workload.ops.0.op: delay}
            variants: [ace]
            plots: [{bars: breakdown, x: variant}]
            """);

    assertThat(summary.exhibits().figures())
        .extracting(Figure::series)
        .containsExactly(
            Map.of("compute_s", List.of(1.0), "idle_s", List.of(0.0)),
            Map.of("compute_s", List.of(0.0), "idle_s", List.of(1.0)));
  }

  @Test
  void aTimelineShowsWhenTheUnitsWork() {
    Summary summary =
        run(
            folder,
            """
            scenario:
              workload:
                ops:
                  - {id: wait, op: delay, time: 1.02 ms}
                  - {id: k, op: compute, time: 3.98 ms, timed: {sm: 0.5, hbm: 0.1}, after: [wait]}
            variants: [ace]
            plots: [{timeline: [units]}]
            """);

    // The kernel starts half-way through the 26th of 125 bins, and uses half the units.
    Map<String, List<Double>> series = summary.exhibits().figures().get(0).series();
    assertThat(series).containsOnlyKeys("units, compute");
    List<Double> busy = series.get("units, compute");
    assertThat(busy.subList(0, 25)).containsOnly(0.0);
    assertThat(busy.get(25)).isCloseTo(0.25, within(1e-6));
    assertThat(busy.subList(26, 125))
        .allSatisfy(share -> assertThat(share).isCloseTo(0.5, within(1e-6)));
  }

  @Test
  void sensitivityRanksKeysByHowFarTheyMoveTheSpeedUp() {
    Ranking ranking =
        run(
                folder,
                ONE_KERNEL
                    + """
                    variants: {old: {workload.ops.0.time: 2 ms}, new: {}}
                    sensitivity: {machine.endpoint.fsms: [8], workload.ops.0.time: [0.5 ms, 4 ms]}
                    """)
            .exhibits()
            .rankings()
            .get(0);

    assertThat(ranking.centre()).isEqualTo(2);
    assertThat(ranking.influences()).extracting(Ranking.Influence::swing).containsExactly(3.5, 0.0);
    assertThat(ranking.influences().get(0).least()).isEqualTo(new Ranking.Extreme("4 ms", 0.5));
  }

  @Test
  void nudgingEveryNumberFindsWhatAVectorKernelDependsOn() {
    Summary summary =
        run(
            folder,
            "scenario: {workload: {ops: [{id: k, op: compute, pipe: vector, flops: 1e13}]}}\nsensitivity: {all: 50%}");

    assertThat(summary.exhibits().rankings().get(0).influences().subList(0, 3))
        .extracting(Ranking.Influence::key)
        .containsExactlyInAnyOrder(
            "machine.compute.units",
            "machine.compute.clock",
            "machine.compute.vector_flops_per_cycle");
    assertThat(summary.findings().notes().get(0)).contains("machine.fabric.efficiency = 1.41");
  }

  @Test
  void aNudgeIsRoundedOnlyWhereAKeyIsACount() {
    Sweep sweep =
        Fixtures.sweep(
            folder,
            ONE_KERNEL
                + "set: {machine.fabric.efficiency: 1, machine.endpoint.sms: 6}\nsensitivity: {all: 25%}");

    assertThat(
            IntStream.range(1, sweep.size())
                .mapToObj(sweep::settings)
                .map(each -> each.get("key") + "=" + each.get("value")))
        .contains(
            "machine.fabric.efficiency=0.75", "machine.endpoint.sms=4", "machine.endpoint.sms=8");
  }

  @Test
  void aSampledRefinementSaysWhichPointsRestOnFlow() {
    String yaml =
        """
        scenario:
          machine: {fabric: {shape: 4}}
          workload: {ops: [{id: sum, op: all-reduce, size: 64 KiB}]}
          sampling: {budget: 0 s}
        vary: {machine.endpoint.alus: [4]}
        objectives: {time_s: min}
        refine: sampled
        """;
    Summary summary = run(folder, yaml);

    assertThat(summary.toText()).contains("time_s at sampled");
    assertThat(summary.findings().notes())
        .singleElement()
        .asString()
        .startsWith("Point 0, refined: 100.0% of the step rests on flow");
  }

  @Test
  void theFrontAndItsBaselineAreRunAgainAtTheCycleFidelity() {
    String yaml =
        """
        scenario: {machine: {fabric: {shape: 4}}, workload: {ops: [{id: sum, op: all-reduce, size: 1 MiB}]}}
        vary: {workload.ops.0.size: [256 KiB, 1 MiB]}
        variants: [sm, ace]
        objectives: {time_s: min}
        constraints: {variant: ace}
        refine: cycle
        """;
    Summary summary = run(folder, yaml);

    assertThat(summary.refined()).extracting(Row::point).containsExactly(0, 1);
    assertThat(summary.refined().get(1).number("time_s"))
        .isEqualTo(summary.sweep().scenario(1).with("fidelity", "cycle").run().seconds());
    assertThat(TextFiles.read(folder.resolve("out/cycle.csv"), FileGuard.ANY_FILE)).hasLineCount(3);
    assertThat(run(folder, yaml).refined()).isEqualTo(summary.refined());
    assertThat(TextFiles.read(folder.resolve("out/points.journal"), FileGuard.ANY_FILE))
        .hasLineCount(1 + 4 + 2);
  }

  @Test
  void aStudyPutsEachSweepsPlotsOnOnePage() {
    OutputFiles.replace(
        folder.resolve("b.yaml"),
        GRID + "plots: [{title: <b>Second, bars: breakdown, x: variant}]");
    OutputFiles.replace(
        folder.resolve("a.yaml"), ONE_KERNEL + "description: First\nvariants: [ace]");

    Study.Outcomes outcomes =
        new Study(folder, List.of())
            .run(folder.resolve("out"), new LocalWorkers(2), Fixtures.SILENT, /* force= */ false);

    assertThat(outcomes.toText()).containsSubsequence("== First", "1 ms", "== b.yaml");
    assertThat(
            TextFiles.read(outcomes.page(), FileGuard.ANY_FILE).contains("\\u003cb>Second: 4 s, 8"))
        .isTrue();
    assertThat(folder.resolve("out/b/results.csv")).exists();
  }

  @Test
  void everyPointOfTheAceStudyHasKnownKeys() {
    List<Path> files =
        Folders.filesEndingIn(
            Path.of(System.getProperty("acesim.root"), "examples", "ace-study"), ".yaml");

    assertThat(files).isNotEmpty();
    for (Path file : files) {
      if (!file.toString().contains("sensitivity")) {
        Sweep sweep = Sweep.load(file);
        assertThat(Plot.all(sweep).isEmpty()).isEqualTo(!sweep.goals().objectives().isEmpty());
        IntStream.range(0, sweep.size())
            .forEach(point -> assertThat(sweep.scenario(point).resolved()).containsKey("workload"));
      }
    }
  }
}
