package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transformers with experts, run. */
class ExpertRunsTest {
  private static final String MODEL =
      "model: transformer, layers: 8, hidden: 1024, heads: 8, vocab: 8, seq: 2048, experts: 4, experts_per_token: 2, ";

  private static Scenario on(int ranks, String linkRate, String keys) {
    return Scenarios.onLine("switch", ranks, "ideal")
        .with(
            "machine.fabric.dimensions",
            "[{topology: switch, size: %s, bandwidth: %s, latency: 0 ns}]"
                .formatted(ranks, linkRate))
        .with("machine.hbm.capacity", "1 TB")
        .with("workload", "{" + MODEL + keys + "}");
  }

  private static double exchangedBytes(Scenario scenario) {
    return scenario.run().collectives().get("all-to-all").bytes();
  }

  /** Each gradient takes the other exchange's type. An FP8 token has 8 scales of 4 bytes. */
  @ParameterizedTest
  @CsvSource({
    "'mode: prefill, dtype: fp8', 1, 1056",
    "'mode: train, dtype: fp8', 2, 1056",
    "'mode: train, dtype: fp8, dispatch_dtype: bf16', 2, 2048",
    "'mode: train, dispatch_dtype: fp8', 2, 1056"
  })
  void tokensGoOutNarrowAndComeBackWide(String keys, int passes, int tokenBytes) {
    assertThat(exchangedBytes(on(4, "1 TB/s", "ep: 4, " + keys)))
        .isEqualTo(passes * 8.0 * 2048 * 2 * (tokenBytes + 2048));
  }

  /** They send their own tokens alone, and the experts' products need no collective. */
  @Test
  void tensorParallelRanksCanHoldWholeExperts() {
    Result whole = on(4, "1 TB/s", "tp: 2, expert_tp: 1, ep: 4").run();
    Result shared = on(4, "1 TB/s", "tp: 2, ep: 2").run();

    assertThat(whole.collectives().get("all-to-all").bytes()).isEqualTo(4 * 8.0 * 1024 * 2 * 2048);
    // In each pass of a layer, one scatter goes with the experts' second product.
    assertThat(whole.collectives().get("reduce-scatter").count())
        .isEqualTo(shared.collectives().get("reduce-scatter").count() - 2 * 8);
    assertThat(whole.model().orElseThrow().facts().memory().weights())
        .isEqualTo(shared.model().orElseThrow().facts().memory().weights());
  }

  /** Each of 8 layers has 2 experts on a rank, with 2 products and their 4 gradients. */
  @Test
  void hostIssuesEachExpertsProducts() {
    Scenario step = on(2, "900 TB/s", "ep: 2");

    assertThat(
            step.with("workload.expert_launch", "2 ms").run().seconds()
                - step.with("workload.expert_launch", "1 ms").run().seconds())
        .isCloseTo(8 * 2 * 6 * 1e-3, withinPercentage(0.1));
    assertThat(step.run().notes()).noneMatch(note -> note.contains("only by their duration"));
  }

  @Test
  void trainingWholeExpertsNeedsASlicedSequence() {
    assertThatThrownBy(
            () -> on(4, "1 TB/s", "tp: 2, expert_tp: 1, ep: 4, sequence_parallel: false").run())
        .hasMessageContaining("Set sequence_parallel to true");
  }

  /**
   * Exchanges take a fifth as long as computation. Those of passes without a partner stay exposed.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mode: train",
        "mode: prefill",
        "pp: 2",
        "pp: 2, virtual_stages: 2",
        "pp: 2, pipeline_schedule: zero-bubble",
        "pp: 2, pipeline_schedule: dualpipe"
      })
  void overlapHidesMostOfTheExchange(String keys) {
    String all = "ep: 2, batch: 32, " + keys;
    Result free = on(4, "900 TB/s", all).run();
    Result plain = on(4, "20 GB/s", all).run();
    Result paired = on(4, "20 GB/s", all + ", ep_overlap: true").run();

    assertThat(paired.seconds() - free.seconds())
        .isBetween(0.0, 0.4 * (plain.seconds() - free.seconds()));
    assertThat(paired.breakdown().compute())
        .isCloseTo(plain.breakdown().compute(), withinPercentage(1));
  }

  @Property(tries = 20, seed = "18")
  void anyOverlappedStepFinishesAndExchangesTheSame(@ForAll long seed) {
    var random = new Random(seed);
    String layout =
        List.of(
                "pp: 1",
                "pp: 2",
                "pp: 2, virtual_stages: 2",
                "pp: 2, pipeline_schedule: zero-bubble",
                "pp: 2, pipeline_schedule: dualpipe",
                "mode: prefill, pp: 2",
                "mode: decode, micro_batch: 1",
                "mode: generate, output_tokens: 3")
            .get(random.nextInt(8));
    String keys =
        "%s, ep: 2, tp: 2, expert_tp: %s, batch: %s, zero: %s, routing_skew: %s"
            .formatted(
                layout,
                1 + random.nextInt(2),
                4 + 4 * random.nextInt(2),
                random.nextInt(4),
                0.5 * random.nextInt(2));

    assertThat(exchangedBytes(on(8, "50 GB/s", keys + ", ep_overlap: true")))
        .isEqualTo(exchangedBytes(on(8, "50 GB/s", keys)));
  }
}
