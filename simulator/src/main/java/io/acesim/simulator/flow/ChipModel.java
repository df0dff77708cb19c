package io.acesim.simulator.flow;

import io.acesim.aceengine.endpoint.EndpointCost;
import io.acesim.aceengine.endpoint.Host;
import io.acesim.aceengine.endpoint.Part;
import io.acesim.aceengine.endpoint.Requesters;
import io.acesim.core.Bound;
import io.acesim.core.ContentionCause;
import io.acesim.core.Traffic;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.rate.Demands;
import io.acesim.memory.Arbitration;
import io.acesim.memory.Occupancy;
import io.acesim.memory.dram.DramConfig;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.machine.MemoryRates;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.run.KernelPlanner;
import io.acesim.simulator.run.Limit;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One kind of chip as resources, each in a numbered slot. A demand is the time that work keeps a
 * resource busy, so capacities are 1; only the compute units are counted instead.
 */
public final class ChipModel {
  static final int UNITS = 0;
  static final int CACHE = 1;
  static final int HBM = 2;
  static final int HBM_PARTITION = 3;
  static final int MEMORY_SIDE = 4;
  static final int FIRST_PART = 5;
  static final int FIRST_NOC_LINK = FIRST_PART + Part.values().length;

  /** A weight this much greater leaves the other side only what the first cannot use. */
  private static final double PRIORITY_WEIGHT = 1e9;

  private final Chip chip;
  private final Host host;
  private final MemoryRates memory;
  private final KernelPlanner planner;
  private final double hbmShare;

  /**
   * The share of a saturated chip's requests in flight that wait in the controllers' read queues.
   */
  private final double readQueueShare;

  public ChipModel(Chip chip) {
    this.chip = chip;
    host = chip.host();
    memory = new MemoryRates(chip);
    planner = new KernelPlanner(chip);
    hbmShare = chip.endpoints().usesMemory() ? chip.hbm().unreservedShare() : 1;
    DramConfig dram = chip.stacks().shape();
    double queueBytes =
        (double) dram.channels() * dram.scheduling().readQueue() * dram.burstBytes();
    double inFlight =
        (double) chip.compute().units() * chip.compute().bytesInFlight() + chip.dmaBytesInFlight();
    readQueueShare = queueBytes / Math.max(2 * queueBytes, inFlight);
  }

  /** One model for each simulated rank, shared among ranks of a class. */
  public static List<ChipModel> byRank(Placement placement) {
    Machine machine = placement.machine();
    List<ChipModel> models =
        machine.classes().stream().map(each -> new ChipModel(each.chip())).toList();
    return IntStream.range(0, placement.ranks())
        .mapToObj(rank -> models.get(machine.classOf(placement.machineRank(rank))))
        .toList();
  }

  public Chip chip() {
    return chip;
  }

  public Host host() {
    return host;
  }

  public KernelPlanner planner() {
    return planner;
  }

  double latencyPs() {
    return memory.latencyPs();
  }

  int slots() {
    return firstDieLink() + memory.dieLinks();
  }

  /** The links between dies come last, after the network's. */
  int firstDieLink() {
    return FIRST_NOC_LINK + memory.nocLinks();
  }

  /** What activities share of a slot, after anything reserved for communication. */
  double capacity(int slot) {
    return switch (slot) {
      case UNITS -> planner.usableUnits();
      case HBM -> hbmShare;
      default -> 1;
    };
  }

  /** A kernel's weight for each byte that it keeps in flight. */
  double weight(KernelTraffic traffic) {
    double readShare = traffic.hbmBytes() > 0 ? traffic.hbmReadBytes() / traffic.hbmBytes() : 0.5;
    return weightFactor(Traffic.COMPUTE) / (readShare * readStay() + (1 - readShare) * writeStay());
  }

  /** An endpoint's weight. Reads that have a partition wait in no queue with computation's. */
  double weight(EndpointCost cost) {
    boolean writesCompete =
        chip.hbm().arbitration() instanceof Arbitration.Partitioned
            && chip.hbm().sharedPs(0, cost.memory().writes()) > 0;
    double bytes =
        Requesters.bufferBytes(cost.requesters(), writesCompete ? 0 : readStay(), writeStay());
    // A member may have nothing to read or write, and yet a share of the links to claim.
    return weightFactor(Traffic.COMMUNICATION)
        * (Double.isFinite(bytes)
            ? bytes
            : cost.requesters().stream().mapToDouble(Requesters::bytesInFlight).sum());
  }

  boolean computeGoesFirst() {
    return weightFactor(Traffic.COMPUTE) > 1;
  }

  /** Whether communication's reads go ahead of computation's at HBM. */
  boolean readsOvertake() {
    return chip.hbm().arbitration() instanceof Arbitration.Partitioned
        || weightFactor(Traffic.COMMUNICATION) > 1;
  }

  /**
   * How long a read stays in flight at a saturated HBM, beside the mea request of an even mix. A
   * write is done once its controller has it; a read then still waits in the read queue.
   */
  private double readStay() {
    return 1 + readQueueShare;
  }

  private double writeStay() {
    return 1 - readQueueShare;
  }

  private double weightFactor(Traffic owner) {
    if (chip.hbm().arbitration() instanceof Arbitration.Designed plugin) {
      return owner == Traffic.COMMUNICATION ? plugin.design().communicationWeight() : 1;
    }
    return chip.hbm().arbitration() instanceof Arbitration.Priority priority
            && priority.first() == owner
        ? PRIORITY_WEIGHT
        : 1;
  }

  double[] demand(KernelTraffic traffic) {
    double[] demand = pathDemand(memory.onChip(traffic));
    demand[HBM] = memory.hbmPs(traffic);
    return demand;
  }

  /** Per byte of a collective's buffer, leaving out the endpoint's windows. */
  double[] demand(EndpointCost cost) {
    EndpointCost.MemoryTraffic traffic = cost.memory();
    double[] demand = pathDemand(memory.onChip(traffic));
    demand[HBM] = chip.hbm().sharedPs(traffic.hbmReads(), traffic.writes());
    demand[HBM_PARTITION] = chip.hbm().partitionPs(traffic.hbmReads(), traffic.writes());
    cost.busyPs().forEach((part, ps) -> demand[slotOf(part)] = ps);
    return demand;
  }

  /** The room that a byte of a collective's buffer takes in the cache. */
  double footprintBytes(EndpointCost.MemoryTraffic traffic) {
    return new Occupancy(chip.cache()).footprintBytes(traffic.hbmReads(), traffic.writes());
  }

  static int slotOf(Part part) {
    return FIRST_PART + part.ordinal();
  }

  /** What a kernel that waits at a slot is slowed by. Not for an endpoint's own parts. */
  ContentionCause causeOf(int slot) {
    return switch (slot) {
      case UNITS -> ContentionCause.UNITS;
      case CACHE, MEMORY_SIDE -> ContentionCause.CACHE_BANDWIDTH;
      case HBM, HBM_PARTITION -> ContentionCause.HBM_BANDWIDTH;
      default -> slot < firstDieLink() ? ContentionCause.NOC_BANDWIDTH : ContentionCause.DIE_LINKS;
    };
  }

  Limit limitOf(int slot) {
    if (slot >= firstDieLink()) {
      return Limit.of(Bound.DIE_LINKS);
    }
    return switch (slot) {
      case CACHE -> Limit.of(Bound.CACHE);
      case MEMORY_SIDE -> new Limit(Bound.CACHE, "the memory-side cache's bandwidth");
      case HBM -> Limit.of(Bound.HBM);
      case HBM_PARTITION -> Limit.HBM_SHARE;
      default ->
          slot >= FIRST_NOC_LINK ? Limit.of(Bound.NOC) : Limit.of(Part.values()[slot - FIRST_PART]);
    };
  }

  static Demands demands(double[] bySlot) {
    var demands = new Demands();
    for (int slot = 0; slot < bySlot.length; slot++) {
      demands.add(slot, bySlot[slot]);
    }
    return demands;
  }

  private double[] pathDemand(MemoryRates.OnChip load) {
    double[] demand = new double[slots()];
    demand[CACHE] = load.slicesPs();
    demand[MEMORY_SIDE] = load.memorySidePs();
    System.arraycopy(load.nocPs(), 0, demand, FIRST_NOC_LINK, memory.nocLinks());
    System.arraycopy(load.dieLinksPs(), 0, demand, firstDieLink(), memory.dieLinks());
    return demand;
  }
}
