package io.acesim.workloads.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.input.FileGuard;
import io.acesim.workloads.Fixtures;
import io.acesim.workloads.format.kineto.KinetoTrace;
import io.acesim.workloads.format.paragraph.ParaGraphFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
  @TempDir Path folder;

  private Path packed(String head, String repeated, int mebibytes) throws IOException {
    var block = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(block)) {
      out.write(repeated.repeat((1 << 20) / repeated.length()).getBytes(StandardCharsets.UTF_8));
    }
    Path file = folder.resolve("packed.gz");
    try (OutputStream out = Files.newOutputStream(file);
        var first = new GZIPOutputStream(out)) {
      first.write(head.getBytes(StandardCharsets.UTF_8));
      first.finish();
      for (int i = 0; i < mebibytes; i++) {
        block.writeTo(out);
      }
    }
    return file;
  }

  @Test
  void aFileThatUnpacksToHundredsOfTimesItsSizeIsRefused() throws IOException {
    Fixtures.assertRefused(
        packed("{\"traceEvents\": [", " ", 100), "", 2, "packed.gz", "limit of 300 times its size");
  }

  @Test
  void soIsOneThatUnpacksPastTheLimit() throws IOException {
    var file =
        new WorkloadFile(packed("", "a", 3), 2 << 20, new OperationBudget(), FileGuard.ANY_FILE);
    assertThatThrownBy(() -> file.read(InputStream::readAllBytes))
        .hasMessageContaining("unpacks to over the limit of 2 MiB");
  }

  @Test
  void anEndlessValueIsRefusedAtItsLine() throws IOException {
    Fixtures.assertRefused(
        packed("ops:\n- id: ", "a", 2), "", 2, "packed.gz:2", "limit of a million characters");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ops: [{id: a, op: delay, time: 1 us}]",
        "Layer,M,N,K,\na,1,1,1,\n",
        "{\"traceEvents\": [{\"ph\": \"X\", \"cat\": \"kernel\", \"ts\": 0, \"dur\": 1}]}",
        "entry_subroutine { subroutine_root_id: 1 instructions { opcode: \"null\" instruction_id: 1 } }"
      })
  void everyReaderCountsItsOperations(String text) {
    WorkloadFile file =
        WorkloadFile.open(Fixtures.written(folder.resolve("one"), text), FileGuard.ANY_FILE);
    file.budget().take((double) OperationBudget.OPERATIONS, file.origin());
    WorkloadFormat format =
        Stream.of(new ParaGraphFormat(), new KinetoTrace(), new ScaleSimTable(), new GraphYaml())
            .filter(each -> each.recognises(file))
            .findFirst()
            .orElseThrow();
    assertThatThrownBy(() -> format.read(file, Fixtures.workload("{}"), List.of(2)))
        .hasMessageContainingAll("over the limit of", "operations", "ACESIM_JAVA_OPTS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"op: delay, time: 1DIGITS us", "op: gemm, n: 1, k: 1, m: 1.DIGITS"})
  void aNumberOfEndlessDigitsIsNotParsed(String keys) {
    Fixtures.assertRefused(
        Fixtures.written(
            folder.resolve("a"),
            "ops: [{id: a, " + keys.replace("DIGITS", "0".repeat(500_000)) + "}]"),
        "",
        2,
        "a:1",
        "limit of 400 characters");
  }

  @Test
  void nestingIsLimited() {
    Fixtures.assertRefused(
        Fixtures.written(folder.resolve("a"), "ops: " + "[{ops: ".repeat(999)),
        "",
        2,
        "limit of 64 levels");
    Fixtures.assertRefused(
        Fixtures.written(
            folder.resolve("b"),
            "entry_subroutine {" + " instructions { inner_subroutines {".repeat(999)),
        "",
        2,
        "limit of 64 deep");
    Fixtures.assertRefused(
        Fixtures.written(folder.resolve("c"), "{\"traceEvents\": [{\"args\": " + "[".repeat(9999)),
        "",
        2,
        "nesting");
  }

  @Test
  void aliasesCannotMultiplyLoopsForEver() {
    String levels =
        IntStream.range(1, 40)
            .mapToObj(
                i ->
                    "- &l%s {id: l, op: loop, count: 1, ops: [*l%s, *l%s]}\n"
                        .formatted(i, i - 1, i - 1))
            .collect(Collectors.joining());
    Fixtures.assertRefused(
        Fixtures.written(
            folder.resolve("a"), "ops:\n- &l0 {id: a, op: delay, time: 1 us}\n" + levels),
        "",
        2,
        "limit");
  }

  @Test
  void aStreamedFileNamesAFaultByItsPathButANewerVersionFirst() {
    String ops =
        "ops:\n- {id: a, op: delay, time: 1 us}\n- id: b\n  op: loop\n  count: 2\n  ops:\n  - {id: c, op: delay, time: 1}\n";
    Fixtures.assertRefused(
        Fixtures.written(folder.resolve("a"), ops), "", 2, "a:7: ops[1].ops[0].time");
    Fixtures.assertRefused(
        Fixtures.written(folder.resolve("a"), ops + "schema: 2\n"), "", 2, "needs a newer acesim");
  }
}
