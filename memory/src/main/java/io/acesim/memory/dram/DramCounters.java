package io.acesim.memory.dram;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import java.util.Arrays;
import org.HdrHistogram.Histogram;

/** What a {@link Dram} has served. A burst counts when its read or write command issues. */
final class DramCounters {
  private static final int OWNERS = Traffic.values().length;
  private static final long LONGEST_LATENCY_PS = 1_000_000_000_000L;

  /** Covers a full queue behind a refresh. */
  private static final int TALLIED_CYCLES = 1 << 11;

  private final double clockPs;
  private final double cyclesPerPs;
  private final int burstBytes;
  private final double busyPsPerBurst;
  private final long[] bursts = new long[2 * OWNERS];
  private final long[] readLatencySumPs = new long[OWNERS];
  private final Histogram[] readLatencyPs = new Histogram[OWNERS];
  private long rowHits;

  /** By owner and then whole cycles, the latencies that are not in the histograms. Far cheaper. */
  private long[] tallies = {};

  DramCounters(DramConfig config) {
    clockPs = config.device().clockPs();
    cyclesPerPs = 1 / clockPs;
    burstBytes = config.burstBytes();
    busyPsPerBurst = burstBytes / config.peakBytesPerSecond() * Time.PS_PER_SECOND;
    Arrays.setAll(readLatencyPs, owner -> new Histogram(LONGEST_LATENCY_PS, 2));
  }

  long bytesRead(Traffic owner) {
    return bursts[2 * owner.ordinal() + Banks.READ] * burstBytes;
  }

  long bytesWritten(Traffic owner) {
    return bursts[2 * owner.ordinal() + Banks.WRITE] * burstBytes;
  }

  long bursts() {
    return Arrays.stream(bursts).sum();
  }

  /** Bursts that were not the first after an activate. */
  long rowHits() {
    return rowHits;
  }

  /** How long a data bus has carried data, as the mean over all of them. */
  double busyPs() {
    return bursts() * busyPsPerBurst;
  }

  /** Starts filling {@link #readLatencyPs}. */
  void keepHistograms() {
    tallies = new long[OWNERS * TALLIED_CYCLES];
  }

  /** A copy of the times from admission to the last data beat, to 1% and capped at a second. */
  Histogram readLatencyPs(Traffic owner) {
    Histogram times = readLatencyPs[owner.ordinal()].copy();
    for (int cycles = 0; cycles < TALLIED_CYCLES; cycles++) {
      long count = tallies[owner.ordinal() * TALLIED_CYCLES + cycles];
      if (count > 0) {
        times.recordValueWithCount(Math.round(cycles * clockPs), count);
      }
    }
    return times;
  }

  /** The exact mean of those times; zero if there was no read. */
  double meanReadLatencyPs(Traffic owner) {
    return (double) readLatencySumPs[owner.ordinal()]
        / Math.max(1, bursts[2 * owner.ordinal() + Banks.READ]);
  }

  /** Starts again from zero, as after a warm-up. */
  void reset() {
    Arrays.fill(bursts, 0);
    Arrays.fill(readLatencySumPs, 0);
    Arrays.stream(readLatencyPs).forEach(Histogram::reset);
    Arrays.fill(tallies, 0);
    rowHits = 0;
  }

  void count(int owner, int direction, boolean rowHit, long latencyPs) {
    bursts[2 * owner + direction]++;
    rowHits += rowHit ? 1 : 0;
    if (direction == Banks.READ) {
      readLatencySumPs[owner] += latencyPs;
      if (tallies.length > 0) {
        record(owner, latencyPs);
      }
    }
  }

  private void record(int owner, long latencyPs) {
    long cycles = (long) (latencyPs * cyclesPerPs + 0.5);
    if (cycles < TALLIED_CYCLES) {
      tallies[owner * TALLIED_CYCLES + (int) cycles]++;
    } else {
      readLatencyPs[owner].recordValue(Math.min(latencyPs, LONGEST_LATENCY_PS));
    }
  }
}
