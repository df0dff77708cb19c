package io.acesim.aceengine.endpoint;

import java.util.Arrays;
import java.util.List;

/** Divides an endpoint's room among the stages that chunks pass through. */
final class PartitionSizes {
  private PartitionSizes() {}

  /**
   * Gives each stage one chunk, then more to whichever would otherwise be slowest.
   *
   * @param room at least the sum of {@code sizes}
   * @param sizes the room one chunk takes in each stage
   * @return chunks in each stage
   */
  static long[] byResidence(double room, double[] sizes, double[] residencePs) {
    double roomTime = 0;
    for (int stage = 0; stage < sizes.length; stage++) {
      room -= sizes[stage];
      roomTime += sizes[stage] * residencePs[stage];
    }
    // Start just below the proportional shares, so that only a few are handed out one by one.
    double chunksPerPs = room / roomTime;
    long[] chunks = new long[sizes.length];
    for (int stage = 0; stage < sizes.length; stage++) {
      chunks[stage] = Math.max(1, (long) (chunksPerPs * residencePs[stage]));
      room -= (chunks[stage] - 1) * sizes[stage];
    }
    while (true) {
      int slowest = 0;
      for (int stage = 1; stage < sizes.length; stage++) {
        if (chunks[stage] / residencePs[stage] < chunks[slowest] / residencePs[slowest]) {
          slowest = stage;
        }
      }
      if (sizes[slowest] > room) {
        return chunks;
      }
      room -= sizes[slowest];
      chunks[slowest]++;
    }
  }

  /**
   * As {@link #byResidence}, but the last stage gets up to {@code wanted} chunks out of room that
   * the others can spare: they must still allow twice the rate of one chunk every {@code chunkPs}.
   */
  static long[] sparingForLast(
      double room, double[] sizes, double[] residencePs, long wanted, double chunkPs) {
    long[] chunks = byResidence(room, sizes, residencePs);
    int last = sizes.length - 1;
    double spare = room;
    for (int stage = 0; stage < last; stage++) {
      spare -= sizes[stage] * Math.max(1, Math.ceil(2 * residencePs[stage] / chunkPs));
    }
    long forLast = Math.min(wanted, (long) (spare / sizes[last]));
    if (last == 0 || forLast <= chunks[last]) {
      return chunks;
    }
    long[] others =
        byResidence(
            room - forLast * sizes[last],
            Arrays.copyOf(sizes, last),
            Arrays.copyOf(residencePs, last));
    System.arraycopy(others, 0, chunks, 0, last);
    chunks[last] = forLast;
    return chunks;
  }

  /**
   * The chunks that queue up to and in the phase with the busiest links, given a window a phase.
   */
  static long admittedChunks(MemberWork work, List<EndpointCost.Window> windows) {
    long admitted = 0;
    long queued = 0;
    double slowestPs = 0;
    for (int phase = 0; phase < work.phases().size(); phase++) {
      queued += windows.get(phase).chunks();
      if (work.phases().get(phase).wire().pairedPsPerByte() > slowestPs) {
        slowestPs = work.phases().get(phase).wire().pairedPsPerByte();
        admitted = queued;
      }
    }
    return admitted;
  }
}
