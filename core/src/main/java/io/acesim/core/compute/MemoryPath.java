package io.acesim.core.compute;

/** What compute units see of the network, cache and HBM when they have them to themselves. */
public interface MemoryPath {
  /**
   * What the caches can hold of data that every die reads.
   *
   * @param dieBytes in one die's own slices
   * @param sharedBytes anywhere but in HBM
   */
  record Caches(int dies, long dieBytes, long sharedBytes) {}

  Caches caches();

  /** From a unit's request to its data, for an unloaded read that misses the cache. */
  double latencyPs();

  /** The same for a read that its own die's cache answers. */
  double hitLatencyPs();

  /** From a unit's unloaded write to its acknowledgement. */
  double storeLatencyPs();

  /** The time that {@code traffic} keeps its busiest resource occupied. */
  double busyPs(KernelTraffic traffic);
}
