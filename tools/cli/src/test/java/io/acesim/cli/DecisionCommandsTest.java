package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.YamlReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecisionCommandsTest {
  @TempDir private Path folder;

  private Path scenario() throws IOException {
    return Files.writeString(
        folder.resolve("s.yaml"),
        """
        machine: {preset: dgx-h100, ranks: 2}
        workload: {ops: [{id: c, op: all-reduce, size: 64 KiB}]}
        compare: {sm: {machine.endpoint.kind: sm}, ace: {machine.endpoint.kind: ace}}
        """);
  }

  @Test
  void aSavedComparisonHasItsIntervalsAndEqualCosts() throws IOException {
    Call call =
        Call.of("compare", scenario(), "--interval", "--draws=32", "--equal=area", "--out", folder);
    Field gain =
        YamlReader.read(folder.resolve("result.json"), FileGuard.ANY_FILE).get("gains").get("ace");
    List<Double> interval = gain.get("interval").items().stream().map(Call::number).toList();

    assertThat(call.out()).contains("80% interval", "At the area of sm");
    assertThat(Call.number(gain.get("hardware")))
        .isStrictlyBetween(interval.get(0), interval.get(1));
    assertThat(gain.get("depends_on").items()).hasSize(3);
    assertThat(Call.number(gain.get("equal_area").get("units"))).isStrictlyBetween(131.0, 132.0);
  }

  @Test
  void aStudyAnswersItsQuestionAndConfirmsOneCase() throws IOException {
    scenario();
    Files.writeString(
        folder.resolve("question.yaml"),
        """
        {question: Worth it, today: [sm], candidate: ace, worth: 1.05, draws: 32,
         workloads: {sum: s.yaml}, machines: {pair: {}}, confirm: {workload: sum, machine: pair}}
        """);
    Path out = folder.resolve("out");

    Field answer = Call.of("study", folder, "--confirm", "--out", out, "--json").json();

    assertThat(Call.number(answer.get("confirmed").get("flow").get("speedup")))
        .isEqualTo(Call.number(answer.get("cases").items().get(0).get("gain").get("speedup")))
        .isNotEqualTo(Call.number(answer.get("confirmed").get("sampled").get("speedup")));
    assertThat(out.resolve("report.html")).content().contains("at sampled, which");
    assertThat(out.resolve("answer.json")).content().contains("\"confirmed\"");
  }

  @ParameterizedTest
  @CsvSource({
    "compare h100-llama3 --draws 50, need --interval",
    "compare h100-llama3 --interval --draws 3, must be from 32",
    "compare h100-llama3 --equal money, area",
    "study . --confirm, needs a question.yaml"
  })
  void wrongOptionsAreRefused(String command, String cause) {
    Call call = Call.of((Object[]) command.split(" "));

    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains(cause);
  }
}
