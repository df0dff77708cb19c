package io.acesim.simulator;

import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.core.input.Heap;
import io.acesim.core.probe.Probes;
import io.acesim.memory.CacheConfig;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.Tally;

/**
 * What a {@code cycle} run will cost its host. The figures are measured, on the bundled machines.
 */
final class CycleCost {
  private static final int RANK_LIMIT = 4096;

  /** A chip's queues, routers and banks. */
  private static final double HEAP_BYTES_PER_CHIP = 2e6;

  /** A line's tag, age and fetch. */
  private static final double HEAP_BYTES_PER_CACHE_LINE = 13;

  /** A line's way through both networks and the cache. Hosts differ by about a factor of two. */
  private static final double CPU_SECONDS_PER_LINE = 1.3e-6;

  private static final double CPU_SECONDS_PER_BURST = 0.25e-6;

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

  /** For so many iterations, each like {@code quick}, a run at flow. */
  static double cpuSeconds(Placement placement, Measurement quick, double iterations) {
    Chip chip = placement.chip(quick.lastRank());
    CacheConfig.Slices slices = chip.cache().slices();
    double cachePs =
        quick.loads().stream()
            .filter(load -> load.component().equals(Probes.CACHE))
            .mapToDouble(load -> load.computePs() + load.communicationPs())
            .sum();
    double cacheBytes = Time.seconds(cachePs) * slices.count() * slices.readBytesPerSecond();
    Tally tally = quick.tally();
    int ranks = placement.machine().ranks();
    double hbmBytes = (tally.computeBytes() + tally.readBytes() + tally.writeBytes()) / ranks;
    double seconds =
        Math.max(cacheBytes, hbmBytes) / chip.cache().lineBytes() * CPU_SECONDS_PER_LINE
            + hbmBytes / chip.dram().burstBytes() * CPU_SECONDS_PER_BURST
            + tally.sentBytes() / ranks / FABRIC_BYTES_PER_CPU_SECOND;
    // Work that overlaps is run again alone.
    double communicatingPs =
        tally.collectives().values().stream().mapToDouble(Tally.Collectives::timePs).sum() / ranks;
    double rerunShare =
        quick.contentionPs() > 0 ? Math.min(1, communicatingPs / quick.timePs()) : 0;
    return iterations * seconds * (1 + rerunShare) * placement.ranks();
  }
}
