package io.acesim.aceengine.endpoint;

import java.util.List;

/**
 * What a {@link ChunkPipeline} showed.
 *
 * @param latencyPs one chunk's time through all phases
 * @param memoryTrips how many times one chunk waits for memory, one wait after another
 * @param steadyPs the time between chunks once the phases are full, by least squares; zero if too
 *     few show it
 * @param walkedPs when the last chunk that was walked ends
 */
public record ChunkTimes(
    double latencyPs,
    double memoryTrips,
    List<Window> windows,
    double steadyPs,
    double walkedPs,
    long chunksLeft) {
  /**
   * Room for so many chunks in a part.
   *
   * @param stayPs how long a lone chunk holds its room
   * @param memoryTrips how many times it waits for memory meanwhile
   */
  public record Window(Part part, long chunks, double stayPs, double memoryTrips) {
    /** The least time between chunks, if memory keeps each trip waiting {@code waitPs} more. */
    public double chunkPs(double waitPs) {
      return (stayPs + memoryTrips * waitPs) / chunks;
    }
  }

  /** The least time between chunks that a part's windows allow, if chunks never queue in them. */
  public double windowPs(Part part) {
    double ps = 0;
    for (Window window : windows) {
      ps = window.part() == part ? Math.max(ps, window.chunkPs(0)) : ps;
    }
    return ps;
  }

  /** When the last chunk ends, if those that were not walked follow {@code chunkPs} apart. */
  public double endPs(double chunkPs) {
    return walkedPs + chunksLeft * chunkPs;
  }
}
