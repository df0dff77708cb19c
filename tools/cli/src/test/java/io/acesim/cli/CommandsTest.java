package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.input.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  @TempDir Path folder;

  @Test
  void compareShowsSevenSystemsAndWhatLimitsTheStep() {
    Call call = Call.of("compare", "ace-resnet50");
    assertThat(call.status()).isZero();
    assertThat(
            call.out()
                .lines()
                .filter(line -> line.endsWith("x"))
                .map(line -> line.split(" ", 2)[0]))
        .containsExactly(
            "no-overlap", "comm-opt", "comp-opt", "ace-reserved", "sm", "ace", "ideal");
    assertThat(call.out()).contains("1.000x", "With ace, the step is limited by ");
  }

  @Test
  void compareTunesUnlessToldNotTo() {
    String decode = "workload={ops: [{id: c, op: all-reduce, size: 64 KiB}]}";
    Object[] common = {"compare", "h100-llama3", "--set", "machine.ranks=8", "--set", decode};
    assertThat(Call.of(common).out())
        .contains("software  hardware", "machine.endpoint.library=nccl-symmetric", "Tuned, ");
    assertThat(Call.of(Stream.concat(Stream.of(common), Stream.of("--no-tune")).toArray()).out())
        .contains("As given, ")
        .doesNotContain("software");
  }

  @Test
  void compareCanGiveEachVariantALayoutAndKeepsWhatAVariantSets() {
    Call call =
        Call.of(
            "compare",
            "h100-llama3",
            "--best-layout",
            "--no-tune",
            "--set",
            "machine.ranks=2",
            "--set",
            "workload={model: transformer, layers: 2, hidden: 512, heads: 4, seq: 64, global_batch: 2}",
            "--set",
            "plan={simulations: 2, hold: [cp, recompute, tp_chunks]}",
            "--set",
            "compare={wide: {workload.tp: 2}, deep: {workload.pp: 2}}");

    assertThat(call.out()).contains("wide  tp 2, dp 1", "deep  pp 2, dp 1");
  }

  @Test
  void theSentenceFollowsTheResult() {
    assertThat(
            Call.of(
                    "run",
                    "ace-resnet50",
                    "--set",
                    "machine.fabric.dimensions.1.bandwidth=100 MB/s")
                .out())
        .contains("The step is limited by the fabric's links in dimension 1");
  }

  @Test
  void compareSaysWhenAVariantOverrulesASetKey() {
    assertThat(Call.of("compare", "ace-resnet50", "--set", "machine.endpoint.sms=4").err())
        .contains("does not reach no-overlap, comm-opt, comp-opt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"workload.ops.0.size=1GB", "workload.ops[0].ranks=[0, 1]"})
  void collectiveRefusesAChangeThatWouldFalsifyItsRates(String change) {
    assertThat(Call.of("collective", "all-reduce", "1MiB", "--set", change).err())
        .contains("KIND and SIZE give the workload");
  }

  @Test
  void aSavedResultRunsAgain() {
    Field first =
        Call.of(
                "run",
                "ace-resnet50",
                "--set",
                "workload.batch=2",
                "--json",
                "--out",
                folder.resolve("out"))
            .json();
    assertThat(
            Call.of("run", folder.resolve("out/result.json"), "--json").json().get("time_s").text())
        .isEqualTo(first.get("time_s").text());
  }

  @Test
  void initWritesTheExampleAndNeverOverwrites() {
    Path file = folder.resolve("mine.yaml");
    assertThat(Call.of("init", "ace-resnet50", file).status()).isZero();
    assertThat(Call.of("run", file).out()).isEqualTo(Call.of("run", "ace-resnet50").out());
    assertThat(Call.of("init", "ace-resnet50", file).err()).contains("exists already");
  }

  @Test
  void busBandwidthThroughASwitchApproachesTheLinkRate() {
    List<Field> rows =
        Call.of(
                "collective",
                "all-reduce",
                "1GiB..5GiB",
                "--machine",
                "ace-2021",
                "--json",
                "--set",
                "machine.endpoint.kind=ideal",
                "--set",
                "machine.fabric.dimensions=[{topology: switch, size: 6, bandwidth: 100 GB/s, latency: 1 ns}]")
            .json()
            .get("rows")
            .items();
    assertThat(rows)
        .extracting(row -> row.get("bytes").bytes() >> 30)
        .containsExactly(1L, 2L, 4L, 5L);
    assertThat(Call.number(rows.get(3).get("busbw_Bps"))).isCloseTo(94e9, withinPercentage(0.001));
  }

  @Test
  void listAndExplainNameWhatThereIs() {
    assertThat(Call.of("list").out())
        .contains("ace-resnet50", "ace-2021", "resnet50", "dma", "ring");
    assertThat(Call.of("explain", "ace-resnet50", "--set", "machine.endpoint.fsms=8").out())
        .contains(
            "machine.endpoint.fsms: 8",
            "set at --set machine.endpoint.fsms",
            "ACE paper (unconfirmed)",
            "workload.batch: 32");
  }

  @Test
  void probesDriveTheMachinesOwnComponents() {
    Field hbm =
        Call.of(
                "probe",
                "hbm",
                "--load",
                "0.25",
                "--time",
                "10us",
                "--set",
                "machine.hbm.device=HBM3-6400",
                "--set",
                "machine.hbm.bandwidth=4096 GB/s",
                "--json")
            .json();
    assertThat(hbm.get("stacks").text()).isEqualTo("5");
    assertThat(Call.number(hbm.get("attained_Bps"))).isCloseTo(1024e9, withinPercentage(6));
    // Four cycles in the one router, three to enter and leave, and three more flits.
    assertThat(
            Call.of("probe", "noc", "--nodes", "8", "--load", "0.01", "--json")
                .json()
                .get("latency_cycles")
                .get("p50")
                .text())
        .isEqualTo("10");
    Field gemm = Call.of("probe", "gemm", "512", "512", "512", "--json").json();
    assertThat(Call.number(gemm.get("cycle").get("time_s")))
        .isGreaterThan(2 * Math.pow(512, 3) / 120e12);
  }

  @Test
  void aDerivedMachineFileIsAPreset() {
    assertThat(Call.of("derive", "--set", "machine.hbm.refresh=off", "--out", folder).status())
        .isZero();
    Field result =
        Call.of(
                "run",
                "ace-resnet50",
                "--set",
                "machine.preset=" + folder.resolve("machine.yaml"),
                "--json")
            .json();
    assertThat(
            Call.number(
                result.get("scenario").get("machine").get("hbm").get("efficiency").get("stream")))
        .isGreaterThan(0.98);
    assertThat(result.get("notes").items()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run absent.yaml|neither a file nor",
        "run ace-resnet5|Did you mean",
        "run ace-resnet50 --set batch|PATH=VALUE",
        "run ace-resnet50 --set workload.bach=1|Did you mean \"batch\"",
        "run ace-resnet50 --threads 0|--threads",
        "run|SCENARIO",
        "compar|Did you mean",
        "collective allreduce 1MiB|Did you mean \"all-reduce\"",
        "collective all-reduce 2MiB..1MiB|backwards",
        "probe|subcommand",
        "probe hbm --mix X|letters"
      })
  void wrongInputExitsWithTwoAndNoStackTrace(String line, String cause) {
    Call call = Call.of((Object[]) line.split(" ", -1));
    assertThat(call.status()).isEqualTo(Main.BAD_INPUT);
    assertThat(call.err()).contains(cause).doesNotContain("\tat ");
    assertThat(call.out()).isEmpty();
  }

  @Test
  void anOutputFolderThatCannotBeWrittenIsRefusedFirst() throws IOException {
    Call call =
        Call.of(
            "run",
            "ace-resnet50",
            "--out",
            Files.createFile(folder.resolve("file")).resolve("out"));
    assertThat(call.status()).isEqualTo(Main.BAD_INPUT);
    assertThat(call.err()).contains("output folder cannot be written");
    assertThat(call.out()).isEmpty();
  }

  @Test
  void aRunThatCannotFinishExitsWithThree() {
    Call call =
        Call.of(
            "run",
            "ace-resnet50",
            "--set",
            "workload={ops: [{id: a, op: send, size: 1, from: 0, to: 1, after: [y]}, {id: b, op: send, size: 1, from: 1, to: 0, after: [x]},"
                + " {id: x, op: delay, time: 1 ns, ranks: [0], after: [a]}, {id: y, op: delay, time: 1 ns, ranks: [1], after: [b]}]}");
    assertThat(call.status()).isEqualTo(Main.CANNOT_FINISH);
    assertThat(call.err()).contains("Deadlock", "send \"a\"", "send \"b\"").doesNotContain("\tat ");
  }
}
