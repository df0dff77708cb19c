package io.acesim.memory.cycle;

import io.acesim.core.event.Prefetcher;
import java.util.function.IntFunction;

/**
 * Prefetches what accesses will meet in a cache: themselves, their sets, the fetches of their
 * lines, and the reads that they will release. Each needs the one before, so each has a loop.
 */
final class LookupPrefetcher implements Prefetcher {
  private final IntFunction<Access> accesses;
  private final CacheTags tags;
  private final int lineShift;
  private final int[] ways = new int[MOST_PAYLOADS];
  private final int[] fillers = new int[MOST_PAYLOADS];
  private final int[] waiters = new int[MOST_PAYLOADS];

  LookupPrefetcher(IntFunction<Access> accesses, CacheTags tags, int lineShift) {
    this.accesses = accesses;
    this.tags = tags;
    this.lineShift = lineShift;
  }

  @Override
  public int prefetch(int[] ids, int count) {
    int sum = Access.prefetch(accesses, ids, count);
    for (int i = 0; i < count; i++) {
      sum += tags.prefetch(accesses.apply(ids[i]).set);
    }
    int wayCount = 0;
    int fillerCount = 0;
    for (int i = 0; i < count; i++) {
      Access access = accesses.apply(ids[i]);
      int way = tags.find(access.set, access.address >>> lineShift, 0);
      if (way != CacheTags.ABSENT) {
        access.likelyWay = (byte) (way - access.set - 1);
        if (tags.isFetching(way)) {
          ways[wayCount++] = way;
          fillers[fillerCount] = way;
          fillerCount += access.stage.fills() ? 1 : 0;
        }
      }
    }
    return sum + prefetchFetches(wayCount) + prefetchWaiters(fillerCount);
  }

  private int prefetchFetches(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      Fetch fetch = tags.fetch(ways[i]);
      sum += fetch == null ? 0 : fetch.waiters[fetch.waiterCount >> 1];
    }
    return sum;
  }

  private int prefetchWaiters(int count) {
    int waiterCount = 0;
    for (int i = 0; i < count; i++) {
      Fetch fetch = tags.fetch(fillers[i]);
      if (fetch != null && waiterCount + fetch.waiterCount <= waiters.length) {
        System.arraycopy(fetch.waiters, 0, waiters, waiterCount, fetch.waiterCount);
        waiterCount += fetch.waiterCount;
      }
    }
    return Access.prefetch(accesses, waiters, waiterCount);
  }
}
