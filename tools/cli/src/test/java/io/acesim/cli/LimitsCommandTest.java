package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.input.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsCommandTest {
  private static final String SCENARIO =
      """
      machine: {ranks: 4, noc: {clock: 50 MHz}, endpoint: {kind: ace}}
      workload:
        ops:
          - {id: product, op: gemm, m: 4096, n: 4096, k: 4096}
          - {id: "</script><img id=marker>", op: all-reduce, size: 1 MB, after: [product]}
      """;

  @Test
  void ranksTheResourcesAndWritesItsFiles(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("s.yaml"), SCENARIO);
    Path out = folder.resolve("out");
    Field limits = Call.of("limits", file, "--json", "--out", out).json();
    double doubled =
        Call.number(
            Call.of("run", file, "--json", "--set", "machine.noc.clock=100MHz")
                .json()
                .get("time_s"));

    assertThat(limits.get("doubled").entries().keySet()).startsWith("noc");
    assertThat(Call.number(limits.get("doubled").get("noc")))
        .isGreaterThan(1.9)
        .isCloseTo(Call.number(limits.get("as_given").get("time_s")) / doubled, within(1e-9));
    assertThat(out.resolve("limits.json")).content().contains("\"terms_s\"");
    assertThat(out.resolve("report.html"))
        .content()
        .contains("Doubling noc buys most")
        .doesNotContain("<img id=marker>");
    assertThat(Call.of("limits", file, "--out", out).out())
        .contains("limited by the on-chip network", "The sum");
  }

  @Test
  void otherCommandsShowTheArithmeticToo(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("s.yaml"), SCENARIO);
    Field timed = Call.of("collective", "all-gather", "4MiB", "--explain", "--json").json();

    assertThat(
            timed.get("collectives").items().get(0).get("terms_s").entries().values().stream()
                .mapToDouble(term -> term.number(-1, 1))
                .sum())
        .isCloseTo(Call.number(timed.get("rows").items().get(0).get("time_s")), within(1e-10));
    assertThat(Call.of("explain", file, "--collectives").out())
        .startsWith("all-reduce of 1 MB on 4 ranks")
        .contains("The rivals");
  }
}
