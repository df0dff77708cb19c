package io.acesim.telemetry.recording;

/**
 * The iterations that loads and losses are taken over: once a run is done, those of its result.
 *
 * @param first counted from 0; those before it are the warm-up
 * @param end the one after the last, or {@link #OPEN} for all that has run so far
 */
public record IterationWindow(int first, int end) {
  static final int OPEN = Integer.MAX_VALUE;
  public static final IterationWindow WHOLE = new IterationWindow(0, OPEN);

  /** How many steps its sums are spread over. */
  public int steps() {
    return end == OPEN ? 1 : end - first;
  }
}
