package io.acesim.simulator.flow;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Traffic;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.rate.Demands;
import io.acesim.simulator.run.Hardware;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.KernelPlanner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One simulated rank: its resources, its running kernels, and the units communication holds. */
final class FlowChip {
  private static final double HBM_PARTS = 1e9;

  /** What ranks of one class share. */
  static final class Kind {
    final ChipModel model;
    final Attribution attribution;
    final IdentityHashMap<KernelPlan, KernelCost> costs = new IdentityHashMap<>();

    final @Nullable KernelCost[] costsByStep;

    Kind(ChipModel model, int steps) {
      this.model = model;
      costsByStep = new KernelCost[steps];
      attribution = new Attribution(model);
    }
  }

  /** A reusable place for a kernel to run in. */
  private final class Lane {
    final Activities.Activity activity = activities.add(this::reached, FlowChip.this::changed);
    @Nullable KernelRun kernel;

    private void reached() {
      changed();
      if (requireNonNull(kernel).finished()) {
        finish(kernel);
        freeLanes.add(this);
      }
    }
  }

  private final int rank;
  private final Kind kind;
  private final Hardware.Bench bench;
  private final Activities activities;
  private final BitSet changedChips;
  private final int firstResource;
  private final List<KernelRun> kernels = new ArrayList<>();
  private final ArrayDeque<Lane> freeLanes = new ArrayDeque<>();
  private final ChipMeters meters;
  private final List<Integer> unitClaims = new ArrayList<>();
  private final double[] left;
  private int heldUnits;
  private int leastUnits;

  /** Whether it runs no kernel, and its units were divided after their claims last changed. */
  private boolean idle;

  private double clockShare;
  private Burst burst = Burst.NONE;
  private double[] lostShares = {};

  /** In whole {@link #HBM_PARTS}, so that the order in which transfers come leaves no rounding. */
  private long hbmLoad;

  /** The bytes that transfers bring into the cache each picosecond, in the same parts. */
  private long cacheLoad;

  /** {@code changedChips} gains this rank whenever it needs settling. */
  FlowChip(int rank, Kind kind, Hardware.Bench bench, Activities activities, BitSet changedChips) {
    this.rank = rank;
    this.kind = kind;
    this.bench = bench;
    this.activities = activities;
    this.changedChips = changedChips;
    clockShare = kind.model.chip().clockShare();
    left = new double[kind.model.slots()];
    meters = new ChipMeters(kind.model, bench.placement().machine().fabric().ports(), bench.loop());
    firstResource = activities.addResource(kind.model.capacity(0));
    for (int slot = 1; slot < left.length; slot++) {
      activities.addResource(kind.model.capacity(slot));
    }
    heldUnits = kind.model.chip().endpoints().reservedUnits();
    meters.setHeldUnits(heldUnits);
  }

  ChipMeters meters() {
    return meters;
  }

  int firstResource() {
    return firstResource;
  }

  int heldUnits() {
    return heldUnits;
  }

  Burst burst() {
    return burst;
  }

  void changed() {
    changedChips.set(rank);
  }

  void start(KernelLaunch launch) {
    int first = bench.steps().firstLike(launch.step()).index();
    KernelCost cost = kind.costsByStep[first];
    if (cost == null) {
      cost = cost(launch);
      kind.costsByStep[first] = cost;
    }
    Lane lane = freeLanes.isEmpty() ? new Lane() : freeLanes.remove();
    lane.kernel = new KernelRun(launch, cost, lane.activity, firstResource);
    kernels.add(lane.kernel);
    idle = false;
    meters.open(lane.kernel.use);
    changed();
  }

  private KernelCost cost(KernelLaunch launch) {
    KernelPlanner planner = kind.model.planner();
    double cachedBytes = planner.inheritedBytes(launch.step(), bench.steps());
    return kind.costs.computeIfAbsent(
        planner.soloPlan(launch, cachedBytes),
        solo ->
            KernelCost.of(
                solo,
                planner.plan(launch, cachedBytes),
                planner.bounds(launch, solo),
                cachedBytes,
                kind.model));
  }

  /** Asks for compute units. Collectives share them, so the largest claim is what is held. */
  void claimUnits(int units) {
    if (units > 0) {
      unitClaims.add(units);
      idle = false;
    }
    changed();
  }

  void hold(int units) {
    leastUnits = units;
    idle = false;
    changed();
  }

  /** The share of its clock that the chip holds under its running kernels. */
  double clockShare() {
    return clockShare;
  }

  void releaseUnits(int units) {
    if (units > 0) {
      unitClaims.remove(Integer.valueOf(units));
      idle = false;
    }
    changed();
  }

  /** Notes that the share of HBM which a transfer would take, if unhindered, has changed. */
  void changeHbmLoad(double from, double to) {
    hbmLoad += Math.round(to * HBM_PARTS) - Math.round(from * HBM_PARTS);
    changed();
  }

  /** The same for the bytes that it brings into the cache each picosecond. */
  void changeCacheLoad(double from, double to) {
    cacheLoad += Math.round(to * HBM_PARTS) - Math.round(from * HBM_PARTS);
  }

  /** Tells the kernels how much of HBM communication takes, once all its transfers are known. */
  void yieldHbm() {
    if (idle) {
      return;
    }
    double share = Math.min(1, 1 - kind.model.capacity(ChipModel.HBM) + hbmLoad / HBM_PARTS);
    for (KernelRun kernel : kernels) {
      kernel.yieldMemory(share, cacheLoad / HBM_PARTS, kind.model, meters);
    }
  }

  void add(ChipMeters.Use transfer) {
    meters.open(transfer);
    changed();
  }

  void remove(ChipMeters.Use transfer) {
    meters.close(transfer);
    changed();
  }

  /**
   * Hands units over as far as tile boundaries allow, and says whether communication gained any or
   * now meets another queue at memory.
   */
  boolean divideUnits() {
    if (idle) {
      return false;
    }
    idle = kernels.isEmpty();
    int wanted = Math.max(leastUnits, kind.model.chip().endpoints().reservedUnits());
    for (int claim : unitClaims) {
      wanted = Math.max(wanted, claim);
    }
    int total = kind.model.chip().compute().units();
    int busiest = 0;
    int moving = offerToMovers(total - wanted);
    double earlierShare = clockShare;
    clockShare = kind.model.chip().clockShare();
    for (KernelRun kernel : kernels) {
      clockShare = Math.min(clockShare, kind.model.planner().clockShare(kernel.launch));
      if (moving == 0 || !kernel.onlyMovesBytes()) {
        kernel.offer(total - wanted - moving);
        kernel.setUnitsAlone(total - moving);
        busiest = Math.max(busiest, moving + kernel.units());
      }
    }
    int before = heldUnits;
    heldUnits = Math.min(wanted, total - busiest);
    meters.setHeldUnits(heldUnits);
    activities.setCapacity(firstResource + ChipModel.UNITS, total - heldUnits);
    Burst earlier = burst;
    burst = Burst.of(kernels);
    return heldUnits > before || !burst.equals(earlier) || clockShare != earlierShare;
  }

  /**
   * A kernel that computes little claims few units by its demands, yet its blocks occupy them. So
   * beside one that computes, it is set apart with what it needs, up to an even share.
   */
  private int offerToMovers(int available) {
    if (kernels.size() < 2
        || available < kernels.size()
        || kernels.stream().allMatch(KernelRun::onlyMovesBytes)) {
      return 0;
    }
    int taken = 0;
    int total = kind.model.chip().compute().units();
    for (KernelRun kernel : kernels) {
      if (kernel.onlyMovesBytes()) {
        kernel.offer(Math.min(kernel.neededUnits(), available / kernels.size()));
        kernel.setUnitsAlone(Math.min(kernel.neededUnits(), total / kernels.size()));
        taken += kernel.units();
      }
    }
    return taken;
  }

  /** Tells the ledger what the kernels lose at the rates just solved. */
  void attribute() {
    if (idle || kernels.isEmpty()) {
      return;
    }
    for (int slot = 0; slot < left.length; slot++) {
      left[slot] = kind.model.capacity(slot);
    }
    for (ChipMeters.Use use : meters.uses()) {
      Demands demands = use.demands();
      for (int i = 0;
          use.owner() == Traffic.COMMUNICATION
              && i < demands.size()
              && demands.resource(i) < left.length;
          i++) {
        int slot = demands.resource(i);
        left[slot] = Math.max(0, left[slot] - use.activity().rate() * demands.amount(i));
      }
    }
    left[ChipModel.UNITS] = kind.model.chip().compute().units() - heldUnits;
    lostShares = kind.attribution.lostShares(kernels, left);
    bench.ledgers().get(rank).setLostShares(bench.loop().nowPs(), lostShares);
  }

  /** Shows its rates. It must follow {@link #attribute} at once, since ranks share that array. */
  void pace(Pacer pacer, List<Pacer.CollectivePace> collectives) {
    pacer.pace(
        rank, heldUnits, kernels.stream().map(KernelRun::pace).toList(), collectives, lostShares);
  }

  private void finish(KernelRun kernel) {
    kernel.activity.stop();
    kernels.remove(kernel);
    meters.close(kernel.use);
    bench.ledgers().get(rank).addBounds(kernel.cost.bounds(), kernel.cost.soloPs());
    bench.listener().finished(kernel.launch, kernel.cost.soloPs(), kernel.hbmBytes());
  }
}
