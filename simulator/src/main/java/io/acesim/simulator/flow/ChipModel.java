package io.acesim.simulator.flow;

import io.acesim.aceengine.endpoint.EndpointCost;
import io.acesim.aceengine.endpoint.Host;
import io.acesim.aceengine.endpoint.Part;
import io.acesim.aceengine.endpoint.Requesters;
import io.acesim.core.ChipResource;
import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.compute.ComputeUnits;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.compute.MemoryPath;
import io.acesim.core.rate.Demands;
import io.acesim.memory.Arbitration;
import io.acesim.memory.dram.DramConfig;
import io.acesim.noc.chip.LinkLoad;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.workloads.graph.Launch;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One kind of chip as resources, each in a numbered slot. A demand is the time that work keeps a
 * resource busy, so capacities are 1; only the compute units are counted instead.
 */
public final class ChipModel implements MemoryPath {
  static final int UNITS = 0;
  static final int CACHE = 1;
  static final int HBM = 2;
  static final int HBM_PARTITION = 3;
  static final int FIRST_PART = 4;
  static final int FIRST_NOC_LINK = FIRST_PART + Part.values().length;

  /** A weight this much greater leaves the other side only what the first cannot use. */
  private static final double PRIORITY_WEIGHT = 1e9;

  private final Chip chip;
  private final Host host;
  private final List<LinkLoad> nocLinks;
  private final double nocPsPerByte;
  private final ComputeUnits units;

  /**
   * The share of a saturated chip's requests in flight that wait in the controllers' read queues.
   */
  private final double readQueueShare;

  public ChipModel(Chip chip) {
    this.chip = chip;
    host = chip.host();
    nocLinks = chip.layout().busiestLinks();
    nocPsPerByte =
        Time.PS_PER_SECOND / (chip.layout().config().linkBytesPerSecond() * chip.nocEfficiency());
    units = new ComputeUnits(chip.compute(), this);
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

  /** How a kernel runs with nothing reserved for communication. */
  public KernelPlan soloPlan(KernelLaunch launch) {
    Kernel kernel = launch.work().kernel();
    if (kernel instanceof Kernel.Timed timed && chip.slowdown() != 1) {
      long durationPs = Time.ceilPs(timed.durationPs() * chip.slowdown());
      kernel = timed.lasting(durationPs);
    }
    Step step = launch.step();
    return step.launch() == Launch.EACH
        ? units.plan(kernel, step.chunks(), launch.work().maxUnits())
        : units.planPart(
            kernel, step.chunks(), launch.work().maxUnits(), step.launch() == Launch.ONCE);
  }

  /** How a whole kernel with a shape runs on the units that are not reserved for communication. */
  public KernelPlan plan(Kernel kernel) {
    return units.plan(kernel, 1, usableUnits());
  }

  public int usableUnits() {
    return (int) capacity(UNITS);
  }

  /** How it runs here: a library knows of units that are never its own, and tiles for the rest. */
  public KernelPlan plan(KernelLaunch launch) {
    KernelPlan solo = soloPlan(launch);
    int usable = Math.min(launch.work().maxUnits(), (int) capacity(UNITS));
    return solo instanceof KernelPlan.Tiled && chip.endpoints().reservedUnits() > 0
        ? units.plan(launch.work().kernel(), launch.step().chunks(), usable)
        : solo;
  }

  /** The share of its clock that the chip holds while a kernel runs. */
  public double clockShare(KernelLaunch launch) {
    Kernel kernel = launch.work().kernel();
    return kernel instanceof Kernel.Streaming || kernel instanceof Kernel.Timed
        ? 1
        : chip.compute().matrix().sustainedShare();
  }

  @Override
  public long cacheBytes() {
    return chip.cache().capacityBytes();
  }

  @Override
  public double latencyPs() {
    return host.memoryLatencyPs();
  }

  @Override
  public double busyPs(KernelTraffic traffic) {
    double busiestPs = 0;
    for (double ps : demand(traffic)) {
      busiestPs = Math.max(busiestPs, ps);
    }
    return busiestPs;
  }

  int slots() {
    return FIRST_NOC_LINK + nocLinks.size();
  }

  /** What activities share of a slot, after anything reserved for communication. */
  double capacity(int slot) {
    return switch (slot) {
      case UNITS -> chip.compute().units() - chip.endpoints().reservedUnits();
      case HBM -> chip.endpoints().usesMemory() ? chip.hbm().unreservedShare() : 1;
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
    double[] demand =
        pathDemand(
            new EndpointCost.MemoryTraffic(traffic.cacheReadBytes(), traffic.writeBytes(), 0, 0));
    demand[HBM] =
        chip.hbm().busyPs(traffic.hbmReadBytes(), traffic.writeBytes(), traffic.randomShare());
    return demand;
  }

  /** Per byte of a collective's buffer, leaving out the endpoint's windows. */
  double[] demand(EndpointCost cost) {
    EndpointCost.MemoryTraffic traffic = cost.memory();
    double[] demand = pathDemand(traffic);
    demand[HBM] = chip.hbm().sharedPs(traffic.reads(), traffic.writes());
    demand[HBM_PARTITION] = chip.hbm().partitionPs(traffic.reads(), traffic.writes());
    cost.busyPs().forEach((part, ps) -> demand[slotOf(part)] = ps);
    return demand;
  }

  static int slotOf(Part part) {
    return FIRST_PART + part.ordinal();
  }

  /** The resource of computation's that a slot belongs to. Not for an endpoint's own parts. */
  static ChipResource resourceOf(int slot) {
    return switch (slot) {
      case UNITS -> ChipResource.SM;
      case CACHE -> ChipResource.L2;
      case HBM, HBM_PARTITION -> ChipResource.HBM;
      default -> ChipResource.NOC;
    };
  }

  static String describe(int slot) {
    return switch (slot) {
      case CACHE -> "the cache's bandwidth";
      case HBM -> "HBM bandwidth";
      case HBM_PARTITION -> "communication's share of HBM";
      default ->
          slot >= FIRST_NOC_LINK
              ? "the on-chip network"
              : Part.values()[slot - FIRST_PART].description();
    };
  }

  static Demands demands(double[] bySlot) {
    var demands = new Demands();
    for (int slot = 0; slot < bySlot.length; slot++) {
      demands.add(slot, bySlot[slot]);
    }
    return demands;
  }

  private double[] pathDemand(EndpointCost.MemoryTraffic traffic) {
    double[] demand = new double[slots()];
    demand[CACHE] = chip.cache().busyPs(traffic.reads() + traffic.writes());
    for (int i = 0; i < nocLinks.size(); i++) {
      LinkLoad link = nocLinks.get(i);
      double bytes =
          link.unitRead() * traffic.unitReads()
              + link.unitWrite() * traffic.unitWrites()
              + link.interfaceRead() * traffic.interfaceReads()
              + link.interfaceWrite() * traffic.interfaceWrites();
      demand[FIRST_NOC_LINK + i] = bytes * nocPsPerByte;
    }
    return demand;
  }
}
