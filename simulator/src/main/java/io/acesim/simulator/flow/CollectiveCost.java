package io.acesim.simulator.flow;

import io.acesim.aceengine.endpoint.ChunkPipeline;
import io.acesim.aceengine.endpoint.ChunkTimes;
import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.aceengine.endpoint.Congestion;
import io.acesim.aceengine.endpoint.Crossing;
import io.acesim.aceengine.endpoint.DataPath;
import io.acesim.aceengine.endpoint.EndpointCost;
import io.acesim.aceengine.endpoint.MemberWork;
import io.acesim.aceengine.endpoint.Part;
import io.acesim.aceengine.endpoint.PhaseWork;
import io.acesim.core.Bound;
import io.acesim.core.DataType;
import io.acesim.core.Time;
import io.acesim.core.plugin.Control;
import io.acesim.core.rate.Demands;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Limit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Supplier;

/**
 * A collective as one activity for each member, which uses all its phases' resources at once.
 *
 * <p>Its bytes flow at the rate of the tightest resource. A drain follows, in which it uses nothing
 * but still waits for memory: the time by which the first chunks' way through all phases exceeds
 * their share of the flow. Its time alone comes from a {@link ChunkPipeline} of its first chunks.
 */
public final class CollectiveCost {
  /**
   * One member's part, per byte of the buffer.
   *
   * @param onChipPs on the endpoint's tightest part, which is its pace while it makes up for a
   *     stall
   * @param footprintBytes the room that it takes in the cache
   * @param memoryTrips of the last chunk, one after another
   * @param windows the room for chunks, which they hold for longer while memory is busy
   */
  record Share(
      EndpointCost endpoint,
      Demands demands,
      double sent,
      double weight,
      double bytesInFlight,
      double onChipPs,
      double footprintBytes,
      double memoryTrips,
      List<ChunkTimes.Window> windows) {
    /** Its highest rate, in bytes a picosecond, beside these kernels' requests. */
    double cap(Burst burst, double chunkBytes) {
      if (memoryTrips == 0 || burst.duty() == 0) {
        return Double.MAX_VALUE;
      }
      double windowPs = 0;
      for (int i = 0; i < windows.size(); i++) {
        windowPs = Math.max(windowPs, windows.get(i).chunkPs(burst.waitPs()));
      }
      windowPs /= chunkBytes;
      double windowCap = windowPs > onChipPs ? burst.rate(onChipPs, windowPs) : Double.MAX_VALUE;
      if (burst.steady()) {
        return windowCap;
      }
      Burst joined = burst.joinedBy(demands.on(burst.slot()) / queuedPs(burst));
      return Math.min(windowCap, joined.rate(onChipPs, queuedPs(joined)));
    }

    /** About what its weight will get it beside streams, which no cap shows. */
    double queuedRate(Burst burst) {
      return burst.steady() && burst.duty() > 0 ? 1 / queuedPs(burst) : Double.MAX_VALUE;
    }

    private double queuedPs(Burst burst) {
      return Math.max(
          onChipPs, demands.on(ChipModel.slotOf(Part.REQUESTS)) + burst.waitPs() / bytesInFlight);
    }

    /**
     * How fast a time that holds all its trips passes beside them, as a share of its pace alone.
     */
    double drainRate(Burst burst, double drainPs) {
      return drainPs == 0 ? 1 : burst.rate(1, 1 + memoryTrips * burst.waitPs() / drainPs);
    }
  }

  /** One member of a group. */
  public record Seat(Execution execution, int member, ChipModel model) {
    Footprint footprint() {
      return execution.footprint();
    }
  }

  /** What decides a member's share. */
  private record Role(ChipModel model, MemberWork work) {}

  /** A window that allows twice the rate that something else does is never found full. */
  private static final double SLACK_WINDOW = 2;

  private static final Share NOTHING_TO_DO =
      new Share(EndpointCost.nothing(1), new Demands(), 0, 1, 1, 0, 0, 0, List.of());

  /** Chunks end in bursts, so a rate fitted to their ends is good to about this. */
  private static final double RATE_NOISE = 0.01;

  /** A resource that runs this near its capacity is named as the limit, not the queue before it. */
  private static final double NEARLY_FULL = 0.9;

  private final Chunks chunks;
  private final long bytes;
  private final Execution execution;
  private final double payloadShare;
  private final ChunkPipeline.Cache pipelines;
  private final List<Share> shares = new ArrayList<>();
  private final long messageBytes;
  private final List<ChunkTimes> walks = new ArrayList<>();
  private double psPerByte;
  private double chunkLatencyPs;
  private long admittedChunks;
  private Limit limit = Limit.NOTHING;
  private final double soloPs;

  /** {@code models} has one entry for each simulated rank. */
  public CollectiveCost(
      CollectiveLaunch launch, CollectivePolicy policy, Machine machine, List<ChipModel> models) {
    this(
        launch.team().members().stream()
            .map(
                member ->
                    new Seat(
                        member.execution(launch.use()),
                        member.seat().member(),
                        models.get(member.rank())))
            .toList(),
        launch.bytes(),
        launch.work().type(),
        policy,
        machine,
        launch.step().launchShare());
  }

  public CollectiveCost(
      List<Seat> seats,
      long bytes,
      DataType type,
      CollectivePolicy policy,
      Machine machine,
      double launchShare) {
    this.bytes = bytes;
    execution = seats.get(0).execution();
    payloadShare = execution.design(seats.get(0).model().chip()).control().wire().payloadShare();
    // Stretches of one ring's steps each take their share of the whole ring's time.
    chunks = execution.chunks(bytes, execution.stretches(), policy.chunkBytes(), type);
    messageBytes = policy.messageBytes();
    pipelines = policy.pipelines();
    Footprint.Charge busiest = execution.footprint().busiest();
    bound(psPerByte(busiest), () -> Limit.of(machine.fabric(), busiest.link()));
    double startPs =
        seats.stream()
            .mapToDouble(seat -> execution.startPs(seat.model().chip(), launchShare))
            .max()
            .orElseThrow();
    soloPs = walkedPs(seats) / execution.stretches() + startPs;
    if (soloPs > 2 * flowPs()) {
      limit = Limit.LATENCY;
    }
  }

  /** The time that a byte of the buffer keeps a link busy, with a protocol's flags. */
  public double psPerByte(Footprint.Charge charge) {
    return charge.psPerByte() / payloadShare;
  }

  /**
   * A member's highest rate under a library, in bytes a picosecond: that of its channels at this
   * share of the clock, and of the busiest link, whose load is pooled among the members.
   */
  double channelCap(int member, double clockShare) {
    double channelPs = endpointCost(member).channelPs() / clockShare;
    return channelPs == 0
        ? Double.MAX_VALUE
        : 1 / Math.max(channelPs, psPerByte(execution.footprint().busiest()));
  }

  /**
   * A member's highest rate beside these kernels' requests, in bytes a picosecond. A library's
   * steps wait for each other, so their trips through a stream's queue hold up its bytes as well as
   * its drain.
   */
  double cap(int member, Burst burst) {
    Share share = shares.get(member);
    double cap = share.cap(burst, chunks.bytes());
    if (!stepsWait(burst)) {
      return cap;
    }
    double freePs = Math.max(psPerByte, 1 / Math.min(cap, share.queuedRate(burst)));
    return 1 / (freePs + psPerByte * (1 / share.drainRate(burst, soloPs) - 1));
  }

  /** How fast its drain passes beside them, as a share of its pace alone. */
  double drainRate(int member, Burst burst) {
    return shares.get(member).drainRate(burst, stepsWait(burst) ? soloPs : (double) drainPs());
  }

  private boolean stepsWait(Burst burst) {
    return burst.steady() && burst.duty() > 0 && execution.tuning().isPresent();
  }

  private double walkedPs(List<Seat> seats) {
    double linkPsPerByte = psPerByte;
    Footprint footprint = seats.get(0).footprint();
    var crossings = new HashMap<Control, List<Crossing>>();
    var alike = new HashMap<Role, Share>();
    Role previous = null;
    for (Seat seat : seats) {
      var role = new Role(seat.model(), seat.footprint().work(seat.member()));
      // Comparing with the one before is quicker than hashing, and mostly enough.
      if (role.equals(previous)) {
        shares.add(shares.get(shares.size() - 1));
        continue;
      }
      previous = role;
      shares.add(
          alike.computeIfAbsent(
              role,
              unused ->
                  share(
                      role,
                      crossings.computeIfAbsent(
                          execution.design(role.model().chip()).control(),
                          control -> Crossings.of(footprint, chunks.bytes(), control)),
                      linkPsPerByte)));
    }
    double endPs = chunks.totalBytes() * psPerByte;

    if (footprint.schedule().symmetric()) {
      boolean forwarded =
          crossings.values().stream()
              .flatMap(List::stream)
              .anyMatch(crossing -> crossing.leastPs() > 0);
      endPs = Math.max(endPs, closedFormPs(footprint.work(0), linkPsPerByte, forwarded));
    }
    for (ChunkTimes walk : walks) {
      endPs = Math.max(endPs, walk.endPs(psPerByte * chunks.bytes()));
    }
    return endPs;
  }

  /** Its time on an idle machine. */
  public double soloPs() {
    return soloPs;
  }

  /** What bounds it on an idle machine. */
  public Limit limit() {
    return limit;
  }

  /** What each member's endpoint makes of it, in the team's order. */
  public EndpointCost endpointCost(int member) {
    return shares.get(member).endpoint();
  }

  Chunks chunks() {
    return chunks;
  }

  /** One for each different part that a member has. */
  List<ChunkTimes> walks() {
    return walks;
  }

  Share share(int member) {
    return shares.get(member);
  }

  /** Its rate on an idle machine. */
  double bytesPerPs() {
    return 1 / psPerByte;
  }

  /** Whether any byte has to move. */
  boolean flows() {
    return flowPs() > 0;
  }

  long drainPs() {
    return Time.ceilPs(soloPs - flowPs());
  }

  /** Bytes admitted but still queueing, which a newer collective cannot overtake. */
  double backlogBytes() {
    return Math.max(0, admittedChunks * chunks.bytes() - chunkLatencyPs / psPerByte);
  }

  private double flowPs() {
    return bytes * psPerByte;
  }

  /**
   * The textbook time on the links: one pair of chunks through every step, and the rest at the full
   * rate. Flow never goes below it, although a few chunks can hide some of each other's latency.
   * Where packets are {@code forwarded}, far transfers fly while near ones are sent, so only one
   * phase's flight counts.
   */
  private double closedFormPs(MemberWork work, double linkPsPerByte, boolean forwarded) {
    if (forwarded) {
      return chunks.totalBytes() * linkPsPerByte
          + work.phases().stream().mapToDouble(phase -> phase.wire().latencyPs()).max().orElse(0);
    }
    double firstBytes = Math.min(2, chunks.count()) * chunks.bytes();
    double firstPs =
        work.sum(
            phase ->
                phase.wire().latencyPs()
                    + firstBytes / 2 * phase.wire().pairedPsPerByte() / payloadShare);
    return firstPs + (chunks.totalBytes() - firstBytes) * linkPsPerByte;
  }

  private Share share(Role role, List<Crossing> crossings, double linkPsPerByte) {
    MemberWork work = role.work();
    if (work.phases().isEmpty()) {
      return NOTHING_TO_DO;
    }
    ChipModel model = role.model();
    EndpointCost cost =
        new DataPath(execution.design(model.chip()), model.host(), work).cost(chunks);
    double[] demand = model.demand(cost);
    var queues = new MemoryQueues(model, cost);
    demand[ChipModel.slotOf(Part.UNITS)] = queues.unitPs();
    bound(cost.channelPs(), () -> Limit.of(Part.UNITS));
    double freePsPerByte = Math.max(linkPsPerByte, cost.channelPs());
    double memoryPs = 0;
    for (int slot = ChipModel.CACHE; slot < demand.length; slot++) {
      int named = slot;
      double ps = demand[slot] / model.capacity(slot);
      bound(ps, () -> limitOf(named, model));
      freePsPerByte = Math.max(freePsPerByte, ps);
      if (slot < ChipModel.FIRST_PART || slot >= ChipModel.FIRST_NOC_LINK) {
        memoryPs = Math.max(memoryPs, ps);
      }
    }

    double sustainedPs = queues.sustainedPs(freePsPerByte);
    bound(
        sustainedPs,
        NEARLY_FULL * sustainedPs > freePsPerByte ? () -> Limit.of(Part.REQUESTS) : this::limit);
    demand[ChipModel.slotOf(Part.REQUESTS)] = queues.requestsPs(sustainedPs);

    double onChipPs = 0;
    for (int slot = ChipModel.CACHE; slot < demand.length; slot++) {
      onChipPs = Math.max(onChipPs, demand[slot] / model.capacity(slot));
    }

    double memoryBytes = cost.memory().reads() + cost.memory().writes();
    double memoryPsPerByte = memoryBytes == 0 ? 0 : memoryPs / memoryBytes;
    var walk =
        pipelines.walk(
            work,
            cost,
            chunks,
            messageBytes,
            crossings,
            new Congestion(memoryPsPerByte, queues.unitSlowdown(sustainedPs)));
    walks.add(walk);
    // A library's window that holds the whole buffer is never waited for.
    boolean windowed =
        execution.tuning().isEmpty() || cost.windows().get(0).chunks() < chunks.count();
    if (chunks.totalBytes() > 0 && windowed) {
      addWindows(walk, work, model, sustainedPs, demand);
    }
    chunkLatencyPs = Math.max(chunkLatencyPs, walk.latencyPs());
    admittedChunks = Math.max(admittedChunks, cost.admittedChunks());
    return new Share(
        cost,
        ChipModel.demands(demand),
        work.sum(PhaseWork::sent),
        model.weight(cost),
        cost.bytesInFlight(),
        onChipPs,
        model.footprintBytes(cost.memory()),
        walk.memoryTrips(),
        walk.windows().stream().filter(window -> windowed && window.memoryTrips() > 0).toList());
  }

  /**
   * Chunks that queue stay longer in their windows; the tightest is charged with what that costs.
   */
  private void addWindows(
      ChunkTimes walk, MemberWork work, ChipModel model, double freePsPerByte, double[] demand) {
    Part tightest = Part.STAGING;
    for (Part part : List.of(Part.STAGING, Part.SRAM, Part.FSMS)) {
      demand[ChipModel.slotOf(part)] = walk.windowPs(part) / chunks.bytes();
      tightest = walk.windowPs(part) > walk.windowPs(tightest) ? part : tightest;
    }
    int slot = ChipModel.slotOf(tightest);
    double steadyPsPerByte = walk.steadyPs() / chunks.bytes();
    if (SLACK_WINDOW * demand[slot] > freePsPerByte
        && steadyPsPerByte > freePsPerByte * (1 + RATE_NOISE)) {
      demand[slot] = Math.max(demand[slot], steadyPsPerByte);
    }
    Part window = tightest;
    bound(demand[slot], () -> limitOf(window, walk, work, model));
  }

  /** A library's channels cannot be given wider ports than the chip's units have. */
  private Limit limitOf(int slot, ChipModel model) {
    return slot == ChipModel.slotOf(Part.UNITS) && execution.tuning().isPresent()
        ? new Limit(Bound.UNIT_PORTS, Part.UNITS.description())
        : model.limitOf(slot);
  }

  /** A library's buffers have one size, so a full one is put down to what keeps chunks in it. */
  private Limit limitOf(Part window, ChunkTimes walk, MemberWork work, ChipModel model) {
    if (execution.tuning().isEmpty()) {
      return Limit.of(window);
    }
    Control control = execution.design(model.chip()).control();
    double fixedPs = work.sum(phase -> phase.wire().latencyPs() + phase.wire().delayPs(control));
    return new Limit(
        2 * fixedPs >= walk.latencyPs() ? Bound.LATENCY : limit.bound(), window.description());
  }

  private void bound(double ps, Supplier<Limit> name) {
    if (ps > psPerByte * (1 + 1e-9)) {
      limit = name.get();
    }
    psPerByte = Math.max(psPerByte, ps);
  }
}
