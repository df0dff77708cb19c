package io.acesim.memory;

import io.acesim.core.compute.KernelTraffic;

/**
 * What the caches still hold, without following addresses. A line survives until as many other
 * lines have come to its set as the set has ways. Addresses are hashed, so their number is Poisson.
 */
public record Occupancy(CacheConfig cache) {
  public static final int WAYS = 16;

  private static final int POINTS = 8;
  private static final int ROUNDS = 64;

  /** Who reads a working set that is gone through again and again. */
  public enum Readers {
    /** Units of one die. */
    ONE_DIE,
    /** Each unit has a part of its own. */
    SEPARATE,
    /** Every unit reads all of it, each at its own place. */
    ALL
  }

  /** The shares of reads that no copy on the reader's die serves, and that reach HBM. */
  public record Misses(double die, double all) {}

  /** The chance that a line is still held after {@code sinceBytes} of others have come in. */
  public static double survival(double sinceBytes, double capacityBytes) {
    return survival(sinceBytes, capacityBytes, WAYS);
  }

  private static double survival(double sinceBytes, double capacityBytes, int evictedAt) {
    if (capacityBytes <= 0) {
      return 0;
    }
    double mean = WAYS * sinceBytes / capacityBytes;
    double term = Math.exp(-mean);
    double sum = 0;
    for (int others = 0; others < evictedAt && term > 0; others++) {
      sum += term;
      term *= mean / (others + 1);
    }
    return Math.min(1, sum);
  }

  /** The room that traffic takes where the homes are, counting copies on other dies. */
  public double footprintBytes(double readBytes, double writeBytes) {
    double copies = cache.memorySide().isEmpty() ? cache.dies().farShare(cache.dies().units()) : 0;
    return readBytes * (1 + copies) + (cache.writeBack() ? writeBytes : 0);
  }

  /** The bytes of its producer's output that a kernel finds in the cache, reading them first. */
  public double inheritedBytes(KernelTraffic producer, KernelTraffic consumer) {
    double bytes = Math.min(written(producer), consumer.hbmReadBytes() * inOrder(consumer));
    if (!cache.writeBack() || bytes == 0) {
      return 0;
    }
    // Both go through the tensor in one order, so the one's rest and the other's start lie between.
    double producerBytes = footprintBytes(producer) * bytes / written(producer);
    double consumerBytes = footprintBytes(consumer) * bytes / consumer.hbmReadBytes();
    double held = 0;
    for (int point = 0; point < POINTS; point++) {
      double at = (point + 0.5) / POINTS;
      held += survival((1 - at) * producerBytes + at * consumerBytes, homeBytes());
    }
    return bytes * held / POINTS;
  }

  /** The share of what communication wrote that it finds again, with so much in flight between. */
  public double stagedHitShare(double inFlightBytes) {
    return cache.keepsStagedData()
        ? survival(
            footprintBytes(inFlightBytes, inFlightBytes),
            homeBytes(),
            cache.communication() == CacheConfig.Policy.STREAM ? 1 : WAYS)
        : 0;
  }

  /**
   * The share of a kernel's repeated reads that miss only because of communication.
   *
   * @param fill the part of the cache that the kernel's own lines take between two uses
   * @param intruding communication's footprint for each byte of the kernel's
   */
  public double evictedShare(double fill, double intruding) {
    double shared =
        switch (cache.communication()) {
          case ALLOCATE -> survival(fill * (1 + intruding), 1);
          case STREAM -> Math.max(survival(fill * (1 + intruding), 1), survival(fill, 1, WAYS - 1));
          case BYPASS -> survival(fill, 1);
        };
    return survival(fill, 1) - shared;
  }

  /** For a working set that is read round and round. */
  public Misses rereading(double bytes, Readers readers) {
    int dies = cache.dies().count();
    double dieBytes = (double) cache.dieBytes();
    double own = readers == Readers.SEPARATE ? bytes / dies : bytes;
    if (cache.memorySide().isPresent()) {
      double miss = 1 - survival(own, dieBytes);
      return new Misses(miss, miss * (1 - survival(bytes, homeBytes())));
    }
    double far = cache.dies().farShare(cache.dies().units());
    double miss = 1 - survival(own, dieBytes);
    // Every die touches a home's lines, so they come round that many times sooner.
    double homeMiss = 1 - survival(bytes / dies, dieBytes);
    if (readers == Readers.ALL) {
      return new Misses(miss, miss * homeMiss);
    } else if (readers == Readers.ONE_DIE) {
      return new Misses(miss, miss * (1 - far + far * homeMiss));
    }
    // A line whose copy is missed is touched at its home too, and takes room there.
    for (int round = 0; round < ROUNDS; round++) {
      miss = 1 - survival(own * (1 + far * miss), dieBytes);
    }
    return new Misses(miss, miss * (1 - far + far * miss));
  }

  /** The share of writes that reach HBM, for a working set that is written round and round. */
  public double rewrittenShare(double bytes) {
    return cache.writeBack() ? 1 - survival(bytes, homeBytes()) : 1;
  }

  public double footprintBytes(KernelTraffic traffic) {
    return footprintBytes(traffic.hbmReadBytes(), traffic.writeBytes()) * inOrder(traffic);
  }

  /** What the homes hold together. */
  public double homeBytes() {
    return (double)
        (cache.memorySide().isPresent() ? cache.memorySideBytes() : cache.capacityBytes());
  }

  private static double written(KernelTraffic traffic) {
    return traffic.writeBytes() * inOrder(traffic);
  }

  /** Scattered accesses pass the caches by. */
  private static double inOrder(KernelTraffic traffic) {
    return 1 - traffic.randomShare();
  }
}
