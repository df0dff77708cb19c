package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.output.OutputFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In a command line here, @ stands for the absolute path of the test's folder. */
class OutputSafetyTest {
  private static final String GRAPH =
      "ops: [{id: k, op: compute, time: 1 ms}, {id: sum, op: all-reduce, size: 1 MiB}]";
  private static final String TABLE =
      """
      id,machine,dtype,m,n,k,time_us
      first,%s,bf16,4096,4096,4096,560
      second,%<s,bf16,2048,2048,2048,80
      """;

  @TempDir Path temporary;
  private Path home;

  @BeforeEach
  void writeInputs() {
    home = temporary.resolve("home");
    put("g.yaml", GRAPH);
    put("chip.yaml", "preset: dgx-a100\nranks: 2\ncompute: {units: 100}");
    put("s.yaml", "machine: {preset: chip.yaml}\nworkload: {file: g.yaml}");
    put("m.csv", TABLE.formatted("chip.yaml"));
    put(
        "noted.yaml",
        "notes: ['from %s']\nops: [{id: a, op: gemm, m: 1024, n: 1024, k: 1024}, {id: b, op: all-reduce, size: 2 MiB, after: [a]}]"
            .formatted(home.resolve("t.txt")));
    put("t.txt", "DATA 1 a -1 10 NONE 0 10 NONE 0 10 ALLREDUCE 64000000 1 a note names this line");
    put("study/sweep.yaml", "scenario: " + home.resolve("s.yaml") + "\nvariants: [sm, ace]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run @/s.yaml",
        "compare @/s.yaml",
        "collective all-reduce 1MiB --machine @/chip.yaml",
        "plan coconet-mlp --with coconet --set machine.preset=@/chip.yaml --set machine.ranks=16",
        "plan @/s.yaml --with centauri --set workload.file=@/noted.yaml --budget 1s",
        "validate @/m.csv",
        "calibrate @/m.csv --fit machine.compute.launch",
        "sweep @/study/sweep.yaml --set workload.file=@/g.yaml",
        "sweep @/study/sweep.yaml --set workload.file=@//./g.yaml",
        "study @/study"
      })
  void resultsNameNoFolderAndReplaceOnlyTheirOwn(String command) throws IOException {
    String line = command + " --out @/out";
    succeed(line);
    Map<Path, String> written = contents(home.resolve("out"));
    written.forEach(
        (file, text) -> assertThat(text.contains(home.toString())).as("%s", file).isFalse());

    // As the release left them, or a copy that skips hidden files.
    for (Path file : written.keySet()) {
      if (file.endsWith(".acesim-files")) {
        Files.delete(file);
      }
    }
    succeed(line);

    Path mine =
        written.keySet().stream()
            .filter(file -> file.toString().matches(".*\\.(json|yaml)"))
            .findFirst()
            .orElseThrow();
    Files.writeString(mine, "mine");
    assertRefused(line, mine + ": exists already");
    succeed(line + " --force");
    assertThat(Files.readString(mine)).isNotEqualTo("mine");
  }

  @ParameterizedTest
  @CsvSource({
    "run @/s.yaml --set workload.file=@/out/trace.json, trace.json, g.yaml",
    "run @/out/result.json, result.json, s.yaml",
    "compare @/s.yaml --set machine.preset=@/out/links.csv, links.csv, chip.yaml",
    "collective all-reduce 1MiB --machine @/out/result.json, result.json, chip.yaml",
    "plan @/s.yaml --with centauri --set workload.file=@/out/planned.yaml, planned.yaml, g.yaml",
    "plan @/s.yaml --with tag --set plan.prior=@/out/plan.json, plan.json, g.yaml",
    "derive --machine @/child.yaml, machine.yaml, chip.yaml",
    "calibrate @/m.csv --machine @/child.yaml, machine.yaml, chip.yaml",
    "calibrate @/rows.csv, machine.yaml, chip.yaml",
    "calibrate @/grandchild.csv, machine.yaml, chip.yaml",
    "validate @/out/result.json, result.json, m.csv",
    "sweep @/study/sweep.yaml --set workload.file=@/out/results.csv, results.csv, g.yaml",
    "merge @/out/sweep.json, sweep.json, study/sweep.yaml"
  })
  void anInputIsNotReplacedEvenWithForce(String command, String name, String source)
      throws IOException {
    put("child.yaml", "preset: out/machine.yaml");
    put("rows.csv", TABLE.formatted("out/machine.yaml"));
    put("grandchild.csv", TABLE.formatted("child.yaml"));
    put("out/" + name, Files.readString(home.resolve(source)));

    assertRefused(command + " --out @/out --force", "would replace this input");
  }

  @Test
  void convertReplacesNoRankFileOfItsInput() throws IOException {
    succeed("convert @/g.yaml @/ranks/g.et --ranks 2");
    Files.createDirectory(home.resolve("linked"));
    Files.createSymbolicLink(home.resolve("linked/g.1.et"), home.resolve("ranks/g.1.et"));

    assertRefused("convert @/ranks/g.0.et @/linked/g.et --force", "would replace this input");
    assertRefused("convert @/g.yaml @/g.yaml --force", "would replace this input");
  }

  @Test
  void aConvertedFilesNotesNameNoFolder() throws IOException {
    succeed("convert @/t.txt @/out/t.yaml");

    assertThat(Files.readString(home.resolve("out/t.yaml")))
        .contains("../t.txt:1")
        .doesNotContain(home.toString());
  }

  @Test
  void recordReplacesOnlyItsOwnTraces() throws IOException {
    succeed("record @/s.yaml @/out");
    succeed("record @/s.yaml @/out");
    assertRefused(
        "record @/s.yaml @/out --force --set workload.file=@/out/rank0.json --set workload.recorded_on=same",
        "would replace this input");

    put("theirs/rank1.json", "{\"traceEvents\": []}");
    assertRefused("record @/s.yaml @/theirs", "exists already");
  }

  @Test
  void priorTrainingRefusesBeforeItStarts() throws IOException {
    assertRefused("prior train @/s.yaml", "--force");
  }

  @Test
  void aResultRunsAgainAfterItsFolderMoves() throws IOException {
    double seconds = Call.number(call("run @/s.yaml --out @/out --json").json().get("time_s"));
    home = Files.move(home, temporary.resolve("moved"));

    assertThat(Call.number(call("run @/out/result.json --json").json().get("time_s")))
        .isEqualTo(seconds);
  }

  @Test
  void aSmallerSetLeavesNothingOfTheOneBefore() {
    succeed("run @/s.yaml --out @/out");
    succeed("collective all-reduce 1MiB --out @/out");

    assertThat(home.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("result.json", ".acesim-files");
  }

  private void put(String name, String text) {
    OutputFiles.replace(home.resolve(name), text);
  }

  private Call call(String line) {
    return Call.of(
        Arrays.stream(line.split(" ", -1))
            .map(word -> word.replace("@", home.toString()))
            .toArray());
  }

  private void succeed(String line) {
    Call call = call(line);
    assertThat(call.status()).as(call.err()).isZero();
  }

  private void assertRefused(String line, String cause) throws IOException {
    Map<Path, String> before = contents(home);
    Call call = call(line);

    assertThat(call.err()).contains(cause);
    assertThat(call.status()).isEqualTo(Main.BAD_INPUT);
    assertThat(call.out()).isEmpty();
    assertThat(contents(home).equals(before)).as("nothing has changed").isTrue();
  }

  private static Map<Path, String> contents(Path folder) throws IOException {
    var contents = new TreeMap<Path, String>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(file, Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return contents;
  }
}
