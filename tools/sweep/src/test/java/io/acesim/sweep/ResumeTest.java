package io.acesim.sweep;

import static io.acesim.sweep.Fixtures.ONE_KERNEL;
import static io.acesim.sweep.Fixtures.csv;
import static io.acesim.sweep.Fixtures.into;
import static io.acesim.sweep.Fixtures.numbers;
import static io.acesim.sweep.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.input.FileGuard;
import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumeTest {
  private static final String SIX =
      ONE_KERNEL
          + "vary: {workload.ops.0.time: [1 s, 2 s, 3 s]}\nvariants: [sm, ace]\nobjectives: {time_s: min}\n";

  @TempDir Path folder;

  @Test
  void aJournalCutAnywhereKeepsEveryWholeLine() throws IOException {
    run(folder, SIX);
    Path journal = folder.resolve("out/points.journal");
    String expected = csv(folder.resolve("out"));
    String whole = Files.readString(journal);

    var random = new Random(1);
    for (int length :
        new int[] {
          0, 5, whole.length() - 1, random.nextInt(whole.length()), random.nextInt(whole.length())
        }) {
      String kept = whole.substring(0, length);
      Files.writeString(journal, kept);

      assertThat(run(folder, SIX).reused())
          .isEqualTo(Math.max(0, kept.chars().filter(c -> c == '\n').count() - 1));
      assertThat(csv(folder.resolve("out"))).isEqualTo(expected);
      assertThat(run(folder, SIX).reused()).isEqualTo(6);
    }
  }

  @Test
  void aDamagedLineIsRunAgain() throws IOException {
    run(folder, SIX);
    Path journal = folder.resolve("out/points.journal");
    Files.writeString(journal, Files.readString(journal).replaceFirst("\t2\\.0 ", "\t7.0 "));

    Summary summary = run(folder, SIX);
    assertThat(summary.reused()).isEqualTo(5);
    assertThat(numbers(summary.findings().rows(), "time_s"))
        .containsExactly(1.0, 1.0, 2.0, 2.0, 3.0, 3.0);
  }

  @Test
  void aChangedSweepReusesOnlyThePointsThatAreTheSame() {
    run(folder, SIX);

    Summary reordered = run(folder, SIX.replace("1 s, 2 s, 3 s", "3 s, 5 s"));
    assertThat(reordered.reused()).isEqualTo(2);
    assertThat(numbers(reordered.findings().rows(), "time_s")).containsExactly(3.0, 3.0, 5.0, 5.0);
    assertThat(run(folder, SIX + "set: {machine.compute.units: 40}").reused()).isZero();
  }

  @Test
  void aChangedInputFileMakesItsPointsStale() {
    String yaml =
        "scenario: {workload: {file: graph.yaml}, machine: {preset: chip.yaml}}\nvariants: [ace]";
    OutputFiles.replace(folder.resolve("chip.yaml"), "compute: {units: 40}");
    OutputFiles.replace(folder.resolve("graph.yaml"), "ops: [{id: k, op: compute, time: 1 s}]");
    run(folder, yaml);
    assertThat(run(folder, yaml).reused()).isEqualTo(1);

    OutputFiles.replace(folder.resolve("graph.yaml"), "ops: [{id: k, op: compute, time: 20 s}]");
    assertThat(numbers(run(folder, yaml).findings().rows(), "time_s")).containsExactly(20.0);
    OutputFiles.replace(folder.resolve("chip.yaml"), "compute: {units: 400}");
    assertThat(run(folder, yaml).reused()).isZero();
    assertThat(TextFiles.read(folder.resolve("out/sweep.json"), FileGuard.ANY_FILE))
        .contains("graph.yaml\": \"", "chip.yaml\": \"", Fingerprints.MODEL);
  }

  @Test
  void anInputThatChangesDuringTheSweepStopsIt() {
    OutputFiles.replace(folder.resolve("graph.yaml"), "ops: [{id: k, op: compute, time: 1 s}]");
    Sweep sweep =
        Fixtures.sweep(folder, "scenario: {workload: {file: graph.yaml}}\nvariants: [sm, ace]");
    var editor =
        new SweepListener() {
          @Override
          public void began(Stage stage, int points) {
            if (stage == Stage.RUNNING) {
              OutputFiles.replace(
                  folder.resolve("graph.yaml"), "ops: [{id: k, op: compute, time: 20 s}]");
            }
          }
        };

    assertThatThrownBy(
            () ->
                new SweepRun(sweep, folder.resolve("out"), new LocalWorkers(1), editor)
                    .run(Shard.WHOLE))
        .hasMessageContaining("a file has changed");
  }

  @ParameterizedTest
  @CsvSource({"0, true", "1, false"})
  void mergedShardsGiveTheRowsOfOneRun(int first, boolean oneFolder) {
    run(folder, SIX);
    Sweep sweep = Fixtures.sweep(folder, SIX);
    Path merged = folder.resolve("merged");
    var shards = new ArrayList<Path>();
    for (int index = first; index < first + 4; index++) {
      shards.add(oneFolder ? merged : folder.resolve("shard" + index));
      into(shards.get(shards.size() - 1), sweep).run(Shard.parse(index + "/4"));
    }

    assertThat(merged.resolve("results.csv")).doesNotExist();
    assertThat(into(merged, sweep).merge(shards).reused()).isEqualTo(6);
    assertThat(csv(merged)).isEqualTo(csv(folder.resolve("out")));
  }

  @Test
  void aMergeRefusesWhileAShardIsMissing() {
    Sweep sweep = Fixtures.sweep(folder, SIX);
    into(folder, sweep).run(Shard.parse("0/2"));

    assertThatThrownBy(() -> into(folder, sweep).merge(List.of()))
        .hasMessageStartingWith("2 of 6 points are in no journal; the first is point 2.");
  }

  @Test
  void aJournalThatIsInUseOrNewerIsLeftAlone() throws IOException {
    Path file = Files.createDirectory(folder.resolve("out")).resolve("points.journal");
    var held = new Journal(file, new long[0]);
    try (held) {
      assertThatThrownBy(() -> run(folder, SIX)).hasMessageContaining("another sweep is writing");
    }

    Files.writeString(file, "acesim journal, schema 2\nnew");
    assertThatThrownBy(() -> run(folder, SIX)).hasMessageContaining("Use a newer acesim");
    assertThat(Files.readString(file)).endsWith("new");
  }
}
