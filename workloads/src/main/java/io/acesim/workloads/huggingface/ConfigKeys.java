package io.acesim.workloads.huggingface;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates a configuration into the keys of a shape, or refuses it. */
public final class ConfigKeys {
  /**
   * The longest sequence that is taken from a file, whose own limit is rarely the one trained on.
   */
  private static final int LONGEST_DEFAULT_SEQ = 8192;

  private static final int LAYER_LIMIT = 1 << 12;
  private static final String TIED = "tie_word_embeddings";
  private static final String BY_HAND =
      " To run the rest, give its dimensions under model: transformer.";

  private final Catalogue catalogue = new Catalogue();
  private final Field document;
  private final Field text;
  private final Catalogue.Family family;
  private final Config config;
  private final Map<String, Field> values = new HashMap<>();
  private final List<String> notes = new ArrayList<>();

  /** {@code given} says whether the user has set a workload key. */
  public ConfigKeys(Field document, Predicate<String> given) {
    this.document = document;
    text = document.find("text_config").filter(Config::isSet).orElse(document);
    Optional<Field> typeField =
        Stream.of(text, document).flatMap(owner -> owner.find("model_type").stream()).findFirst();
    String type = typeField.map(Field::text).orElse("");
    Optional.ofNullable(catalogue.unmodelledTypes().get(type))
        .ifPresent(
            layers -> {
              throw typeField
                  .orElseThrow()
                  .error(
                      "%s has %s, which acesim does not model.%s".formatted(type, layers, BY_HAND));
            });
    Optional<Catalogue.Family> known = catalogue.family(type);
    family = known.orElseGet(catalogue::unknownFamily);
    config = new Config(text, catalogue, family);
    refuseUnmodelledKeys();
    family.shape().forEach((key, value) -> put(key, value.text(), text));
    dimensions();
    attention();
    var patterns =
        new LayerPatterns(config, config.get("num_hidden_layers").integer(1, LAYER_LIMIT));
    window(patterns);
    experts(patterns);
    if (known.isEmpty()) {
      requireUnderstood(type, given);
    }
    noteOmitted();
  }

  public Map<String, Field> values() {
    return values;
  }

  public List<String> notes() {
    return notes;
  }

  /** What checkpoints call one of the products in this part of a layer. */
  public List<String> modules(String part) {
    return catalogue.modules(family, part);
  }

  private void refuseUnmodelledKeys() {
    catalogue
        .unmodelledKeys()
        .forEach(
            (key, layers) ->
                config
                    .find(key)
                    .filter(Config::isOn)
                    .ifPresent(
                        field -> {
                          throw field.error(
                              "describes %s, which acesim does not model.%s"
                                  .formatted(layers, BY_HAND));
                        }));
  }

  private void dimensions() {
    values.put("layers", config.get("num_hidden_layers"));
    values.put("hidden", config.get("hidden_size"));
    values.put("heads", config.get("num_attention_heads"));
    values.put("vocab", config.get("vocab_size"));
    config
        .find("expansion_ratio")
        .ifPresent(
            ratio -> put("ffn", Math.round(ratio.number(0.01, 100) * count("hidden")), ratio));
    copy("ffn", "intermediate_size");
    copy("tied", TIED);
    if (text.find(TIED).isEmpty()) {
      document.find(TIED).filter(Config::isSet).ifPresent(outer -> values.put("tied", outer));
    }
    config
        .find("embedding_size")
        .filter(width -> width.integer(1, 1 << 24) != count("hidden"))
        .ifPresent(
            width -> {
              throw width.error(
                  "an embedding of another width than the layers' is not modelled." + BY_HAND);
            });
    Optional<Field> longest = config.find("max_position_embeddings");
    longest.ifPresent(
        most -> put("seq", Math.min(LONGEST_DEFAULT_SEQ, most.whole(1, Long.MAX_VALUE)), most));
    if (values.remove("positions") != null) {
      longest.ifPresent(most -> values.put("positions", most));
    }
    boolean everywhere = config.flag("use_bias", false);
    boolean feedForward = config.flag("mlp_bias", false);
    if ((config.flag("attention_bias", false) || everywhere) && !values.containsKey("bias")) {
      put("bias", everywhere || feedForward ? "all" : "qkv", text);
    }
  }

  private void attention() {
    copy("kv_heads", "num_key_value_heads");
    copy("head_width", "head_dim");
    copy("value_width", "v_head_dim");
    copy("qk_norm", "use_qk_norm");
    // Falcon reads its count of heads only under its new architecture.
    config
        .find("multi_query")
        .filter(unused -> !config.flag("new_decoder_architecture", false))
        .ifPresent(shared -> put("kv_heads", shared.bool() ? 1 : count("heads"), shared));
    config
        .find("use_bidirectional_attention")
        .filter(where -> Set.of("true", "all").contains(where.text()))
        .ifPresent(where -> put("causal", false, where));
    if (config.flag("alibi", false)) {
      put("rotary", false, text);
    }
    if (config.flag("parallel_attn", false) && !config.flag("new_decoder_architecture", false)) {
      put("norms", 1, text);
    }
    if (config.find("kv_lora_rank").isPresent()) {
      copy("kv_rank", "kv_lora_rank");
      copy("query_rank", "q_lora_rank");
      values.put("rotary_width", config.get("qk_rope_head_dim"));
      values.put("value_width", config.get("v_head_dim"));
      Field own = config.get("qk_nope_head_dim");
      put("head_width", own.integer(1, 1 << 18) + count("rotary_width"), own);
    }
  }

  private void window(LayerPatterns patterns) {
    copy("window", "attention_chunk_size");
    if (values.containsKey("window") && config.find("sliding_window").isEmpty()) {
      put("window_chunked", true, text);
    }
    copy("window", "sliding_window");
    String pattern = patterns.windows();
    if (pattern.contains("L")) {
      put("window_pattern", pattern, text);
    } else {
      values.remove("window");
    }
    copy("window_kv_heads", "swa_num_key_value_heads");
    config
        .find("swa_head_dim")
        .filter(width -> width.integer(1, 1 << 24) != config.count("head_dim", 1, 0))
        .ifPresent(width -> values.put("window_head_width", width));
    config.find("global_head_dim").ifPresent(width -> ofGlobalLayers("head_width", width));
    config.find("num_global_key_value_heads").ifPresent(heads -> ofGlobalLayers("kv_heads", heads));
  }

  /** Gemma 4's usual keys describe its local layers. */
  private void ofGlobalLayers(String key, Field value) {
    Optional.ofNullable(values.put(key, value))
        .ifPresent(local -> values.put("window_" + key, local));
  }

  private void experts(LayerPatterns patterns) {
    if (config.flag("enable_moe_block", true)) {
      copy("experts", "num_experts");
    }
    copy("experts_per_token", "num_experts_per_tok");
    copy("expert_ffn", "moe_intermediate_size");
    copy("dense_layers", "first_k_dense_replace");
    // A group of experts is meant to be one node's.
    if (config.count("topk_group", 0, 1) < config.count("n_group", 0, 1)) {
      copy("node_limit", "topk_group");
    }
    put("expert_pattern", patterns.experts(), text);
    config
        .find("n_shared_experts")
        .ifPresent(
            shared ->
                put(
                    "shared_ffn",
                    shared.integer(0, 1 << 10)
                        * config
                            .find("moe_intermediate_size")
                            .orElseGet(() -> config.get("intermediate_size"))
                            .whole(1, 1 << 24),
                    shared));
    copy("shared_ffn", "shared_expert_intermediate_size");
  }

  /** No code is known for the type, so the file must say all that shapes the model. */
  private void requireUnderstood(String type, Predicate<String> given) {
    String unknown =
        type.isEmpty()
            ? "The file has no model_type"
            : "The model_type \"%s\" is not known".formatted(type);
    Optional<Field> activation = config.find("hidden_act");
    Pattern harmless = catalogue.harmless();
    Set<String> omitted = catalogue.omitted().keySet();
    List<String> strange =
        config.unread().stream()
            .filter(key -> !harmless.matcher(key).matches() && !omitted.contains(key))
            .toList();
    if (!strange.isEmpty()) {
      throw text.get(strange.get(0))
          .error(
              "this key may shape the model. %s, and these keys are not understood: %s. Remove those that change nothing, or give the dimensions under model: transformer."
                  .formatted(unknown, String.join(", ", strange)));
    } else if (!given.test("gated")
        && activation
            .filter(name -> !Set.of("silu", "swish", "swiglu").contains(name.text()))
            .isPresent()) {
      throw activation
          .orElseThrow()
          .error(
              "%s is used both with a gate and without. %s, so set workload.gated."
                  .formatted(activation.orElseThrow().text(), unknown));
    }
    // The library leaves keys out of what it saves if they have their default, which is not known.
    if (Stream.of("transformers_version", "architectures")
        .anyMatch(key -> document.find(key).isPresent())) {
      requireStated("tied", TIED, unknown, given);
      if (activation.isEmpty()) {
        values.remove("gated");
        requireStated("gated", "hidden_act", unknown, given);
      }
    }
    requireStated("ffn", "intermediate_size", unknown, given);
    notes.add(
        unknown
            + ", but all its keys are understood. Its layers are taken to be Llama's, with those dimensions.");
  }

  private void requireStated(String key, String name, String unknown, Predicate<String> given) {
    if (!values.containsKey(key) && !given.test(key)) {
      throw text.error(
          "\"%s\" is missing. %s, so it has no default: add it, or set workload.%s."
              .formatted(name, unknown, key));
    }
  }

  private void noteOmitted() {
    catalogue
        .omitted()
        .forEach(
            (key, part) -> {
              if (Stream.of(document, text)
                  .anyMatch(owner -> owner.find(key).filter(Config::isOn).isPresent())) {
                notes.add("The model is built without %s (%s).".formatted(part.text(), key));
              }
            });
  }

  private long count(String key) {
    return requireNonNull(values.get(key)).integer(0, 1 << 24);
  }

  private void copy(String key, String name) {
    config.find(name).ifPresent(field -> values.put(key, field));
  }

  private void put(String key, Object value, Field from) {
    values.put(key, from.part(value.toString()));
  }
}
