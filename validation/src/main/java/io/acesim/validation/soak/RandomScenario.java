package io.acesim.validation.soak;

import io.acesim.aceengine.algorithm.Directions;
import io.acesim.aceengine.algorithm.Hierarchy;
import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Catalog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All that a seed stands for: a machine, a fabric, an endpoint, an algorithm and a workload. */
public final class RandomScenario {
  /** Seeds that are a multiple of this run at the cycle fidelity. */
  static final int CYCLE_EVERY = 20;

  private final SeededRandom random;
  private final boolean cycle;
  private final RandomFabric fabric;
  private final RandomWorkload workload;
  private final String yaml;

  public RandomScenario(long seed) {
    random = new SeededRandom(seed);
    cycle = seed % CYCLE_EVERY == 0;
    fabric = new RandomFabric(random, cycle ? 8 : random.pick(12, 24, 64));
    workload =
        new RandomWorkload(random, fabric.wiring().ranks(), cycle ? 60_000 : 100_000_000, !cycle);
    Map<String, Object> collectives = collectives();
    yaml =
        Documents.yaml(
            Documents.map(
                "machine",
                machine(collectives),
                "collectives",
                collectives,
                "workload",
                workload.keys(),
                "overlap",
                !random.oneIn(6),
                "fidelity",
                cycle ? "cycle" : "flow"));
  }

  /** A scenario file that {@code acesim run} takes. */
  public String yaml() {
    return yaml;
  }

  boolean cycle() {
    return cycle;
  }

  ReferenceFabric wiring() {
    return fabric.wiring();
  }

  RandomWorkload workload() {
    return workload;
  }

  private Map<String, Object> collectives() {
    var algorithms = new ArrayList<>(Catalog.algorithms().keySet());
    if (!fabric.startsWithSwitch()) {
      algorithms.remove("nvls");
    }
    Map<String, Object> keys =
        Documents.map(
            "algorithm",
            random.oneIn(4) ? "auto" : random.pickFrom(algorithms),
            "order",
            random.pick("lifo", "fifo"));
    sometimes(keys, "hierarchy", Names.of(random.pick(Hierarchy.values())));
    sometimes(keys, "directions", Names.of(random.pick(Directions.values())));
    sometimes(keys, "protocol", random.pick("ll", "ll128", "simple"));
    // Small chunks let the small buffers at cycle fill the endpoint's queues.
    keys.put(
        "chunk",
        cycle
            ? random.pick("1 KiB", "4 KiB", "64 KiB")
            : random.pick("16 KiB", "64 KiB", "64 KiB"));
    sometimes(keys, "message", random.pick("2 KiB", "64 KiB"));
    if (random.oneIn(10)) {
      keys.put(
          "per_dimension",
          Documents.map(
              Names.of(random.pick(CollectiveKind.values())),
              Stream.generate(
                      () ->
                          random.pick("ring", "direct", "halving-doubling", "double-tree", "line"))
                  .limit(3)
                  .toList()));
    }
    if (random.oneIn(8)) {
      keys.putAll(
          Documents.map(
              "splits",
              random.between(1, 5),
              "active_splits",
              random.between(1, 3),
              "endpoint_delay",
              random.pick("0 ns", "10 ns")));
    }
    return keys;
  }

  private Map<String, Object> machine(Map<String, Object> collectives) {
    String preset =
        random.oneIn(2)
            ? "ace-2021"
            : random.pick(
                "dgx2-v100", "dgx-a100", "dgx-h100", "dgx-b200", "mi300x", "tpu-v3", "tpu-v4");
    Map<String, Object> endpoint =
        Documents.map("kind", random.pickFrom(Catalog.endpoints().keySet()));
    sometimes(
        endpoint,
        "sram",
        random.pick(
            cycle && "1 KiB".equals(collectives.get("chunk")) ? "16 KiB" : "1 MiB", "16 MiB"));
    if (random.oneIn(5)) {
      // That split needs much room where links differ, and rightly refuses less.
      endpoint.putAll(
          Documents.map(
              "sram_split",
              "paper",
              "sram",
              String.valueOf(collectives.get("chunk")).replace("KiB", "MiB")));
    }
    sometimes(endpoint, "fsms", random.pick(5, 8, 64));
    sometimes(endpoint, "staging", "128 KiB");
    sometimes(endpoint, "copy_engines", 1);

    if (!preset.startsWith("tpu")) {
      sometimes(endpoint, "sms", random.pick(1, 2, 24));
      sometimes(endpoint, "reserve_sms", true);
    }
    if (collectives.containsKey("splits") || random.oneIn(6)) {
      endpoint.put("library", "none");
    }
    if (endpoint.containsKey("library") || preset.equals("ace-2021") || preset.startsWith("tpu")) {
      collectives.remove("protocol");
    }
    boolean onOwnUnits =
        "sm".equals(endpoint.get("kind"))
            && !endpoint.containsKey("library")
            && !preset.equals("ace-2021")
            && !preset.startsWith("tpu");
    if (onOwnUnits) {
      // A library cuts and stages collectives by its own rules.
      collectives.keySet().removeAll(List.of("chunk", "hierarchy", "directions"));
      endpoint.remove("staging");
      // The paper's split was sized by the chunk.
      endpoint.keySet().removeAll(List.of("sram", "sram_split"));
      sometimes(endpoint, "library", "nccl-symmetric");
    }
    var hbm =
        Documents.map("arbitration", random.pick("shared", "shared", "partitioned", "priority"));
    if (!Catalog.arbiters().isEmpty()) {
      sometimes(hbm, "arbitration", random.pickFrom(Catalog.arbiters().keySet()));
    }
    if ("priority".equals(hbm.get("arbitration"))) {
      hbm.put("priority", random.pick("compute", "communication"));
    } else if ("partitioned".equals(hbm.get("arbitration"))) {
      endpoint.put("hbm_bandwidth", "128 GB/s");
      sometimes(endpoint, "hbm_budget", "reads-and-writes");
    }
    var links = new LinkedHashMap<>(fabric.keys());
    if ("nvls".equals(collectives.get("algorithm"))) {
      links.put("switch_reduction", 0.8);
    }
    Map<String, Object> machine =
        Documents.map("preset", preset, "endpoint", endpoint, "hbm", hbm, "fabric", links);
    if (preset.equals("ace-2021")) {
      sometimes(machine, "noc", Documents.map("topology", random.pick("mesh", "torus", "ring")));
    }
    if (random.oneIn(5)) {
      int ranks = wiring().ranks();
      Map<String, Object> unlike =
          random.pickFrom(
              List.of(
                  Documents.map("slowdown", 1.3),
                  Documents.map("preset", "dgx-a100", "endpoint", Documents.map("library", "none")),
                  Documents.map(
                      "endpoint",
                      Documents.map("kind", random.pickFrom(Catalog.endpoints().keySet())))));
      unlike.put("ranks", random.some(random.oneIn(2) ? 1 : random.between(1, ranks), ranks));
      machine.put("unlike", List.of(unlike));
    }
    machine.putAll(RandomChip.keys(random));
    sometimes(
        endpoint,
        "control",
        Documents.map(
            random.pick("sm", "dma", "ace"), Documents.map("signal", "2 us", "command", "100 ns")));
    return machine;
  }

  private void sometimes(Map<String, Object> keys, String key, Object value) {
    if (random.oneIn(5)) {
      keys.put(key, value);
    }
  }
}
