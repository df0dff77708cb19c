package io.acesim.aceengine.algorithm;

import java.util.Comparator;

/**
 * One slice sent between two places of an {@link Exchange}. It carries what the sender held before
 * its step, so it waits for every earlier step's arrivals at the sender.
 *
 * @param intoSlice where it lands in the receiver's buffer. Numbers past the last slice name a
 *     second buffer, whose slices replace the first's when the phase ends, and those past that name
 *     scratch space
 * @param reduces whether it is added to what is there, instead of replacing it
 * @param size as a multiple of an equal slice
 */
public record Transfer(
    int step, int from, int to, int slice, int intoSlice, boolean reduces, double size) {
  static final Comparator<Transfer> BY_STEP = (one, other) -> Integer.compare(one.step, other.step);

  public Transfer(int step, int from, int to, int slice, int intoSlice, boolean reduces) {
    this(step, from, to, slice, intoSlice, reduces, 1);
  }
}
