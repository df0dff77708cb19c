package io.acesim.simulator.placement;

import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.GroupShape;
import io.acesim.noc.fabric.Fabric;
import io.acesim.noc.fabric.PortCounts;
import java.util.List;

/**
 * Routes a transfer from every member of a sub-grid to every other, without visiting each pair.
 * Routes take the dimensions in order, so every line of an axis carries the pairs of its own
 * places, each as many times as there are such lines.
 *
 * @param uniform whether the first member's ports stand for everyone's
 */
record AllPairs(Fabric fabric, List<Integer> ranks, GroupShape shape, boolean uniform) {
  /** A shared link also moves a route along the inner dimensions. */
  boolean applies() {
    return shape.courses().stream().noneMatch(course -> course.wiring() == Dimension.Wiring.GRAPH)
        && fabric.topology().dimensions().stream().allMatch(each -> each.ranksPerLink() == 1);
  }

  /** Adds {@code share} for each pair to its links, and returns the longest route's latency. */
  long route(double share, int direction, boolean downward, LinkLoads loads) {
    long latencyPs = 0;
    for (int axis = 0; axis < shape.axes().size(); axis++) {
      int places = shape.axes().get(axis);
      int stride = shape.stride(axis);
      int lines = ranks.size() / places;
      var line = new LinkLoads(fabric);
      latencyPs += routeFirstLine(places, stride, downward, line);
      for (int index = 0; index < (uniform ? 1 : lines); index++) {
        int firstSender = index / stride * stride * places;
        int shift = (ranks.get(firstSender + index % stride) - ranks.get(0)) * fabric.ports();
        for (LinkLoads.Load pairs : line.all()) {
          loads.carry(firstSender + pairs.sender, direction, pairs.upward * lines * share);
          loads.accept(pairs.link + shift);
        }
      }
    }
    return latencyPs;
  }

  /** Counts the pairs on each link, and returns the longest route's latency. */
  private long routeFirstLine(int places, int stride, boolean downward, LinkLoads pairs) {
    var ports = new PortCounts(fabric);
    long latencyPs = 0;
    for (int from = 0; from < (uniform ? 1 : places * stride); from += stride) {
      pairs.carry(from, 0, 1);
      for (int to = 0; to < places * stride; to += stride) {
        latencyPs =
            Math.max(
                latencyPs,
                fabric.route(ranks.get(from), ranks.get(to), downward, uniform ? ports : pairs));
      }
    }
    for (int port = 0; port < fabric.ports(); port++) {
      if (ports.of(port) > 0) {
        pairs.carry(0, 0, (double) ports.of(port));
        pairs.accept(ranks.get(0) * fabric.ports() + port);
      }
    }
    return latencyPs;
  }
}
