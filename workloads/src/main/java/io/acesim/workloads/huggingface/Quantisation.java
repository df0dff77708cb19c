package io.acesim.workloads.huggingface;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates a checkpoint's quantisation into workload keys, or refuses it. */
public record Quantisation(Field scheme) {
  private static final List<String> STACKS =
      List.of("model", "model.language_model", "language_model.model");

  /** The {@code quantization_config} of a configuration. */
  public static Optional<Quantisation> in(Field document) {
    return Stream.concat(
            Stream.of(document), document.find("text_config").filter(Config::isSet).stream())
        .flatMap(owner -> owner.find("quantization_config").stream())
        .filter(Config::isSet)
        .findFirst()
        .map(Quantisation::new);
  }

  /**
   * {@code layers} has, for each part that the model has, the layers that have it. {@code
   * modulesOf} gives what checkpoints call one of its products.
   */
  public Map<String, Node> keys(
      Map<String, List<Integer>> layers, Function<String, List<String>> modulesOf) {
    var keys = new LinkedHashMap<String, Node>();
    keys.put("dtype", scheme.part(type()).node());
    find("kv_cache_quant_algo", "kv_cache_scheme")
        .ifPresent(cache -> keys.put("kv_dtype", cache.part(cacheType(cache)).node()));
    var exempt = new ArrayList<Node>();
    find("ignore", "exclude_modules", "modules_to_not_convert", "ignored_layers")
        .ifPresent(
            list -> {
              List<Pattern> patterns = list.items().stream().map(Quantisation::pattern).toList();
              layers.forEach(
                  (part, numbers) -> {
                    List<String> modules = modulesOf.apply(part);
                    long listed =
                        numbers.stream()
                            .filter(layer -> isListed(modules, layer, patterns))
                            .count();
                    if (listed > 0 && listed < numbers.size()) {
                      throw refusal(
                          list,
                          "a quantisation of the %s products in only %s of %s layers"
                              .formatted(part, numbers.size() - listed, numbers.size()));
                    } else if (listed > 0) {
                      exempt.add(list.part(part).node());
                    }
                  });
            });
    keys.put("unquantised", new Node.Sequence(exempt, scheme.node().origin()));
    return keys;
  }

  private String type() {
    Optional<Field> method = find("quant_algo", "quant_method");
    if (method.isEmpty()) {
      throw refusal(scheme, "a quantisation without a quant_method");
    }
    return switch (method.get().text().toLowerCase(Locale.ROOT)) {
      case "fp8", "fbgemm_fp8", "mxfp8", "fp8_pb_wo", "fp8_per_channel_per_token" -> "fp8";
      case "nvfp4" -> "fp4";
      case "mxfp4", "w4a16_awq" -> "w4a16";
      case "awq", "gptq" -> {
        int bits = find("bits", "w_bit").map(field -> field.integer(1, 64)).orElse(4);
        if (bits != 4) {
          throw refusal(method.get(), "%s with %s bits".formatted(method.get().text(), bits));
        }
        yield "w4a16";
      }
      case "compressed-tensors" -> {
        Field groups = scheme.get("config_groups");
        List<String> types =
            groups.entries().values().stream().map(Quantisation::groupType).distinct().toList();
        if (types.size() != 1) {
          throw refusal(groups, "a quantisation that mixes types");
        }
        yield types.get(0);
      }
      default -> throw refusal(method.get(), method.get().text());
    };
  }

  private static String groupType(Field group) {
    String weights = format(group.get("weights"));
    String activations =
        group.find("input_activations").filter(Config::isSet).map(Quantisation::format).orElse("");
    if (weights.equals(activations) && List.of("fp8", "fp4").contains(weights)) {
      return weights;
    } else if (activations.isEmpty() && List.of("int4", "fp4").contains(weights)) {
      return "w4a16";
    }
    throw refusal(
        group,
        "%s weights with %s activations"
            .formatted(weights, activations.isEmpty() ? "16-bit" : activations));
  }

  private static String cacheType(Field cache) {
    String type =
        cache.node() instanceof Node.Mapping
            ? format(cache)
            : cache.text().toLowerCase(Locale.ROOT).replace("nv", "");
    if (!List.of("fp8", "fp4").contains(type)) {
      throw refusal(cache, "a cache of " + type);
    }
    return type;
  }

  private static String format(Field numbers) {
    return (numbers.get("type").text().equals("float") ? "fp" : "int")
        + numbers.get("num_bits").integer(1, 64);
  }

  private static boolean isListed(List<String> modules, int layer, List<Pattern> patterns) {
    return STACKS.stream()
        .flatMap(stack -> modules.stream().map(module -> stack + ".layers." + layer + "." + module))
        .anyMatch(name -> patterns.stream().anyMatch(pattern -> pattern.matcher(name).lookingAt()));
  }

  /** A regular expression after {@code re:}, or else whole parts of a name, with * for anything. */
  private static Pattern pattern(Field entry) {
    String text = entry.text();
    try {
      return Pattern.compile(
          text.startsWith("re:")
              ? text.substring(3)
              : Stream.of(text.split("\\*+", -1))
                  .map(Pattern::quote)
                  .collect(Collectors.joining(".*", "(.*\\.)?", "(\\.|$)")));
    } catch (PatternSyntaxException e) {
      throw entry.error("is not a regular expression: " + e.getDescription() + ".");
    }
  }

  private Optional<Field> find(String... names) {
    return Stream.of(names)
        .flatMap(name -> scheme.find(name).stream())
        .filter(Config::isSet)
        .findFirst();
  }

  private static InputException refusal(Field where, String what) {
    return where.error(
        what + " is not modelled. Set workload.dtype to run the model in a type that is.");
  }
}
