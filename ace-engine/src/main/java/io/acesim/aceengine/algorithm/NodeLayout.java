package io.acesim.aceengine.algorithm;

import io.acesim.core.topology.Dimension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How a group's members fall into nodes, which are the fabric's first dimension, and the rings that
 * can be laid through them. Members are numbered node by node.
 *
 * @param sizes the members in each node
 * @param wiring inside a node
 */
public record NodeLayout(List<Integer> sizes, Dimension.Wiring wiring) {
  /** For {@code ranks} in ascending order. */
  public static NodeLayout of(List<Integer> ranks, Dimension node) {
    var sizes = new ArrayList<Integer>();
    for (int first = 0, next = 1; next <= ranks.size(); next++) {
      if (next == ranks.size() || ranks.get(next) / node.size() != ranks.get(first) / node.size()) {
        sizes.add(next - first);
        first = next;
      }
    }
    return new NodeLayout(List.copyOf(sizes), node.wiring());
  }

  public int nodes() {
    return sizes.size();
  }

  public int members() {
    return sizes.stream().mapToInt(Integer::intValue).sum();
  }

  /** The members of the emptiest node, and so the NICs that every node can offer. */
  public int width() {
    return Collections.min(sizes);
  }

  public boolean even() {
    return width() == Collections.max(sizes);
  }

  /** How many rings it takes to load every link alike. */
  public int mostRings() {
    int width = width();
    if (nodes() > 1) {
      return width;
    } else if (width <= 2 || wiring == Dimension.Wiring.SWITCH) {
      return 1;
    }
    return wiring == Dimension.Wiring.FULL ? 2 * (width - 1) : 2;
  }

  /**
   * The members in the order that a ring visits them. If {@code turning}, it crosses every second
   * node backwards, so that it reaches each node on the rail by which it left the last.
   */
  int[] order(int ring, boolean turning) {
    int[] order = new int[members()];
    int first = 0;
    for (int node = 0; node < nodes(); node++) {
      int size = sizes.get(node);
      for (int place = 0; place < size; place++) {
        boolean backwards = turning && node % 2 == 1;
        order[first + place] = first + inNode(ring, backwards ? size - 1 - place : place, size);
      }
      first += size;
    }
    return order;
  }

  static int[] inverse(int[] order) {
    int[] positions = new int[order.length];
    for (int position = 0; position < order.length; position++) {
      positions[order[position]] = position;
    }
    return positions;
  }

  private int inNode(int ring, int place, int size) {
    if (nodes() > 1) {
      return Math.floorMod(ring + (wiring == Dimension.Wiring.FULL ? zigzag(place) : place), size);
    } else if (wiring != Dimension.Wiring.FULL || size <= 2) {
      return ring == 0 ? place : size - 1 - place;
    }
    // Walecki's cycles, each way round, use every link of a full mesh twice.
    int along = ring < size - 1 ? place : size - 1 - place;
    return along == 0 ? size - 1 : Math.floorMod(ring + zigzag(along - 1), size - 1);
  }

  /** 0, 1, -1, 2, -2 and so on, in which no two hops have the same length. */
  private static int zigzag(int place) {
    return place % 2 == 1 ? (place + 1) / 2 : -place / 2;
  }
}
