package io.acesim.noc.chip;

import io.acesim.core.InputException;
import io.acesim.core.Names;

/**
 * An on-chip network. Every link carries one flit a cycle each way.
 *
 * @param virtualChannels on each router input
 * @param bufferFlits the private buffer of each virtual channel
 * @param routerCycles a head flit's time in an empty router: 4 has a stage each for routing,
 *     channel allocation, switch allocation and traversal; 3 routes a hop ahead; 2 also allocates
 *     the switch speculatively; more than 4 lengthens the traversal
 * @param linkCycles from one router to the next, for flits and for credits
 */
public record NocConfig(
    NocTopology topology,
    int flitBytes,
    double clockHz,
    int virtualChannels,
    int bufferFlits,
    int routerCycles,
    int linkCycles) {

  /** The injection link, the ejection link, and the cycle in which a source picks up a packet. */
  private static final int ENTRY_AND_EXIT_CYCLES = 3;

  public NocConfig {
    requireWithin("flit bytes", flitBytes, 1, 1 << 20);
    requireWithin("virtual channels", virtualChannels, 1, 32);
    requireWithin("buffer flits", bufferFlits, 1, 1024);
    requireWithin("router cycles", routerCycles, 2, 64);
    requireWithin("link cycles", linkCycles, 1, 64);
    if (!(clockHz >= 1e3 && clockHz <= 1e12)) {
      throw new InputException(
          "the on-chip network's clock must be from 1 kHz to 1000 GHz, got " + clockHz + " Hz");
    }
    if (topology.wraps() && virtualChannels < 2) {
      throw new InputException(
          "an on-chip "
              + Names.of(topology)
              + " needs at least 2 virtual channels, or it can deadlock");
    }
  }

  /** One link's rate in one direction. */
  public double linkBytesPerSecond() {
    return flitBytes * clockHz;
  }

  /**
   * The total time from creation to the tail's arrival of packets that each travel alone and never
   * lack a credit, given the routers they visit and their flits in total.
   */
  long unloadedCycles(long packets, long routersVisited, long flits) {
    long hops = routersVisited - packets;
    long bodyFlits = flits - packets;
    return routerCycles * routersVisited
        + linkCycles * hops
        + bodyFlits
        + ENTRY_AND_EXIT_CYCLES * packets;
  }

  /** From winning the switch to standing in the next router's buffer. */
  int hopCycles() {
    return traversalCycles() + 1 + linkCycles;
  }

  /** From winning the last switch to reaching the node. */
  int exitCycles() {
    return traversalCycles() + VirtualChannels.EDGE_CYCLES;
  }

  /** From winning the last switch until the node's credit is back. */
  int sinkCreditLoopCycles() {
    return exitCycles() + VirtualChannels.EDGE_CYCLES;
  }

  private int traversalCycles() {
    return Math.max(1, routerCycles - 3);
  }

  static void requireWithin(String what, int value, int least, int most) {
    if (value < least || value > most) {
      throw new InputException(
          "the on-chip network's "
              + what
              + " must be from "
              + least
              + " to "
              + most
              + ", got "
              + value);
    }
  }
}
