package io.acesim.memory;

import io.acesim.core.Time;
import java.util.Arrays;
import java.util.List;

/** How long some traffic keeps each die's slices and link, and the memory-side cache, occupied. */
public final class CacheLoad {
  private final CacheConfig cache;
  private final double[] slicesPs;
  private final double[] inBytes;
  private final double[] outBytes;
  private double homeBytes;

  public CacheLoad(CacheConfig cache) {
    this.cache = cache;
    slicesPs = new double[cache.dies().count()];
    inBytes = new double[slicesPs.length];
    outBytes = new double[slicesPs.length];
  }

  /**
   * Adds the requests of agents that lie on the dies in the shares {@code from}.
   *
   * @param homeReadBytes the part of {@code readBytes} that no copy on the reader's die serves
   */
  public CacheLoad add(
      List<Double> from, double readBytes, double homeReadBytes, double writeBytes) {
    CacheConfig.Slices slices = cache.slices();
    boolean homes = cache.memorySide().isEmpty();
    for (int die = 0; die < slicesPs.length; die++) {
      double here = from.get(die);
      double memory = cache.dies().memory().get(die);
      double toOthers = here * (1 - memory);
      double fromOthers = (1 - here) * memory;
      double reads = here * readBytes + (homes ? fromOthers * homeReadBytes : 0);
      double writes = (homes ? memory : here) * writeBytes;
      slicesPs[die] +=
          (reads / slices.readBytesPerSecond() + writes / slices.writeBytesPerSecond())
              * Time.PS_PER_SECOND
              / cache.slicesOn(die);
      inBytes[die] += toOthers * homeReadBytes + fromOthers * writeBytes;
      outBytes[die] += fromOthers * homeReadBytes + toOthers * writeBytes;
    }
    homeBytes += homeReadBytes + writeBytes;
    return this;
  }

  /** On the die whose slices are busiest. */
  public double slicesPs() {
    return Arrays.stream(slicesPs).max().orElseThrow();
  }

  public double memorySidePs() {
    return cache
        .memorySide()
        .map(side -> homeBytes * Time.PS_PER_SECOND / side.bytesPerSecond())
        .orElse(0.0);
  }

  public double linkInPs(int die) {
    return inBytes[die] * Time.PS_PER_SECOND / cache.dies().linkBytesPerSecond();
  }

  public double linkOutPs(int die) {
    return outBytes[die] * Time.PS_PER_SECOND / cache.dies().linkBytesPerSecond();
  }
}
