package io.acesim.simulator;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.workloads.graph.ModelFacts;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InferenceTest {
  private static final String MODEL = "model: llama3-8b, layers: 4, vocab: 1024, ";

  /** Of a layer's four products. */
  private static final double LAYER_WEIGHTS = 4096.0 * (2 * 4096 + 2 * 1024 + 3 * 14336);

  /** With power to spare, since the governor averages over all that a run contains. */
  private static Result run(String machine, int ranks, String keys) {
    return Scenario.parse(
            "machine: {preset: %s, ranks: %s, power: {limit: 5000 W}}\nworkload: {%s}"
                .formatted(machine, ranks, MODEL + keys))
        .run();
  }

  private static double seconds(String machine, String keys) {
    return run(machine, 1, keys).seconds();
  }

  private static ModelFacts facts(Result result) {
    return result.model().orElseThrow().facts();
  }

  @ParameterizedTest
  @ValueSource(strings = {"window: 0", "window: 1028, window_pattern: LG"})
  void aGenerationTakesItsPrefillAndEachOfItsSteps(String window) {
    String keys = window + ", software: vllm, tp: 2, batch: 8, ";
    Result whole = run("dgx-h100", 2, keys + "mode: generate, seq: 1024, output_tokens: 10");
    double prefill =
        run("dgx-h100", 2, keys + "mode: prefill, seq: 1024, micro_batch: 8").seconds();
    double steps =
        IntStream.range(1, 10)
            .mapToDouble(
                step -> run("dgx-h100", 2, keys + "mode: decode, seq: " + (1024 + step)).seconds())
            .sum();

    assertThat(whole.seconds()).isCloseTo(prefill + steps, withinPercentage(0.5));
    assertThat(facts(whole).tokens()).isEqualTo(8 * 10);
  }

  @Test
  void aGenerationHoldsTheCacheOfItsLastStep() {
    Result result = run("dgx-h100", 1, "mode: generate, batch: 2, seq: 100, output_tokens: 901");

    assertThat(facts(result).memory().kvCache()).isEqualTo(2.0 * 1000 * 4 * (2 * 1024) * 2);
  }

  @Test
  void halvesExchangeAndComputeTheSameButOverlap() {
    String keys = "mode: prefill, seq: 8192, tp: 8, graph_replay: true, split_tokens: ";
    Result plain = run("dgx-h100", 8, keys + false);
    Result split = run("dgx-h100", 8, keys + true);

    assertThat(requireNonNull(split.collectives().get("all-reduce")).bytes())
        .isEqualTo((1 + 2 * 4) * 8192.0 * 4096 * 2);
    assertThat(facts(split).memory().weights()).isEqualTo(facts(plain).memory().weights());
    assertThat(split.seconds()).isBetween(0.6 * plain.seconds(), 0.95 * plain.seconds());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void expertsOnTensorParallelRanksSumEachTokenOnce(boolean split) {
    Result result =
        run(
            "dgx-h100",
            2,
            "mode: prefill, seq: 512, tp: 2, experts: 8, experts_per_token: 4, split_tokens: "
                + split);

    assertThat(requireNonNull(result.collectives().get("all-reduce")).bytes())
        .isEqualTo((1 + 2 * 4) * 512.0 * 4096 * 2);
  }

  @ParameterizedTest
  @CsvSource({"fp8, 8", "fp4, 4.5", "w4a16, 4.25"})
  void weightsTakeTheirBitsAndThoseOfTheirScales(String type, double bits) {
    double wide = facts(run("dgx-b200", 1, "mode: decode")).memory().weights();
    double narrow = facts(run("dgx-b200", 1, "mode: decode, dtype: " + type)).memory().weights();

    assertThat(wide - narrow)
        .isCloseTo(4 * LAYER_WEIGHTS * (16 - bits) / 8, withinPercentage(0.001));
  }

  @Test
  void fourBitsSpeedUpProductsOnlyOnAChipThatHasThemButDecodeOnAny() {
    String prefill = "mode: prefill, seq: 2048, micro_batch: 4, software: trtllm, dtype: ";
    String decode = "mode: decode, seq: 128, software: trtllm, dtype: ";

    assertThat(seconds("dgx-b200", prefill + "fp4"))
        .isLessThan(0.8 * seconds("dgx-b200", prefill + "fp8"));
    assertThat(seconds("dgx-b200", prefill + "w4a16"))
        .isGreaterThan(0.85 * seconds("dgx-b200", prefill + "bf16"));
    assertThat(seconds("dgx-h100", prefill + "fp4"))
        .isGreaterThan(seconds("dgx-h100", prefill + "fp8"));
    assertThat(seconds("dgx-h100", decode + "w4a16"))
        .isLessThan(0.75 * seconds("dgx-h100", decode + "bf16"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dtype: fp4 | for inference",
        "split_tokens: true, tp: 2 | for inference",
        "mode: prefill, split_tokens: true | needs tp",
        "mode: generate, pp: 2 | pp or cp",
        "mode: decode, kv_dtype: w4a16 | a type of weights"
      })
  void whatCannotBeRunIsRefused(String keys, String cause) {
    assertThatThrownBy(() -> run("dgx-h100", 2, keys)).hasMessageContaining(cause);
  }
}
