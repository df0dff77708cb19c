package io.acesim.memory.cycle;

import io.acesim.core.Traffic;
import io.acesim.memory.Occupancy;
import org.jspecify.annotations.Nullable;

/**
 * Which lines the banks hold: set-associative, with the least recently used line replaced.
 *
 * <p>A set lies together in one array, so that a look-up costs the host few cache misses. It is a
 * word that lists its ways from the most recently used, four bits each, and then a word for each
 * way: its line above its flags. Sets and ways are named by their index in that array.
 */
final class CacheTags {
  static final int ABSENT = -1;

  private static final Traffic[] OWNERS = Traffic.values();
  private static final int SET_WORDS = 1 + Occupancy.WAYS;
  private static final long NIBBLES = 0x1111_1111_1111_1111L;
  private static final long WAYS_IN_ORDER = 0xfedc_ba98_7654_3210L;

  /** One more than the ordinal of the owner that wrote a line; 0 if it is clean. */
  private static final long WRITER = 3;

  private static final long FETCHING = 4;
  private static final long USED = 8;
  private static final long VALID = 16;
  private static final int LINE_SHIFT = 5;

  // By bank.
  private final int[] ways;
  private final int[] sets;
  private final int[] firstSet;

  private final long[] words;
  private final @Nullable Fetch[] fetches;

  CacheTags(long[] linesByBank) {
    ways = new int[linesByBank.length];
    sets = new int[ways.length];
    firstSet = new int[ways.length];
    int size = 0;
    for (int bank = 0; bank < ways.length; bank++) {
      ways[bank] = (int) Math.min(Occupancy.WAYS, linesByBank[bank]);
      sets[bank] = ways[bank] == 0 ? 1 : Math.toIntExact(linesByBank[bank] / ways[bank]);
      firstSet[bank] = size;
      size = Math.toIntExact(size + (long) sets[bank] * SET_WORDS);
    }
    words = new long[size];
    fetches = new Fetch[size];
    for (int set = 0; set < size; set += SET_WORDS) {
      words[set] = WAYS_IN_ORDER;
    }
  }

  long[] contents() {
    return words.clone();
  }

  /** Gives unused tags another's {@link #contents}. Lines on their way are taken to have come. */
  void restore(long[] contents) {
    System.arraycopy(contents, 0, words, 0, words.length);
  }

  int setOf(int bank, long line) {
    long hash = (line * 0x9e3779b97f4a7c15L) >>> 32;
    return firstSet[bank] + (int) ((hash * sets[bank]) >>> 32) * SET_WORDS;
  }

  /** Reads a word from each of the host's cache lines that a set lies in. */
  int prefetch(int set) {
    return (int) (words[set] + words[set + SET_WORDS / 2] + words[set + SET_WORDS - 1]);
  }

  /**
   * The way that holds a line, or {@link #ABSENT}. It looks first at the {@code guess}th of the
   * set.
   */
  int find(int set, long line, int guess) {
    long wanted = line << LINE_SHIFT | (2 * VALID - 1);
    if ((words[set + 1 + guess] | (VALID - 1)) == wanted) {
      return set + 1 + guess;
    }
    for (int way = 1; way < SET_WORDS; way++) {
      if ((words[set + way] | (VALID - 1)) == wanted) {
        return set + way;
      }
    }
    return ABSENT;
  }

  /**
   * The way that a new line would replace: the first that is empty, or else the first that was
   * never used, or else the least recently used. {@link #ABSENT} if the bank has no lines.
   */
  int victim(int bank, int set) {
    int count = ways[bank];
    if (count == 0) {
      return ABSENT;
    }
    // Ways fill in order, so the last tells whether any is empty.
    long lacking = (words[set + count] & VALID) == 0 ? VALID : USED;
    for (int way = set + 1; way <= set + count; way++) {
      if ((words[way] & lacking) == 0) {
        return way;
      }
    }
    return set + 1 + (int) ((words[set] >>> (4 * (count - 1))) & 15);
  }

  /** Puts a clean line in a way, as the next to be evicted unless it is then used. */
  void replace(int way, long line, @Nullable Fetch fetch) {
    words[way] = line << LINE_SHIFT | VALID | (fetch == null ? 0 : FETCHING);
    fetches[way] = fetch;
  }

  void use(int set, int way) {
    int number = way - set - 1;
    long order = words[set];
    // The lowest nibble that is zero, by the borrow that it takes.
    long differing = order ^ number * NIBBLES;
    long zeros = (differing - NIBBLES) & ~differing & NIBBLES << 3;
    long upToIt = zeros ^ (zeros - 1);
    words[set] = (order & ~upToIt) | (order << 4 & upToIt) | number;
    words[way] |= USED;
  }

  void write(int way, Traffic owner) {
    words[way] = (words[way] & ~WRITER) | (owner.ordinal() + 1);
  }

  long line(int way) {
    return words[way] >>> LINE_SHIFT;
  }

  /** Who wrote a way's line, if HBM does not have it yet. */
  @Nullable Traffic writer(int way) {
    int writer = (int) (words[way] & WRITER);
    return writer == 0 ? null : OWNERS[writer - 1];
  }

  boolean isFetching(int way) {
    return (words[way] & FETCHING) != 0;
  }

  /** The fetch of a way's line, if it is still on its way. */
  @Nullable Fetch fetch(int way) {
    return isFetching(way) ? fetches[way] : null;
  }

  /** The line may have been replaced meanwhile, in which case nothing changes. */
  void filled(Fetch fetch) {
    if (fetches[fetch.way] == fetch) {
      fetches[fetch.way] = null;
      words[fetch.way] &= ~FETCHING;
    }
  }
}
