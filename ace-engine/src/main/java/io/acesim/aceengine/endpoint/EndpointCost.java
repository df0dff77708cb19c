package io.acesim.aceengine.endpoint;

import io.acesim.core.plugin.EndpointDesign.Step;
import java.util.List;
import java.util.Map;

/**
 * What one member's part in a collective costs its chip, per byte of the buffer.
 *
 * @param units the compute units it holds while it runs
 * @param busyPs how long a byte keeps each part occupied
 * @param channelPs how long it keeps the collective's own channels busy, at the full clock
 * @param requesters the agents that make its memory requests
 * @param paths the stages that a chunk's bytes go through
 * @param windows the places where only so many chunks fit
 * @param admittedChunks how many can be inside, ahead of the slowest phase, when a newer collective
 *     comes
 */
public record EndpointCost(
    MemoryTraffic memory,
    int units,
    Map<Part, Double> busyPs,
    double channelPs,
    List<Requesters> requesters,
    Map<Step, List<TimedStage>> paths,
    List<Window> windows,
    long admittedChunks) {
  /** No cost on the chip; {@code bytesInFlight} then only weighs it against others on a link. */
  public static EndpointCost nothing(double bytesInFlight) {
    return new EndpointCost(
        new MemoryTraffic(0, 0, 0, 0, 0),
        0,
        Map.of(),
        0,
        List.of(new Requesters(bytesInFlight, 1, 1)),
        Map.of(),
        List.of(),
        0);
  }

  List<TimedStage> path(Step step) {
    return paths.getOrDefault(step, List.of());
  }

  /** The bytes of the buffer that its outstanding memory requests stand for. */
  public double bytesInFlight() {
    return Requesters.bufferBytes(requesters, 1, 1);
  }

  /** The chunks that fit in each of a part's windows, in the order that a chunk meets them. */
  public long[] chunksIn(Part part) {
    return windows.stream()
        .filter(window -> window.part() == part)
        .mapToLong(Window::chunks)
        .toArray();
  }

  /**
   * Bytes to and from memory, by whether a compute unit or the fabric interface moves them.
   *
   * @param hitShare of the reads, which the cache serves
   */
  public record MemoryTraffic(
      double unitReads,
      double unitWrites,
      double interfaceReads,
      double interfaceWrites,
      double hitShare) {
    public double hbmReads() {
      return reads() * (1 - hitShare);
    }

    public double reads() {
      return unitReads + interfaceReads;
    }

    public double writes() {
      return unitWrites + interfaceWrites;
    }
  }

  /** Room for so many chunks. */
  public record Window(Part part, long chunks) {}
}
