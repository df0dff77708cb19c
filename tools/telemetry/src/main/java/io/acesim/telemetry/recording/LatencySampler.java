package io.acesim.telemetry.recording;

import io.acesim.core.probe.Probes;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.HdrHistogram.RecordedValuesIterator;
import org.HdrHistogram.SingleWriterRecorder;

/**
 * Passes what a probe's histogram has gained to an interval recorder, in picoseconds. Doing so in
 * bulk leaves a packet's path as it is without telemetry.
 */
final class LatencySampler {
  /** Over an hour. */
  private static final long LONGEST = 1L << 52;

  final Probes.Latency probe;
  private final RecordedValuesIterator values;
  private final Histogram passed;
  private final SingleWriterRecorder recorder =
      new SingleWriterRecorder(LONGEST, LatencyLog.DIGITS);
  private Histogram interval = recorder.getIntervalHistogram();

  LatencySampler(Probes.Latency probe) {
    this.probe = probe;
    Histogram source = probe.histogram();
    values = new RecordedValuesIterator(source);
    passed =
        new Histogram(
            source.getLowestDiscernibleValue(),
            LONGEST,
            source.getNumberOfSignificantValueDigits());
  }

  /** On the simulation's thread. */
  void pass() {
    if (probe.histogram().getTotalCount() == passed.getTotalCount()) {
      return;
    }
    values.reset();
    while (values.hasNext()) {
      HistogramIterationValue next = values.next();
      long value = Math.min(LONGEST, passed.medianEquivalentValue(next.getValueIteratedTo()));
      long gained = next.getCountAtValueIteratedTo() - passed.getCountAtValue(value);
      if (gained > 0) {
        passed.recordValueWithCount(value, gained);
        recorder.recordValueWithCount(
            Math.min(LONGEST, Math.round((double) value * probe.psPerCount())), gained);
      }
    }
  }

  /** On the reader's thread: what was passed since the last call. It is valid until the next. */
  Histogram takeInterval() {
    interval = recorder.getIntervalHistogram(interval);
    return interval;
  }
}
