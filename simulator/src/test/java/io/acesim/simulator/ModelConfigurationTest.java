package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import io.acesim.workloads.graph.ModelFacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts of parameters are those of Transformers 5.17, building the same file. */
class ModelConfigurationTest {
  private static final String BASE =
      "num_hidden_layers: 4, hidden_size: 256, num_attention_heads: 8, vocab_size: 1000";
  private static final String SMALL =
      BASE + ", num_key_value_heads: 2, intermediate_size: 512, head_dim: 32";

  /** Two heads of 32 keys and 32 values, in 16 bits. */
  private static final int CACHED_BYTES_PER_TOKEN = 256;

  @TempDir Path folder;

  /** Writes {@code config} as JSON, by quoting its words. */
  private ModelFacts facts(String config, String keys) throws IOException {
    Path file = folder.resolve("config.json");
    Files.writeString(
        file,
        "{"
            + config.replaceAll("(?<![\\w.*-])(?!true|false|null)([A-Za-z_*][\\w.*-]*)", "\"$1\"")
            + "}");
    return Scenarios.onLine("switch", 1, "ideal")
        .with("machine.hbm.capacity", "8 TiB")
        .with("workload", "{file: '" + file + "', " + keys + "}")
        .run()
        .model()
        .orElseThrow()
        .facts();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "model_type: llama4_text, intermediate_size_mlp: 1024, num_local_experts: 16, num_experts_per_tok: 1, interleave_moe_layer_step: 2, use_qk_norm: false, "
            + SMALL
            + " | 16120064",
        "model_type: falcon, multi_query: true, parallel_attn: true, bias: false, new_decoder_architecture: false, "
            + BASE
            + " | 2945536",
        "model_type: llava, text_config: {model_type: mistral, num_hidden_layers: 2, hidden_size: 1024, num_attention_heads: 32, vocab_size: 1000} | 95376384",
        "model_type: gemma3, text_config: {model_type: gemma3_text, hidden_size: 512, intermediate_size: 1024, num_hidden_layers: 6, sliding_window: 256} | 162577920",
        "model_type: llama | 6738415616",
        "model_type: mixtral | 46702792704"
      })
  void aFamilySuppliesWhatItsFilesLeaveOut(String config, long parameters) throws IOException {
    assertThat(facts(config, "mode: decode, seq: 16").parameters()).isEqualTo(parameters);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "model_type: gemma2, sliding_window: 1024 | 2",
        "model_type: gemma3_text, sliding_window: 1024, sliding_window_pattern: 4 | 3",
        "model_type: mistral, sliding_window: 1024 | 4",
        "model_type: mistral, sliding_window: null | 0",
        "model_type: qwen2, sliding_window: 1024 | 0",
        "model_type: qwen2, sliding_window: 1024, use_sliding_window: true, max_window_layers: 3 | 1",
        "model_type: llama4_text, attention_chunk_size: 1024, no_rope_layers: [] | 3",
        "model_type: gpt_oss, sliding_window: 1024, layer_types: [sliding_attention, full_attention, full_attention, full_attention] | 1"
      })
  void onlyLocalLayersCacheNoMoreThanTheirWindow(String config, int local) throws IOException {
    assertThat(facts(config + ", " + SMALL, "mode: decode, seq: 8192").memory().kvCache())
        .isEqualTo((local * 1024 + (4 - local) * 8192) * CACHED_BYTES_PER_TOKEN);
  }

  /**
   * Two chunks of 4 have 2 x 10 scores, and a window of 4 has 10 + 4 x 4; both are rounded up to
   * whole keys for each query.
   */
  @Test
  void aChunkHasFewerScoresThanAWindowThatSlides() throws IOException {
    String config = "model_type: mistral, sliding_window: 4, " + SMALL;
    double sliding = facts(config, "mode: prefill, seq: 8").flops();
    double chunked = facts(config, "mode: prefill, seq: 8, window_chunked: true").flops();

    assertThat(sliding - chunked).isEqualTo((32 - 24) * 4.0 * 8 * 2 * (32 + 32));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "model_type: jamba | Mamba layers",
        "model_type: llama, hybrid_override_pattern: MEME | hybrid_override_pattern",
        "model_type: llama, layer_types: [full_attention, conv, conv, conv] | \"conv\" are not modelled",
        "model_type: llama, layer_types: [full_attention] | describes 1 layers",
        "model_type: opt, word_embed_proj_dim: 128 | word_embed_proj_dim",
        "model_type: novel, expert_groups: 4 | expert_groups",
        "model_type: novel, hidden_act: gelu | workload.gated",
        "model_type: novel, hidden_act: silu, architectures: [Novel] | tie_word_embeddings"
      })
  void whatIsNotModelledOrUnderstoodIsRefusedByName(String config, String cause) {
    assertThatThrownBy(() -> facts(config + ", " + SMALL, "seq: 16"))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("config.json:1", cause);
  }

  /** A layer has 163,840 weights in attention and 393,216 in its feed-forward half. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "quant_method: fp8, modules_to_not_convert: [lm_head, gate] | 8 | 8",
        "quant_method: awq, bits: 4 | 4.25 | 4.25",
        "quant_method: mxfp4, modules_to_not_convert: [model.layers.*.self_attn] | 16 | 4.25",
        "quant_method: modelopt, quant_algo: NVFP4, ignore: [*.mlp*] | 4.5 | 16",
        "quant_method: compressed-tensors, config_groups: {all: {weights: {type: int, num_bits: 4}, input_activations: null}} | 4.25 | 4.25"
      })
  void inferenceHoldsWeightsAsTheCheckpointDoes(String scheme, double attentionBits, double ffnBits)
      throws IOException {
    String config = "model_type: llama, quantization_config: {" + scheme + "}, " + SMALL;
    double wide = facts(config, "mode: decode, dtype: bf16").memory().weights();

    assertThat(wide - facts(config, "mode: decode").memory().weights())
        .isCloseTo(
            4 * (163_840 * (16 - attentionBits) + 393_216 * (16 - ffnBits)) / 8, within(1.0));
    assertThat(facts(config, "seq: 16").memory().weights()).isCloseTo(wide, within(1.0));
  }

  @Test
  void aQuantisationInAFileOfItsOwnIsRead() throws IOException {
    Files.writeString(
        folder.resolve("hf_quant_config.json"),
        "{\"quantization\": {\"quant_algo\": \"FP8\", \"kv_cache_quant_algo\": \"FP8\"}}");

    assertThat(facts("model_type: llama, " + SMALL, "mode: decode, seq: 64").memory().kvCache())
        .isEqualTo(4 * 64 * CACHED_BYTES_PER_TOKEN / 2.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "quant_method: bitsandbytes | bitsandbytes is not modelled",
        "quant_method: gptq, bits: 3 | 3 bits",
        "quant_method: fp8, ignored_layers: [model.layers.0] | only 3 of 4 layers"
      })
  void otherQuantisationsAreRefused(String scheme, String cause) {
    assertThatThrownBy(
            () ->
                facts(
                    "model_type: llama, quantization_config: {" + scheme + "}, " + SMALL,
                    "mode: decode"))
        .hasMessageContainingAll(cause, "workload.dtype");
  }

  @Test
  void theUserCanSayWhatAnUnknownTypeLeavesOpen() throws IOException {
    String config =
        "model_type: novel, hidden_act: gelu, architectures: [Novel], rope_theta: 1000, " + SMALL;

    assertThat(facts(config, "seq: 16, gated: false, tied: true").parameters())
        .isEqualTo(1000 * 256 + 4 * (2 * 256 * 256 + 2 * 256 * 64 + 2 * 256 * 512 + 2 * 256) + 256);
  }
}
