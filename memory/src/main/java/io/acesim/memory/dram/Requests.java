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

  private final long[] keys;
  private final long[] admittedPs;
  private final int[] rows;
  private final int[] tokens;
  private final short[] bursts;
  private final byte[] kinds;
  private final short[] next;
  private final short[] heads;
  private final short[] tails;
  private int free;
  private long admitted;

  Requests(int capacity, int lists) {
    keys = new long[capacity];
    admittedPs = new long[capacity];
    rows = new int[capacity];
    tokens = new int[capacity];
    bursts = new short[capacity];
    kinds = new byte[capacity];
    next = new short[capacity];
    heads = new short[lists];
    tails = new short[lists];
    Arrays.fill(heads, (short) NONE);
    for (int slot = 0; slot < capacity; slot++) {
      next[slot] = (short) (slot + 1);
    }
  }

  static int slotOf(long key) {
    return (int) key & ((1 << SLOT_BITS) - 1);
  }

  /** Returns the slot of a new request, which is in no list yet. */
  int create(
      int row, int count, int direction, int owner, boolean favoured, int token, long nowPs) {
    int slot = free;
    free = next[slot];
    keys[slot] = (favoured ? 0 : ORDINARY) | (admitted++ << SLOT_BITS) | slot;
    admittedPs[slot] = nowPs;
    rows[slot] = row;
    bursts[slot] = (short) count;
    tokens[slot] = token;
    kinds[slot] = (byte) (2 * owner + direction);
    return slot;
  }

  /** Counts a burst off, and frees the slot after the last. */
  void served(int slot) {
    if (--bursts[slot] == 0) {
      next[slot] = (short) free;
      free = slot;
    }
  }

  /** Those yet to be served. */
  int bursts(int slot) {
    return bursts[slot];
  }

  long key(int slot) {
    return keys[slot];
  }

  boolean favoured(int slot) {
    return keys[slot] < ORDINARY;
  }

  int row(int slot) {
    return rows[slot];
  }

  int direction(int slot) {
    return kinds[slot] & 1;
  }

  int owner(int slot) {
    return kinds[slot] >> 1;
  }

  int token(int slot) {
    return tokens[slot];
  }

  long admittedPs(int slot) {
    return admittedPs[slot];
  }

  int head(int list) {
    return heads[list];
  }

  int next(int slot) {
    return next[slot];
  }

  /** Joins the end of a list; a favoured request passes those that are not. */
  void append(int list, int slot) {
    int before = heads[list] == NONE ? NONE : tails[list];
    if (favoured(slot) && before != NONE && !favoured(before)) {
      before = NONE;
      for (int other = heads[list]; favoured(other); other = next[other]) {
        before = other;
      }
    }
    if (before == NONE) {
      next[slot] = heads[list];
      heads[list] = (short) slot;
    } else {
      next[slot] = next[before];
      next[before] = (short) slot;
    }
    if (next[slot] == NONE) {
      tails[list] = (short) slot;
    }
  }

  void remove(int list, int slot) {
    int before = heads[list];
    if (before == slot) {
      heads[list] = next[slot];
      return;
    }
    while (next[before] != slot) {
      before = next[before];
    }
    next[before] = next[slot];
    if (next[slot] == NONE) {
      tails[list] = (short) before;
    }
  }
}
