package io.acesim.workloads.transformer;

import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Reads a shape: each key as the user gave it, or else as the model has it, or else its default.
 */
final class ShapeKeys {
  private static final int WIDTH_LIMIT = 1 << 18;
  private static final int COUNT_LIMIT = 1 << 12;
  private static final double PARAMETER_LIMIT = 1e15;

  private static final Map<String, String> MEANINGS =
      meanings(
          "layers",
          "transformer layers",
          "hidden",
          "width of the residual stream",
          "heads",
          "attention heads",
          "kv_heads",
          "heads of keys and values; auto is heads",
          "head_width",
          "width of a query or key; auto is hidden / heads",
          "value_width",
          "width of a value; auto is head_width",
          "ffn",
          "width of a dense feed-forward layer; auto is 4 x hidden",
          "vocab",
          "tokens in the vocabulary; auto is 51200",
          "seq",
          "tokens in a sequence; in decode, those already cached",
          "positions",
          "rows of a learned position table; auto is none",
          "window",
          "the most keys that a query sees; auto is all",
          "window_pattern",
          "the layers that have it, repeated: L for local, G for global; auto is L",
          "window_chunked",
          "whether the window is a chunk of the sequence, and does not slide; auto is false",
          "window_kv_heads",
          "heads of keys and values in local layers; auto is kv_heads",
          "window_head_width",
          "width of a query, key or value in local layers; auto is as in the others",
          "gated",
          "whether the feed-forward layer has three matrices; auto is false",
          "bias",
          "the products with a bias: none, qkv or all; auto is none",
          "norm",
          "layer or rms; auto is layer",
          "norms",
          "norms in a layer: 1 that both halves read, 2, or 4 with one after each half; auto is 2",
          "rotary",
          "whether queries and keys are rotated by position; auto is false",
          "qk_norm",
          "whether queries and keys are normalised; auto is false",
          "tied",
          "whether the logits use the embedding table; auto is false",
          "causal",
          "whether a query sees only earlier keys; auto is true",
          "dropout",
          "whether training applies dropout; auto is false",
          "experts",
          "routed experts in a layer; auto is none",
          "experts_per_token",
          "routed experts that a token visits; auto is 2",
          "expert_ffn",
          "width of one expert; auto is ffn",
          "shared_ffn",
          "width of the experts that every token visits, together; auto is none",
          "node_limit",
          "the most nodes that a token goes to; auto is any number",
          "dense_layers",
          "first layers that have no experts; auto is none",
          "expert_pattern",
          "the other layers that have experts, repeated: E for experts, D for dense; auto is E",
          "kv_rank",
          "width of latent attention's cached vector; auto is ordinary attention",
          "query_rank",
          "rank of latent attention's query projection; auto is full",
          "rotary_width",
          "the part of a latent key that heads share; auto is none");

  private final Field workload;
  private final Map<String, Field> model;

  ShapeKeys(Field workload, Map<String, Field> model) {
    this.workload = workload;
    this.model = model;
  }

  /** The keys, with a model's own values as their defaults. */
  static List<Key<?>> keys(Map<String, String> model, String source) {
    var keys = new ArrayList<Key<?>>();
    MEANINGS.forEach(
        (name, meaning) ->
            keys.add(
                new Key<>(
                    name, model.getOrDefault(name, RunKeys.AUTO), meaning, source, Field::text)));
    return keys;
  }

  int seq() {
    return count("seq", 1, 1 << 24, 2048);
  }

  Shape shape() {
    int hidden = required("hidden", WIDTH_LIMIT);
    int ffn = count("ffn", 1, 4 * WIDTH_LIMIT, 4 * hidden);
    var traits =
        new Shape.Traits(
            flag("gated", false),
            find("bias").map(field -> field.choice(Shape.Bias.class)).orElse(Shape.Bias.NONE),
            find("norm").map(field -> field.choice(Shape.Norm.class)).orElse(Shape.Norm.LAYER),
            find("norms")
                .map(field -> Integer.parseInt(field.choice(List.of("1", "2", "4"))))
                .orElse(2),
            flag("rotary", false),
            flag("qk_norm", false),
            flag("tied", false),
            flag("causal", true),
            flag("dropout", false));
    Shape.Heads heads = heads(hidden);
    Shape.Mixture mixture = mixture(ffn);
    Shape.Window window = window(heads);
    var shape =
        new Shape(
            stack(mixture.experts() > 0, window.size() > 0),
            hidden,
            ffn,
            count("vocab", 1, 1 << 24, 51200),
            count("positions", 0, 1 << 24, 0),
            heads,
            mixture,
            traits,
            window);
    double bound =
        3.0 * shape.layers() * hidden * shape.mixture().experts() * shape.mixture().ffn();
    if (bound > PARAMETER_LIMIT || shape.parameters() > PARAMETER_LIMIT) {
      throw workload.error("the model is over the limit of 1e15 parameters.");
    }
    return shape;
  }

  private List<Shape.Layer> stack(boolean hasExperts, boolean hasWindow) {
    int dense = count("dense_layers", 0, COUNT_LIMIT, 0);
    IntPredicate experts = pattern("expert_pattern", 'E', 'D');
    IntPredicate local = pattern("window_pattern", 'L', 'G');
    return IntStream.range(0, required("layers", COUNT_LIMIT))
        .mapToObj(
            layer ->
                new Shape.Layer(
                    hasExperts && layer >= dense && experts.test(layer),
                    hasWindow && local.test(layer)))
        .toList();
  }

  /**
   * The layers that a pattern of the two letters, repeated from the first layer, marks {@code yes}.
   */
  private IntPredicate pattern(String name, char yes, char no) {
    Optional<Field> field = find(name);
    String letters = field.map(Field::text).orElse(String.valueOf(yes)).toUpperCase(Locale.ROOT);
    if (letters.isEmpty() || letters.chars().anyMatch(letter -> letter != yes && letter != no)) {
      throw field
          .orElseThrow()
          .error(
              "expected %s or %s for each layer of the pattern, such as %s%s."
                  .formatted(yes, no, yes, no));
    }
    return layer -> letters.charAt(layer % letters.length()) == yes;
  }

  private Shape.Window window(Shape.Heads global) {
    int kvHeads = count("window_kv_heads", 1, COUNT_LIMIT, global.kvCount());
    if (global.count() % kvHeads != 0) {
      throw blamed("window_kv_heads", "heads")
          .error(
              "%s heads cannot share %s window_kv_heads evenly."
                  .formatted(global.count(), kvHeads));
    }
    var local =
        new Shape.Heads(
            global.count(),
            kvHeads,
            count("window_head_width", 1, WIDTH_LIMIT, global.width()),
            count("window_head_width", 1, WIDTH_LIMIT, global.valueWidth()),
            0,
            0,
            0);
    return new Shape.Window(
        count("window", 0, 1 << 30, 0),
        flag("window_chunked", false),
        global.latent() ? global : local);
  }

  private Shape.Heads heads(int hidden) {
    int heads = required("heads", COUNT_LIMIT);
    int kvHeads = count("kv_heads", 1, COUNT_LIMIT, heads);
    if (heads % kvHeads != 0) {
      throw blamed("kv_heads", "heads")
          .error("%s heads cannot share %s kv_heads evenly.".formatted(heads, kvHeads));
    } else if (find("head_width").isEmpty() && hidden % heads != 0) {
      throw blamed("heads", "hidden")
          .error(
              "%s heads do not divide the hidden width of %s. Give head_width."
                  .formatted(heads, hidden));
    }
    int width = count("head_width", 1, WIDTH_LIMIT, hidden / heads);
    int kvRank = count("kv_rank", 0, WIDTH_LIMIT, 0);
    return new Shape.Heads(
        heads,
        kvRank > 0 ? heads : kvHeads,
        width,
        count("value_width", 1, WIDTH_LIMIT, width),
        kvRank > 0 ? count("query_rank", 0, WIDTH_LIMIT, 0) : 0,
        kvRank,
        kvRank > 0 ? count("rotary_width", 0, width - 1, 0) : 0);
  }

  private Shape.Mixture mixture(int ffn) {
    int experts = count("experts", 0, COUNT_LIMIT, 0);
    if (experts == 0) {
      return new Shape.Mixture(0, 0, 0, 0, 0);
    }
    return new Shape.Mixture(
        experts,
        count("experts_per_token", 1, experts, Math.min(2, experts)),
        count("expert_ffn", 1, 4 * WIDTH_LIMIT, ffn),
        count("shared_ffn", 0, 4 * WIDTH_LIMIT, 0),
        count("node_limit", 0, COUNT_LIMIT, 0));
  }

  /** The first of these keys that the user gave, or else the model's own. */
  private Field blamed(String name, String other) {
    return workload.find(name).or(() -> workload.find(other)).or(() -> find(name)).orElse(workload);
  }

  private int required(String name, int most) {
    return find(name)
        .orElseThrow(
            () ->
                workload.error(
                    "\"" + name + "\" is missing. A transformer needs layers, hidden and heads."))
        .integer(1, most);
  }

  private int count(String name, int least, int most, int fallback) {
    return find(name).map(field -> field.integer(least, most)).orElse(fallback);
  }

  private boolean flag(String name, boolean fallback) {
    return find(name).map(Field::bool).orElse(fallback);
  }

  private Optional<Field> find(String name) {
    return workload
        .find(name)
        .filter(field -> !RunKeys.isAuto(field))
        .or(() -> Optional.ofNullable(model.get(name)));
  }

  private static Map<String, String> meanings(String... namesAndMeanings) {
    var meanings = new LinkedHashMap<String, String>();
    for (int i = 0; i < namesAndMeanings.length; i += 2) {
      meanings.put(namesAndMeanings[i], namesAndMeanings[i + 1]);
    }
    return meanings;
  }
}
