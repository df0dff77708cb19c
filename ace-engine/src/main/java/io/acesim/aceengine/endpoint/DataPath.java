package io.acesim.aceengine.endpoint;

import io.acesim.aceengine.endpoint.TimedStage.Facility;
import io.acesim.core.DataType;
import io.acesim.core.Time;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.EndpointDesign.Step;
import io.acesim.core.plugin.Stage;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A design on a chip: what one member's work asks of each stage. */
public final class DataPath {
  private final EndpointDesign design;
  private final Host host;
  private final MemberWork work;
  private final List<Stage.Unit> ownUnits;

  public DataPath(EndpointDesign design, Host host, MemberWork work) {
    this.design = design;
    this.host = host;
    this.work = work;
    ownUnits = design.units();
  }

  /** Whether a design has no stage and no limit, so that only the fabric holds it back. */
  public static boolean isFree(EndpointDesign design) {
    return design.bufferBytes() == Long.MAX_VALUE && design.stages().isEmpty();
  }

  /** A stage without its repetition. */
  public static Stage once(Stage stage) {
    return stage instanceof Stage.Repeated repeated ? repeated.stage() : stage;
  }

  public static double repeats(Stage stage) {
    return stage instanceof Stage.Repeated repeated ? repeated.passes() : 1;
  }

  /** The time that a byte of this type takes in one lane of a unit. */
  public static double lanePsPerByte(Stage.Unit unit, DataType type) {
    double widening =
        unit.kind() == Stage.Unit.Kind.ADDER
            ? (double) Math.max(type.bytes(), DataType.FP16.bytes()) / type.bytes()
            : 1;
    return widening * Time.PS_PER_SECOND / unit.bytesPerSecond();
  }

  /** The bytes through a stage, for each byte of the buffer. */
  public double passes(Stage stage) {
    double total = 0;
    for (Step step : Step.values()) {
      for (Stage used : design.path(step)) {
        total += once(used).equals(stage) ? repeats(used) * work.share(step) : 0;
      }
    }
    return total;
  }

  /** The share of its reads that are not of its input, and so of data that it has written. */
  public double stagedShare() {
    double reads = passes(Stage.Chip.UNIT_READ) + passes(Stage.Chip.READ_HBM);
    double writes = passes(Stage.Chip.UNIT_WRITE) + passes(Stage.Chip.WRITE_HBM);
    double staged = Math.min(reads - work.input(), writes);
    // What is loaded into a buffer of its own is never staged in memory.
    return staged > 0 && design.path(Step.LOAD).isEmpty() ? staged / reads : 0;
  }

  /** The compute units that it holds for this work. */
  public int heldUnits() {
    int most = design.heldUnits().count();
    if (design.heldUnits().hold() != EndpointDesign.Hold.AS_NEEDED) {
      return most;
    }
    double readsPs = passes(Stage.Chip.UNIT_READ) * host.compute().portPsPerByte();
    return (int) Math.min(most, Math.ceil(readsPs / work.linkPsPerByte()));
  }

  /** Costs work that has at least one phase and no {@link Buffers#shortfall}. */
  public EndpointCost cost(Chunks chunks) {
    if (isFree(design)) {
      return EndpointCost.nothing((double) chunks.largestBytes());
    }
    var memory =
        new EndpointCost.MemoryTraffic(
            passes(Stage.Chip.UNIT_READ),
            passes(Stage.Chip.UNIT_WRITE),
            passes(Stage.Chip.READ_HBM),
            passes(Stage.Chip.WRITE_HBM),
            stagedShare() * host.staging().hitShare());
    double readPs = host.readLatencyPs(memory);
    int units = heldUnits();
    List<Requesters> requesters = requesters(memory, units, chunks);
    var busyPs = new EnumMap<Part, Double>(Part.class);
    busyPs.put(Part.BUS_OUT, passes(Stage.Chip.BUS_OUT) * host.busPsPerByte());
    busyPs.put(Part.BUS_IN, passes(Stage.Chip.BUS_IN) * host.busPsPerByte());
    busyPs.put(
        Part.UNITS, memory.unitReads() * host.compute().portPsPerByte() / Math.max(1, units));
    if (memory.reads() + memory.writes() > 0) {
      busyPs.put(
          Part.REQUESTS,
          1 / Requesters.bufferBytes(requesters, readPs, host.staging().latencyPs()));
    }
    double channelPs = 0;
    for (Stage.Unit unit : ownUnits) {
      double ps = passes(unit) * lanePsPerByte(unit, chunks.type()) / unit.lanes();
      if (unit.kind() == Stage.Unit.Kind.CHANNELS) {
        channelPs = Math.max(channelPs, ps);
      } else {
        busyPs.merge(Part.of(unit), ps, Math::max);
      }
    }
    var paths = new EnumMap<Step, List<TimedStage>>(Step.class);
    for (Step step : Step.values()) {
      paths.put(step, timed(step, units, chunks.type(), readPs));
    }
    List<EndpointCost.Window> windows = new Buffers(design, work).windows(chunks, host, paths);
    return new EndpointCost(
        memory,
        units,
        busyPs,
        channelPs,
        requesters,
        Map.copyOf(paths),
        windows,
        PartitionSizes.admittedChunks(work, windows));
  }

  private List<Requesters> requesters(EndpointCost.MemoryTraffic memory, int units, Chunks chunks) {
    if (memory.reads() + memory.writes() == 0) {
      return EndpointCost.nothing((double) chunks.largestBytes()).requesters();
    }
    double dmaBytes = (double) host.dmaBytesInFlight();
    return List.of(
        new Requesters(design.readEngines() * dmaBytes, memory.interfaceReads(), 0),
        new Requesters(dmaBytes, 0, memory.interfaceWrites()),
        new Requesters(
            (double) units * host.compute().bytesInFlight(),
            memory.unitReads(),
            memory.unitWrites()));
  }

  private List<TimedStage> timed(Step step, int units, DataType type, double readPs) {
    double writePs = host.staging().latencyPs();
    ComputeConfig compute = host.compute();
    var stages = new ArrayList<TimedStage>();
    for (Stage used : design.path(step)) {
      double passes = repeats(used);
      if (once(used) instanceof Stage.Unit unit) {
        double ps = passes * lanePsPerByte(unit, type);
        stages.add(new TimedStage(Facility.OWN, ownUnits.indexOf(unit), ps / unit.lanes(), ps, 0));
      } else {
        stages.addAll(
            switch ((Stage.Chip) once(used)) {
              case READ_HBM -> byDma(Facility.DMA_READS, passes, design.readEngines(), readPs);
              case WRITE_HBM -> byDma(Facility.DMA_WRITES, passes, 1, writePs);
              case UNIT_READ ->
                  byUnits(Facility.UNIT_READS, passes, units, compute.portPsPerByte(), readPs);
              case UNIT_WRITE ->
                  byUnits(Facility.UNIT_WRITES, passes, units, compute.storePsPerByte(), writePs);
              case BUS_OUT -> overBus(Facility.BUS_OUT, passes);
              case BUS_IN -> overBus(Facility.BUS_IN, passes);
            });
      }
    }
    return stages;
  }

  /** An engine's requests in flight bound its rate. */
  private List<TimedStage> byDma(Facility facility, double passes, int engines, double latencyPs) {
    double psPerByte = passes * latencyPs / engines / host.dmaBytesInFlight();
    return List.of(memory(passes), new TimedStage(facility, 0, psPerByte, 0, latencyPs));
  }

  /** Each message goes to one unit. */
  private static List<TimedStage> byUnits(
      Facility facility, double passes, int units, double psPerByte, double latencyPs) {
    double ps = passes * psPerByte;
    return List.of(
        memory(passes), new TimedStage(facility, 0, ps / Math.max(1, units), ps, latencyPs));
  }

  private List<TimedStage> overBus(Facility facility, double passes) {
    double ps = passes * host.busPsPerByte();
    return List.of(new TimedStage(facility, 0, ps, ps, 0));
  }

  /** Its latency belongs to the agent that waits for it. */
  private static TimedStage memory(double passes) {
    return new TimedStage(Facility.MEMORY, 0, passes, 0, 0);
  }
}
