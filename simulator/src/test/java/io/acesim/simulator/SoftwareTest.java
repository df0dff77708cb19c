package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import io.acesim.workloads.graph.ModelFacts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Software, described by what it does. */
class SoftwareTest {
  private static Scenario llama(int ranks, String keys) {
    return Scenario.parse(
        "{machine: {preset: dgx-h100, ranks: %s}, workload: {model: llama3-8b, layers: 2, vocab: 8, %s}}"
            .formatted(ranks, keys));
  }

  /** Apart, SiLU and the product move 5 tensors for 3, and their gradients 9 for 5. */
  @Test
  void anUnfusedActivationMovesItsIntermediateTensors() {
    Scenario scenario = llama(1, "seq: 32768, fuses: all");
    Scenario apart =
        scenario.with(
            "workload.fuses", "[norm, rotary, softmax, residual, loss, cast, reorder, update]");

    double added =
        apart.run().bytesPerRank().hbmCompute() - scenario.run().bytesPerRank().hbmCompute();

    // A tensor is twenty times the cache, which keeps a little of each.
    assertThat(added).isCloseTo(2 * 6 * (32768.0 * 14336 * 2), withinPercentage(5));
  }

  @Test
  void aLessEfficientProductTakesLongerInProportion() {
    String scenario =
        "{machine: {ranks: 1}, workload: {ops: [{id: a, op: gemm, m: 8192, n: 8192, k: 32768, efficiency: %s}]}}";

    assertThat(Scenario.parse(scenario.formatted(0.25)).run().seconds())
        .isCloseTo(
            2 * Scenario.parse(scenario.formatted(0.5)).run().seconds(), withinPercentage(2));
  }

  @Test
  void slowerPointwiseKernelsMoveTheSameBytes() {
    Scenario scenario = llama(1, "seq: 4096");
    Result slow = scenario.with("workload.pointwise_intensity", "100").run();

    assertThat(slow.seconds()).isGreaterThan(1.1 * scenario.run().seconds());
    assertThat(slow.bytesPerRank().hbmCompute())
        .isCloseTo(scenario.run().bytesPerRank().hbmCompute(), withinPercentage(0.01));
  }

  @Test
  void selectiveOpKeepsOnlyTheGateOfAGatedProduct() {
    Scenario scenario = llama(1, "seq: 4096, recompute: selective-op");

    double saved = activations(scenario) - activations(scenario.with("workload.layers", "1"));

    // The layer's input, the packed heads, attention's result and the gate.
    assertThat(saved).isEqualTo(2.0 * 4096 * (4096 + 6144 + 4096 + 14336));
  }

  private static double activations(Scenario scenario) {
    return scenario.run().model().orElseThrow().facts().memory().activations();
  }

  @Test
  void theHostsTimesMoveNoBytes() {
    Scenario scenario = llama(1, "seq: 512, host_launch: 0 s, host_step: 0 s");
    Result free = scenario.run();
    Result stepping = scenario.with("workload.host_step", "10 ms").run();

    assertThat(stepping.breakdown().idle() - free.breakdown().idle())
        .isCloseTo(0.01, withinPercentage(0.1));
    assertThat(stepping.bytesPerRank().hbmCompute()).isEqualTo(free.bytesPerRank().hbmCompute());
  }

  /**
   * A layer has two norms, four products, rotation, attention, the cache, an activation and two
   * sums.
   */
  @Test
  void aSlowHostSetsTheTimeUnlessLaunchesAreReplayed() {
    Scenario slow = llama(1, "mode: prefill, seq: 16, host_launch: 1 ms");

    double perLayer = slow.with("workload.layers", "3").run().seconds() - slow.run().seconds();

    assertThat(perLayer).isCloseTo(0.012, withinPercentage(0.1));
    assertThat(slow.with("workload.graph_replay", "true").run().seconds())
        .isEqualTo(slow.with("workload.host_launch", "0 s").run().seconds());
  }

  /** Dao (2023) measured up to 335 TFLOPS on an H100. */
  @Test
  void flashAttention2CannotUseAllOfAnH100() {
    Result result =
        Scenario.parse(
                "{machine: {preset: dgx-h100, ranks: 1}, workload: {ops: [{id: a, op: attention, heads: 32, queries: 16384, head_width: 128, kernel: flash-2}]}}")
            .run();

    assertThat(4.0 * 32 * 16384 * 16384 * 128 / result.seconds())
        .isCloseTo(335e12, withinPercentage(10));
  }

  @ParameterizedTest
  @CsvSource({"megatron, bf16, 2", "megatron, fp16, 1", "pytorch, bf16, 1"})
  void megatronKeepsTheGradientsOfBf16WeightsInFp32(String software, String type, double ratio) {
    ModelFacts.Memory memory =
        llama(1, "seq: 128, software: %s, dtype: %s".formatted(software, type))
            .run()
            .model()
            .orElseThrow()
            .facts()
            .memory();

    assertThat(memory.gradients()).isEqualTo(ratio * memory.weights());
  }

  /** The larger of 40 million values and a million for each replica. */
  @ParameterizedTest
  @CsvSource({"8, 160 MB", "256, 1024 MB"})
  void megatronsBucketsGrowWithTheReplicas(int ranks, String bucket) {
    Scenario scenario = llama(ranks, "seq: 128, zero: 1");

    assertThat(scenario.run().seconds())
        .isEqualTo(scenario.with("workload.bucket", bucket).run().seconds())
        .isNotEqualTo(scenario.with("workload.bucket", "40 MB").run().seconds());
  }

  @ParameterizedTest
  @CsvSource({"auto, auto", "1, all", "1.4, all", "3.9, none"})
  void storedPointwisePassesSayWhatIsFused(String passes, String fuses) {
    assertThat(llama(1, "seq: 128, pointwise_passes: " + passes).run().seconds())
        .isEqualTo(llama(1, "seq: 128, fuses: " + fuses).run().seconds());
  }

  @Test
  void anUnknownOperatorIsNamed() {
    assertThatThrownBy(() -> llama(1, "fuses: [nrom]").run())
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("nrom", "norm");
  }
}
