package io.acesim.memory.dram;

/**
 * Hears from a {@link Dram}, only ever from the Dram's own event. It may offer from either call.
 */
public interface DramClient {
  /**
   * A burst's command has issued, and its data ends at {@code atPs}. That is still to come, or is
   * less than {@link #slackPs} ago.
   */
  void completed(int token, long atPs);

  /**
   * How late it can bear to hear of a burst's end. More lets the channels run further in one go.
   */
  default long slackPs() {
    return 0;
  }

  /**
   * A queue of this channel that refused a burst now has {@link Scheduling#creditBatch} places
   * free, unless offers of this instant took them. Told once, however many bursts were refused.
   */
  void roomFreed(int channel);
}
