package io.acesim.core.compute;

/**
 * The bytes a kernel moves. Every byte written reaches HBM, at once or when it is evicted.
 *
 * @param cacheReadBytes read by the units from the cache
 * @param homeReadBytes the part of those that no copy on the unit's own die serves
 * @param hbmReadBytes the part of those that misses every cache
 * @param randomShare the share of its HBM bytes at scattered addresses
 */
public record KernelTraffic(
    double cacheReadBytes,
    double homeReadBytes,
    double hbmReadBytes,
    double writeBytes,
    double randomShare) {
  /** Traffic in which no die reads what another has read. */
  public KernelTraffic(
      double cacheReadBytes, double hbmReadBytes, double writeBytes, double randomShare) {
    this(cacheReadBytes, hbmReadBytes, hbmReadBytes, writeBytes, randomShare);
  }

  public double hbmBytes() {
    return hbmReadBytes + writeBytes;
  }

  public KernelTraffic times(double factor) {
    return new KernelTraffic(
        cacheReadBytes * factor,
        homeReadBytes * factor,
        hbmReadBytes * factor,
        writeBytes * factor,
        randomShare);
  }

  /** The same when this much of its input is already in the cache. */
  KernelTraffic finding(double cachedBytes) {
    double missed = hbmReadBytes - Math.min(cachedBytes, hbmReadBytes * (1 - randomShare));
    double scattered =
        randomShare * hbmBytes() == 0 ? 0 : randomShare * hbmBytes() / (missed + writeBytes);
    return new KernelTraffic(cacheReadBytes, homeReadBytes, missed, writeBytes, scattered);
  }
}
