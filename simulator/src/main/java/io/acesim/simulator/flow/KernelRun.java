package io.acesim.simulator.flow;

import io.acesim.core.Traffic;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.rate.Demands;
import io.acesim.simulator.run.KernelLaunch;

/** A running kernel. When units come or go, its waves are recomputed from the tiles it has left. */
final class KernelRun {
  /** Events fall on whole picoseconds, so progress may pass a boundary by up to this much work. */
  private static final double OVERSHOOT_PS = 1;

  /** In a kernel that lasts for minutes, a double's rounding is more than that. */
  private static final double ROUNDING_SHARE = 1e-14;

  final KernelLaunch launch;
  final KernelCost cost;
  final Activities.Activity activity;
  ChipMeters.Use use;
  private final int firstResource;
  private Demands demands;

  /**
   * What it fetches again for each picosecond of work, and has so fetched before its present use.
   */
  private double refetchBytes;

  private double refetchedBytes;

  /** The units its current plan uses; negative before it has one. */
  private int units = -1;

  private double cap;
  private int unitsAlone;

  /** What the waits that it cannot hide leave of that rate. */
  private double ease = 1;

  private double workAtPlan;
  private double shareAtPlan = 1;

  KernelRun(KernelLaunch launch, KernelCost cost, Activities.Activity activity, int firstResource) {
    this.launch = launch;
    this.cost = cost;
    this.activity = activity;
    this.firstResource = firstResource;
    demands = cost.demands().shifted(firstResource);
    use = new ChipMeters.Use(Traffic.COMPUTE, activity, 0, cost.demands());
  }

  int units() {
    return units;
  }

  /** Its highest rate on the units it has. */
  double cap() {
    return cap;
  }

  /** Whether its units spend longer moving bytes than computing. */
  boolean onlyMovesBytes() {
    return cost.plan() instanceof KernelPlan.Divisible blocks
        && blocks.unitPs() > blocks.mathUnitPs();
  }

  /** The fewest units on which such a kernel runs at its full rate. */
  int neededUnits() {
    var blocks = (KernelPlan.Divisible) cost.plan();
    return (int) Math.ceil(Math.min(blocks.width(), blocks.unitPs() / blocks.memoryPs()));
  }

  /** Notes the units that other kernels would leave it if there were no communication. */
  void setUnitsAlone(int count) {
    unitsAlone = count;
  }

  /** Its highest rate on those. */
  double capAlone() {
    return unitsAlone >= cost.plan().width()
        ? 1
        : Math.min(1, Math.max(cap, cost.soloPs() / cost.plan().timePs(1, unitsAlone)));
  }

  /** Whether the target it was woken at is its end, rather than the end of a wave. */
  boolean finished() {
    return activity.target() >= cost.soloPs();
  }

  /** Moves to {@code available} units now if it is between tiles, or else asks to be woken then. */
  void offer(int available) {
    KernelPlan plan = cost.plan();
    int usable = (int) Math.min(available, Math.ceil(plan.width()));
    if (usable == units) {
      activity.aim(cost.soloPs());
      return;
    }
    double done = units < 0 ? 0 : activity.done();
    double share = shareAtPlan;
    if (units > 0 && plan instanceof KernelPlan.Tiled tiled) {
      double slackPs = Math.max(OVERSHOOT_PS, ROUNDING_SHARE * cost.soloPs());
      double waves = tiled.waves(shareAtPlan, units);
      double workPerWave = (cost.soloPs() - workAtPlan) / waves;
      double wavesDone = Math.max(0, Math.ceil((done - workAtPlan - slackPs) / workPerWave));
      double boundary = wavesDone >= waves ? cost.soloPs() : workAtPlan + wavesDone * workPerWave;
      if (wavesDone >= waves || done < boundary - slackPs) {
        activity.aim(boundary);
        return;
      }
      share = tiled.shareAfter(shareAtPlan, wavesDone, units);
    } else if (units > 0) {
      share = 1 - done / cost.soloPs();
    }
    units = usable;
    workAtPlan = done;
    shareAtPlan = share;
    double workLeft = cost.soloPs() - done;
    double timeLeftPs = usable == 0 ? Double.POSITIVE_INFINITY : plan.timePs(share, usable);
    cap = timeLeftPs <= workLeft + OVERSHOOT_PS ? 1 : workLeft / timeLeftPs;
    activity.start(done, demands, weight(), cap * ease);
    activity.aim(cost.soloPs());
  }

  /** Only the units that it has keep requests in flight. */
  private double weight() {
    return cost.weight() * Math.min(1, Math.max(1, units) / cost.plan().width());
  }

  Pacer.KernelPace pace() {
    return new Pacer.KernelPace(
        launch,
        cost.plan(),
        cost.soloPs(),
        activity.done(),
        cap,
        activity.rate(),
        activity::setSpeed);
  }

  boolean isEvicted() {
    return refetchBytes > 0;
  }

  /** Its highest rate on its units, with its exposed waits as long as they are now. */
  double easedCap() {
    return cap * ease;
  }

  double hbmBytes() {
    return cost.hbmBytes() + refetchedBytes + refetchBytes * use.work();
  }

  /**
   * Lengthens its exposed waits by the share of HBM that communication takes or has reserved, and
   * adds to its demand what it loses to the bytes that communication brings into the cache each
   * picosecond.
   */
  void yieldMemory(double hbmShare, double intrudingBytes, ChipModel model, ChipMeters meters) {
    double eased = 1 / (1 + cost.exposed() * Math.min(hbmShare, cost.mostExposedShare()));
    double refetch = cost.eviction().refetchedBytes(intrudingBytes);
    if (eased == ease && refetch == refetchBytes) {
      return;
    }
    if (refetch != refetchBytes) {
      refetchedBytes += refetchBytes * use.work();
      refetchBytes = refetch;
      meters.close(use);
      use =
          new ChipMeters.Use(
              Traffic.COMPUTE,
              activity,
              activity.done(),
              cost.demands()
                  .with(
                      ChipModel.HBM,
                      cost.demands().on(ChipModel.HBM) + model.chip().hbm().busyPs(refetch, 0, 0)));
      meters.open(use);
    }
    ease = eased;
    // A stream that is slowed still fills HBM once launched, so it leaves communication no more.
    double stretch = cost.plan() instanceof KernelPlan.Divisible ? 1 / ease : 1;
    demands =
        use.demands()
            .with(ChipModel.HBM, stretch * use.demands().on(ChipModel.HBM))
            .shifted(firstResource);
    double target = activity.target();
    activity.start(activity.done(), demands, weight(), cap * ease);
    activity.aim(target);
  }
}
