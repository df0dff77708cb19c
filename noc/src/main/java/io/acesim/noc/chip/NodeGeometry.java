package io.acesim.noc.chip;

/**
 * Where the nodes are: node = x + columns * y. A ring or a crossbar is one row. Routes go along x,
 * then along y, the shorter way round where links wrap.
 */
record NodeGeometry(NocTopology topology, int columns, int rows) {
  static final int MAX_NODES = 4096;

  /** The squarest grid that holds the nodes; its last row may have some to spare. */
  static NodeGeometry fitting(NocTopology topology, int nodes) {
    NocConfig.requireWithin("nodes", nodes, 1, MAX_NODES);
    int columns =
        switch (topology) {
          case MESH, TORUS -> (int) Math.ceil(Math.sqrt(nodes));
          case RING, CROSSBAR -> nodes;
        };
    return new NodeGeometry(topology, columns, (nodes + columns - 1) / columns);
  }

  int nodes() {
    return columns * rows;
  }

  boolean isCrossbar() {
    return topology == NocTopology.CROSSBAR;
  }

  int routersVisited(int source, int destination) {
    if (isCrossbar()) {
      return 1;
    }
    return 1
        + Math.abs(steps(source % columns, destination % columns, columns))
        + Math.abs(steps(source / columns, destination / columns, rows));
  }

  /** The hops along one dimension, negative if downward. */
  int steps(int from, int to, int size) {
    int direct = to - from;
    return topology.wraps() && 2 * Math.abs(direct) > size
        ? direct - Integer.signum(direct) * size
        : direct;
  }

  /** Whether the other way round is just as short. */
  boolean isTie(int steps, int size) {
    return topology.wraps() && 2 * Math.abs(steps) == size;
  }
}
