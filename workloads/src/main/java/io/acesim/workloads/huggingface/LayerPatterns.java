package io.acesim.workloads.huggingface;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the many ways of saying which layers have a window, and which have experts. */
record LayerPatterns(Config config, int layers) {
  private static final Set<String> LOCAL = Set.of("sliding_attention", "chunked_attention");

  /** As {@code workload.window_pattern}. */
  String windows() {
    boolean slides = config.flag("use_sliding_window", true);
    int first = config.count("max_window_layers", 0, 0);
    Optional<IntPredicate> byPeriod =
        config.find("sliding_window_pattern").map(LayerPatterns::period);
    Optional<IntPredicate> byFlag = listed("hybrid_layer_pattern", Config::isOn);
    IntPredicate local =
        listed("layer_types", LayerPatterns::isLocal)
            .or(() -> byFlag)
            .or(() -> byPeriod)
            .orElse(layer -> layer >= first);
    return letters(local.and(layer -> slides), "L", "G");
  }

  /** As {@code workload.expert_pattern}, for the layers after the first dense ones. */
  String experts() {
    int step = config.count("decoder_sparse_step", 1, 1);
    Set<Integer> dense = numbers("mlp_only_layers").orElse(Set.of());
    Optional<IntPredicate> named = numbers("moe_layers").map(set -> set::contains);
    IntPredicate frequent =
        config
            .find("moe_layer_freq")
            .filter(field -> field.node() instanceof Node.Scalar)
            .<IntPredicate>map(
                field -> {
                  int every = field.integer(1, 1 << 24);
                  return layer -> layer % every == 0;
                })
            .or(() -> listed("moe_layer_freq", Config::isOn))
            .orElse(layer -> true);
    return letters(
        listed("mlp_layer_types", item -> item.choice(List.of("dense", "sparse")).equals("sparse"))
            .or(() -> named)
            .orElse(frequent.and(layer -> (layer + 1) % step == 0 && !dense.contains(layer))),
        "E",
        "D");
  }

  /** Letters, or the count of layers of which the last is global. */
  private static IntPredicate period(Field field) {
    String text = field.text();
    if (text.matches("[LG]+")) {
      return layer -> text.charAt(layer % text.length()) == 'L';
    }
    int period = field.integer(1, 1 << 24);
    return layer -> (layer + 1) % period != 0;
  }

  private static boolean isLocal(Field type) {
    if (!LOCAL.contains(type.text())
        && !Set.of("full_attention", "attention").contains(type.text())) {
      throw type.error("layers of the type \"%s\" are not modelled.".formatted(type.text()));
    }
    return LOCAL.contains(type.text());
  }

  private Optional<IntPredicate> listed(String key, Predicate<Field> marks) {
    return config
        .find(key)
        .filter(Config::isOn)
        .map(
            list -> {
              List<Boolean> marked = list.items().stream().map(marks::test).toList();
              if (marked.size() < layers) {
                throw list.error(
                    "describes %s layers, and the model has %s.".formatted(marked.size(), layers));
              }
              return marked::get;
            });
  }

  private Optional<Set<Integer>> numbers(String key) {
    return config
        .find(key)
        .map(
            list ->
                list.items().stream()
                    .map(item -> item.integer(0, 1 << 24))
                    .collect(Collectors.toSet()));
  }

  private String letters(IntPredicate marked, String yes, String no) {
    return IntStream.range(0, layers)
        .mapToObj(layer -> marked.test(layer) ? yes : no)
        .collect(Collectors.joining());
  }
}
