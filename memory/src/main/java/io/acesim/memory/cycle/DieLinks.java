package io.acesim.memory.cycle;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.memory.Dies;

/** The links between dies. Data takes its turn on one die's way out and on the other's way in. */
final class DieLinks {
  /** Instance {@code 2 × die} is a die's way in, and the next its way out. */
  final Usage usage;

  private final double[] freePs;
  private final double psPerByte;
  private final long latencyPs;

  DieLinks(Dies dies) {
    usage = new Usage(2 * dies.count());
    freePs = new double[2 * dies.count()];
    psPerByte = Time.PS_PER_SECOND / dies.linkBytesPerSecond();
    latencyPs = dies.linkLatencyPs();
  }

  /**
   * Returns when the data arrives. A request or an acknowledgement has no bytes, and never waits.
   */
  long cross(int from, int to, int bytes, Traffic owner, long nowPs) {
    if (from == to || bytes == 0) {
      return nowPs + (from == to ? 0 : latencyPs);
    }
    double servicePs = bytes * psPerByte;
    double endPs =
        Math.max(
            serve(2 * from + 1, servicePs, owner, nowPs), serve(2 * to, servicePs, owner, nowPs));
    usage.waited(owner, endPs - servicePs - (double) nowPs);
    return Time.ceilPs(endPs) + latencyPs;
  }

  private double serve(int way, double servicePs, Traffic owner, long nowPs) {
    usage.serve(owner, way, servicePs);
    freePs[way] = Math.max(freePs[way], (double) nowPs) + servicePs;
    return freePs[way];
  }
}
