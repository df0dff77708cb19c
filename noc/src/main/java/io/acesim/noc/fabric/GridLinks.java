package io.acesim.noc.fabric;

import io.acesim.core.Parallel;
import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.Topology;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The links of a grid of dimensions. A rank owns the links that leave it and the one that reaches
 * it from a switch; a shared link belongs to the first rank that shares it. Routes take the
 * dimensions in order, innermost first, and the shorter way round a ring.
 */
final class GridLinks implements Links {
  private final Dimension[] dimensions;
  private final int[] strides;
  private final int[] firstPort;
  private final int[] dimensionOfPort;

  GridLinks(Topology topology) {
    dimensions = topology.dimensions().toArray(Dimension[]::new);
    strides = IntStream.rangeClosed(0, dimensions.length).map(topology::stride).toArray();
    firstPort = new int[dimensions.length + 1];
    for (int d = 0; d < dimensions.length; d++) {
      firstPort[d + 1] = firstPort[d] + ports(dimensions[d]);
    }
    dimensionOfPort = new int[firstPort[dimensions.length]];
    for (int d = 0; d < dimensions.length; d++) {
      Arrays.fill(dimensionOfPort, firstPort[d], firstPort[d + 1], d);
    }
  }

  /** A switch's ports come in pairs, up and then down: the rank's own, then one for each tier. */
  static int ports(Dimension dimension) {
    return dimension.wiring() == Dimension.Wiring.FULL
        ? dimension.size() - 1
        : 2 + 2 * dimension.tiers().size();
  }

  @Override
  public int ports() {
    return dimensionOfPort.length;
  }

  @Override
  public int dimensionOf(int link) {
    return dimensionOfPort[link % ports()];
  }

  @Override
  public double bytesPerSecond(int link) {
    Dimension dimension = dimensions[dimensionOf(link)];
    double rate = dimension.bytesPerSecond();
    for (int tier = 0; tier < level(link); tier++) {
      rate *= dimension.tiers().get(tier).size() / dimension.tiers().get(tier).taper();
    }
    return rate;
  }

  /** The way up to a switch bears the latency of the way down too. */
  @Override
  public long latencyPs(int link) {
    Dimension dimension = dimensions[dimensionOf(link)];
    if (isSwitched(link) && portInDimension(link) % 2 == 1) {
      return 0;
    }
    return level(link) == 0
        ? dimension.latencyPs()
        : dimension.tiers().get(level(link) - 1).latencyPs();
  }

  @Override
  public boolean leadsToSwitch(int link) {
    return isSwitched(link) && portInDimension(link) != 1;
  }

  @Override
  public String describe(int link) {
    String kind = level(link) == 0 ? "links" : "uplinks of tier " + (level(link) - 1);
    return "the fabric's " + kind + " in dimension " + dimensionOf(link);
  }

  @Override
  public long route(int from, int to, boolean downward, IntConsumer links) {
    // Setting up a large machine is mostly routing, so this is where it can be stopped.
    Parallel.stopIfInterrupted("result");
    long latencyPs = 0;
    int at = from;
    for (int d = firstDimension(from, to); d < dimensions.length; d++) {
      int size = dimensions[d].size();
      int here = at / strides[d] % size;
      int there = to / strides[d] % size;
      if (here == there) {
        continue;
      }
      int lineStart = at - here * strides[d];
      int ahead = Math.floorMod(there - here, size);
      if (dimensions[d].wiring() == Dimension.Wiring.SWITCH) {
        latencyPs += crossSwitches(d, lineStart, here, there, links);
      } else if (dimensions[d].wiring() == Dimension.Wiring.FULL) {
        links.accept(at * ports() + firstPort[d] + ahead - 1);
        latencyPs += dimensions[d].latencyPs();
      } else {
        boolean up =
            dimensions[d].wiring() == Dimension.Wiring.MESH
                ? there > here
                : 2 * ahead < size || (2 * ahead == size && !downward);
        int hops = up ? ahead : size - ahead;
        int port = firstPort[d] + (up ? 0 : 1);
        if (links instanceof PortCounts counts) {
          counts.add(port, hops);
        } else {
          for (int hop = 0, coordinate = here; hop < hops; hop++) {
            links.accept((lineStart + coordinate * strides[d]) * ports() + port);
            coordinate += up ? 1 : -1;
            coordinate = coordinate == size ? 0 : coordinate < 0 ? size - 1 : coordinate;
          }
        }
        latencyPs += hops * dimensions[d].latencyPs();
      }
      at = lineStart + there * strides[d];
      // A shared link delivers to any of its ranks.
      int sharers = dimensions[d].ranksPerLink();
      at += to % sharers - at % sharers;
    }
    return latencyPs;
  }

  /** Inner dimensions are skipped where a shared link of an outer one joins all their ranks. */
  private int firstDimension(int from, int to) {
    int first = 0;
    for (int d = 1; d < dimensions.length; d++) {
      int sharers = dimensions[d].ranksPerLink();
      if (sharers > 1 && (from / strides[d] - to / strides[d]) % dimensions[d].size() != 0) {
        while (first < d && sharers % strides[first + 1] == 0) {
          first++;
        }
      }
    }
    return first;
  }

  /** Climbs to the lowest switch above both places, and comes down again. */
  private long crossSwitches(int d, int lineStart, int here, int there, IntConsumer links) {
    Dimension dimension = dimensions[d];
    int base = lineStart - lineStart % dimension.ranksPerLink();
    long latencyPs = dimension.latencyPs();
    links.accept((base + here * strides[d]) * ports() + firstPort[d]);
    int level = 0;
    int span = 1;
    for (; level < dimension.tiers().size(); level++) {
      long wider = (long) span * dimension.tiers().get(level).size();
      if (here / wider == there / wider) {
        break;
      }
      span = (int) wider;
      latencyPs += dimension.tiers().get(level).latencyPs();
      links.accept(
          (base + (here - here % span) * strides[d]) * ports() + firstPort[d] + 2 * level + 2);
    }
    for (; level > 0; span /= dimension.tiers().get(--level).size()) {
      links.accept(
          (base + (there - there % span) * strides[d]) * ports() + firstPort[d] + 2 * level + 1);
    }
    links.accept((base + there * strides[d]) * ports() + firstPort[d] + 1);
    return latencyPs;
  }

  private boolean isSwitched(int link) {
    return dimensions[dimensionOf(link)].wiring() == Dimension.Wiring.SWITCH;
  }

  private int portInDimension(int link) {
    return link % ports() - firstPort[dimensionOf(link)];
  }

  /** 0 for a rank's own link, 1 for the uplink of the lowest tier, and so on. */
  private int level(int link) {
    return isSwitched(link) ? portInDimension(link) / 2 : 0;
  }
}
