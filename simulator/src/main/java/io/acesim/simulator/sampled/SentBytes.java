package io.acesim.simulator.sampled;

import io.acesim.simulator.cycle.IsolatedRun;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What a collective has sent in an isolated run, at each time that it sent more. */
final class SentBytes {
  /** Fills one for each of a run's collectives. */
  static final class Recorder implements IsolatedRun.Watcher {
    final List<SentBytes> all = new ArrayList<>();

    Recorder(int collectives) {
      IntStream.range(0, collectives).forEach(unused -> all.add(new SentBytes()));
    }

    @Override
    public void advanced(int collective, long nowPs, double sentBytes, long chunksEnded) {
      all.get(collective).add(nowPs, sentBytes, chunksEnded);
    }

    @Override
    public void ended(int collective, long nowPs) {
      all.get(collective).endPs = nowPs;
    }
  }

  /** A stretch of a run, from one send to another. */
  record Span(double fromBytes, double toBytes, double ps) {}

  private double[] timesPs = new double[2];
  private double[] bytes = new double[2];
  private int count = 1;
  private double firstChunkPs = Double.POSITIVE_INFINITY;
  private long endPs;

  private void add(long nowPs, double sentBytes, long chunksEnded) {
    if (count == bytes.length) {
      timesPs = Arrays.copyOf(timesPs, 2 * count);
      bytes = Arrays.copyOf(bytes, 2 * count);
    }
    timesPs[count] = (double) nowPs;
    bytes[count++] = sentBytes;
    firstChunkPs = chunksEnded > 0 ? Math.min(firstChunkPs, (double) nowPs) : firstChunkPs;
  }

  /** When it last ended; 0 if it never has. */
  long endPs() {
    return endPs;
  }

  /** From about when every phase has been under way; infinite if no chunk has ended. */
  double firstChunkPs() {
    return firstChunkPs;
  }

  double lastBytes() {
    return bytes[count - 1];
  }

  /** When it had first sent so much, which is no more than {@link #lastBytes}. */
  double timePs(double sentBytes) {
    // A later run's count is a sum, which may pass the first's by its rounding.
    return timesPs[Math.min(count - 1, firstFrom(bytes, sentBytes * (1 - 1e-9)))];
  }

  /** From the first send at or after {@code fromPs} to the last. */
  Span since(double fromPs) {
    int first = Math.min(count - 1, firstFrom(timesPs, fromPs));
    return new Span(bytes[first], lastBytes(), timesPs[count - 1] - timesPs[first]);
  }

  private int firstFrom(double[] rising, double least) {
    int found = Arrays.binarySearch(rising, 0, count, least);
    return found < 0 ? -found - 1 : found;
  }
}
