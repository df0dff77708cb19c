package io.acesim.core.plugin;

/**
 * What starting and signalling cost an endpoint. Times are latencies: other chunks move meanwhile.
 *
 * @param startPs once for each collective
 * @param commandPs for each peer that a step sends to, one after another
 * @param signalPs from a step's data arriving until the receiver acts on it
 * @param network what is added where a collective leaves the fabric's first dimension
 */
public record Control(long startPs, long commandPs, long signalPs, Network network, Wire wire) {
  /** Nothing costs anything. */
  public static final Control FREE = new Control(0, 0, 0);

  /**
   * The costs of leaving a node.
   *
   * @param startPs once for each collective
   * @param proxyPs for each peer in another node that a step sends to, one after another
   */
  public record Network(long startPs, long proxyPs) {}

  /**
   * The protocol on the links.
   *
   * @param payloadShare of the bytes sent, the rest being flags
   * @param nodeLinkShare of a node link's payload rate that its packets attain
   * @param fenceCrossings of its route that a step waits for, beyond its data's own
   * @param awaitsDelivery whether a step also waits until the member's earlier sends have arrived
   */
  public record Wire(
      double payloadShare, double nodeLinkShare, int fenceCrossings, boolean awaitsDelivery) {
    /** Full packets, each its own signal. */
    public static final Wire PLAIN = new Wire(1, 1, 0, false);

    public Wire {
      if (!(payloadShare > 0 && payloadShare <= 1 && nodeLinkShare > 0 && nodeLinkShare <= 1)
          || fenceCrossings < 0) {
        throw new IllegalArgumentException("shares lie in (0, 1], and crossings are not negative");
      }
    }
  }

  public Control {
    if (startPs < 0
        || commandPs < 0
        || signalPs < 0
        || network.startPs < 0
        || network.proxyPs < 0) {
      throw new IllegalArgumentException("a control cost cannot be negative");
    }
  }

  /** Costs that are the same inside and between nodes, on a plain wire. */
  public Control(long startPs, long commandPs, long signalPs) {
    this(startPs, commandPs, signalPs, new Network(0, 0), Wire.PLAIN);
  }

  /** The same, taking {@code ps} longer to start. */
  public Control startingLater(long ps) {
    return new Control(startPs + ps, commandPs, signalPs, network, wire);
  }

  /**
   * What {@code steps} in a row add to their data's time.
   *
   * @param peers summed over the steps, as are {@code networkPeers} and {@code routePs}
   * @param routePs the one-way latency to a step's furthest peer
   */
  public double delayPs(int steps, double peers, double networkPeers, double routePs) {
    return (double) steps * signalPs
        + peers * commandPs
        + networkPeers * network.proxyPs
        + wire.fenceCrossings * routePs;
  }
}
