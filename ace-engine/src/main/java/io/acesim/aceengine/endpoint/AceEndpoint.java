package io.acesim.aceengine.endpoint;

import io.acesim.aceengine.endpoint.Passage.Facility;
import io.acesim.aceengine.endpoint.Passage.Stage;
import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The Accelerator Collectives Engine of Rashidi et al. (ISCA 2021). A chunk is loaded once, passes
 * through one SRAM partition and one state machine for each phase, and is stored once from a last
 * partition. The engine runs on the compute clock.
 *
 * @param bankBytesPerCycle what one SRAM bank reads, and writes, in a cycle
 * @param aluBytesPerCycle the width of one ALU
 */
public record AceEndpoint(
    long sramBytes,
    Split split,
    int banks,
    long bankBytesPerCycle,
    int fsms,
    int alus,
    long aluBytesPerCycle)
    implements Endpoint {
  /** How SRAM is divided among phases. */
  public enum Split {
    /** By the time a chunk spends in each. */
    RESIDENCE,
    /** By each one's link bandwidth times the size of a chunk entering it, as the paper does. */
    PAPER
  }

  @Override
  public Optional<Shortfall> shortfall(MemberWork work, long chunkBytes) {
    int phases = work.phases().size();
    if (fsms < phases) {
      return Optional.of(
          new Shortfall(
              "fsms",
              "%s is too few: each phase needs a state machine. The minimum is %s."
                  .formatted(fsms, phases)));
    }
    double leastBytes =
        split == Split.RESIDENCE
            ? Arrays.stream(slotBytes(work, chunkBytes)).sum()
            : Arrays.stream(sramPerPaperSlot(work, chunkBytes)).max().orElseThrow();
    if (sramBytes >= leastBytes) {
      return Optional.empty();
    }
    return Optional.of(
        new Shortfall(
            "sram",
            "%s cannot hold a %s chunk in each phase under the %s split. The minimum is %s KiB; or lower collectives.chunk."
                .formatted(
                    Units.formatBinaryBytes((double) sramBytes),
                    Units.formatBinaryBytes((double) chunkBytes),
                    Names.of(split),
                    (long) Math.ceil(leastBytes / 1024))));
  }

  @Override
  public EndpointCost cost(MemberWork work, Chunks chunks, Host host) {
    int phases = work.phases().size();
    double largest = (double) chunks.largestBytes();
    double[] ones = new double[phases];
    Arrays.fill(ones, 1);
    long[] fsmChunks =
        Allotment.byResidence(fsms, ones, phasePs(work, largest, chunks.type(), host));
    long[] sramChunks = partitions(work, chunks, host);

    var windows = new ArrayList<EndpointCost.Window>();
    for (int stage = 0; stage <= phases; stage++) {
      windows.add(new EndpointCost.Window(Part.SRAM, sramChunks[stage]));
    }
    for (int phase = 0; phase < phases; phase++) {
      windows.add(new EndpointCost.Window(Part.FSMS, fsmChunks[phase]));
    }

    double reduced = work.sum(PhaseWork::reduced);
    double sramReads = work.sum(PhaseWork::sent) + reduced + work.output();
    double sramWrites = work.sum(PhaseWork::received) + work.input();
    List<Requesters> dmas =
        List.of(
            new Requesters((double) host.dmaBytesInFlight(), work.input(), 0),
            new Requesters((double) host.dmaBytesInFlight(), 0, work.output()));
    Map<Part, Double> busyPs =
        Map.of(
            Part.BUS_OUT, work.input() * host.busPsPerByte(),
            Part.BUS_IN, work.output() * host.busPsPerByte(),
            Part.REQUESTS, host.memoryLatencyPs() / Requesters.bufferBytes(dmas, 1, 1),
            Part.ALUS, reduced * aluPsPerByte(chunks.type(), host),
            Part.SRAM_PORTS, Math.max(sramReads, sramWrites) * sramPsPerByte(host));

    return new EndpointCost(
        new EndpointCost.MemoryTraffic(0, 0, work.input(), work.output()),
        0,
        busyPs,
        dmas,
        passage(chunks.type(), host),
        windows,
        Allotment.admittedChunks(work, windows));
  }

  /** All banks together, reading or writing. */
  public double sramPsPerByte(Host host) {
    return host.compute().cyclePs() / (banks * bankBytesPerCycle);
  }

  /** All ALUs together. Their lanes are 16 bits or wider, so a narrower type gains nothing. */
  public double aluPsPerByte(DataType type, Host host) {
    double widening = (double) Math.max(type.bytes(), DataType.FP16.bytes()) / type.bytes();
    return widening * host.compute().cyclePs() / (alus * aluBytesPerCycle);
  }

  private Passage passage(DataType type, Host host) {
    Stage read = Stage.of(Facility.SRAM_READS, sramPsPerByte(host));
    Stage write = Stage.of(Facility.SRAM_WRITES, sramPsPerByte(host));
    return new Passage(
        List.of(
            Stage.memory(1),
            Stage.requests(Facility.DMA_READS, 1, host),
            Stage.of(Facility.BUS_OUT, host.busPsPerByte()),
            write),
        List.of(),
        List.of(read),
        List.of(write),
        List.of(read, Stage.of(Facility.ALUS, aluPsPerByte(type, host))),
        List.of(),
        List.of(
            read,
            Stage.of(Facility.BUS_IN, host.busPsPerByte()),
            Stage.memory(1),
            Stage.requests(Facility.DMA_WRITES, 1, host)));
  }

  /** The chunks that fit in each phase's partition, and in the last one. */
  private long[] partitions(MemberWork work, Chunks chunks, Host host) {
    long largest = chunks.largestBytes();
    if (split == Split.RESIDENCE) {
      double[] sizes = slotBytes(work, largest);
      double linkPsPerByte =
          work.phases().stream()
              .mapToDouble(phase -> phase.wire().pairedPsPerByte())
              .max()
              .orElse(0);
      // A store stays far longer while kernels keep memory busy, so the results need room for all
      // that the DMA has in flight, and for the chunk that is arriving.
      long storing = 1 + (long) Math.ceil(host.dmaBytesInFlight() / sizes[sizes.length - 1]);
      return Allotment.sparingForLast(
          (double) sramBytes,
          sizes,
          sramPs(work, (double) largest, chunks.type(), host),
          work.output() > 0 ? storing : 1,
          largest * linkPsPerByte);
    }
    return Arrays.stream(sramPerPaperSlot(work, largest))
        .mapToLong(bytes -> (long) (sramBytes / bytes))
        .toArray();
  }

  /** The room one chunk takes in each partition. */
  public static double[] slotBytes(MemberWork work, long chunkBytes) {
    int phases = work.phases().size();
    double[] sizes = new double[phases + 1];
    Arrays.setAll(
        sizes,
        stage ->
            Math.max(
                1,
                Math.ceil(
                    chunkBytes
                        * (stage < phases ? work.phases().get(stage).held() : work.output()))));
    return sizes;
  }

  /**
   * The whole SRAM that it takes for each partition to gain room for one chunk, by the paper's
   * rule.
   */
  private static double[] sramPerPaperSlot(MemberWork work, long chunkBytes) {
    double[] sizes = slotBytes(work, chunkBytes);
    double[] weights = new double[sizes.length];
    for (int stage = 0; stage < sizes.length; stage++) {
      PhaseWork phase = work.phases().get(Math.min(stage, sizes.length - 2));
      weights[stage] = phase.wire().linkBytesPerSecond() * phase.entering();
    }
    double totalWeight = Arrays.stream(weights).sum();
    Arrays.setAll(sizes, stage -> Math.ceil(sizes[stage] * totalWeight / weights[stage] - 1e-6));
    return sizes;
  }

  /** How long a lone chunk holds a state machine in each phase. */
  private double[] phasePs(MemberWork work, double chunkBytes, DataType type, Host host) {
    return work.phases().stream()
        .mapToDouble(
            phase ->
                phase.wirePs(chunkBytes) + phase.reduced() * chunkBytes * aluPsPerByte(type, host))
        .toArray();
  }

  /**
   * How long it holds each partition: the first while it is loaded too, the last while it is
   * stored.
   */
  private double[] sramPs(MemberWork work, double chunkBytes, DataType type, Host host) {
    int phases = work.phases().size();
    double[] residencePs = Arrays.copyOf(phasePs(work, chunkBytes, type, host), phases + 1);
    residencePs[0] += dmaPs(work.input() * chunkBytes, host);
    residencePs[phases] = dmaPs(work.output() * chunkBytes, host);
    return residencePs;
  }

  private static double dmaPs(double bytes, Host host) {
    return bytes == 0 ? 0 : host.memoryLatencyPs() + bytes * host.busPsPerByte();
  }
}
