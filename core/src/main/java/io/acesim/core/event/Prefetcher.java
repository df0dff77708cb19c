package io.acesim.core.event;

/**
 * Reads what a batch of coming events will need, so that the host's cache misses overlap instead of
 * following one another. Java has no prefetch instruction, so these are plain loads in a short
 * loop. It must change nothing that a result depends on.
 */
@FunctionalInterface
public interface Prefetcher {
  /** The most that a loop shows at once, since they must stay cached until their events run. */
  int MOST_PAYLOADS = 512;

  /** Returns any sum of what it read, which the caller keeps so that the loads are not elided. */
  int prefetch(int[] payloads, int count);
}
