package io.acesim.memory;

import java.util.List;
import java.util.Optional;

/**
 * The caches that compute units and the fabric interface share. A read looks in a slice on its own
 * die, and then at its line's home, and leaves a copy in both. A write goes to the home alone. The
 * home is the memory-side cache if there is one, and else a slice on the die of the line's memory.
 *
 * @param capacityBytes of all slices, on all dies
 * @param lineBytes a power of two; the most that one request moves
 * @param missPs what the way from a home to HBM's controller and back adds to a miss
 * @param writeBack whether a home keeps written lines until they are evicted, or passes them on
 */
public record CacheConfig(
    long capacityBytes,
    Slices slices,
    int lineBytes,
    long missPs,
    boolean writeBack,
    Policy communication,
    Dies dies,
    Optional<MemorySide> memorySide) {
  /** How communication's reads and writes use the caches. */
  public enum Policy {
    /** As a kernel's do. */
    ALLOCATE,
    /** Its lines are the first of their set to be evicted. */
    STREAM,
    /** It neither looks for lines nor leaves any. */
    BYPASS
  }

  /** A slice serves one access at a time, at one of two rates. */
  public record Slices(
      int count, double readBytesPerSecond, double writeBytesPerSecond, long latencyPs) {}

  /**
   * A second level in front of HBM, with a bank for each channel; its figures are for all banks.
   */
  public record MemorySide(long capacityBytes, double bytesPerSecond, long latencyPs) {}

  /** One die, and one level that writes pass through. */
  public CacheConfig(
      long capacityBytes, int slices, double sliceBytesPerSecond, long latencyPs, int lineBytes) {
    this(
        capacityBytes,
        new Slices(slices, sliceBytesPerSecond, sliceBytesPerSecond, latencyPs),
        lineBytes,
        0,
        false,
        Policy.ALLOCATE,
        Dies.ONE,
        Optional.empty());
  }

  /** Slice {@code s} lies on die {@code s % dies}. */
  public int slicesOn(int die) {
    return (slices.count() - die + dies.count() - 1) / dies.count();
  }

  /** What one die's slices hold. */
  public long dieBytes() {
    return capacityBytes / dies.count();
  }

  public long memorySideBytes() {
    return memorySide.map(MemorySide::capacityBytes).orElse(0L);
  }

  /** The most data that can stay out of HBM while every die reads all of it. */
  public long sharedBytes() {
    return Math.max(dieBytes(), memorySideBytes());
  }

  /** The mean time from a request's slice to its home and back, for requests from these dies. */
  public double homePs(List<Double> from) {
    return slices.latencyPs()
        + 2 * dies.farShare(from) * dies.linkLatencyPs()
        + memorySide.map(MemorySide::latencyPs).orElse(0L);
  }

  /** Whether what communication writes can be read back from the cache. */
  public boolean keepsStagedData() {
    return writeBack && communication != Policy.BYPASS && sharedBytes() > 0;
  }
}
