package io.acesim.simulator;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.acesim.workloads.graph.ModelFacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A transformer's counts, memory and traffic, against their formulas. */
class TransformerFactsTest {
  private static final long HIDDEN = 256;
  private static final long SEQ = 128;
  private static final long HEADS = 4;
  private static final String GPT =
      "model: transformer, hidden: 256, heads: 4, vocab: 64, seq: 128, ";

  private static Result run(int ranks, String keys) {
    return Scenarios.onLine("switch", ranks, "ideal")
        .with("machine.hbm.capacity", "8 TiB")
        .with("workload", "{" + keys + "}")
        .run();
  }

  private static ModelFacts facts(int ranks, String keys) {
    return run(ranks, keys).model().orElseThrow().facts();
  }

  private static double bytes(Result result, String kind) {
    return requireNonNull(result.collectives().get(kind)).bytes();
  }

  @ParameterizedTest
  @CsvSource({
    "llama3-8b, 8030261248, 8030261248",
    "llama3-70b, 70553706496, 70553706496",
    "llama3-405b, 405853388800, 405853388800",
    "mixtral-8x7b, 46702792704, 12879925248",
    "deepseek-v3, 671026404352, 37552282624"
  })
  void bundledModelsHaveTheirPublishedSizes(String model, long all, long active) {
    ModelFacts facts = facts(1, "mode: decode, model: " + model);

    assertThat(List.of(facts.parameters(), facts.activeParameters())).containsExactly(all, active);
  }

  @ParameterizedTest
  @CsvSource({
    "gpt2, 124439808",
    "llama-3.1-8b, 8030261248",
    "qwen3-32b, 32762123264",
    "mixtral-8x7b, 46702792704",
    "deepseek-v3, 671026404352"
  })
  void publishedConfigurationsGiveTheirSizes(String folder, long parameters) {
    Path file =
        Path.of(System.getProperty("acesim.shared", ""), "samples/hf", folder, "config.json");
    assumeTrue(Files.exists(file));

    assertThat(facts(1, "mode: decode, file: '" + file + "'").parameters()).isEqualTo(parameters);
  }

  @Test
  void aConfigurationSaysWhatIsGuessedOrMissing(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("config.json");
    String keys =
        "{\"model_type\": \"novel\", \"hidden_size\": 8, \"num_attention_heads\": 2, \"intermediate_size\": 10, \"vocab_size\": 5";
    Files.writeString(file, keys + ", \"num_hidden_layers\": 3}");
    Result result = run(1, "seq: 4, file: '" + file + "'");

    assertThat(result.model().orElseThrow().facts().parameters())
        .isEqualTo(2 * 5 * 8 + 3 * (4 * 8 * 8 + 3 * 8 * 10 + 2 * 8) + 8);
    assertThat(result.notes()).anyMatch(note -> note.contains("\"novel\" is not known"));
    Files.writeString(file, keys + "}");
    assertThatThrownBy(() -> run(1, "file: '" + file + "'"))
        .hasMessageContainingAll("config.json:1", "num_hidden_layers");
  }

  /** Korthikanti et al. (2022), table 2, as multiples of tokens x hidden and of the scores. */
  @ParameterizedTest
  @CsvSource({
    "1, false, none, 34, 5",
    "2, false, none, 22, 2.5",
    "2, true, none, 17, 2.5",
    "2, false, selective, 22, 0",
    "2, true, selective, 17, 0",
    "2, false, full, 2, 0"
  })
  void aLayerKeepsTheActivationsOfThePaper(
      int tp, boolean sliced, String recompute, double perValue, double perScore) {
    String keys =
        GPT
            + "dropout: true, attention: unfused, tp: %s, sequence_parallel: %s, recompute: %s, layers: "
                .formatted(tp, sliced, recompute);

    assertThat(
            facts(tp, keys + 2).memory().activations() - facts(tp, keys + 1).memory().activations())
        .isEqualTo(perValue * SEQ * HIDDEN + perScore * HEADS * SEQ * SEQ);
  }

  /** Rajbhandari et al. (2020): 2 + 2 + 12 bytes a parameter, and 2 or 3 passes over the fabric. */
  @ParameterizedTest
  @CsvSource({"0, 16, 2", "1, 7, 2", "2, 5.5, 2", "3, 4, 3"})
  void zeroTradesMemoryForTraffic(int zero, double bytesPerParameter, int passes) {
    Result result = run(4, GPT + "layers: 200, gradient_dtype: bf16, zero: " + zero);
    ModelFacts facts = result.model().orElseThrow().facts();
    double parameters = (double) facts.parameters();

    // Up to three of the 200 layers are whole at a time.
    assertThat((facts.memory().total() - facts.memory().activations()) / parameters)
        .isCloseTo(bytesPerParameter, withinPercentage(1));
    assertThat(result.bytesPerRank().fabricSent())
        .isCloseTo(passes * 0.75 * 2 * parameters, withinPercentage(0.1));
  }

  @Test
  void aLayerHasFourAllReducesOrFourAllToAlls() {
    String tensor = GPT + "tp: 2, sequence_parallel: false, layers: ";

    assertThat(bytes(run(2, tensor + 2), "all-reduce") - bytes(run(2, tensor + 1), "all-reduce"))
        .isEqualTo(4.0 * SEQ * HIDDEN * 2);
    assertThat(
            bytes(run(2, GPT + "layers: 1, ep: 2, experts: 8, experts_per_token: 3"), "all-to-all"))
        .isEqualTo(4.0 * 3 * SEQ * HIDDEN * 2);
  }

  @Test
  void decodeReadsEachCachedValueOnce() {
    String keys = "model: llama3-8b, mode: decode, batch: 4, seq: ";
    double cached = 4.0 * 1024 * 32 * 2 * 8 * 128 * 2;
    Result longer = run(1, keys + 2048);

    assertThat(longer.bytesPerRank().hbmCompute() - run(1, keys + 1024).bytesPerRank().hbmCompute())
        .isCloseTo(cached, withinPercentage(1e-6));
    assertThat(longer.model().orElseThrow().facts().memory().kvCache()).isEqualTo(2 * cached);
  }

  @Test
  void routingSkewIsSeededAndSlowsTheStep() {
    String keys = GPT + "layers: 1, micro_batch: 64, ep: 4, experts: 8, ";
    double skewed = run(4, keys + "routing_skew: 1").seconds();

    assertThat(skewed)
        .isGreaterThan(run(4, keys + "routing_skew: 0").seconds())
        .isEqualTo(run(4, keys + "routing_skew: 1, seed: 1").seconds())
        .isNotEqualTo(run(4, keys + "routing_skew: 1, seed: 2").seconds());
  }
}
