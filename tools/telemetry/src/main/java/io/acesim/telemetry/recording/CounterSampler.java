package io.acesim.telemetry.recording;

import io.acesim.simulator.run.RunObserver;
import java.util.ArrayDeque;
import java.util.List;

/** Reads the watched ranks' counters on the simulation's thread, and sends the readings off. */
final class CounterSampler {
  /** About 130 ns. Closer readings would slow the start of a cycle-level run. */
  private static final long FINEST_GRID_PS = 1L << 17;

  /** The grid keeps from this many to twice as many lines in the time that has passed. */
  private static final int GRID_LINES = 512;

  private static final int WAITING_VALUES = 1 << 19;

  final List<WatchedRank> ranks;
  final OperationTracer operations;
  final BufferPool<Reading> readings;

  private final RunObserver.View run;
  private final WatchedRank[] rankArray;
  private final Reading last;
  private final ArrayDeque<Reading> forIterations = new ArrayDeque<>();
  private long startNanos;
  private long dropped;

  /** Set by the reader once it has taken an interval, so that each ends exactly at a reading. */
  private volatile boolean intervalTaken = true;

  CounterSampler(RunObserver.View run) {
    this.run = run;
    ranks = WatchedRank.choose(run);
    rankArray = ranks.toArray(WatchedRank[]::new);
    operations = new OperationTracer(run, ranks);
    int width = ranks.stream().mapToInt(WatchedRank::width).sum();
    int waiting =
        Math.max(
            2 * OperationTracer.MOST_ITERATIONS, Math.min(8 * GRID_LINES, WAITING_VALUES / width));
    readings = new BufferPool<>(waiting, () -> new Reading(ranks));
    last = new Reading(ranks);
    for (int i = run.steps().steadyState() ? OperationTracer.MOST_ITERATIONS : 1; i > 0; i--) {
      forIterations.add(new Reading(ranks));
    }
    startNanos = System.nanoTime();
  }

  /** The first grid line after {@code nowPs}. */
  static long nextGridPs(long nowPs) {
    long spacingPs = Math.max(FINEST_GRID_PS, Long.highestOneBit(nowPs / GRID_LINES));
    return (nowPs | (spacingPs - 1)) + 1;
  }

  /** Returns false if the reader is too far behind. Counters are totals, so only detail is lost. */
  boolean send(long nowPs, Reading.Cause cause) {
    if (cause != Reading.Cause.GRID) {
      operations.report();
    }
    Reading reading = readings.claim();
    if (reading == null) {
      dropped++;
      return false;
    }
    fill(reading, nowPs, cause, cause == Reading.Cause.GRID && intervalTaken);
    readings.send(reading);
    return true;
  }

  void iterationEnded(long nowPs) {
    operations.iterationEnded();
    Reading reading = forIterations.remove();
    fill(reading, nowPs, Reading.Cause.ITERATION, false);
    readings.send(reading);
  }

  /** The last reading has a place of its own, so it is never dropped. */
  Reading end(long nowPs) {
    operations.flush();
    fill(last, nowPs, Reading.Cause.END, true);
    return last;
  }

  void discountPause(long nanos) {
    startNanos += nanos;
  }

  void intervalTaken() {
    intervalTaken = true;
  }

  private void fill(Reading reading, long nowPs, Reading.Cause cause, boolean endsInterval) {
    reading.cause = cause;
    reading.timePs = nowPs;
    reading.endsInterval = endsInterval;
    for (int i = 0; i < rankArray.length; i++) {
      rankArray[i].read(run, reading.values[i]);
    }
    if (endsInterval) {
      intervalTaken = false;
      for (WatchedRank rank : rankArray) {
        for (LatencySampler latency : rank.latencies) {
          latency.pass();
        }
      }
    }
    if (cause != Reading.Cause.GRID) {
      reading.events = run.events();
      reading.shareDone = run.shareDone();
      reading.runningNanos = System.nanoTime() - startNanos;
      reading.droppedReadings = dropped;
      reading.droppedOperations = operations.dropped;
    }
  }
}
