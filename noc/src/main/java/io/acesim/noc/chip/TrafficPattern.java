package io.acesim.noc.chip;

import java.util.SplittableRandom;

/**
 * The synthetic traffic of Dally and Towles, Principles and Practices of Interconnection Networks.
 */
public enum TrafficPattern {
  /** Any node, the source included. */
  UNIFORM,
  /** With the nodes read as a square, (x, y) sends to (y, x). */
  TRANSPOSE,
  /** The node as far from the last as the source is from the first. */
  BIT_COMPLEMENT,
  /** One step up in every dimension, wrapping round. */
  NEIGHBOUR,
  /** Uniform, with an added weight of a quarter of the nodes on node 0. */
  HOTSPOT;

  int destination(NodeGeometry geometry, int source, SplittableRandom random) {
    int nodes = geometry.nodes();
    int columns = geometry.columns();
    return switch (this) {
      case UNIFORM -> random.nextInt(nodes);
      case TRANSPOSE -> {
        int side = (int) Math.sqrt(nodes);
        yield source / side + source % side * side;
      }
      case BIT_COMPLEMENT -> nodes - 1 - source;
      case NEIGHBOUR -> (source + 1) % columns + (source / columns + 1) % geometry.rows() * columns;
      case HOTSPOT -> Math.max(0, random.nextInt(nodes + nodes / 4) - nodes / 4);
    };
  }
}
