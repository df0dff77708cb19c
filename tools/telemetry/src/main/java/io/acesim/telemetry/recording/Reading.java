package io.acesim.telemetry.recording;

import java.util.List;

/** Every counter of the watched ranks at one instant. */
final class Reading {
  /** Why it was taken. */
  enum Cause {
    /** The simulated clock passed a grid line, so the same run always gives the same readings. */
    GRID,
    /** Every rank ended an iteration. None of these is dropped. */
    ITERATION,
    /** The reader asked how things stand. */
    ASKED,
    PAUSE,
    END
  }

  /** By watched rank, laid out as {@link WatchedRank} says. */
  final double[][] values;

  Cause cause = Cause.GRID;
  long timePs;
  long events;
  long runningNanos;
  double shareDone;
  long droppedReadings;
  long droppedOperations;

  /** Whether the latency recorders hold an interval that ends here. */
  boolean endsInterval;

  Reading(List<WatchedRank> ranks) {
    values = new double[ranks.size()][];
    for (int i = 0; i < values.length; i++) {
      values[i] = new double[ranks.get(i).width()];
    }
  }
}
