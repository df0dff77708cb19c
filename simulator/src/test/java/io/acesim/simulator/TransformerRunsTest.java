package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.run.RunObserver;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transformers' steps, run. */
class TransformerRunsTest {
  private static final String SMALL =
      "model: transformer, hidden: 256, heads: 4, vocab: 8, seq: 128, ";

  /** On a machine whose links take no time worth counting. */
  private static Scenario on(int ranks, String keys) {
    return Scenarios.onLine("switch", ranks, "ideal")
        .with(
            "machine.fabric.dimensions",
            "[{topology: switch, size: %s, bandwidth: 900 TB/s, latency: 0 ns}]".formatted(ranks))
        .with("workload", "{" + SMALL + keys + "}");
  }

  /** Narayanan et al. (SC 2021): the bubble is (pp - 1) / (chunks x micro-batches) of the work. */
  @ParameterizedTest
  @CsvSource({"4, 1, 8, 8", "4, 1, 2, 2", "4, 2, 8, 4", "4, 2, 8, 8", "2, 4, 6, 2", "4, 3, 4, 4"})
  void bubbleIsThatOfThePaper(int pp, int chunks, int microBatches, int group) {
    Result result =
        on(
                pp,
                "layers: 48, graph_replay: true, pp: %s, virtual_stages: %s, micro_batch: 64, batch: %s, micro_batch_group: %s"
                    .formatted(pp, chunks, 64 * microBatches, group))
            .run();

    // The embedding, the logits and the update are not in the formula.
    assertThat(result.breakdown().idle() / result.breakdown().compute())
        .isCloseTo((pp - 1.0) / (chunks * microBatches), withinPercentage(5));
  }

  /**
   * DeepSeek-V3's report, table 2, with F, B and W a forward pass, a whole backward pass and its
   * weight gradients: (pp - 1)(F + B - 2W), and (pp / 2 - 1)(F + 2B - 3W) where a pair takes F + B.
   * With wide layers and short sequences, B is 2F and W is F.
   */
  @ParameterizedTest
  @CsvSource({
    "zero-bubble, 4, 8, 3",
    "zero-bubble, 8, 11, 7",
    "dualpipe, 4, 8, 2",
    "dualpipe, 8, 20, 6"
  })
  void splitSchedulesHaveTheirPublishedBubbles(
      String schedule, int pp, int microBatches, int forwardPasses) {
    Result result =
        on(
                pp,
                "layers: 16, pp: %s, pipeline_schedule: %s, micro_batch: 1024, batch: %s"
                    .formatted(pp, schedule, 1024 * microBatches))
            .with("workload.hidden", "32768")
            .with("machine.hbm.capacity", "100 TB")
            .run();

    double forward = result.breakdown().compute() / (3 * microBatches);
    assertThat((result.seconds() - result.breakdown().compute()) / forward)
        .isCloseTo(forwardPasses, withinPercentage(5));
  }

  @Property(tries = 20, seed = "18")
  void anySplitScheduleEndsAndFoldingChangesNothing(@ForAll Random random) {
    int pp = 2 + 2 * random.nextInt(2);
    int tp = 1 + random.nextInt(2);
    int cp = 1 << random.nextInt(3);
    String keys =
        "layers: 9, pp: %s, tp: %s, cp: %s, batch: %s, zero: %s, tied: %s, recompute: %s, virtual_stages: %s, accumulation: %s, bucket: 1 MB"
            .formatted(
                pp,
                tp,
                cp,
                2 * (pp + random.nextInt(3)),
                random.nextInt(4),
                random.nextBoolean(),
                random.nextBoolean() ? "none" : "full",
                1 + random.nextInt(2),
                random.nextBoolean() ? "fused" : "separate");
    Scenario plain =
        Scenarios.onLine("switch", tp * cp * pp, "sm").with("workload", "{" + SMALL + keys + "}");
    Scenario split =
        plain.with("workload.pipeline_schedule", random.nextBoolean() ? "dualpipe" : "zero-bubble");

    Result folded = split.run();

    Scenarios.assertBreakdownSums(folded);
    assertAlike(folded, split.with("fold", "false").run());
  }

  @Property(tries = 30, seed = "6")
  void anyPlanEndsAndFoldingChangesNothing(@ForAll Random random) {
    int tp = 1 + random.nextInt(2);
    int pp = 1 + random.nextInt(4);
    int ep = 1 + random.nextInt(2);
    int dp = ep * (1 + random.nextInt(2));
    int chunks = pp == 1 ? 1 : 1 + random.nextInt(2);
    String keys =
        "layers: %s, tp: %s, pp: %s, ep: %s, virtual_stages: %s, batch: %s, zero: %s, prefetch: %s, tp_chunks: %s, experts: %s, dense_layers: 1, shared_ffn: %s, kv_rank: %s, routing_skew: %s, bucket: 1 MB"
            .formatted(
                Math.max(1, pp * chunks - 2) + random.nextInt(3),
                tp,
                pp,
                ep,
                chunks,
                1 + random.nextInt(10),
                random.nextInt(4),
                random.nextInt(3),
                1 + random.nextInt(2),
                ep > 1 ? 4 : 0,
                64 * random.nextInt(2),
                32 * random.nextInt(2),
                random.nextInt(2));
    for (String choice :
        List.of(
            "mode: train train train prefill decode",
            "recompute: none selective selective-op full",
            "attention: fused unfused",
            "dtype: bf16 fp8",
            "sequence_parallel: true false",
            "dp_overlap: true false",
            "pp_overlap: true false",
            "tied: true false",
            "dropout: true false",
            "bias: none all",
            "gradient_order: activations-first weights-first",
            "accumulation: fused separate",
            "software: megatron megatron-2022 pytorch pytorch-compiled xla")) {
      List<String> words = List.of(choice.split(" "));
      keys += ", " + words.get(0) + " " + words.get(1 + random.nextInt(words.size() - 1));
    }
    Scenario scenario =
        Scenarios.onLine("switch", tp * pp * dp, "sm").with("workload", "{" + SMALL + keys + "}");

    Result folded = scenario.run();

    Scenarios.assertBreakdownSums(folded);
    assertAlike(folded, scenario.with("fold", "false").run());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tp: 4, batch: 4",
        "tp: 2, batch: 8, zero: 1, bucket: 2 MB",
        "ep: 4, experts: 8, batch: 4, routing_skew: 1",
        "tp: 2, pp: 2, batch: 8, pp_overlap: false",
        "pp: 4, virtual_stages: 3, batch: 8, pp_overlap: false",
        "pp: 4, virtual_stages: 2, batch: 16, micro_batch_group: 8, pp_overlap: false"
      })
  void layersAreReusedExactly(String keys) {
    Scenario scenario =
        Scenario.parse(
            "{machine: {preset: dgx-a100, ranks: 4}, workload: {"
                + SMALL
                + "layers: 12, "
                + keys
                + "}}");

    Result reused = scenario.run();

    assertThat(reused.folding().reusedShare()).isGreaterThan(0.6);
    assertAlike(reused, scenario.with("fold", "false").run());
    assertThat(Scenarios.withoutHost(ScenarioAccess.run(scenario, new RunObserver() {})))
        .isEqualTo(Scenarios.withoutHost(reused));
  }

  @Test
  void saysWhatWasFoldedOrWhyNot() {
    Scenario scenario = on(8, "layers: 4, pp: 2, tp: 2, zero: 3");

    assertThat(scenario.run().folding().ranks()).contains("2 classes", "the operations they run");
    assertThat(scenario.with("fold", "false").run().folding().text())
        .contains("Every rank", "fold is false");
  }

  @Test
  void namesTheStageThatTheLastRankWaitsFor() {
    // Only the second stage has the logits, which here outweigh all the layers.
    Result result = on(2, "layers: 2, pp: 2, batch: 16").with("workload.vocab", "1000000").run();

    assertThat(result.bottleneck()).contains("The others wait for stage 1.");
    assertThat(on(2, "layers: 2").run().bottleneck()).doesNotContain("others");
  }

  @Test
  void aFurtherMicroBatchTakesFewerEventsThanItHasLayers() {
    Result few = on(2, "layers: 64, tp: 2, batch: 2").run();
    Result many = on(2, "layers: 64, tp: 2, batch: 200").run();

    assertThat((many.measurement().events() - few.measurement().events()) / 198).isLessThan(64);
  }

  private static void assertAlike(Result one, Result other) {
    assertThat(one.seconds()).isEqualTo(other.seconds());
    assertThat(List.of(one.breakdown(), one.bytesPerRank(), one.collectives(), one.utilisation()))
        .usingRecursiveComparison()
        .withEqualsForType((a, b) -> Math.abs(a - b) <= 1e-9 * Math.abs(b) + 1e-13, Double.class)
        .isEqualTo(
            List.of(
                other.breakdown(), other.bytesPerRank(), other.collectives(), other.utilisation()));
  }

  @Test
  void reportsRates() {
    Scenario scenario = on(2, "layers: 2, global_batch: 6");
    Result result = scenario.run();
    ModelFigures model = result.model().orElseThrow();

    assertThat(model.tokensPerSecond() * result.seconds())
        .isCloseTo(6 * 128, withinPercentage(1e-6));
    assertThat(model.flopsUtilisation()).isBetween(0.0, 1.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zero: 0, bucket: 1 MB", "zero: 1, bucket: 1 MB", "zero: 2", "zero: 3"})
  void overlapHidesTheReplicasTraffic(String keys) {
    Scenario scenario =
        Scenarios.onLine("switch", 4, "ideal")
            .with("workload", "{" + SMALL + "layers: 12, micro_batch: 32, " + keys + "}");

    assertThat(scenario.run().breakdown().exposedCommunication())
        .isLessThan(
            0.25
                * scenario
                    .with("workload.dp_overlap", "false")
                    .run()
                    .breakdown()
                    .exposedCommunication());
  }

  /**
   * A scatter and a gather among 4 send 3/4 of the buffer each, and a quarter is summed between 2.
   */
  @ParameterizedTest
  @ValueSource(strings = {"zero: 1", "zero: 1, dp_overlap: false", "zero: 2"})
  void hybridShardingSendsAsMuchAsPlainDataParallelism(String keys) {
    Result plain = on(8, "layers: 2, gradient_dtype: bf16").run();
    Result hybrid = on(8, "layers: 2, gradient_dtype: bf16, shards: 4, " + keys).run();

    assertThat(hybrid.bytesPerRank().fabricSent())
        .isCloseTo(plain.bytesPerRank().fabricSent(), withinPercentage(0.1));
    assertThat(hybrid.model().orElseThrow().facts().memory().optimiser())
        .isCloseTo(
            plain.model().orElseThrow().facts().memory().optimiser() / 4, withinPercentage(0.1));
  }

  @Test
  void skewMakesRanksWaitForTheBusiestExperts() {
    Scenario even = on(4, "layers: 2, experts: 4, ep: 4, micro_batch: 64");
    Scenario skewed = even.with("workload.routing_skew", "1");

    assertThat(skewed.run().seconds())
        .isGreaterThan(1.1 * even.run().seconds())
        .isNotEqualTo(skewed.with("workload.seed", "2").run().seconds());
  }
}
