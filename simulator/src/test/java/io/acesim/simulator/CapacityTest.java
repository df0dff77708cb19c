package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.acesim.core.InfeasibleException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CapacityTest {
  private static Scenario on(int ranks, String workload) {
    return Scenario.parse(
        "{machine: {preset: dgx-h100, ranks: %s}, workload: {%s}}".formatted(ranks, workload));
  }

  private static InfeasibleException refusal(Scenario scenario) {
    return catchThrowableOfType(InfeasibleException.class, scenario::validate);
  }

  private static long neededBytes(Scenario scenario) {
    return refusal(scenario.with("machine.hbm.capacity", "1 KiB")).neededBytes().orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "model: resnet50, batch: 16384",
        "model: gnmt, batch: 65536",
        "model: dlrm, rows: 60000000",
        "model: transformer-base, batch: 65536",
        "model: llama3-70b"
      })
  void aModelIsRefusedUntilItHasTheBytesThatTheRefusalNames(String workload) {
    Scenario scenario = on(8, workload);
    InfeasibleException refusal = refusal(scenario);
    long bytes = refusal.neededBytes().orElseThrow();

    assertThat(refusal).hasMessageContainingAll("has 80 GiB", "machine.hbm.capacity");
    assertThat(refusal(scenario.with("machine.hbm.capacity", (bytes - 1) + " B"))).isNotNull();
    scenario.with("machine.hbm.capacity", bytes + " B").validate();
  }

  /** Each weight has a 16-bit copy and gradient, and a 32-bit master copy and momentum. */
  @Test
  void aNetworkHoldsTwelveBytesForEachWeightBesideItsActivations() {
    long one = neededBytes(on(8, "model: vgg19, batch: 64"));
    long two = neededBytes(on(8, "model: vgg19, batch: 128"));

    assertThat(on(8, "model: vgg19, batch: 64").run().memoryBytes()).hasValue(one);
    assertThat(2 * one - two).isEqualTo(12 * 143_667_240L);
  }

  @Test
  void aProgramHoldsItsInputsAndSumsItsProductInPlace() {
    Scenario program =
        on(
            2,
            """
            program: {
              inputs: {x: {shape: [64, 32], layout: sliced(1), dtype: fp16},
                       w: {shape: [32, 16], layout: sliced(0), dtype: fp16}},
              steps: {layer: "matmul(x, w)", sum: all_reduce(layer)},
              outputs: [sum]}
            """);

    assertThat(neededBytes(program)).isEqualTo(2 * (64 * 16 + 16 * 16 + 64 * 16));
  }

  @Test
  void eachStageIsHeldToTheMemoryOfItsOwnRanks() {
    // The first of two stages has two micro-batches under way, and the last has one.
    Scenario scenario =
        on(
            2,
            "model: transformer, layers: 8, hidden: 256, heads: 4, vocab: 64, seq: 2048, pp: 2, batch: 2");
    String smaller = "[{ranks: [%s], hbm: {capacity: " + (neededBytes(scenario) - 1) + " B}}]";

    assertThat(refusal(scenario.with("machine.unlike", smaller.formatted(0)))).isNotNull();
    scenario.with("machine.unlike", smaller.formatted(1)).validate();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tp: 3", "global_batch: 12", "batch: 3, micro_batch: 2"})
  void aLayoutThatDoesNotDivideIsInfeasibleWithoutBytes(String keys) {
    assertThat(refusal(on(8, "model: bert-large, " + keys)).neededBytes()).isEmpty();
  }
}
