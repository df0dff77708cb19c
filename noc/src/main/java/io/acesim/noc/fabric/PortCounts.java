package io.acesim.noc.fabric;

import java.util.function.IntConsumer;

/**
 * How often routes cross each port, whichever rank's it is. A grid adds all the hops along a line
 * at once, so a long route costs no more than a short one.
 */
public final class PortCounts implements IntConsumer {
  private final long[] crossings;

  public PortCounts(Fabric fabric) {
    crossings = new long[fabric.ports()];
  }

  @Override
  public void accept(int link) {
    add(link % crossings.length, 1);
  }

  void add(int port, int hops) {
    crossings[port] += hops;
  }

  public long of(int port) {
    return crossings[port];
  }
}
