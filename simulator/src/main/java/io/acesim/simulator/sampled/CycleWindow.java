package io.acesim.simulator.sampled;

import io.acesim.core.Estimate;
import io.acesim.memory.CacheConfig;
import io.acesim.simulator.machine.Chip;
import java.util.List;
import java.util.Optional;

/**
 * A short run at cycle, and its latest reading. Each level is twice as long as the one before.
 *
 * @param <R> what it measures
 */
abstract class CycleWindow<R extends CycleWindow.Reading> {
  /** How long a steady part runs at first: some fifty trips to memory, and six refreshes. */
  static final long FIRST_PS = 24_000_000;

  // Measured on the bundled GPUs, on one core.
  private static final double CACHE_BYTES_PER_CPU_SECOND = 100e6;
  private static final double HBM_BYTES_PER_CPU_SECOND = 80e6;
  private static final double FABRIC_BYTES_PER_CPU_SECOND = 1e9;

  private static final double HEAP_BYTES_PER_CHIP = 8e6;
  private static final double HEAP_BYTES_PER_LINE = 20;

  /** For building and filling its chips, and so that no window is free. */
  private static final double LEAST_CPU_SECONDS = 0.05;

  /** What a window found. */
  interface Reading {
    /** The time of the whole operation. */
    Estimate ps();

    /** Whether nothing of that was extrapolated. */
    boolean whole();

    /** How far off it may be, as a share. */
    default double error() {
      return whole() ? 0 : ps().error();
    }
  }

  private final Class<R> type;
  private int levels;
  private Optional<R> reading = Optional.empty();

  CycleWindow(Class<R> type) {
    this.type = type;
  }

  /** All that a reading depends on, but for its level. */
  abstract Object content();

  /** On any thread. */
  abstract R run(int level);

  abstract double movingCpuSeconds(int level);

  /** What its chips take. */
  abstract double heapBytes();

  /** Empty until it has given a reading that can be used. */
  Optional<R> reading() {
    return reading;
  }

  boolean wasRun() {
    return levels > 0;
  }

  /** Roughly what its next level takes, judged by its bytes and so the same on any host. */
  double nextCpuSeconds() {
    return LEAST_CPU_SECONDS + movingCpuSeconds(levels);
  }

  Object nextContent() {
    return List.of(content(), levels);
  }

  R runNext() {
    return run(levels);
  }

  void adopt(Reading next) {
    reading = Optional.of(type.cast(next));
    levels++;
  }

  static double heapBytes(Chip chip) {
    CacheConfig cache = chip.cache();
    return HEAP_BYTES_PER_CHIP
        + HEAP_BYTES_PER_LINE
            * (cache.capacityBytes() + cache.memorySideBytes())
            / cache.lineBytes();
  }

  static double cpuSeconds(double cacheBytes, double hbmBytes, double sentBytes) {
    return cacheBytes / CACHE_BYTES_PER_CPU_SECOND
        + hbmBytes / HBM_BYTES_PER_CPU_SECOND
        + sentBytes / FABRIC_BYTES_PER_CPU_SECOND;
  }
}
