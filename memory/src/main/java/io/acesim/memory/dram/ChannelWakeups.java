package io.acesim.memory.dram;

import java.util.Arrays;

/**
 * When each channel next needs a step: a wheel of the coming cycles, each with a set of channels.
 */
final class ChannelWakeups {
  /** A longer sleep is cut short; the channel wakes, finds nothing to do and sleeps again. */
  private static final int HORIZON = Long.SIZE - 2;

  private final int words;
  private final long[] wheel;
  private final int[] counts = new int[Long.SIZE];
  private final long[] cycles;
  private long usedSlots;

  ChannelWakeups(int channels) {
    words = (channels + Long.SIZE - 1) / Long.SIZE;
    wheel = new long[Long.SIZE * words];
    cycles = new long[channels];
    Arrays.fill(cycles, Controller.NEVER);
  }

  /** Brings a channel's wake-up forward to {@code wanted}, but not before {@code nextCycle}. */
  void wakeBy(int channel, long wanted, long nextCycle) {
    long old = cycles[channel];
    if (wanted >= old || nextCycle >= old) {
      return;
    }
    if (old != Controller.NEVER) {
      wheel[slot(old) * words + (channel >> 6)] &= ~(1L << channel);
      if (--counts[slot(old)] == 0) {
        usedSlots &= ~(1L << old);
      }
    }
    set(channel, wanted, nextCycle);
  }

  /** Likewise, for a channel that has no wake-up and wants one. */
  void set(int channel, long wanted, long nextCycle) {
    long cycle = Math.max(nextCycle, Math.min(wanted, nextCycle + HORIZON));
    cycles[channel] = cycle;
    wheel[slot(cycle) * words + (channel >> 6)] |= 1L << channel;
    counts[slot(cycle)]++;
    usedSlots |= 1L << cycle;
  }

  /** The earliest wake-up, given that none is before {@code nextCycle}. */
  long earliest(long nextCycle) {
    return usedSlots == 0
        ? Controller.NEVER
        : nextCycle + Long.numberOfTrailingZeros(Long.rotateRight(usedSlots, slot(nextCycle)));
  }

  /** Clears the wake-ups of {@code cycle}, lists their channels in order and returns how many. */
  int take(long cycle, int[] channels) {
    int count = 0;
    for (int word = 0; word < words; word++) {
      int index = slot(cycle) * words + word;
      for (long rest = wheel[index]; rest != 0; rest &= rest - 1) {
        int channel = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
        cycles[channel] = Controller.NEVER;
        channels[count++] = channel;
      }
      wheel[index] = 0;
    }
    counts[slot(cycle)] = 0;
    usedSlots &= ~(1L << cycle);
    return count;
  }

  private static int slot(long cycle) {
    return (int) cycle & (Long.SIZE - 1);
  }
}
