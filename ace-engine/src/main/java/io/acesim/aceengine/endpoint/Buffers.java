package io.acesim.aceengine.endpoint;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.EndpointDesign.Split;
import io.acesim.core.plugin.EndpointDesign.Step;
import io.acesim.core.plugin.Stage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lays a design's buffer out for one member's work. A buffer that is split works as in ACE (Rashidi
 * et al., ISCA 2021): a chunk passes through one partition and one state machine for each phase,
 * and is stored from a last partition.
 */
public record Buffers(EndpointDesign design, MemberWork work) {
  /** Why an endpoint is too small, and which part of it is. */
  public record Shortfall(Part part, String cause) {}

  /** What keeps the design from running this work in chunks of this size, if anything does. */
  public Optional<Shortfall> shortfall(long chunkBytes) {
    EndpointDesign.Buffer buffer = design.buffer();

    int phases = work.phases().size();
    if (buffer.split() == Split.NONE) {
      // HBM always has room for one more chunk.
      return buffer.bytes() >= chunkBytes
              || design.path(Step.RECEIVE).contains(Stage.Chip.WRITE_HBM)
          ? Optional.empty()
          : Optional.of(
              new Shortfall(
                  Part.STAGING,
                  "its buffer, %s, cannot hold a chunk. The minimum is %s; or lower collectives.chunk."
                      .formatted(inWords(buffer.bytes()), inWords(chunkBytes))));
    } else if (buffer.stateMachines() < phases) {
      return Optional.of(
          new Shortfall(
              Part.FSMS,
              "%s is too few: each phase needs a state machine. The minimum is %s."
                  .formatted(buffer.stateMachines(), phases)));
    }
    double leastBytes =
        buffer.split() == Split.RESIDENCE
            ? Arrays.stream(slotBytes(chunkBytes)).sum()
            : Arrays.stream(sramPerPaperSlot(chunkBytes)).max().orElseThrow();
    return buffer.bytes() >= leastBytes
        ? Optional.empty()
        : Optional.of(
            new Shortfall(
                Part.SRAM,
                "%s cannot hold a %s chunk in each phase under the %s split. The minimum is %s KiB; or lower collectives.chunk."
                    .formatted(
                        inWords(buffer.bytes()),
                        inWords(chunkBytes),
                        Names.of(buffer.split()),
                        (long) Math.ceil(leastBytes / 1024))));
  }

  private static String inWords(long bytes) {
    return Units.formatBinaryBytes((double) bytes);
  }

  /** The room one chunk takes in each partition of a buffer that is split. */
  public double[] slotBytes(long chunkBytes) {
    int phases = work.phases().size();
    double[] sizes = new double[phases + 1];
    for (int stage = 0; stage <= phases; stage++) {
      double share = stage < phases ? work.phases().get(stage).held() : work.output();
      sizes[stage] = Math.max(1, Math.ceil(chunkBytes * share));
    }
    return sizes;
  }

  List<EndpointCost.Window> windows(Chunks chunks, Host host, Map<Step, List<TimedStage>> paths) {
    EndpointDesign.Buffer buffer = design.buffer();
    int phases = work.phases().size();
    long largest = chunks.largestBytes();
    if (buffer.split() == Split.NONE) {
      return Collections.nCopies(
          phases, new EndpointCost.Window(Part.STAGING, Math.max(1, buffer.bytes() / largest)));
    }
    // How long a lone chunk holds a state machine in each phase.
    double addPs = slowestPsPerByte(paths, Step.ADD);
    double[] phasePs =
        work.phases().stream()
            .mapToDouble(
                phase ->
                    phase.wirePs((double) largest, design.control())
                        + phase.reduced() * largest * addPs)
            .toArray();
    // It holds the first partition while it is loaded too, and the last while it is stored.
    double[] sramPs = Arrays.copyOf(phasePs, phases + 1);
    sramPs[0] += copyPs(paths, Step.LOAD, largest, host.nominalLatencyPs());
    sramPs[phases] = copyPs(paths, Step.STORE, largest, host.nominalLatencyPs());
    long[] sramChunks =
        buffer.split() == Split.RESIDENCE
            ? byResidence(sramPs, largest, host)
            : Arrays.stream(sramPerPaperSlot(largest))
                .mapToLong(bytes -> (long) (buffer.bytes() / bytes))
                .toArray();
    double[] ones = new double[phases];
    Arrays.fill(ones, 1);
    var windows = new ArrayList<EndpointCost.Window>();
    for (long count : sramChunks) {
      windows.add(new EndpointCost.Window(Part.SRAM, count));
    }
    for (long count : PartitionSizes.byResidence(buffer.stateMachines(), ones, phasePs)) {
      windows.add(new EndpointCost.Window(Part.FSMS, count));
    }
    return windows;
  }

  private long[] byResidence(double[] sramPs, long chunkBytes, Host host) {
    double[] sizes = slotBytes(chunkBytes);
    double linkPsPerByte =
        work.phases().stream().mapToDouble(phase -> phase.wire().pairedPsPerByte()).max().orElse(0);
    // A store stays far longer while kernels keep memory busy, so the results need room for all
    // that the DMA has in flight, and for the chunk that is arriving.
    long storing = 1 + (long) Math.ceil(host.dmaBytesInFlight() / sizes[sizes.length - 1]);
    return PartitionSizes.sparingForLast(
        (double) design.bufferBytes(),
        sizes,
        sramPs,
        work.output() > 0 ? storing : 1,
        chunkBytes * linkPsPerByte);
  }

  private double copyPs(
      Map<Step, List<TimedStage>> paths, Step step, long chunkBytes, double memoryLatencyPs) {
    double bytes = work.share(step) * chunkBytes;
    return bytes == 0 ? 0 : memoryLatencyPs + bytes * slowestPsPerByte(paths, step);
  }

  private static double slowestPsPerByte(Map<Step, List<TimedStage>> paths, Step step) {
    return requireNonNull(paths.get(step)).stream()
        .mapToDouble(TimedStage::messagePsPerByte)
        .max()
        .orElse(0);
  }

  /** The whole SRAM that it takes for each partition to gain room for one chunk. */
  private double[] sramPerPaperSlot(long chunkBytes) {
    double[] sizes = slotBytes(chunkBytes);
    double[] weights = new double[sizes.length];
    for (int stage = 0; stage < sizes.length; stage++) {
      PhaseWork phase = work.phases().get(Math.min(stage, sizes.length - 2));
      weights[stage] = phase.wire().linkBytesPerSecond() * phase.entering();
    }
    double totalWeight = Arrays.stream(weights).sum();
    Arrays.setAll(sizes, stage -> Math.ceil(sizes[stage] * totalWeight / weights[stage] - 1e-6));
    return sizes;
  }
}
