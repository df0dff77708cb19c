package io.acesim.simulator.sampled;

import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.memory.Occupancy;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.KernelPlanner;
import io.acesim.workloads.graph.Work;

/**
 * What the kernels before one have left in a write-back cache.
 *
 * @param dirtyShare of its lines
 * @param producerBytes the room that its producer took while it wrote this kernel's input
 * @param producerWrittenShare the part of that room which is the input
 */
record CacheHistory(double dirtyShare, double producerBytes, double producerWrittenShare) {
  /** Kernels are alike if the shares in their histories round to the same in so many parts. */
  static final double PARTS = 8;

  /** Earlier steps that may still have lines in the cache. */
  private static final int MOST_EARLIER = 32;

  static CacheHistory of(KernelLaunch launch, Steps steps, KernelPlanner planner) {
    if (!planner.chip().cache().writeBack()) {
      return new CacheHistory(0, 0, 0);
    }
    var occupancy = new Occupancy(planner.chip().cache());
    double dirtyShare = Math.rint(PARTS * dirtyShare(launch.step(), steps, planner)) / PARTS;
    if (inheritedParts(launch, steps, planner) == 0) {
      return new CacheHistory(dirtyShare, 0, 0);
    }
    KernelTraffic producer = traffic(steps.producerOf(launch.step()).orElseThrow(), planner);
    double inputBytes =
        Math.min(producer.writeBytes(), traffic(launch.step(), planner).hbmReadBytes());
    double share = writtenShare(occupancy, producer);
    return new CacheHistory(dirtyShare, inputBytes / share, share);
  }

  /** How many {@link #PARTS} of its input a kernel is expected to find. */
  static long inheritedParts(KernelLaunch launch, Steps steps, KernelPlanner planner) {
    double readBytes = Math.max(1, traffic(launch.step(), planner).hbmReadBytes());
    return Math.round(PARTS * planner.inheritedBytes(launch.step(), steps) / readBytes);
  }

  /** The same where communication brought in this share of the lines, and wrote part of them. */
  CacheHistory sharedWith(double share, double writtenShare) {
    return new CacheHistory(
        (1 - share) * dirtyShare + share * writtenShare, producerBytes, producerWrittenShare);
  }

  /**
   * A stream pays for writing back the lines that it evicts, which the kernels before it left. Any
   * other kernel is taken to follow its like.
   */
  private static double dirtyShare(Step own, Steps steps, KernelPlanner planner) {
    var occupancy = new Occupancy(planner.chip().cache());
    boolean streams = ((Work.Compute) own.work()).kernel() instanceof Kernel.Streaming;
    int earliest = Math.max(0, own.index() - (streams ? MOST_EARLIER : 0));
    double roomBytes = occupancy.homeBytes();
    double dirtyBytes = 0;
    for (int at = own.index() - 1; at >= earliest && roomBytes > 0; at--) {
      Step step = steps.all().get(at);
      if (step.scope() == own.scope() && step.work() instanceof Work.Compute) {
        KernelTraffic traffic = traffic(step, planner);
        double bytes = Math.min(roomBytes, step.chunks() * occupancy.footprintBytes(traffic));
        dirtyBytes += bytes * writtenShare(occupancy, traffic);
        roomBytes -= bytes;
      }
    }
    dirtyBytes += roomBytes * writtenShare(occupancy, traffic(own, planner));
    return dirtyBytes / Math.max(1, occupancy.homeBytes());
  }

  private static KernelTraffic traffic(Step step, KernelPlanner planner) {
    return planner.soloPlan(new KernelLaunch(0, step, (Work.Compute) step.work(), 0, 0)).traffic();
  }

  private static double writtenShare(Occupancy occupancy, KernelTraffic traffic) {
    return traffic.writeBytes()
        / Math.max(1, occupancy.footprintBytes(traffic.hbmReadBytes(), traffic.writeBytes()));
  }
}
