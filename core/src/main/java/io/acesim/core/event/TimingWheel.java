package io.acesim.core.event;

import java.util.Arrays;

/**
 * A hierarchical timing wheel (Varghese and Lauck, 1987). Time is read as 12-bit digits, and an
 * event waits at the highest digit in which it differs from the cursor. A slot of the lowest level
 * is therefore one picosecond, the next level spans 17 us, and the earliest event is always in the
 * first occupied slot, which two layers of bitmaps find without a scan.
 *
 * <p>Above the lowest level a slot keeps its events side by side in blocks, so that emptying it
 * reads memory in order instead of chasing a pointer for each event. The lowest level leaves them
 * in those blocks and links them through their times, which its slots imply.
 */
final class TimingWheel {
  private static final int DIGIT_BITS = 12;
  private static final int SLOTS = 1 << DIGIT_BITS;
  private static final int LEVELS = 6;
  private static final int NONE = 0;

  // A block is the end of the slot's previous block, a spare word, and then pairs of time and key.
  private static final int BLOCK_LONGS = 64;
  private static final int EVENT_LONGS = 2;

  /** For the lowest level, a slot's first event; above it, where its last block's events end. */
  private final int[] slots = new int[LEVELS * SLOTS];

  private final long[] occupiedSlots = new long[LEVELS * SLOTS / Long.SIZE];

  /** By level, but for the lowest, whose word every event reads. */
  private final long[] occupiedWords = new long[LEVELS];

  private long lowestWords;

  /** The first block stands for NONE. */
  private long[] blocks = new long[BLOCK_LONGS];

  private int freeBlock = NONE;

  /** Where the lowest level's blocks end. They are freed together when it has emptied. */
  private int lowestEnd = NONE;

  private long cursorPs;

  long cursorPs() {
    return cursorPs;
  }

  /** Adds an event that is not before the cursor. */
  void add(long timePs, long key) {
    long differing = timePs ^ cursorPs;
    if (differing < SLOTS) {
      addToLowestLevel(timePs, key);
      return;
    }
    int slot =
        differing < SLOTS * SLOTS
            ? slotAt(1, timePs)
            : slotAt((Long.SIZE - 1 - Long.numberOfLeadingZeros(differing)) / DIGIT_BITS, timePs);
    int end = slots[slot];
    if ((end & (BLOCK_LONGS - 1)) == 0) {
      end = addBlock(end);
      occupiedSlots[slot >>> 6] |= 1L << slot;
      occupiedWords[slot >>> DIGIT_BITS] |= 1L << (slot >>> 6);
    }
    blocks[end + 1] = key;
    blocks[end] = timePs;
    slots[slot] = end + EVENT_LONGS;
  }

  long earliestPs() {
    if (lowestWords != 0) {
      return (cursorPs & -SLOTS) | firstOccupiedSlot(0, lowestWords);
    }
    int level = lowestOccupiedUpperLevel();
    long earliestPs = EventLoop.NEVER;
    int end = level == LEVELS ? NONE : slots[firstOccupiedSlot(level, occupiedWords[level])];
    for (; end != NONE; end = (int) blocks[blockOf(end)]) {
      for (int event = blockOf(end) + EVENT_LONGS; event < end; event += EVENT_LONGS) {
        earliestPs = Math.min(earliestPs, blocks[event]);
      }
    }
    return earliestPs;
  }

  /** Whether the earliest event is in the lowest level. */
  boolean isPrepared() {
    return lowestWords != 0;
  }

  /** Lists as many of a handler's payloads in a refilled lowest level as fit, and counts them. */
  int listLowestLevel(int handler, int[] payloads) {
    int count = 0;
    for (int end = lowestEnd;
        end != NONE && count + BLOCK_LONGS / EVENT_LONGS <= payloads.length;
        end = (int) blocks[blockOf(end)]) {
      for (int event = blockOf(end) + EVENT_LONGS; event < end; event += EVENT_LONGS) {
        long key = blocks[event + 1];
        payloads[count] = (int) key;
        count += (((int) (key >>> EventLoop.PAYLOAD_BITS) ^ handler) - 1) >>> 31;
      }
    }
    return count;
  }

  /**
   * Moves the cursor to the earliest events, once prepared, and removes them. Returns the least key
   * and hands over the rest.
   */
  long removeEarliest(DueKeys rest) {
    long words = lowestWords;
    int word = Long.numberOfTrailingZeros(words);
    long bits = occupiedSlots[word];
    int slot = word << 6 | Long.numberOfTrailingZeros(bits);
    bits &= bits - 1;
    occupiedSlots[word] = bits;
    lowestWords = withoutLowestIfEmpty(words, bits);
    int first = slots[slot];
    slots[slot] = NONE;
    cursorPs = (cursorPs & -SLOTS) | slot;
    long key = blocks[first + 1];
    return blocks[first] == NONE ? key : removeTies(first, rest);
  }

  /** Whether a word has emptied is a coin toss, which arithmetic settles faster than a branch. */
  static long withoutLowestIfEmpty(long words, long lowestWord) {
    long emptied = (~lowestWord & (lowestWord - 1)) >>> 63;
    return words & (words - emptied);
  }

  private long removeTies(int first, DueKeys due) {
    long differing = 0;
    int count = 0;
    for (int event = first; event != NONE; event = (int) blocks[event]) {
      differing |= blocks[event + 1] ^ blocks[first + 1];
      count++;
    }
    due.expect(count, differing);
    for (int event = first; event != NONE; event = (int) blocks[event]) {
      due.deal(blocks[event + 1]);
    }
    return due.removeFirst();
  }

  /** Brings the earliest events down to an empty lowest level, or returns false if none is left. */
  boolean refill() {
    while (lowestEnd != NONE) {
      lowestEnd = freeLastBlock(lowestEnd);
    }
    while (lowestWords == 0) {
      int level = lowestOccupiedUpperLevel();
      if (level == LEVELS) {
        return false;
      }
      cascade(level);
    }
    return true;
  }

  /** Spreads a level's first occupied slot over the empty levels beneath it. */
  private void cascade(int level) {
    int slot = firstOccupiedSlot(level, occupiedWords[level]);
    occupiedSlots[slot >>> 6] &= ~(1L << slot);
    occupiedWords[level] = withoutLowestIfEmpty(occupiedWords[level], occupiedSlots[slot >>> 6]);
    int end = slots[slot];
    slots[slot] = NONE;
    long anyPs = blocks[end - EVENT_LONGS];
    boolean lone = end - blockOf(end) == 2 * EVENT_LONGS && blocks[blockOf(end)] == NONE;
    // A lone event need not stop at each level on its way down.
    cursorPs = lone ? anyPs : anyPs & (-1L << (level * DIGIT_BITS));
    if (level == 1 || lone) {
      adoptAsLowestLevel(end);
      return;
    }
    for (; end != NONE; end = freeLastBlock(end)) {
      for (int event = blockOf(end) + EVENT_LONGS; event < end; event += EVENT_LONGS) {
        add(blocks[event], blocks[event + 1]);
      }
    }
  }

  /** Nearly every event passes this way, and is neither tested nor copied. */
  private void adoptAsLowestLevel(int lastEnd) {
    lowestEnd = lastEnd;
    long words = 0;
    for (int end = lastEnd; end != NONE; end = (int) blocks[blockOf(end)]) {
      for (int event = blockOf(end) + EVENT_LONGS; event < end; event += EVENT_LONGS) {
        words |= link(blocks[event], event);
      }
    }
    lowestWords = words;
  }

  private void addToLowestLevel(long timePs, long key) {
    int event = (lowestEnd & (BLOCK_LONGS - 1)) == 0 ? addBlock(lowestEnd) : lowestEnd;
    lowestEnd = event + EVENT_LONGS;
    blocks[event + 1] = key;
    lowestWords |= link(timePs, event);
  }

  /** Links an event into the lowest level, and returns the bit for its word of the bitmap. */
  private long link(long timePs, int event) {
    int slot = (int) timePs & (SLOTS - 1);
    blocks[event] = slots[slot];
    slots[slot] = event;
    occupiedSlots[slot >>> 6] |= 1L << slot;
    return 1L << (slot >>> 6);
  }

  /** Takes a block to follow one that is full, or none, and returns where its events start. */
  private int addBlock(int previousEnd) {
    if (freeBlock == NONE) {
      grow();
    }
    int block = freeBlock;
    freeBlock = (int) blocks[block];
    blocks[block] = previousEnd;
    return block + EVENT_LONGS;
  }

  /** Returns where the block before it ends. */
  private int freeLastBlock(int end) {
    int block = blockOf(end);
    int previousEnd = (int) blocks[block];
    blocks[block] = freeBlock;
    freeBlock = block;
    return previousEnd;
  }

  private void grow() {
    int used = blocks.length;
    blocks = Arrays.copyOf(blocks, Math.max(16 * BLOCK_LONGS, 2 * used));
    for (int block = used; block < blocks.length - BLOCK_LONGS; block += BLOCK_LONGS) {
      blocks[block] = (long) block + BLOCK_LONGS;
    }
    freeBlock = used;
  }

  private static int blockOf(int end) {
    return (end - 1) & -BLOCK_LONGS;
  }

  private static int slotAt(int level, long timePs) {
    return level * SLOTS + ((int) (timePs >>> (level * DIGIT_BITS)) & (SLOTS - 1));
  }

  private int lowestOccupiedUpperLevel() {
    int level = 1;
    while (level < LEVELS && occupiedWords[level] == 0) {
      level++;
    }
    return level;
  }

  private int firstOccupiedSlot(int level, long words) {
    int word = level << 6 | Long.numberOfTrailingZeros(words);
    return word << 6 | Long.numberOfTrailingZeros(occupiedSlots[word]);
  }
}
