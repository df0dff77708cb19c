package io.acesim.validation.soak;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * A fabric as plain links, drawn apart from the simulator's own so that it can judge it. Nodes are
 * numbered from 0: the ranks, and then the switches.
 */
final class ReferenceFabric {
  /** One direction, with its rate in payload. */
  record Link(int from, int to, double bytesPerPs, long latencyPs) {}

  private final int ranks;
  private final List<Link> links = new ArrayList<>();
  private final List<BitSet> ranksBySwitch = new ArrayList<>();

  ReferenceFabric(int ranks) {
    this.ranks = ranks;
  }

  int ranks() {
    return ranks;
  }

  List<Link> links() {
    return links;
  }

  /** Adds a switch that serves these nodes, and returns its number. */
  int addSwitch(Collection<Integer> beneath) {
    var served = new BitSet();
    for (int node : beneath) {
      if (node < ranks) {
        served.set(node);
      } else {
        served.or(ranksBySwitch.get(node - ranks));
      }
    }
    ranksBySwitch.add(served);
    return ranks + ranksBySwitch.size() - 1;
  }

  void join(int one, int other, double bytesPerPs, long latencyPs) {
    links.add(new Link(one, other, bytesPerPs, latencyPs));
    links.add(new Link(other, one, bytesPerPs, latencyPs));
  }

  /** Changes every link from one node to another. */
  void slow(int from, int to, double bytesPerPs) {
    links.replaceAll(
        link ->
            link.from() == from && link.to() == to
                ? new Link(from, to, bytesPerPs, link.latencyPs())
                : link);
  }

  /** No byte gets from one rank to another sooner. */
  long leastLatencyPs() {
    return links.stream()
        .filter(link -> Double.isFinite(link.bytesPerPs()))
        .mapToLong(Link::latencyPs)
        .min()
        .orElse(0);
  }

  /** Around each rank, each switch's ranks, and each run of ranks from the first. */
  List<Cut> cuts() {
    var insides = new LinkedHashSet<>(ranksBySwitch);
    for (int rank = 0; rank < ranks; rank++) {
      var single = new BitSet();
      single.set(rank);
      var run = new BitSet();
      run.set(0, rank + 1);
      insides.addAll(List.of(single, run));
    }
    return insides.stream()
        .filter(inside -> inside.cardinality() < ranks)
        .map(this::around)
        .toList();
  }

  private Cut around(BitSet inside) {
    var nodes = (BitSet) inside.clone();
    for (int index = 0; index < ranksBySwitch.size(); index++) {
      nodes.set(ranks + index, ranksBySwitch.get(index).stream().allMatch(inside::get));
    }
    double out = 0;
    double in = 0;
    for (Link link : links) {
      out += nodes.get(link.from()) && !nodes.get(link.to()) ? link.bytesPerPs() : 0;
      in += nodes.get(link.to()) && !nodes.get(link.from()) ? link.bytesPerPs() : 0;
    }
    return new Cut(inside, out, in);
  }
}
