package io.acesim.memory.cycle;

import java.util.Arrays;

/** A line on its way to a bank, and the reads that wait for it. Fetches are reused. */
final class Fetch {
  /** Where the line goes, unless it is replaced meanwhile. */
  int way;

  /** The ids of the reads, oldest first. Unlike a linked list, they can be prefetched together. */
  int[] waiters = new int[4];

  int waiterCount;

  void add(Access waiter) {
    if (waiterCount == waiters.length) {
      waiters = Arrays.copyOf(waiters, 2 * waiterCount);
    }
    waiters[waiterCount++] = waiter.id;
  }
}
