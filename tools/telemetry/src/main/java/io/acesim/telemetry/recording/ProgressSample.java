package io.acesim.telemetry.recording;

import io.acesim.core.Time;

/**
 * How far a run has come, and how fast.
 *
 * @param seconds the simulated clock, which passes through every iteration that is run
 * @param wallSeconds pauses left out
 * @param speed simulated seconds in a wall second: lately, or overall once the run has ended
 * @param droppedReadings for which the reader was too far behind
 */
public record ProgressSample(
    double seconds,
    double shareDone,
    long events,
    double wallSeconds,
    double speed,
    double eventsPerSecond,
    long droppedReadings,
    long droppedOperations) {
  static final ProgressSample START = new ProgressSample(0, 0, 0, 0, 0, 0, 0, 0);

  ProgressSample next(Reading reading) {
    ProgressSample since = reading.cause == Reading.Cause.END ? START : this;
    double now = Time.seconds((double) reading.timePs);
    double wall = reading.runningNanos / 1e9;
    double elapsed = wall - since.wallSeconds;
    boolean moved = reading.events > since.events && elapsed > 0;
    return new ProgressSample(
        now,
        reading.shareDone,
        reading.events,
        wall,
        moved ? (now - since.seconds) / elapsed : speed,
        moved ? (reading.events - since.events) / elapsed : eventsPerSecond,
        reading.droppedReadings,
        reading.droppedOperations);
  }
}
