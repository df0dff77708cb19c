package io.acesim.noc.chip;

/**
 * Follows the routes of evenly spread traffic, adding up the share of it that each link carries.
 */
final class LinkShares {
  private static final int INJECTION = 0;
  private static final int EJECTION = 1;
  private static final int ALONG_X = 2;
  private static final int ALONG_Y = 4;
  private static final int LINKS_PER_NODE = 6;

  private final NodeGeometry geometry;
  private final double[] shares;

  private LinkShares(NodeGeometry geometry) {
    this.geometry = geometry;
    this.shares = new double[geometry.nodes() * LINKS_PER_NODE];
  }

  /** By link, when every source sends equally to every destination. */
  static double[] of(NodeGeometry geometry, int[] sources, int[] destinations) {
    var links = new LinkShares(geometry);
    if (sources.length > 0 && destinations.length > 0) {
      links.add(sources, destinations);
    }
    return links.shares;
  }

  private void add(int[] sources, int[] destinations) {
    for (int source : sources) {
      shares[source * LINKS_PER_NODE + INJECTION] = 1.0 / sources.length;
    }
    for (int destination : destinations) {
      shares[destination * LINKS_PER_NODE + EJECTION] = 1.0 / destinations.length;
    }
    if (geometry.isCrossbar()) {
      return;
    }
    double share = 1.0 / sources.length / destinations.length;
    int columns = geometry.columns();
    for (int source : sources) {
      for (int destination : destinations) {
        int column = destination % columns;
        addLeg(ALONG_X, source - source % columns, source % columns, column, share);
        addLeg(ALONG_Y, column, source / columns, destination / columns, share);
      }
    }
  }

  private void addLeg(int axis, int firstNode, int from, int to, double share) {
    int size = axis == ALONG_X ? geometry.columns() : geometry.rows();
    int stride = axis == ALONG_X ? 1 : geometry.columns();
    int steps = geometry.steps(from, to, size);
    int ways = geometry.isTie(steps, size) ? 2 : 1;
    for (int way = 0; way < ways; way++, steps = -steps) {
      for (int step = 0; step != steps; step += Integer.signum(steps)) {
        int node = firstNode + stride * Math.floorMod(from + step, size);
        shares[node * LINKS_PER_NODE + axis + (steps < 0 ? 1 : 0)] += share / ways;
      }
    }
  }
}
