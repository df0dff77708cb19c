package io.acesim.aceengine.endpoint;

import io.acesim.aceengine.endpoint.TimedStage.Facility;
import io.acesim.core.plugin.EndpointDesign.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Walks a collective's first chunks through one member of an idle machine, a step at a time, taking
 * its peers to keep pace. Everything serves the oldest chunk first, so each chunk gets just the
 * gaps that those before it left, and no events are needed. Later chunks are extrapolated, so the
 * cost does not grow with the buffer.
 */
public final class ChunkPipeline {
  private static final int MOST_CHUNKS = 256;

  /** A longer run of alike steps is walked as this many slower ones. */
  private static final int MOST_REPEATS = 16;

  /** Fewer chunks than this show no steady rate. */
  private static final int CHUNKS_FOR_A_RATE = 16;

  /** Room for so many chunks, which they enter in order. */
  private static final class Gate {
    final Part part;
    final long chunks;
    final double memoryTrips;

    /**
     * When the chunks inside free their room, earliest first, from {@code first} to {@code end}.
     */
    final double[] freedPs = new double[MOST_CHUNKS];

    int first;
    int end;
    double enteredPs;
    double loneStayPs = -1;

    Gate(Part part, long chunks, double memoryTrips) {
      this.part = part;
      this.chunks = chunks;
      this.memoryTrips = memoryTrips;
    }

    double enter(double readyPs) {
      enteredPs =
          Math.max(Math.max(enteredPs, readyPs), end - first < chunks ? 0 : freedPs[first++]);
      return enteredPs;
    }

    void leave(double nowPs) {
      loneStayPs = loneStayPs < 0 ? nowPs - enteredPs : loneStayPs;
      int at = end++;
      for (; at > first && freedPs[at - 1] > nowPs; at--) {
        freedPs[at] = freedPs[at - 1];
      }
      freedPs[at] = nowPs;
    }
  }

  /** A phase: its steps for chunks going each way round, and the gates before them. */
  private record PhaseStages(Gate partition, Gate fsms, List<List<StepPipeline>> stepsByWay) {}

  /** All that decides the outcome. */
  private record Inputs(
      MemberWork work,
      EndpointCost cost,
      Chunks chunks,
      long messageBytes,
      List<Crossing> crossings,
      Congestion congestion) {
    /** Roughly the objects that it keeps alive. */
    int weight() {
      return 40
          + 2 * work.phases().size()
          + (int) work.sum(phase -> phase.runs().size())
          + crossings.stream().mapToInt(crossing -> crossing.relays().size()).sum();
    }
  }

  /**
   * Keeps recent outcomes: the points of a sweep and a planner's candidates share most of their
   * collectives. Safe to use from many threads.
   */
  public static final class Cache {
    /** About 4,000 outcomes, in 8 MB. */
    private static final int WEIGHT = 200_000;

    private final Map<Inputs, ChunkTimes> recent = new ConcurrentHashMap<>();
    private final AtomicInteger room = new AtomicInteger(WEIGHT);

    /** {@code crossings} has one for each phase. */
    public ChunkTimes walk(
        MemberWork work,
        EndpointCost cost,
        Chunks chunks,
        long messageBytes,
        List<Crossing> crossings,
        Congestion congestion) {
      var inputs = new Inputs(work, cost, chunks, messageBytes, crossings, congestion);
      ChunkTimes outcome = recent.get(inputs);
      if (outcome == null) {
        outcome = new ChunkPipeline(inputs).outcome();
        if (room.addAndGet(-inputs.weight()) < 0) {
          recent.clear();
          room.set(WEIGHT);
        }
        recent.put(inputs, outcome);
      }
      return outcome;
    }
  }

  private final Chunks chunks;
  private final EndpointCost cost;
  private final long messageBytes;
  private final Congestion congestion;
  private final Map<Integer, ReservationTable> facilities = new HashMap<>();
  private final Map<Integer, ReservationTable> links = new HashMap<>();
  private final List<Gate> gates = new ArrayList<>();
  private final double[] endsPs;
  private final double memoryTrips;

  private ChunkPipeline(Inputs inputs) {
    MemberWork work = inputs.work();
    cost = inputs.cost();
    chunks = inputs.chunks();
    messageBytes = inputs.messageBytes();
    congestion = inputs.congestion();

    Part room = cost.chunksIn(Part.SRAM).length > 0 ? Part.SRAM : Part.STAGING;
    double loadTrips = trips(cost.path(Step.LOAD), work.input());
    double storeTrips = trips(cost.path(Step.STORE), work.output());
    var phases = new ArrayList<PhaseStages>();
    for (PhaseWork phase : work.phases()) {
      int index = phases.size();
      Crossing crossing = inputs.crossings().get(index);
      // Chunks enter a chain in order from alternate ends, so one window spans two crossings.
      boolean alternates = crossing.endToEnd();
      phases.add(
          new PhaseStages(
              gate(room, index, alternates, trips(phase) + (index == 0 ? loadTrips : 0)),
              gate(Part.FSMS, index, alternates, trips(phase)),
              List.of(
                  steps(phase, crossing, 0), steps(phase, crossing, crossing.twoWays() ? 1 : 0))));
    }
    Gate results = gate(room, phases.size(), false, storeTrips);
    StepPipeline load = whole(cost.path(Step.LOAD), work.input());
    StepPipeline store = whole(cost.path(Step.STORE), work.output());

    memoryTrips = loadTrips + work.sum(this::trips) + storeTrips;

    endsPs = new double[(int) Math.min(chunks.count(), MOST_CHUNKS)];
    for (int chunk = 0; chunk < endsPs.length; chunk++) {
      double nowPs = load.run(phases.get(0).partition().enter(0));
      for (int index = 0; index < phases.size(); index++) {
        PhaseStages phase = phases.get(index);
        nowPs = phase.fsms().enter(nowPs);
        for (StepPipeline step : phase.stepsByWay().get(chunk % 2)) {
          nowPs = step.run(nowPs);
        }
        phase.fsms().leave(nowPs);
        nowPs =
            (index + 1 < phases.size() ? phases.get(index + 1).partition() : results).enter(nowPs);
        phase.partition().leave(nowPs);
      }
      nowPs = store.run(nowPs);
      results.leave(nowPs);
      endsPs[chunk] = Math.max(nowPs, chunk == 0 ? 0 : endsPs[chunk - 1]);
    }
  }

  private ChunkTimes outcome() {
    return new ChunkTimes(
        endsPs[0],
        memoryTrips,
        gates.stream()
            .map(
                gate ->
                    new ChunkTimes.Window(
                        gate.part, gate.chunks, gate.loneStayPs, gate.memoryTrips))
            .toList(),
        steadyPs(),
        endsPs[endsPs.length - 1],
        chunks.count() - endsPs.length);
  }

  private double steadyPs() {
    if (endsPs.length < CHUNKS_FOR_A_RATE) {
      return 0;
    }
    int first = endsPs.length / 4;
    double middle = (first + endsPs.length - 1) / 2.0;
    double covariance = 0;
    double variance = 0;
    for (int chunk = first; chunk < endsPs.length; chunk++) {
      covariance += (chunk - middle) * endsPs[chunk];
      variance += (chunk - middle) * (chunk - middle);
    }
    return Math.min(covariance / variance, endsPs[endsPs.length - 1] / endsPs.length);
  }

  private Gate gate(Part part, int index, boolean alternates, double trips) {
    long[] sizes = cost.chunksIn(part);
    if (index >= sizes.length) {
      return new Gate(part, Long.MAX_VALUE, trips);
    }
    var gate = new Gate(part, alternates ? 2 * sizes[index] - 1 : sizes[index], trips);
    gates.add(gate);
    return gate;
  }

  private List<StepPipeline> steps(PhaseWork phase, Crossing crossing, int way) {
    ReservationTable link =
        links.computeIfAbsent(2 * crossing.axis() + way, unused -> new ReservationTable());
    var steps = new ArrayList<StepPipeline>();
    for (StepWork step : phase.runs()) {
      int walked = Math.min(MOST_REPEATS, step.repeats());
      double scale = (double) step.repeats() / walked;
      double messages = messages(step.sent(), step.transfers());
      double packedPs = crossing.busyPs() / messages;
      double bytesOfEach = step.sent() * chunks.bytes() / messages;
      double gracePs =
          cost.path(Step.SEND).stream()
              .mapToDouble(stage -> stage.messagePs(bytesOfEach) / 2)
              .sum();
      double flightPs =
          crossing.flightPs()
              + crossing.relays().stream().mapToDouble(relay -> relayPs(step, relay)).sum();
      var pipeline = new ArrayList<StepPipeline.Leg>();
      addStages(pipeline, cost.path(Step.FETCH), step.fetched(), step.transfers(), scale);
      addStages(pipeline, cost.path(Step.SEND), step.sent(), step.transfers(), scale);
      pipeline.add(
          new StepPipeline.Leg(
              link,
              scale * crossing.busyPs(),
              scale * (packedPs + flightPs),
              scale * flightPs,
              scale * Math.max(packedPs + flightPs, crossing.leastPs()),
              scale * gracePs));
      addStages(pipeline, cost.path(Step.RECEIVE), step.received(), step.transfers(), scale);
      addStages(pipeline, cost.path(Step.ADD), step.reduced(), step.transfers(), scale);
      addStages(pipeline, cost.path(Step.KEEP), step.kept(), step.transfers(), scale);
      for (int repeat = 0; repeat < walked; repeat++) {
        steps.add(new StepPipeline(pipeline));
      }
    }
    return steps;
  }

  /** What a member along a chain adds: one message's way through it, and any stage's lag. */
  private double relayPs(StepWork step, Crossing.Relay relay) {
    double linkPs = relay.linkPs();
    double allBytes = relay.share() * chunks.bytes();
    double bytes = allBytes / messages(relay.share(), 1);
    double totalPs = 0;
    double slowestPs = linkPs;
    List<TimedStage> work = step.reduced() > 0 ? cost.path(Step.ADD) : cost.path(Step.FETCH);
    for (List<TimedStage> stages : List.of(cost.path(Step.RECEIVE), work, cost.path(Step.SEND))) {
      for (TimedStage stage : stages) {
        totalPs += stage.messagePs(bytes);
        slowestPs = Math.max(slowestPs, (allBytes - bytes) * psPerByte(stage));
      }
    }
    return totalPs + slowestPs - linkPs;
  }

  private StepPipeline whole(List<TimedStage> stages, double share) {
    var legs = new ArrayList<StepPipeline.Leg>();
    addStages(legs, stages, share, 1, 1);
    return new StepPipeline(legs);
  }

  private void addStages(
      List<StepPipeline.Leg> pipeline,
      List<TimedStage> stages,
      double share,
      int transfers,
      double scale) {
    if (share == 0 || chunks.totalBytes() == 0) {
      return;
    }
    double bytes = share * chunks.bytes();
    double messages = messages(share, transfers);
    for (TimedStage stage : stages) {
      double busyPs = scale * bytes * psPerByte(stage);
      double messagePs = scale * stage.messagePs(bytes / messages);
      ReservationTable reservations =
          facilities.computeIfAbsent(stage.resource(), unused -> new ReservationTable());
      pipeline.add(
          new StepPipeline.Leg(
              reservations,
              busyPs,
              messagePs,
              Math.max(
                  scale * stage.latencyPs(),
                  messagePs - busyPs / Math.max(1, messages / stage.lanes())),
              messagePs,
              0));
    }
  }

  private double psPerByte(TimedStage stage) {
    return stage.psPerByte()
        * switch (stage.facility()) {
          case MEMORY -> congestion.memoryPsPerByte();
          case UNIT_READS -> congestion.unitSlowdown();
          default -> 1;
        };
  }

  private double trips(PhaseWork phase) {
    double trips = 0;
    for (StepWork step : phase.runs()) {
      trips +=
          step.repeats()
              * (trips(cost.path(Step.FETCH), step.fetched())
                  + trips(cost.path(Step.RECEIVE), step.received())
                  + trips(cost.path(Step.ADD), step.reduced())
                  + trips(cost.path(Step.KEEP), step.kept()));
    }
    return trips;
  }

  private static long trips(List<TimedStage> stages, double share) {
    return share == 0
        ? 0
        : stages.stream().filter(stage -> stage.facility() == Facility.MEMORY).count();
  }

  private double messages(double share, int transfers) {
    return transfers * Math.max(1, Math.ceil(share * chunks.bytes() / transfers / messageBytes));
  }
}
