package io.acesim.sweep;

import java.util.List;

/** Watches a sweep. Calls come from any thread, one at a time, and should return quickly. */
public interface SweepListener {
  /** The parts of a sweep, in order. */
  enum Stage {
    /** Working out which points the journal has already. */
    READING,
    CHECKING,
    RUNNING,
    /** Running the front again, at a finer fidelity. */
    REFINING
  }

  /** A stage begins, with this many points still to do. */
  default void began(Stage stage, int points) {}

  /** One of those points is done. */
  default void advanced() {}

  /**
   * A point has its row, in no fixed order. Rows of an earlier run come first. The variants of a
   * design come together, once all have finished. While refining, a point comes a second time.
   */
  default void finished(Stage stage, Row row) {}

  /** Every point has run, and this is what was skipped, approximated or assumed. */
  default void noted(List<String> notes) {}

  /** Tells this and then {@code other}. */
  default SweepListener and(SweepListener other) {
    List<SweepListener> both = List.of(this, other);
    return new SweepListener() {
      @Override
      public void began(Stage stage, int points) {
        both.forEach(listener -> listener.began(stage, points));
      }

      @Override
      public void noted(List<String> notes) {
        both.forEach(listener -> listener.noted(notes));
      }

      @Override
      public void advanced() {
        both.forEach(SweepListener::advanced);
      }

      @Override
      public void finished(Stage stage, Row row) {
        both.forEach(listener -> listener.finished(stage, row));
      }
    };
  }
}
