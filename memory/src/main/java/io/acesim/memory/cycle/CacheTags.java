package io.acesim.memory.cycle;

import io.acesim.core.Traffic;
import io.acesim.memory.Occupancy;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which lines a bank holds: set-associative, with the least recently used line replaced. */
final class CacheTags {
  static final int ABSENT = -1;

  private static final Traffic[] OWNERS = Traffic.values();

  private final int ways;
  private final int sets;
  private final long[] lines;
  private final long[] lastUse;

  /** One more than the ordinal of the owner that wrote a line; 0 if it is clean. */
  private final byte[] writers;

  private final @Nullable Access[] fetchers;
  private long uses;

  CacheTags(long capacityLines) {
    ways = (int) Math.min(Occupancy.WAYS, capacityLines);
    sets = ways == 0 ? 1 : Math.toIntExact(capacityLines / ways);
    lines = new long[sets * ways];
    lastUse = new long[lines.length];
    writers = new byte[lines.length];
    fetchers = new Access[lines.length];
    Arrays.fill(lines, -1);
  }

  /** The same lines, with those on their way taken to have arrived. */
  CacheTags(CacheTags other) {
    ways = other.ways;
    sets = other.sets;
    lines = other.lines.clone();
    lastUse = other.lastUse.clone();
    writers = other.writers.clone();
    fetchers = new Access[lines.length];
    uses = other.uses;
  }

  /** The way that holds a line, or {@link #ABSENT}. */
  int find(long line) {
    for (int way = firstWay(line), end = way + ways; way < end; way++) {
      if (lines[way] == line) {
        return way;
      }
    }
    return ABSENT;
  }

  /** The way that a line would replace. {@link #ABSENT} if the bank has no lines. */
  int victim(long line) {
    if (ways == 0) {
      return ABSENT;
    }
    int oldest = firstWay(line);
    for (int way = oldest + 1, end = oldest + ways; way < end; way++) {
      oldest = lastUse[way] < lastUse[oldest] ? way : oldest;
    }
    return oldest;
  }

  /** Puts a clean line in a way, as the next to be evicted unless it is then used. */
  void replace(int way, long line, @Nullable Access fetcher) {
    lines[way] = line;
    lastUse[way] = 1;
    writers[way] = 0;
    fetchers[way] = fetcher;
  }

  void use(int way) {
    lastUse[way] = 1 + ++uses;
  }

  void write(int way, Traffic owner) {
    writers[way] = (byte) (owner.ordinal() + 1);
  }

  long line(int way) {
    return lines[way];
  }

  /** Who wrote a way's line, if HBM does not have it yet. */
  @Nullable Traffic writer(int way) {
    return writers[way] == 0 ? null : OWNERS[writers[way] - 1];
  }

  /** The read that is still fetching a way's line, if one is. */
  @Nullable Access fetcher(int way) {
    return fetchers[way];
  }

  /** The line may have been replaced meanwhile, in which case nothing changes. */
  void filled(int way, Access fetcher) {
    if (way != ABSENT && fetchers[way] == fetcher) {
      fetchers[way] = null;
    }
  }

  private int firstWay(long line) {
    long hash = (line * 0x9e3779b97f4a7c15L) >>> 32;
    return (int) ((hash * sets) >>> 32) * ways;
  }
}
