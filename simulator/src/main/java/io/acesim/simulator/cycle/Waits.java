package io.acesim.simulator.cycle;

import io.acesim.core.ContentionCause;
import io.acesim.core.Traffic;
import io.acesim.memory.cycle.SharedMemory;
import io.acesim.memory.cycle.Usage;

/**
 * A chip's running totals of how long computation waited, and behind whom.
 *
 * @param occupiedPs units' time with kernels' slabs, of which {@code mathPs} was not stalled
 * @param takenPs units' time with communication
 * @param latencyPs of all computation's requests
 */
record Waits(
    double occupiedPs,
    double mathPs,
    double takenPs,
    double latencyPs,
    Queue cache,
    Queue network,
    Queue dieLinks,
    Queue hbm,
    long hbmBytes) {
  /** Computation's time in the queues of one resource, and the resource's time for each owner. */
  record Queue(double waitedPs, double computePs, double communicationPs) {
    static Queue of(Usage usage, double reservedPs) {
      return new Queue(
          usage.computeWaitedPs(),
          usage.busyPs(Traffic.COMPUTE),
          usage.busyPs(Traffic.COMMUNICATION) + reservedPs);
    }

    Queue since(Queue earlier) {
      return new Queue(
          waitedPs - earlier.waitedPs,
          computePs - earlier.computePs,
          communicationPs - earlier.communicationPs);
    }

    /** In a queue served in order, each owner is waited for in proportion to its service. */
    double behindCommunicationPs() {
      return communicationPs <= 0
          ? 0
          : Math.max(0, waitedPs) * communicationPs / (computePs + communicationPs);
    }
  }

  static Waits of(CycleChip chip) {
    ChipMemory memory = chip.memory;
    SharedMemory shared = memory.shared();
    return new Waits(
        chip.units.occupiedPs(),
        chip.units.mathPs(),
        chip.units.takenPs(),
        memory.computeLatencyPs(),
        Queue.of(shared.cacheUsage(), 0),
        new Queue(
            memory.networkWaitedPs(),
            memory.networkBusyPs(Traffic.COMPUTE),
            memory.networkBusyPs(Traffic.COMMUNICATION)),
        Queue.of(shared.linkUsage(), 0),
        Queue.of(shared.hbmUsage(), shared.hbmReservedPs()),
        shared.hbmBytes(Traffic.COMPUTE));
  }

  Waits since(Waits earlier) {
    return new Waits(
        occupiedPs - earlier.occupiedPs,
        mathPs - earlier.mathPs,
        takenPs - earlier.takenPs,
        latencyPs - earlier.latencyPs,
        cache.since(earlier.cache),
        network.since(earlier.network),
        dieLinks.since(earlier.dieLinks),
        hbm.since(earlier.hbm),
        hbmBytes - earlier.hbmBytes);
  }

  /**
   * The units' time lost behind communication for each {@link ContentionCause}. A stall is charged
   * to a queue by its part in the requests' latency. A taken unit is a loss only for as long as it
   * would not itself have queued for memory.
   *
   * @param evictedBytes HBM traffic that kernels would not have had with the cache to themselves
   */
  double[] lostPs(double evictedBytes) {
    double[] lostPs = new double[ContentionCause.values().length];
    double stalledPs = Math.max(0, occupiedPs - mathPs);
    double stallPerWait = latencyPs > 0 ? stalledPs / latencyPs : 0;
    double refetchPs = hbmBytes > 0 ? hbm.waitedPs() * Math.max(0, evictedBytes) / hbmBytes : 0;
    lostPs[ContentionCause.HBM_BANDWIDTH.ordinal()] = stallPerWait * hbm.behindCommunicationPs();
    lostPs[ContentionCause.NOC_BANDWIDTH.ordinal()] =
        stallPerWait * network.behindCommunicationPs();
    lostPs[ContentionCause.DIE_LINKS.ordinal()] = stallPerWait * dieLinks.behindCommunicationPs();
    lostPs[ContentionCause.CACHE_BANDWIDTH.ordinal()] =
        stallPerWait * cache.behindCommunicationPs();
    lostPs[ContentionCause.EVICTION.ordinal()] =
        cache.communicationPs() > 0 ? stallPerWait * refetchPs : 0;
    double queuedPs =
        stallPerWait
            * (cache.waitedPs() + network.waitedPs() + dieLinks.waitedPs() + hbm.waitedPs());
    lostPs[ContentionCause.UNITS.ordinal()] =
        takenPs * (occupiedPs > 0 ? Math.max(0, 1 - queuedPs / occupiedPs) : 1);
    return lostPs;
  }
}
