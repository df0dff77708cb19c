package io.acesim.noc.chip;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives each compute unit, cache slice (with its memory controller) and fabric-interface port a
 * node of its own, each kind spread evenly over the rows and columns.
 */
public final class ChipLayout {
  /** The units' part in the mixes of traffic for which the busiest link is sought. */
  private static final double[] UNIT_WEIGHTS = {1 - 1e-6, 1e-6, 2.0 / 3, 1.0 / 3};

  private final NocConfig config;
  private final NodeGeometry geometry;
  private final int[] unitNodes;
  private final int[] sliceNodes;
  private final int[] interfaceNodes;

  public ChipLayout(NocConfig config, int units, int slices, int interfacePorts) {
    NocConfig.requireWithin("compute units", units, 1, NodeGeometry.MAX_NODES);
    NocConfig.requireWithin("cache slices", slices, 1, NodeGeometry.MAX_NODES);
    NocConfig.requireWithin("interface ports", interfacePorts, 0, NodeGeometry.MAX_NODES);
    this.config = config;
    geometry = NodeGeometry.fitting(config.topology(), units + slices + interfacePorts);
    boolean[] taken = new boolean[geometry.nodes()];
    sliceNodes = spread(slices, taken);
    interfaceNodes = spread(interfacePorts, taken);
    unitNodes = spread(units, taken);
  }

  public NocConfig config() {
    return config;
  }

  /** The network's size, with any nodes that only fill the grid. */
  public int nodes() {
    return geometry.nodes();
  }

  public int units() {
    return unitNodes.length;
  }

  public int slices() {
    return sliceNodes.length;
  }

  public int interfacePorts() {
    return interfaceNodes.length;
  }

  public int unitNode(int unit) {
    return unitNodes[unit];
  }

  public int sliceNode(int slice) {
    return sliceNodes[slice];
  }

  public int interfaceNode(int port) {
    return interfaceNodes[port];
  }

  /** The mean unloaded one-way latency of a one-flit packet between a unit and a slice. */
  public double meanLatencyCycles() {
    if (geometry.isCrossbar()) {
      return config.unloadedCycles(1, 1, 1);
    }
    long routers = 0;
    for (int unit : unitNodes) {
      for (int slice : sliceNodes) {
        routers += geometry.routersVisited(unit, slice);
      }
    }
    long pairs = (long) units() * slices();
    return (double) config.unloadedCycles(pairs, routers, pairs) / pairs;
  }

  /**
   * At most eight links, injection and ejection included, that limit the flow of data: on each of
   * the two networks, the busiest under units alone, the interface alone, and two mixes of them.
   */
  public List<LinkLoad> busiestLinks() {
    List<LinkLoad> links = new ArrayList<>();
    double[] unitReads = LinkShares.of(geometry, sliceNodes, unitNodes);
    double[] interfaceReads = LinkShares.of(geometry, sliceNodes, interfaceNodes);
    for (int link : busiest(unitReads, interfaceReads)) {
      links.add(new LinkLoad(unitReads[link], 0, interfaceReads[link], 0));
    }
    double[] unitWrites = LinkShares.of(geometry, unitNodes, sliceNodes);
    double[] interfaceWrites = LinkShares.of(geometry, interfaceNodes, sliceNodes);
    for (int link : busiest(unitWrites, interfaceWrites)) {
      links.add(new LinkLoad(0, unitWrites[link], 0, interfaceWrites[link]));
    }
    return List.copyOf(links);
  }

  private static Set<Integer> busiest(double[] unitShares, double[] interfaceShares) {
    Set<Integer> links = new LinkedHashSet<>();
    for (double weight : UNIT_WEIGHTS) {
      int busiest = 0;
      double most = 0;
      for (int link = 0; link < unitShares.length; link++) {
        double load = weight * unitShares[link] + (1 - weight) * interfaceShares[link];
        if (load > most * (1 + 1e-12)) {
          most = load;
          busiest = link;
        }
      }
      links.add(busiest);
    }
    return links;
  }

  /** Takes free nodes at even intervals, moving along a row to a column that has had fewer. */
  private int[] spread(int count, boolean[] taken) {
    int[] free = new int[taken.length];
    int freeCount = 0;
    for (int node = 0; node < taken.length; node++) {
      if (!taken[node]) {
        free[freeCount++] = node;
      }
    }
    int columns = geometry.columns();
    int[] inColumn = new int[columns];
    int[] nodes = new int[count];
    for (int i = 0; i < count; i++) {
      int ideal = free[(2 * i + 1) * freeCount / (2 * count)];
      int rowStart = ideal - ideal % columns;
      int column =
          geometry.rows() == 1 ? ideal : emptiestColumn(rowStart, ideal % columns, inColumn, taken);
      inColumn[column]++;
      nodes[i] = rowStart + column;
      taken[nodes[i]] = true;
    }
    return nodes;
  }

  private static int emptiestColumn(int rowStart, int ideal, int[] inColumn, boolean[] taken) {
    int best = ideal;
    int leastCost = Integer.MAX_VALUE;
    for (int column = 0; column < inColumn.length; column++) {
      int cost = inColumn[column] * inColumn.length + Math.abs(column - ideal);
      if (!taken[rowStart + column] && cost < leastCost) {
        leastCost = cost;
        best = column;
      }
    }
    return best;
  }
}
