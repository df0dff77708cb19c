package io.acesim.noc.chip;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Numbers the links and routes packets over them. A link that enters a router is numbered by that
 * router and port: from above and from below in each dimension, then from the node. Ejection links
 * come after all of those.
 */
final class NocLinks {
  private final NodeGeometry geometry;
  private final int portsPerNode;
  private final int firstEjectionLink;
  private final int allVcs;
  private final int lowerVcs;
  private final SplittableRandom coin;

  // Looked up, because dividing for them would be most of the cost of routing.
  private final int[] routerEntered;
  private final int[] x;
  private final int[] y;

  NocLinks(NodeGeometry geometry, int virtualChannels, long seed) {
    this.geometry = geometry;
    portsPerNode = geometry.isCrossbar() ? 1 : geometry.rows() == 1 ? 3 : 5;
    firstEjectionLink = geometry.nodes() * portsPerNode;
    allVcs = (int) ((1L << virtualChannels) - 1);
    lowerVcs = (1 << (virtualChannels / 2)) - 1;
    coin = new SplittableRandom(seed);
    routerEntered =
        IntStream.range(0, firstEjectionLink).map(link -> link / portsPerNode).toArray();
    x = IntStream.range(0, geometry.nodes()).map(node -> node % geometry.columns()).toArray();
    y = IntStream.range(0, geometry.nodes()).map(node -> node / geometry.columns()).toArray();
  }

  int nodes() {
    return geometry.nodes();
  }

  int links() {
    return firstEjectionLink + geometry.nodes();
  }

  int allVcs() {
    return allVcs;
  }

  int injectionLink(int node) {
    return (node + 1) * portsPerNode - 1;
  }

  int ejectionLink(int node) {
    return firstEjectionLink + node;
  }

  /** Chooses how a packet will leave the router that the link enters. */
  void route(Packets packets, int packet, int link) {
    int destination = packets.destination(packet);
    int node = portsPerNode == 1 ? destination : routerEntered[link];
    if (node == destination) {
      packets.route(packet, ejectionLink(node), allVcs);
    } else {
      routeOnward(packets, packet, node, link - node * portsPerNode);
    }
  }

  private void routeOnward(Packets packets, int packet, int node, int port) {
    int destination = packets.destination(packet);
    int columns = geometry.columns();
    boolean alongX = x[node] != x[destination];
    int dimension = alongX ? 0 : 1;
    int size = alongX ? columns : geometry.rows();
    int from = alongX ? x[node] : y[node];
    int to = alongX ? x[destination] : y[destination];
    boolean upward;
    int vcs = packets.allowedVcs(packet);
    if (port / 2 == dimension) {
      upward = port % 2 == 1;
    } else {
      int steps = geometry.steps(from, to, size);
      upward = geometry.isTie(steps, size) ? coin.nextBoolean() : steps > 0;
      vcs = vcsForDimension(to < from);
    }
    int next = upward ? (from + 1 == size ? 0 : from + 1) : (from == 0 ? size : from) - 1;
    int neighbour = node + (next - from) * (alongX ? 1 : columns);
    packets.route(packet, neighbour * portsPerNode + 2 * dimension + (upward ? 1 : 0), vcs);
  }

  /**
   * In each direction, packets that cross the wrap-around link keep to one half of the channels and
   * the rest to the other. Neither kind goes all the way round, so waiting cannot form a circle.
   */
  private int vcsForDimension(boolean toLowerPosition) {
    if (!geometry.topology().wraps()) {
      return allVcs;
    }
    return toLowerPosition ? allVcs & ~lowerVcs : lowerVcs;
  }
}
