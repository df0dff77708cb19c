package io.acesim.memory.dram;

import java.util.Arrays;

/**
 * The requests inside one controller, each in a numbered slot, and linked into lists. A request is
 * a run of bursts that came together for one row. Its key orders it, smallest first, by priority
 * and then age, and ends in its slot.
 */
final class Requests {
  static final int NONE = -1;
  static final long NO_KEY = Long.MAX_VALUE;

  private static final int SLOT_BITS = 13;
  private static final long ORDINARY = 1L << 62;

  // A slot's fields lie together, in these two arrays.
  private static final int KEY = 0;
  private static final int ADMITTED_PS = 1;
  private static final int LONGS = 2;
  private static final int ROW = 0;
  private static final int TOKEN = 1;
  private static final int BURSTS = 2;
  private static final int KIND = 3;
  private static final int NEXT = 4;
  private static final int INTS = 5;
  private final long[] longs;
  private final int[] ints;

  /** Each list's head, and then its tail. */
  private final short[] ends;

  /** A bit for each slot in use. The lowest free one is taken, so that few are ever touched. */
  private final long[] used;

  private long admitted;

  Requests(int capacity, int lists) {
    longs = new long[LONGS * capacity];
    ints = new int[INTS * capacity];
    ends = new short[2 * lists];
    Arrays.fill(ends, (short) NONE);
    used = new long[capacity / Long.SIZE + 1];
  }

  static int slotOf(long key) {
    return (int) key & ((1 << SLOT_BITS) - 1);
  }

  /** Returns the slot of a new request, which is in no list yet. */
  int create(
      int row, int count, int direction, int owner, boolean favoured, int token, long nowPs) {
    int word = 0;
    while (used[word] == -1) {
      word++;
    }
    int slot = word << 6 | Long.numberOfTrailingZeros(~used[word]);
    used[word] |= 1L << slot;
    longs[LONGS * slot + KEY] = (favoured ? 0 : ORDINARY) | (admitted++ << SLOT_BITS) | slot;
    longs[LONGS * slot + ADMITTED_PS] = nowPs;
    ints[INTS * slot + ROW] = row;
    ints[INTS * slot + BURSTS] = count;
    ints[INTS * slot + TOKEN] = token;
    ints[INTS * slot + KIND] = 2 * owner + direction;
    return slot;
  }

  /** Counts a burst off, and frees the slot after the last. */
  void served(int slot) {
    long ended = (--ints[INTS * slot + BURSTS] - 1L) >>> 63;
    used[slot >>> 6] &= ~(ended << slot);
  }

  /** Those yet to be served. */
  int bursts(int slot) {
    return ints[INTS * slot + BURSTS];
  }

  /** Reads the slots in use among the first 64, for {@link Controller#prefetch}. */
  long prefetch() {
    long sum = admitted + ends.length;
    int slots = Long.SIZE - Long.numberOfLeadingZeros(used[0]);
    for (int slot = 0; slot < slots; slot += 3) {
      sum += longs[LONGS * slot] + ints[INTS * slot];
    }
    return sum;
  }

  long key(int slot) {
    return longs[LONGS * slot + KEY];
  }

  boolean favoured(int slot) {
    return longs[LONGS * slot + KEY] < ORDINARY;
  }

  int row(int slot) {
    return ints[INTS * slot + ROW];
  }

  int direction(int slot) {
    return ints[INTS * slot + KIND] & 1;
  }

  int owner(int slot) {
    return ints[INTS * slot + KIND] >> 1;
  }

  int token(int slot) {
    return ints[INTS * slot + TOKEN];
  }

  long admittedPs(int slot) {
    return longs[LONGS * slot + ADMITTED_PS];
  }

  int head(int list) {
    return ends[2 * list];
  }

  int next(int slot) {
    return ints[INTS * slot + NEXT];
  }

  /** Joins the end of a list; a favoured request passes those that are not. */
  void append(int list, int slot) {
    int before = ends[2 * list] == NONE ? NONE : ends[2 * list + 1];
    if (favoured(slot) && before != NONE && !favoured(before)) {
      before = NONE;
      for (int other = ends[2 * list]; favoured(other); other = next(other)) {
        before = other;
      }
    }
    if (before == NONE) {
      ints[INTS * slot + NEXT] = ends[2 * list];
      ends[2 * list] = (short) slot;
    } else {
      ints[INTS * slot + NEXT] = next(before);
      ints[INTS * before + NEXT] = slot;
    }
    if (next(slot) == NONE) {
      ends[2 * list + 1] = (short) slot;
    }
  }

  void remove(int list, int slot) {
    int before = ends[2 * list];
    if (before == slot) {
      ends[2 * list] = (short) next(slot);
      return;
    }
    while (next(before) != slot) {
      before = next(before);
    }
    ints[INTS * before + NEXT] = next(slot);
    if (next(slot) == NONE) {
      ends[2 * list + 1] = (short) before;
    }
  }
}
