package io.acesim.simulator.astra;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Division;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns a system file of ASTRA-sim 2020, 1.0 or 2.0 into the keys under {@code collectives}. */
final class SystemFile {
  private static final int DEFAULT_DELAY_NS = 10;
  private static final int ACTIVE_LIMIT = 256;
  private static final Map<String, String> ALGORITHMS =
      new TreeMap<>(
          Map.of(
              "ring",
              "ring",
              "direct",
              "direct",
              "halvingDoubling",
              "halving-doubling",
              "doubleBinaryTree",
              "double-tree",
              "oneRing",
              "ring",
              "oneDirect",
              "direct",
              "oneHalvingDoubling",
              "halving-doubling"));
  private static final List<String> KINDS =
      List.of("all-reduce", "all-gather", "reduce-scatter", "all-to-all");

  /** In 2020 one word named the algorithms inside a package and between packages. */
  private static final Map<String, List<String>> SCHEMES =
      new TreeMap<>(
          Map.of(
              "hierarchicalRing",
              List.of("ring"),
              "allToAll",
              List.of("ring", "direct"),
              "doubleBinaryTree",
              List.of("ring", "double-tree"),
              "doubleBinaryTreeLocalAllToAll",
              List.of("direct", "double-tree")));

  /** The chunks active in each queue under 2020's injection policies. */
  private static final Map<String, Integer> INJECTION =
      new TreeMap<>(
          Map.of(
              "normal",
              8,
              "semiAggressive",
              16,
              "aggressive",
              32,
              "extraAggressive",
              64,
              "infinite",
              ACTIVE_LIMIT));

  private final AstraKeys file;
  private final Map<String, Node> keys = new LinkedHashMap<>();
  private final Map<String, Node> perDimension = new LinkedHashMap<>();

  private SystemFile(AstraKeys file) {
    this.file = file;
  }

  /**
   * Reads it.
   *
   * @param queues in each dimension
   * @param reduces whether the endpoint has reductions of its own to pay for
   */
  static Node.Mapping read(AstraKeys file, int queues, double injectionScale, boolean reduces) {
    var system = new SystemFile(file);
    system.algorithms(queues);
    system.queues(queues, injectionScale);
    system.memory(reduces);
    return new Node.Mapping(system.keys, file.origin());
  }

  private void algorithms(int queues) {
    boolean from2020 =
        Stream.of("collective-implementation", "packet-routing", "injection-policy")
            .anyMatch(file::has);
    file.find("collective-implementation")
        .ifPresent(
            scheme -> {
              List<String> names = requireNonNull(SCHEMES.get(scheme.choice(SCHEMES.keySet())));
              KINDS.forEach(kind -> perDimension.put(kind, list(names, scheme)));
            });
    file.find("packet-routing")
        .filter(routing -> routing.choice(List.of("software", "hardware")).equals("hardware"))
        .ifPresent(
            routing -> {
              perDimension.put("all-to-all", list(List.of("direct"), routing));
              file.ignore(
                  "an all-to-all addresses all its peers at once, not one after another.",
                  "packet-routing");
            });

    var flat = new LinkedHashMap<String, Boolean>();
    for (String kind : KINDS) {
      file.find(kind + "-implementation")
          .ifPresent(given -> flat.put(given.path(), implementation(kind, given)));
      file.ignore(
          "algorithms written as Chakra files are not read. Give an MSCCL file in collectives.msccl.",
          kind + "-implementation-custom",
          kind + "-implementation-chakra");
    }
    boolean allFlat = flat.values().stream().findFirst().orElse(false);
    flat.forEach(
        (key, own) -> {
          if (own != allFlat) {
            file.ignore(
                "either every collective takes all ranks as one dimension or none does, and the first listed decides.",
                key);
          }
        });

    boolean scatters =
        file.find("collective-optimization")
            .filter(
                field -> field.choice(List.of("baseline", "localBWAware")).equals("localBWAware"))
            .isPresent();
    set("algorithm", "relayed-ring");
    set(
        "hierarchy",
        allFlat ? "flat" : !scatters ? "three-phase" : from2020 ? "four-phase" : "five-phase");
    set("directions", queues == 1 ? "one" : scatters && !from2020 ? "by-phase" : "both");
    keys.put("per_dimension", new Node.Mapping(perDimension, file.origin()));
  }

  /** Takes one kind's algorithms, and says whether they treat all ranks as one dimension. */
  private boolean implementation(String kind, Field given) {
    List<Field> items =
        given.node() instanceof Node.Sequence
            ? given.items()
            : Stream.of(given.text().split("_", -1))
                .map(name -> new Field(given.path(), AstraKeys.value(name, given)))
                .toList();
    var names = new ArrayList<String>();
    for (Field item : items) {
      String bare = item.text().replaceFirst("(?i)(direct)\\d+$", "$1");
      if (!bare.equals(item.text())) {
        file.ignore("direct serves all peers at once, whatever number follows it.", given.path());
      }
      names.add(new Field(item.path(), AstraKeys.value(bare, item)).choice(ALGORITHMS.keySet()));
    }
    perDimension.put(
        kind,
        list(names.stream().map(name -> requireNonNull(ALGORITHMS.get(name))).toList(), given));
    return names.stream().anyMatch(name -> name.startsWith("one"));
  }

  private void queues(int queues, double injectionScale) {
    Field splits = file.get("preferred-dataset-splits");
    keys.put("splits", AstraKeys.value(splits.integer(1, Integer.MAX_VALUE), splits));
    long perQueue =
        file.find("injection-policy")
            .map(policy -> (long) requireNonNull(INJECTION.get(policy.choice(INJECTION.keySet()))))
            .orElseGet(
                () ->
                    Division.ceil(
                        file.find("active-chunks-per-dimension")
                            .map(field -> field.integer(1, Integer.MAX_VALUE))
                            .orElse(1),
                        queues));
    long active = perQueue * Division.ceil(queues, 2);
    if (active > ACTIVE_LIMIT) {
      file.ignore(
          "at most " + ACTIVE_LIMIT + " chunks are active in a direction.",
          "active-chunks-per-dimension",
          "injection-policy");
    }
    set("active_splits", Math.min(ACTIVE_LIMIT, active));
    set(
        "endpoint_delay",
        Math.round(1000 * injectionScale * file.number("endpoint-delay", DEFAULT_DELAY_NS))
            + " ps");

    // Priorities always count here; EXPLICIT only leaves the rest in the order they came.
    String policy =
        file.find("scheduling-policy")
            .map(field -> field.choice(List.of("LIFO", "FIFO", "EXPLICIT")))
            .orElse("LIFO");
    set("order", policy.equals("LIFO") ? "lifo" : "fifo");
    ignoreUnless(
        "intra-dimension-scheduling",
        List.of("FIFO"),
        "a dimension serves chunks of one priority in order of arrival.");
    ignoreUnless(
        "inter-dimension-scheduling",
        List.of("ascending", "baseline"),
        "every chunk visits the dimensions in the same order.");
    // Folding does what this does, wherever it changes no result.
    file.find("boost-mode").ifPresent(AstraKeys::isOn);
  }

  private void memory(boolean reduces) {
    file.find("local-mem-bw")
        .filter(field -> field.number(0, 1e9) > 0)
        .ifPresent(
            field -> {
              if (!reduces) {
                keys.put("reduce_bandwidth", AstraKeys.value(field.text() + " GB/s", field));
              } else if (!Roofline.isOn(file)) {
                file.ignore(
                    "the endpoint reduces in the chip's own memory. Set machine.hbm.bandwidth.",
                    field.path());
              }
            });
    String bus = "there is no LogGP bus. --contention models the endpoint's own.";
    file.ignoreIfOn(bus, "model-shared-bus");
    file.ignore(bus, "L", "o", "g", "G", "local-reduction-delay");
    file.ignoreIfOn("collectives are always simulated.", "replay-only");
    file.ignoreIfOn("--out writes a trace.", "trace-enabled");
    file.ignoreIfOn("tensors' memory is not tracked.", "track-local-mem");
  }

  private void ignoreUnless(String key, List<String> honoured, String reason) {
    if (file.find(key)
        .filter(field -> honoured.stream().noneMatch(field.text()::equalsIgnoreCase))
        .isPresent()) {
      file.ignore(reason, key);
    }
  }

  private void set(String key, Object value) {
    keys.put(key, new Node.Scalar(value.toString(), false, file.origin()));
  }

  private static Node list(List<String> names, Field from) {
    return new Node.Sequence(
        names.stream().map(name -> AstraKeys.value(name, from)).toList(), from.node().origin());
  }
}
