package io.acesim.memory.dram;

import io.acesim.core.InputException;
import io.acesim.core.Time;
import io.acesim.core.Traffic;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The request at the head of one of a probe's streams. */
final class ProbeStream {
  final Traffic owner;

  private final HbmTraffic.Streams streams;
  private final long capacityBytes;
  private final int burstBytes;
  private final double cyclesApart;
  private final @Nullable SplittableRandom random;
  private final long strideBytes;
  private final boolean[] writes;

  private long index;
  private int letter;
  private long address;
  private int sentBytes;
  private long dueCycle;

  /** {@code random} is shared by all of {@code streams}, if their addresses are uniform. */
  ProbeStream(
      DramConfig config,
      HbmTraffic.Streams streams,
      int number,
      Traffic owner,
      @Nullable SplittableRandom random) {
    this.streams = streams;
    this.owner = owner;
    this.random = random;
    capacityBytes = config.capacityBytes();
    burstBytes = config.burstBytes();
    if (streams.requestBytes() % burstBytes != 0) {
      throw new InputException(
          "a request of "
              + streams.requestBytes()
              + " bytes is not a whole number of "
              + burstBytes
              + "-byte bursts.");
    }
    double peakBytesPerCycle =
        config.peakBytesPerSecond() * Time.seconds(config.device().clockPs());
    cyclesApart =
        (double) streams.count() * streams.requestBytes() / (streams.load() * peakBytesPerCycle);
    String mix = streams.mix();
    boolean byStream = streams.mixBy() == HbmTraffic.MixBy.STREAM;
    writes = new boolean[byStream ? 1 : mix.length()];
    for (int i = 0; i < writes.length; i++) {
      writes[i] = mix.charAt(byStream ? number % mix.length() : i) == 'W';
    }
    if (streams.addresses() instanceof HbmTraffic.Strided strided) {
      strideBytes = strided.strideBytes() % capacityBytes;
      address = (strided.startBytes() + number * strided.gapBytes()) % capacityBytes;
    } else {
      strideBytes = 0;
      advanceAddress();
    }
  }

  long dueCycle() {
    return dueCycle;
  }

  /** The burst that is to be offered next. */
  long address() {
    return address + sentBytes;
  }

  boolean writes() {
    return writes[letter];
  }

  int burstsLeft() {
    return (streams.requestBytes() - sentBytes) / burstBytes;
  }

  /**
   * Notes that bursts were taken. Returns true, and moves on, if they were their request's last.
   */
  boolean advance(int bursts) {
    sentBytes += bursts * burstBytes;
    if (sentBytes < streams.requestBytes()) {
      return false;
    }
    sentBytes = 0;
    letter = letter + 1 == writes.length ? 0 : letter + 1;
    // The margin keeps a product that is a whole number from being rounded down.
    dueCycle = (long) (++index * cyclesApart + 1e-6);
    advanceAddress();
    return true;
  }

  private void advanceAddress() {
    if (random == null) {
      address += strideBytes;
      address -= address >= capacityBytes ? capacityBytes : 0;
    } else {
      long requests = capacityBytes / streams.requestBytes();
      address = Math.multiplyHigh(random.nextLong() >>> 1, 2 * requests) * streams.requestBytes();
    }
  }
}
