package io.acesim.simulator.flow;

import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.compute.Reuse;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.Occupancy;
import java.util.ArrayList;
import java.util.List;

/**
 * What a kernel must fetch again because communication's lines push its own out of the cache.
 *
 * @param reuses per picosecond of its time alone, as is {@code footprintBytes}
 */
record Eviction(Occupancy occupancy, List<Reuse> reuses, double footprintBytes) {
  /** {@code inheritedBytes} is what it expects to find of its producer's output. */
  static Eviction of(KernelPlan plan, double inheritedBytes, double soloPs, CacheConfig cache) {
    var occupancy = new Occupancy(cache);
    KernelTraffic traffic = plan.traffic();
    double footprint = occupancy.footprintBytes(traffic);
    var reuses = new ArrayList<Reuse>();
    // The ACE paper's study, on a write-through cache, has no eviction in it.
    if (cache.writeBack() && plan instanceof KernelPlan.Tiled tiled) {
      reuses.addAll(tiled.tiling().reuses((int) plan.width(), cache.sharedBytes()));
    }
    if (inheritedBytes > 0) {
      footprint += occupancy.footprintBytes(inheritedBytes, 0);
      reuses.add(new Reuse(inheritedBytes, Math.min(1, footprint / occupancy.homeBytes())));
    }
    return new Eviction(
        occupancy,
        reuses.stream().map(reuse -> new Reuse(reuse.bytes() / soloPs, reuse.fill())).toList(),
        footprint / soloPs);
  }

  /** For each picosecond of its work, while communication brings in so many bytes in one. */
  double refetchedBytes(double intrudingBytes) {
    double bytes = 0;
    for (int i = 0; intrudingBytes > 0 && i < reuses.size(); i++) {
      Reuse reuse = reuses.get(i);
      bytes +=
          reuse.bytes() * occupancy.evictedShare(reuse.fill(), intrudingBytes / footprintBytes);
    }
    return bytes;
  }
}
