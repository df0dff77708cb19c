package io.acesim.sweep;

import static io.acesim.sweep.Fixtures.ONE_KERNEL;
import static io.acesim.sweep.Fixtures.csv;
import static io.acesim.sweep.Fixtures.into;
import static io.acesim.sweep.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.SimulationException;
import io.acesim.core.output.OutputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepFolderTest {
  private static final String TWO = ONE_KERNEL + "vary: {workload.ops.0.time: [1 s, 2 s]}\n";
  private static final String GRAPH = "ops: [{id: k, op: compute, time: 1 s}]";

  @TempDir Path folder;

  @Test
  void finishedResultsOutliveAShardAndAStoppedSweep() {
    Path out = folder.resolve("out");
    run(folder, TWO);
    String finished = csv(out);
    Sweep changed = Fixtures.sweep(folder, TWO.replace("2 s", "3 s"));
    var stopper =
        new SweepListener() {
          @Override
          public void finished(Stage stage, Row row) {
            throw SweepRun.stopped();
          }
        };

    into(out, changed).run(Shard.parse("1/2"));
    assertThatThrownBy(
            () -> new SweepRun(changed, out, new LocalWorkers(1), stopper).run(Shard.WHOLE))
        .isInstanceOf(SimulationException.class);
    assertThat(csv(out)).isEqualTo(finished);
    assertThat(out.toFile().list()).contains("report.html", "sweep.json");
  }

  @Test
  void aSweepThatNoLongerRefinesLeavesNoCycleTable() {
    run(folder, TWO.replace(" s", " us") + "objectives: {time_s: min}\nrefine: cycle");
    assertThat(folder.resolve("out/cycle.csv")).exists();

    run(folder, TWO);
    assertThat(folder.resolve("out/cycle.csv")).doesNotExist();
  }

  @Test
  void aUsersFileUnderTheJournalsNameIsKept() {
    OutputFiles.replace(folder.resolve("out/points.journal"), "one line with no end");

    assertThatThrownBy(() -> run(folder, TWO)).hasMessageContaining("not a sweep's journal");
    assertThat(folder.resolve("out/points.journal")).hasContent("one line with no end");
  }

  @Test
  void aStudyRefusesBeforeAnySweepRunsIfOneWouldReplaceAnothersInput() {
    OutputFiles.replace(folder.resolve("out/b/results.csv"), GRAPH);
    OutputFiles.replace(
        folder.resolve("a.yaml"),
        "scenario: {workload: {file: out/b/results.csv}}\nvariants: [sm]");
    OutputFiles.replace(folder.resolve("b.yaml"), TWO);
    var study = new Study(folder, List.of());

    assertThatThrownBy(
            () -> study.run(folder.resolve("out"), new LocalWorkers(1), Fixtures.SILENT, true))
        .hasMessageContaining("would replace this input");
    assertThat(folder.resolve("out/a")).isEmptyDirectory();
  }

  @Test
  void aFolderNamesNoAbsolutePathAndResumesAfterAMove() throws IOException {
    Path home = folder.resolve("home");
    OutputFiles.replace(home.resolve("g.yaml"), GRAPH);
    OutputFiles.replace(home.resolve("h.yaml"), GRAPH.replace("1 s", "2 s"));
    OutputFiles.replace(home.resolve("chip.yaml"), "compute: {units: 40}");
    run(
        home,
        """
        scenario: {workload: {file: g.yaml}, machine: {preset: chip.yaml}}
        sensitivity: {machine.compute.units: [20], workload.file: [%s]}
        """
            .formatted(home.resolve("h.yaml")));
    for (String name : home.resolve("out").toFile().list()) {
      assertThat(Files.readString(home.resolve("out").resolve(name)).contains(home.toString()))
          .as(name)
          .isFalse();
    }

    Path moved = Files.move(home, folder.resolve("moved"));
    Sweep sweep =
        Fixtures.sweep(
            moved, Files.readString(moved.resolve("sweep.yaml")).replace(home + "/", ""));
    assertThat(into(moved.resolve("out"), sweep).run(Shard.WHOLE).reused()).isEqualTo(3);
  }

  @Test
  void aShardWhosePointsAllFailLeavesTheVerdictToTheMerge() {
    Sweep sweep =
        Fixtures.sweep(
            folder,
            """
            scenario: {workload: {ops: [{id: l, op: loop, count: 3, ops: [{id: k, op: compute, time: 1 s}]}]}}
            vary: {workload.ops.0.ops.0.time: [2000000 s, 2100000 s]}
            """);
    for (String shard : List.of("1/2", "2/2")) {
      Summary summary = into(folder, sweep).run(Shard.parse(shard));
      assertThat(summary.findings().failed()).isEqualTo(1);
      summary.requireAnyResult();
    }

    assertThatThrownBy(into(folder, sweep).merge(List.of())::requireAnyResult)
        .isInstanceOf(SimulationException.class);
  }

  @ParameterizedTest
  @CsvSource({"2, 2", "2, 8", "3, 6", "4, 2", "4, 6", "5, 3"})
  void everyShardGetsItsShareOfEachValueOfTheLastAxis(int values, int shards) {
    Sweep sweep =
        Fixtures.sweep(
            folder,
            ONE_KERNEL
                + "vary: {machine.compute.units: {from: 1, to: 24}, seed: {from: 1, to: %s}, fold: [true]}"
                    .formatted(values));
    List<int[]> parts =
        IntStream.range(0, shards).mapToObj(i -> new Shard(i, shards).points(sweep)).toList();

    assertThat(parts.stream().flatMapToInt(Arrays::stream).sorted().toArray())
        .isEqualTo(IntStream.range(0, 24 * values).toArray());
    for (int[] part : parts) {
      assertThat(Arrays.stream(part).filter(point -> point % values == values - 1))
          .hasSize(24 / shards);
    }
  }
}
