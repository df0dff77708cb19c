package io.acesim.sweep.question;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import io.acesim.core.input.FileGuard;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.uncertainty.Interval;
import io.acesim.sweep.question.Finding.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuestionTest {
  private static final String QUESTION =
      """
      question: Is <b> worth it?
      today: [slower, slow]
      candidate: fast
      bound: free
      worth: 1.05
      draws: 32
      workloads: {gather: gather.yaml, product: product.yaml}
      machines: {pair: {machine.ranks: 2}}
      """;

  /** Copy engines far slower than the links, so that a gather's time follows their rate. */
  private static final String SCENARIO =
      """
      machine: {preset: dgx-h100, endpoint: {kind: dma, copy_engines: 1}}
      workload: {ops: [%s]}
      compare:
        slower: {machine.endpoint.copy_bandwidth: 5 GB/s}
        slow: {machine.endpoint.copy_bandwidth: 10 GB/s}
        rival: {machine.endpoint.copy_bandwidth: 16 GB/s}
        fast: {machine.endpoint.copy_bandwidth: 20 GB/s}
        free: {machine.endpoint.kind: ideal}
      """;

  private static Question question(Path folder, String text) throws IOException {
    Files.writeString(folder.resolve("question.yaml"), text);
    Files.writeString(
        folder.resolve("gather.yaml"), SCENARIO.formatted("{id: c, op: all-gather, size: 1 GiB}"));
    Files.writeString(
        folder.resolve("product.yaml"),
        SCENARIO.formatted("{id: g, op: gemm, m: 4096, n: 4096, k: 4096}"));
    return Question.in(folder, FileGuard.ANY_FILE, UnaryOperator.identity()).orElseThrow();
  }

  @Test
  void theAnswerSaysWhereTheCandidatePaysAndWhereNot(@TempDir Path folder) throws IOException {
    Question question = question(folder, QUESTION);
    Answer answer = Answer.to(question, 2, share -> {});
    Finding gather = answer.findings.get(0);

    assertThat(gather.gain().over()).isEqualTo("slow");
    assertThat(gather.gain().value()).isCloseTo(20 / 10.0, within(0.01));
    assertThat(gather.lead().orElseThrow().value()).isCloseTo(20 / 16.0, within(0.01));
    assertThat(answer.findings.get(1).gain().value()).isCloseTo(1, within(1e-6));
    assertThat(answer.toText())
        .containsPattern("It pays in 1 of 2 cases, at .*: gather on pair\\.")
        .contains(
            "It does not pay in 1 of 2 cases, at 1.000x: product on pair.",
            "In 1 of those, even free falls short",
            "clearly over 1% faster in gather on pair.");
    assertThat(answer.toHtml())
        .containsPattern("saves (49\\.\\d|50\\.0)% in exposed communication")
        .doesNotContain("Is <b>");
  }

  @Test
  void theBundledQuestionsScenariosAreValid() {
    Path folder = Path.of(System.getProperty("acesim.root"), "examples", "offload-study");
    List<Question.Case> cases =
        Question.in(folder, FileGuard.ANY_FILE, UnaryOperator.identity()).orElseThrow().cases();

    assertThat(cases).hasSize(5 * 3);
    cases.stream()
        .filter(each -> each.machine().equals("H100"))
        .forEach(each -> each.scenario().validate());
  }

  @Test
  void aContendersSettingsGiveItsTimeAgain() {
    Scenario step =
        Scenario.parse(
            "{machine: {preset: mi300x, ranks: 2}, plan: {hold: [tp, pp, micro_batch, tp_chunks]},"
                + " workload: {model: llama3-8b, layers: 2, mode: decode, tp: 2, global_batch: 2}}");
    Contender best = Contender.best(step, "sm", step);
    Scenario again = step;
    for (Map.Entry<String, String> each : best.settings().entrySet()) {
      again = again.with(each.getKey(), each.getValue());
    }

    assertThat(best.settings()).containsEntry("machine.endpoint.library", "nccl-symmetric");
    assertThat(again.run().seconds()).isEqualTo(best.seconds()).isLessThan(step.run().seconds());
  }

  @ParameterizedTest
  @CsvSource({"1.05, 1.2, PAYS", "1.04, 1.05, MAY_PAY", "0.9, 1.049, DOES_NOT_PAY"})
  void theVerdictFollowsTheWholeInterval(double low, double high, Verdict verdict) {
    assertThat(Verdict.of(new Interval(low, high, List.of()), 1.05)).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "candidate: fast | candidate: fats | question.yaml:3 | is not a variant of gather on pair",
        "bound: free | bound: slow | question.yaml:4 | has a role already",
        "[slower, slow] | [] | question.yaml:2 | names no variant",
        "gather.yaml | gone.yaml | question.yaml:7 | neither a file",
        "machine.ranks: 2 | machine.rank: 2 | question.yaml:8 | rank"
      })
  void aWrongQuestionIsRefusedAtItsLine(
      String right, String wrong, String place, String cause, @TempDir Path folder) {
    assertThatThrownBy(() -> question(folder, QUESTION.replace(right, wrong)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(place, cause);
  }
}
