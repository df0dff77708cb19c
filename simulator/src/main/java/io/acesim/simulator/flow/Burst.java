package io.acesim.simulator.flow;

import io.acesim.core.compute.KernelPlan;
import java.util.List;

/**
 * The queue that kernels build on the way to memory. The units of a tiled kernel start together and
 * fetch their next slabs together, each with all the requests it may have, so they fill the
 * tightest resource for part of the time however little of it they need on average. An endpoint
 * that is bound by latency cannot make up in between for what it loses then.
 *
 * @param duty the share of the time that the queue stands
 * @param waitPs what it adds to a request meanwhile
 * @param slot the resource that it stands at
 * @param steady whether it comes from streams alone, whose cost to a rate the weights already give
 */
record Burst(double duty, double waitPs, int slot, boolean steady) {
  static final Burst NONE = new Burst(0, 0, ChipModel.CACHE, true);

  /** {@code demand} is by the chip's slots, per picosecond of the kernel's time alone. */
  static Burst of(KernelPlan plan, double soloPs, double[] demand, ChipModel model) {
    double requestedBytes = plan.traffic().cacheReadBytes() + plan.traffic().writeBytes();
    boolean steady = plan instanceof KernelPlan.Divisible;
    if (requestedBytes == 0
        || (plan instanceof KernelPlan.Divisible blocks
            && blocks.memoryPs() < blocks.unitPs() / blocks.width())) {
      return NONE;
    }
    int tightest =
        model.readsOvertake() || demand[ChipModel.CACHE] > demand[ChipModel.HBM]
            ? ChipModel.CACHE
            : ChipModel.HBM;
    tightest = demand[ChipModel.MEMORY_SIDE] > demand[tightest] ? ChipModel.MEMORY_SIDE : tightest;
    for (int slot = ChipModel.FIRST_NOC_LINK; slot < demand.length; slot++) {
      tightest = demand[slot] > demand[tightest] ? slot : tightest;
    }
    double duty = Math.min(1, demand[tightest]);
    // By Little's law, a request takes as long as all those in flight take to be served.
    double latencyPs =
        plan.width() * model.chip().compute().bytesInFlight() * duty * soloPs / requestedBytes;
    double unloadedPs =
        model.latencyPs()
            - (model.chip().hbm().latencyPs() + model.chip().cache().missPs())
                * (1 - plan.traffic().hbmBytes() / requestedBytes);
    return latencyPs > unloadedPs
        ? new Burst(duty, latencyPs - unloadedPs, tightest, steady)
        : NONE;
  }

  /** What kernels build together, each at the most that its units allow. */
  static Burst of(List<KernelRun> kernels) {
    double duty = 0;
    double dutyWaitPs = 0;
    boolean steady = true;
    Burst longest = NONE;
    for (KernelRun kernel : kernels) {
      Burst burst = kernel.cost.burst();
      duty += kernel.cap() * burst.duty;
      dutyWaitPs += kernel.cap() * burst.duty * burst.waitPs;
      steady &= burst.steady;
      longest = burst.duty > longest.duty ? burst : longest;
    }
    return duty == 0 ? NONE : new Burst(Math.min(1, duty), dutyWaitPs / duty, longest.slot, steady);
  }

  /** With other requests in the queue too, {@code share} as many as the kernels'. */
  Burst joinedBy(double share) {
    return new Burst(Math.min(1, duty * (1 + share)), waitPs * (1 + share), slot, steady);
  }

  /** The mean rate of work that takes {@code freePs} between bursts and {@code queuedPs} in one. */
  double rate(double freePs, double queuedPs) {
    return queuedPs <= freePs ? 1 / freePs : (1 - duty) / freePs + duty / queuedPs;
  }
}
