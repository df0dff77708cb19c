package io.acesim.simulator;

import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.core.input.Heap;
import io.acesim.memory.CacheConfig;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.run.Tally;

/**
 * What a {@code cycle} run will cost its host. The figures are measured, on the bundled machines.
 */
final class CycleCost {
  private static final int RANK_LIMIT = 4096;

  /** A chip's queues, routers and banks. */
  private static final double HEAP_BYTES_PER_CHIP = 2e6;

  /** A line's tag, age and fetcher. */
  private static final double HEAP_BYTES_PER_CACHE_LINE = 20;

  /** On one core; streams and products differ from it by about a factor of two. */
  private static final double HBM_BYTES_PER_CPU_SECOND = 40e6;

  private static final double FABRIC_BYTES_PER_CPU_SECOND = 1e9;

  private CycleCost() {}

  /** Refuses more chips than a run, or the heap, can hold. */
  static void requireRoom(Placement placement, Field fidelity) {
    String ranks = placement.ranks() + " ranks would have to be simulated one by one";
    String remedy = "Use fewer ranks, fold: true if they are all alike, or fidelity: flow.";
    if (placement.ranks() > RANK_LIMIT) {
      throw fidelity.error(
          "%s, which is over the limit of %s. %s".formatted(ranks, RANK_LIMIT, remedy));
    }
    double heapBytes = 0;
    for (int rank = 0; rank < placement.ranks(); rank++) {
      CacheConfig cache = placement.chip(rank).cache();
      // A solo replay starts from a copy of a write-back cache.
      int copies = cache.writeBack() ? 2 : 1;
      heapBytes +=
          HEAP_BYTES_PER_CHIP
              + HEAP_BYTES_PER_CACHE_LINE
                  * copies
                  * (cache.capacityBytes() + cache.memorySideBytes())
                  / cache.lineBytes();
    }
    double mostBytes = (double) Runtime.getRuntime().maxMemory();
    if (heapBytes > mostBytes) {
      throw fidelity.error(
          "%s, which takes about %s of a heap of %s. %s %s"
              .formatted(
                  placement.ranks() > 1
                      ? ranks
                      : "the chip's cache would be simulated line by line",
                  Units.formatBinaryBytes(heapBytes),
                  Units.formatBinaryBytes(mostBytes),
                  remedy,
                  Heap.ADVICE));
    }
  }

  /** For so many iterations, each of which moves the bytes of {@code tally}. */
  static double cpuSeconds(Placement placement, Tally tally, double iterations) {
    double hbmBytes = tally.computeBytes() + tally.readBytes() + tally.writeBytes();
    double seconds =
        hbmBytes / HBM_BYTES_PER_CPU_SECOND + tally.sentBytes() / FABRIC_BYTES_PER_CPU_SECOND;
    return iterations * seconds * placement.ranks() / placement.machine().ranks();
  }
}
