package io.acesim.simulator;

import io.acesim.core.Bound;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.simulator.scenario.DerivedKeys;
import io.acesim.simulator.scenario.Fidelity;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.Trees;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The keys that double each resource of one scenario, on every kind of chip that it has. */
final class ResourceKeys {
  private static final Pattern AMOUNT = Pattern.compile("\\+?([\\d_.]+(?:[eE][-+]?\\d+)?)(.*)");

  private final Resolved resolved;
  private final Result asGiven;

  ResourceKeys(Resolved resolved, Result asGiven) {
    this.resolved = resolved;
    this.asGiven = asGiven;
  }

  /** By dotted key, twice each rate and half each time; empty if the run has no such resource. */
  Map<String, String> doubling(Bound resource) {
    boolean time = resource == Bound.LAUNCH || resource == Bound.LATENCY;
    var values = new LinkedHashMap<String, String>();
    for (String key : onEveryChip(patterns(resource))) {
      Matcher amount = AMOUNT.matcher(text(key).strip());
      if (amount.matches()) {
        var now = new BigDecimal(amount.group(1).replace("_", ""));
        BigDecimal changed = now.multiply(new BigDecimal(time ? "0.5" : "2")).stripTrailingZeros();
        boolean takesEveryUnit =
            key.endsWith(".sms")
                && changed.intValue() >= resolved.machine().chipOf(0).compute().units();
        if (now.signum() > 0 && !takesEveryUnit) {
          values.put(key, changed.toPlainString() + amount.group(2));
        }
      }
    }
    return values;
  }

  /**
   * The efficiencies that were measured for this scenario's chips. Holding them spares measuring
   * them again for each doubling.
   */
  Map<String, String> measured() {
    var values = new LinkedHashMap<String, String>();
    for (String key : onEveryChip(DerivedKeys.NAMES.stream())) {
      if (field(key).orElseThrow().node().origin().equals(Origin.named("derived"))) {
        values.put(key, text(key));
      }
    }
    if (Resolved.DERIVE.in(resolved.root())) {
      values.put(Resolved.DERIVE.name(), "false");
    }
    return values;
  }

  /** Under {@code machine}. A star stands for every item of a list. */
  private Stream<String> patterns(Bound resource) {
    boolean communicates = !asGiven.collectives().isEmpty();
    return switch (resource) {
      case MATRIX -> Stream.of("compute.matrix_flops_per_cycle", "compute.array");
      case VECTOR -> Stream.of("compute.vector_flops_per_cycle");
      case UNIT_PORTS ->
          Stream.of("compute.port_width", "compute.bytes_in_flight", "compute.buffer");
      case CACHE -> Stream.of("cache.slice_width", "cache.memory_side.bandwidth");
      case NOC -> Stream.of("noc.clock");
      case DIE_LINKS -> Stream.of("dies.bandwidth");
      case HBM ->
          // At cycle, the same stacks would need a clock that no DRAM has.
          Resolved.FIDELITY.in(resolved.root()) == Fidelity.FLOW
              ? Stream.of("hbm.bandwidth", "endpoint.hbm_bandwidth")
              : Stream.of("hbm.bandwidth", "endpoint.hbm_bandwidth", "hbm.stacks");
      case LAUNCH -> Stream.of("compute.launch");
      case POWER -> Stream.of("power.limit");
      case FABRIC ->
          Stream.of(
                  "fabric.dimensions.0.bandwidth",
                  "fabric.graph.*.bandwidth",
                  "groups.*.bandwidth",
                  "group_links.*.bandwidth")
              .filter(unused -> communicates);
      case NETWORK -> {
        List<Integer> sizes = resolved.machine().fabric().topology().sizes();
        yield IntStream.range(1, sizes.size())
            .filter(dimension -> communicates && sizes.get(dimension) > 1)
            .mapToObj(dimension -> "fabric.dimensions." + dimension + ".bandwidth");
      }
      case LISTED_LINKS -> Stream.of("fabric.links.*.bandwidth");
      case ENDPOINT -> communicates ? endpointRates() : Stream.empty();
      case LATENCY -> communicates ? latencies() : Stream.empty();
      case HOST, TIMED -> Stream.empty();
    };
  }

  private Stream<String> endpointRates() {
    return asGiven.endpoints.stream()
        .filter(endpoint -> !endpoint.kind().equals("ideal"))
        .flatMap(
            endpoint ->
                Stream.concat(
                    Stream.of("bus_bandwidth", "bytes_in_flight"),
                    endpoint.library().isPresent()
                        ? Stream.of("channels.rate")
                        : switch (endpoint.kind()) {
                          case "sm" -> Stream.of("sms", "staging");
                          case "dma" -> Stream.of("copy_engines", "sms", "staging");
                          case "reducing-dma" -> Stream.of("copy_engines", "staging");
                          case "near-memory" ->
                              Stream.of("copy_engines", "memory_adder", "staging");
                          case "ace" -> Stream.of("sram", "sram_banks", "fsms", "alus");
                          default -> Stream.empty();
                        }))
        .map(key -> "endpoint." + key);
  }

  private Stream<String> latencies() {
    Stream<String> control =
        asGiven.endpoints.stream()
            .flatMap(
                endpoint ->
                    endpoint.library().isPresent()
                        ? Stream.of("step", "barrier", "proxy", "network_start", "switch_start")
                            .map(key -> "endpoint.channels." + key)
                        : Stream.of("start", "command", "signal")
                            .map(key -> "endpoint.control." + endpoint.kind() + "." + key));
    return Stream.concat(
        Stream.of(
            "fabric.dimensions.*.latency",
            "fabric.dimensions.*.tiers.*.latency",
            "fabric.graph.*.latency",
            "groups.*.latency",
            "group_links.*.latency",
            "endpoint.launch"),
        control);
  }

  /** The dotted keys that have a value and can take effect. */
  private List<String> onEveryChip(Stream<String> patterns) {
    return patterns
        .distinct()
        .flatMap(
            pattern ->
                Stream.concat(
                    Stream.of("machine." + pattern).filter(this::applies),
                    Stream.of("machine.unlike.*." + pattern, "machine.groups.*." + pattern)))
        .flatMap(this::expanded)
        .filter(key -> field(key).filter(value -> value.node() instanceof Node.Scalar).isPresent())
        .toList();
  }

  private boolean applies(String pattern) {
    Key<?> key = resolved.keys().byPath().get(pattern.replaceFirst("\\.[*\\d].*", ""));
    return key != null && key.applies().test().test(resolved.root());
  }

  private Stream<String> expanded(String pattern) {
    int star = pattern.indexOf(".*");
    if (star < 0) {
      return Stream.of(pattern);
    }
    String list = pattern.substring(0, star);
    return IntStream.range(0, field(list).map(items -> items.items().size()).orElse(0))
        .boxed()
        .flatMap(item -> expanded(list + "." + item + pattern.substring(star + 2)));
  }

  private Optional<Field> field(String key) {
    return Trees.find(resolved.root().node(), List.of(key.split("\\.", -1)))
        .map(node -> new Field(key, node));
  }

  private String text(String key) {
    return field(key).orElseThrow().text();
  }
}
