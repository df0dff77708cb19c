package io.acesim.validation.soak;

import io.acesim.core.Time;
import io.acesim.core.input.Documents;
import io.acesim.core.topology.Dimension;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The keys of {@code machine.fabric} for a grid or a graph, and the links that they describe. */
final class RandomFabric {
  private final SeededRandom random;
  private final Map<String, Object> keys = new LinkedHashMap<>();
  private final double efficiency;
  private final ReferenceFabric wiring;

  /** The switch of the first dimension that each rank hangs from, if it has one. */
  private final Map<Integer, Integer> nodeSwitches = new HashMap<>();

  RandomFabric(SeededRandom random, int mostRanks) {
    this.random = random;
    efficiency = random.pick(1.0, 0.94, 0.7);
    keys.put("efficiency", efficiency);

    if (random.oneIn(7)) {
      wiring = new ReferenceFabric(random.between(2, Math.min(12, mostRanks)));
      graph();
      return;
    }
    var sizes = new ArrayList<Integer>();
    int ranks = 1;
    for (int left = random.between(1, 3); left > 0; left--) {
      int size = random.between(left == 1 && ranks == 1 ? 2 : 1, Math.min(9, mostRanks / ranks));
      sizes.add(size);
      ranks *= size;
    }
    if (sizes.size() > 1) {
      keys.put("network_efficiency", efficiency);
    }
    wiring = new ReferenceFabric(ranks);
    grid(sizes);
  }

  Map<String, Object> keys() {
    return keys;
  }

  ReferenceFabric wiring() {
    return wiring;
  }

  boolean startsWithSwitch() {
    return !nodeSwitches.isEmpty();
  }

  private void grid(List<Integer> sizes) {
    var dimensions = new ArrayList<Map<String, Object>>();
    int stride = 1;
    for (int size : sizes) {
      dimensions.add(dimension(size, stride, dimensions.isEmpty()));
      stride *= size;
    }
    keys.put("dimensions", dimensions);
    int node = sizes.get(0);
    if (node > 1 && random.oneIn(5)) {
      int lower = node * random.between(0, wiring.ranks() / node - 1) + random.between(0, node - 2);
      int from = lower + random.between(0, 1);
      int to = 2 * lower + 1 - from;
      int gigabytes = random.pick(1, 10);
      keys.put(
          "links",
          List.of(Documents.map("from", from, "to", to, "bandwidth", gigabytes + " GB/s")));
      wiring.slow(from, nodeSwitches.getOrDefault(from, to), bytesPerPs(gigabytes));
    }
  }

  private Map<String, Object> dimension(int size, int stride, boolean first) {
    String topology = random.pick("ring", "ring", "switch", "switch", "full", "mesh");
    int gigabytes = first ? random.pick(50, 200, 450) : random.pick(12, 25, 50);
    int latencyNs = random.pick(0, 70, 500, 2000);
    Map<String, Object> dimension =
        Documents.map(
            "topology",
            topology,
            "size",
            size,
            "bandwidth",
            gigabytes + " GB/s",
            "latency",
            latencyNs + " ns");
    boolean switched = topology.equals("switch");
    int sharers = switched && random.oneIn(3) ? random.divisorOf(stride) : 1;
    var tiers = new ArrayList<Dimension.Tier>();
    while (switched && tiers.size() < 2 && random.oneIn(3)) {
      tiers.add(new Dimension.Tier(random.between(2, 3), random.between(1, 4), latencyNs * 1000L));
    }
    if (switched) {
      dimension.put("ranks_per_link", sharers);
      dimension.put(
          "tiers",
          tiers.stream()
              .map(
                  tier ->
                      Documents.map(
                          "size", tier.size(), "taper", tier.taper(), "latency", latencyNs + " ns"))
              .toList());
    }
    for (int start = 0; start < wiring.ranks(); start += sharers) {
      if (start / stride % size == 0) {
        List<Integer> line =
            IntStream.iterate(start, rank -> rank + stride).limit(size).boxed().toList();
        if (!switched) {
          direct(topology, line, bytesPerPs(gigabytes), latencyNs * 1000L);
        } else {
          List<Integer> leaves = line.stream().map(rank -> sharedLink(rank, sharers)).toList();
          tree(leaves, tiers, bytesPerPs(gigabytes), latencyNs * 1000L, first);
        }
      }
    }
    return dimension;
  }

  private void direct(String topology, List<Integer> line, double bytesPerPs, long latencyPs) {
    for (int place = 0; place < line.size(); place++) {
      int reach = topology.equals("full") ? line.size() : Math.min(line.size(), place + 2);
      for (int other = place + 1; other < reach; other++) {
        wiring.join(line.get(place), line.get(other), bytesPerPs, latencyPs);
      }
    }
    if (topology.equals("ring")) {
      wiring.join(line.get(line.size() - 1), line.get(0), bytesPerPs, latencyPs);
    }
  }

  /** The node at the near end of a link that {@code sharers} ranks share. */
  private int sharedLink(int first, int sharers) {
    if (sharers == 1) {
      return first;
    }
    List<Integer> ranks = IntStream.range(first, first + sharers).boxed().toList();
    int nic = wiring.addSwitch(ranks);
    ranks.forEach(rank -> wiring.join(rank, nic, Double.POSITIVE_INFINITY, 0));
    return nic;
  }

  private void tree(
      List<Integer> nodes,
      List<Dimension.Tier> tiers,
      double bytesPerPs,
      long latencyPs,
      boolean nodeLevel) {
    int width = tiers.isEmpty() ? nodes.size() : tiers.get(0).size();
    var switches = new ArrayList<Integer>();
    for (int first = 0; first < nodes.size(); first += width) {
      List<Integer> beneath = nodes.subList(first, Math.min(nodes.size(), first + width));
      int above = wiring.addSwitch(beneath);
      switches.add(above);
      for (int node : beneath) {
        wiring.join(node, above, bytesPerPs, latencyPs);
        if (nodeLevel) {
          nodeSwitches.put(node, above);
        }
      }
    }
    if (!tiers.isEmpty()) {
      tree(
          switches,
          tiers.subList(1, tiers.size()),
          bytesPerPs * width / tiers.get(0).taper(),
          latencyPs,
          false);
    }
  }

  /** A one-way cycle through all nodes, so that each can reach each, and more links at random. */
  private void graph() {
    int nodes = wiring.ranks() + random.between(0, 3);
    IntStream.range(wiring.ranks(), nodes)
        .forEach(unused -> wiring.addSwitch(random.some(2, wiring.ranks())));
    List<Integer> cycle = random.some(nodes, nodes);
    var ends = new LinkedHashSet<List<Integer>>();
    IntStream.range(0, nodes)
        .forEach(place -> ends.add(List.of(cycle.get(place), cycle.get((place + 1) % nodes))));
    IntStream.range(0, random.between(0, 3 * nodes))
        .forEach(unused -> ends.add(random.some(2, nodes)));
    var entries = new ArrayList<Map<String, Object>>();
    for (List<Integer> pair : ends) {
      int gigabytes = random.pick(8, 25, 100);
      int latencyNs = random.pick(50, 1000);
      wiring
          .links()
          .add(
              new ReferenceFabric.Link(
                  pair.get(0), pair.get(1), bytesPerPs(gigabytes), latencyNs * 1000L));
      entries.add(
          Documents.map(
              "from",
              name(pair.get(0)),
              "to",
              name(pair.get(1)),
              "bandwidth",
              gigabytes + " GB/s",
              "latency",
              latencyNs + " ns"));
    }
    keys.put("graph", entries);
  }

  private Object name(int node) {
    return node < wiring.ranks() ? node : "switch" + node;
  }

  private double bytesPerPs(int gigabytesPerSecond) {
    return efficiency * gigabytesPerSecond * 1e9 / Time.PS_PER_SECOND;
  }
}
