package io.acesim.aceengine.cycle;

import io.acesim.aceengine.endpoint.Buffers;
import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.aceengine.endpoint.DataPath;
import io.acesim.aceengine.endpoint.EndpointCost;
import io.acesim.aceengine.endpoint.Host;
import io.acesim.aceengine.endpoint.MemberWork;
import io.acesim.aceengine.endpoint.Part;
import io.acesim.aceengine.endpoint.PhaseWork;
import io.acesim.core.Traffic;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.probe.Probes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** One simulated rank's endpoints. */
final class RankEndpoint {
  private static final int PS_PER_NS = 1000;

  final HeldUnits units;
  private final int rank;
  private final Engines engines;
  private final Clock clock;
  private final Host host;
  private final Stations stations;

  /** The first serves the chip's own design. */
  private final List<BufferAllocator> rooms = new ArrayList<>();

  private final Histogram chunkNs = new Histogram(2);

  RankEndpoint(int rank, HostedEndpoint hosted, Engines engines, Clock clock) {
    this.rank = rank;
    this.engines = engines;
    this.clock = clock;
    host = hosted.host();
    units = new HeldUnits(hosted.ports(), clock.loop(), () -> engines.stationsChanged(rank));
    stations = new Stations(hosted, clock, units);
    rooms.add(
        new BufferAllocator(
            BufferAllocator.Capacity.of(hosted.endpoint().design().buffer()), clock));
  }

  /** Lays a design out for chunks of up to {@code chunks.largestBytes()}. */
  ChunkQueue queue(EndpointDesign design, MemberWork work, Chunks chunks, int team) {
    int phases = work.phases().size();
    BufferAllocator room = room(BufferAllocator.Capacity.of(design.buffer()));
    Map<MessageAction, List<PathStage>> paths = stations.paths(design, work, chunks.type(), team);
    long largest = chunks.largestBytes();
    if (phases == 0 || DataPath.isFree(design)) {
      var queue = new ChunkQueue(room, paths, phases, 0, true);
      // Twice the bytes that keep the busiest link full; more would only queue, where a newer
      // collective could not overtake them.
      for (int phase = 0; phase < phases; phase++) {
        PhaseWork.Wire wire = work.phases().get(phase).wire();
        double residencePs = wire.latencyPs() + largest * wire.pairedPsPerByte();
        queue.limitPartition(phase, (long) (2 * (residencePs / work.linkPsPerByte() + largest)), 0);
      }
      return queue;
    }
    EndpointCost cost = new DataPath(design, host, work).cost(chunks);
    var queue = new ChunkQueue(room, paths, phases, cost.units(), false);
    long[] staged = cost.chunksIn(Part.STAGING);
    for (int phase = 0; phase < staged.length; phase++) {
      queue.limitPartition(phase, staged[phase], largest);
    }
    room.stage(Arrays.stream(staged).sum() * largest);
    long[] partitions = cost.chunksIn(Part.SRAM);
    double[] slotBytes = new Buffers(design, work).slotBytes(largest);
    for (int stage = 0; stage < partitions.length; stage++) {
      queue.limitPartition(stage, partitions[stage], (long) slotBytes[stage]);
    }
    long[] fsms = cost.chunksIn(Part.FSMS);
    for (int phase = 0; phase < fsms.length; phase++) {
      queue.limitFsms(phase, fsms[phase]);
    }
    return queue;
  }

  long nowPs() {
    return clock.nowPs();
  }

  long messageBytes() {
    return engines.messageBytes;
  }

  Message message(
      ChunkState state, TransferList.@Nullable Move move, int phase, long offset, long bytes) {
    Message message = engines.spareMessage();
    message.reset(state, move, phase, offset / messageBytes(), bytes);
    return message;
  }

  void roomChanged() {
    engines.roomChanged(rank);
  }

  void stationsChanged() {
    engines.stationsChanged(rank);
  }

  void admit() {
    for (int i = 0; i < rooms.size(); i++) {
      rooms.get(i).settle();
    }
  }

  void dispatch() {
    units.settle();
    stations.dispatch();
  }

  void recordChunk(long admittedPs) {
    chunkNs.recordValue((nowPs() - admittedPs) / PS_PER_NS);
  }

  void offer(Probes probes) {
    for (Part part : Part.values()) {
      probes
          .loads()
          .add(
              new Probes.Load(
                  part.component(), 0, owner -> owner == Traffic.COMMUNICATION ? busyPs(part) : 0));
    }
    BufferAllocator own = rooms.get(0);
    if (own.capacity.isShared()) {
      probes.levels().add(level(Part.SRAM, own.capacity.bytes(), own.bytes));
      probes.levels().add(level(Part.FSMS, own.capacity.fsms(), own.fsms));
    }
    probes
        .latencies()
        .add(new Probes.Latency(Engines.CHUNKS, Traffic.COMMUNICATION, PS_PER_NS, chunkNs));
  }

  private double busyPs(Part part) {
    double busyPs = stations.busyPs(part);
    for (int i = 0; i < rooms.size(); i++) {
      busyPs = Math.max(busyPs, rooms.get(i).busyPs(part));
    }
    return busyPs;
  }

  private BufferAllocator room(BufferAllocator.Capacity capacity) {
    if (rooms.stream().noneMatch(room -> room.capacity.equals(capacity))) {
      rooms.add(new BufferAllocator(capacity, clock));
    }
    return rooms.stream().filter(room -> room.capacity.equals(capacity)).findFirst().orElseThrow();
  }

  private static Probes.Level level(Part part, long capacity, Gauge gauge) {
    return new Probes.Level(part.component(), 0, (double) capacity, () -> (double) gauge.level());
  }
}
