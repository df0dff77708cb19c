package io.acesim.simulator.flow;

import io.acesim.aceengine.endpoint.ChunkTimes;
import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.aceengine.endpoint.EndpointCost;
import io.acesim.aceengine.endpoint.Part;
import io.acesim.aceengine.endpoint.PhaseWork;
import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.plugin.Control;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.StepTimes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A collective's time alone as a sum, in seconds: its start, its first chunk's way through every
 * step, its other chunks at the slowest resource's rate, and what overlaps among those.
 *
 * @param rates the slowest first
 * @param endpoint what the first chunk spends in memory and the endpoint's stages
 * @param memoryTrips how many times it waits for memory in that, one after another
 * @param overlap negative where other chunks move while the first waits, and positive where chunks
 *     queue; stepping them through the endpoint and the links finds it
 */
public record CollectiveArithmetic(
    long chunks,
    double chunkBytes,
    List<PhaseTimes> phases,
    List<Rate> rates,
    double start,
    double endpoint,
    double memoryTrips,
    double overlap) {

  /**
   * One chunk in one phase, summed over its steps.
   *
   * @param ranks those that exchange with each other
   * @param sentBytes by the busiest of them
   * @param linkBytesPerSecond the payload rate of the slowest link that they use
   * @param control signals, commands and fences
   * @param onLinks the time of its bytes on each step's busiest link
   */
  public record PhaseTimes(
      int ranks,
      int steps,
      double sentBytes,
      double linkBytesPerSecond,
      double linkLatency,
      double control,
      double onLinks) {}

  /** What one resource carries of the whole buffer. {@code basis} says what sets its rate. */
  public record Rate(String resource, double bytes, double bytesPerSecond, String basis) {
    public double seconds() {
      return bytes / bytesPerSecond;
    }
  }

  /** Of all the launches that go once round a ring, where there are several. */
  public static CollectiveArithmetic of(
      CollectiveCost cost, List<CollectiveCost.Seat> seats, Fabric fabric, double launchShare) {
    Execution execution = seats.get(0).execution();
    Footprint footprint = execution.footprint();
    Control control = execution.design(seats.get(0).model().chip()).control();
    Chunks chunks = cost.chunks();
    List<PhaseTimes> phases = phases(footprint, control, chunks.bytes());
    double startPs =
        seats.stream()
            .mapToDouble(seat -> execution.startPs(seat.model().chip(), launchShare))
            .max()
            .orElseThrow();
    double fabricSeconds =
        phases.stream()
            .mapToDouble(each -> each.linkLatency() + each.control() + each.onLinks())
            .sum();
    var unqueued =
        new CollectiveArithmetic(
            chunks.count(),
            chunks.bytes(),
            phases,
            rates(cost, seats, fabric, control),
            Time.seconds(startPs * execution.stretches()),
            Math.max(
                0,
                Time.seconds(
                        cost.walks().stream().mapToDouble(ChunkTimes::latencyPs).max().orElse(0))
                    - fabricSeconds),
            cost.walks().stream().mapToDouble(ChunkTimes::memoryTrips).max().orElse(0),
            0);
    return unqueued.withOverlap(
        Time.seconds(cost.soloPs() * execution.stretches()) - unqueued.seconds());
  }

  /** The first chunk's time in the links' latency, in all phases. */
  public double linkLatency() {
    return phases.stream().mapToDouble(PhaseTimes::linkLatency).sum();
  }

  /** The same for control. */
  public double control() {
    return phases.stream().mapToDouble(PhaseTimes::control).sum();
  }

  /** The same for its bytes on the links. */
  public double onLinks() {
    return phases.stream().mapToDouble(PhaseTimes::onLinks).sum();
  }

  /** All chunks but the first, at the slowest rate. */
  public double otherChunks() {
    return rates.isEmpty() ? 0 : rates.get(0).seconds() * (chunks - 1) / chunks;
  }

  public double seconds() {
    return start + linkLatency() + control() + onLinks() + endpoint + otherChunks() + overlap;
  }

  private CollectiveArithmetic withOverlap(double seconds) {
    return new CollectiveArithmetic(
        chunks, chunkBytes, phases, rates, start, endpoint, memoryTrips, seconds);
  }

  private static List<PhaseTimes> phases(Footprint footprint, Control control, double chunkBytes) {
    var phases = new ArrayList<PhaseTimes>();
    double payloadShare = control.wire().payloadShare();
    for (var phase : footprint.schedule().phases()) {
      int index = phases.size();
      PhaseWork.Wire wire = footprint.work(0).phases().get(index).wire();
      double sent = footprint.work(0).phases().get(index).sent();
      double psPerByte = wire.psPerByte();
      if (!phase.exchange().regular() || !phase.exchange().symmetric()) {
        StepTimes steps = footprint.stepTimes(phase, false);
        sent = steps.shares().stream().mapToDouble(share -> share).sum();
        psPerByte = steps.psPerByte().stream().mapToDouble(ps -> ps).sum();
      }
      phases.add(
          new PhaseTimes(
              phase.exchange().places(),
              wire.steps(),
              chunkBytes * sent,
              wire.linkBytesPerSecond() * payloadShare,
              Time.seconds(wire.latencyPs()),
              Time.seconds(wire.delayPs(control)),
              Time.seconds(chunkBytes * psPerByte / payloadShare)));
    }
    return phases;
  }

  /** For each resource, that of the member on which it is slowest. */
  private static List<Rate> rates(
      CollectiveCost cost, List<CollectiveCost.Seat> seats, Fabric fabric, Control control) {
    double bytes = (double) cost.chunks().totalBytes();
    var all = new ArrayList<Rate>();
    Footprint.Charge busiest = seats.get(0).footprint().busiest();
    if (busiest.psPerByte() > 0) {
      double linkPsPerByte =
          fabric.withNodeLinkShare(control.wire().nodeLinkShare()).psPerByte(busiest.link());
      double rate = Time.PS_PER_SECOND / linkPsPerByte * control.wire().payloadShare();
      double rated = fabric.bytesPerSecond(busiest.link());
      all.add(
          new Rate(
              fabric.describe(busiest.link()),
              bytes * busiest.psPerByte() / linkPsPerByte,
              rate,
              String.format(
                  Locale.ROOT,
                  "%.1f%% of %s is payload",
                  100 * rate / rated,
                  Units.formatBytesPerSecond(rated))));
    }
    for (int member = 0; member < seats.size(); member++) {
      addOnChip(all, cost, member, seats.get(member).model());
    }
    double slowestSeconds = all.stream().mapToDouble(Rate::seconds).max().orElse(0);
    if (Time.seconds(bytes / cost.bytesPerPs()) > slowestSeconds * (1 + 1e-9)) {
      all.add(
          rate(
              Part.REQUESTS.description(),
              bytes,
              1,
              1 / cost.bytesPerPs(),
              "they queue at memory"));
    }
    all.sort(Comparator.comparingDouble(Rate::seconds).reversed());
    Map<String, Rate> slowest = new LinkedHashMap<>();
    all.forEach(rate -> slowest.putIfAbsent(rate.resource(), rate));
    return List.copyOf(slowest.values());
  }

  private static void addOnChip(
      List<Rate> rates, CollectiveCost cost, int member, ChipModel model) {
    double bytes = (double) cost.chunks().totalBytes();
    CollectiveCost.Share share = cost.share(member);
    EndpointCost endpoint = share.endpoint();
    EndpointCost.MemoryTraffic memory = endpoint.memory();
    String units = endpoint.units() + (endpoint.units() == 1 ? " unit" : " units");
    if (endpoint.channelPs() > 0) {
      rates.add(
          rate(
              Part.UNITS.description(),
              bytes,
              1,
              endpoint.channelPs(),
              "the channels on " + units));
    }
    for (int slot = ChipModel.CACHE; slot < model.slots(); slot++) {
      double psPerByte = share.demands().on(slot) / model.capacity(slot);
      if (psPerByte == 0) {
        continue;
      }
      boolean hbm = slot == ChipModel.HBM || slot == ChipModel.HBM_PARTITION;
      boolean own = slot >= ChipModel.FIRST_PART && slot < ChipModel.FIRST_NOC_LINK;
      boolean bus = slot == ChipModel.slotOf(Part.BUS_OUT) || slot == ChipModel.slotOf(Part.BUS_IN);
      double ownBytes = bus ? Time.seconds(psPerByte) * model.chip().busBytesPerSecond() : 1;
      double carried =
          own ? ownBytes : (hbm ? memory.hbmReads() : memory.reads()) + memory.writes();
      String basis =
          own ? basis(Part.values()[slot - ChipModel.FIRST_PART], cost, units) : "reads and writes";
      rates.add(rate(model.limitOf(slot).words(), bytes, carried, psPerByte, basis));
    }
  }

  private static String basis(Part part, CollectiveCost cost, String units) {
    return cost.walks().stream()
        .flatMap(walk -> walk.windows().stream())
        .filter(window -> window.part() == part)
        .max(Comparator.comparingDouble(window -> window.chunkPs(0)))
        .map(
            window ->
                "room for %s chunks, each staying %s or more"
                    .formatted(window.chunks(), Units.formatSeconds(Time.seconds(window.stayPs()))))
        .orElseGet(
            () ->
                switch (part) {
                  case UNITS -> "the memory ports of " + units;
                  case BUS_OUT, BUS_IN -> "bus_bandwidth";
                  default -> "its work in all steps, for a byte of the buffer";
                });
  }

  /** {@code carried} and {@code psPerByte} are for each byte of the buffer. */
  private static Rate rate(
      String resource, double bytes, double carried, double psPerByte, String basis) {
    return new Rate(resource, bytes * carried, carried * Time.PS_PER_SECOND / psPerByte, basis);
  }
}
