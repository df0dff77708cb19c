package io.acesim.simulator.cycle;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.event.EventLoop;
import io.acesim.core.event.Prefetcher;
import io.acesim.core.probe.Probes;
import io.acesim.memory.Dies;
import io.acesim.memory.HbmConfig;
import io.acesim.memory.cycle.Access;
import io.acesim.memory.cycle.SharedMemory;
import io.acesim.memory.cycle.Usage;
import io.acesim.memory.dram.Dram;
import io.acesim.noc.chip.Network;
import io.acesim.noc.chip.NocConfig;
import io.acesim.simulator.machine.Chip;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The way from a chip's agents to its cache and HBM: one network for requests and one for replies,
 * so that neither can block the other. A packet's header travels beside its data.
 */
final class ChipMemory {
  private static final class Request extends Access {
    Agent.@Nullable Job job;
    int node;
    int sliceNode;
    long sentPs;

    Request(int id) {
      super(id);
    }

    @Override
    protected int readAcross() {
      return super.readAcross() + (int) sentPs + sliceNode;
    }
  }

  /**
   * Units fetch their slabs together, and so take thousands of requests that have long lain idle.
   */
  private static final int SPARES_PREFETCHED = 16;

  private final Chip chip;
  private final EventLoop loop;
  private final SharedMemory shared;
  private final Network requests;
  private final Network replies;
  private final Usage links;

  private final int lineBytes;
  private final int burstBytes;
  private final int flitBytes;
  private final double cyclePs;
  private final int[] unitDies;
  private Request[] byId = new Request[64];
  private int requestCount;
  private int[] spareIds = new int[byId.length];
  private int spareCount;
  private double computeLatencyPs;
  private long lastWrittenAddress;

  @SuppressWarnings("UnusedVariable") // Keeps the loads of a prefetch alive.
  private int prefetched;

  ChipMemory(Chip chip, EventLoop loop) {
    this.chip = chip;
    this.loop = loop;
    unitDies = Dies.assign(chip.cache().dies().units(), chip.compute().units());
    NocConfig noc = chip.layout().config();
    lineBytes = chip.cache().lineBytes();
    burstBytes = chip.dram().burstBytes();
    flitBytes = noc.flitBytes();
    cyclePs = Time.PS_PER_SECOND / noc.clockHz();
    // A partition is only set aside for an endpoint that has use for it.
    HbmConfig hbm = chip.endpoints().usesMemory() ? chip.hbm() : chip.hbm().shared();
    IntFunction<Access> accesses = id -> byId[id];
    Prefetcher prefetcher = (ids, count) -> Access.prefetch(accesses, ids, count);
    shared =
        new SharedMemory(
            chip.cache(), hbm, chip.dram(), loop, accesses, access -> reply((Request) access));
    requests =
        new Network(
            loop,
            noc,
            chip.layout().nodes(),
            1,
            (nowPs, from, to, owner, id) -> shared.accept(byId[id]),
            prefetcher);
    replies =
        new Network(
            loop,
            noc,
            chip.layout().nodes(),
            2,
            (nowPs, from, to, owner, id) -> answer(byId[id], nowPs),
            prefetcher);
    links = new Usage(2 * chip.layout().nodes());
  }

  Agent unit(int index) {
    ComputeConfig compute = chip.compute();
    return new Agent(
        this,
        loop,
        List.of(new Agent.Port(chip.layout().unitNode(index), unitDies[index])),
        compute.bytesInFlight(),
        compute.portPsPerByte(),
        compute.storePsPerByte());
  }

  /** An engine at the fabric interface, which spreads its requests over the interface's ports. */
  Agent engine() {
    int[] dies = Dies.assign(chip.cache().dies().engine(), chip.layout().interfacePorts());
    List<Agent.Port> ports =
        IntStream.range(0, dies.length)
            .mapToObj(port -> new Agent.Port(chip.layout().interfaceNode(port), dies[port]))
            .toList();
    return new Agent(this, loop, ports, chip.dmaBytesInFlight(), 0, 0);
  }

  int lineBytes() {
    return lineBytes;
  }

  long wholeLines(long bytes) {
    return (bytes + lineBytes - 1) & -lineBytes;
  }

  int burstBytes() {
    return burstBytes;
  }

  SharedMemory shared() {
    return shared;
  }

  /** From sending to the answer, summed over computation's requests. */
  double computeLatencyPs() {
    return computeLatencyPs;
  }

  double networkBusyPs(Traffic owner) {
    return links.busyPs(owner);
  }

  double networkWaitedPs() {
    return cyclePs
        * (double)
            (requests.statistics(Traffic.COMPUTE).waitedCycles()
                + replies.statistics(Traffic.COMPUTE).waitedCycles());
  }

  /** The end of the range that communication has last finished writing. */
  long lastWrittenAddress() {
    return lastWrittenAddress;
  }

  void ended(Agent.Job job) {
    if (job.write && job.owner == Traffic.COMMUNICATION) {
      lastWrittenAddress = job.range.address() + job.range.bytes();
    }
  }

  void send(Agent.Job job, Agent.Port port, long address, int bytes) {
    Request request = spareCount == 0 ? newRequest() : spareRequest();
    request.job = job;
    request.node = port.node();
    request.die = port.die();
    request.address = address & (Dram.ADDRESS_LIMIT - 1);
    request.bytes = bytes;
    request.write = job.write;
    request.owner = job.owner;
    request.uncached = job.range.scattered();
    request.sentPs = loop.nowPs();
    request.sliceNode = chip.layout().sliceNode(shared.route(request));
    int flits = job.write ? flits(bytes) : 1;
    meter(request, 0, flits);
    requests.send(port.node(), request.sliceNode, flits, job.owner, request.id);
  }

  void offer(Probes probes) {
    shared.offer(
        probes,
        (chip.compute().units() * chip.compute().bytesInFlight() + 2 * chip.dmaBytesInFlight())
            / lineBytes);
    links.offer(Probes.NOC, probes);
    for (Traffic owner : Traffic.values()) {
      probes
          .latencies()
          .add(
              new Probes.Latency(
                  Probes.NOC, owner, cyclePs, replies.statistics(owner).latencyCycles()));
      probes
          .latencies()
          .add(
              new Probes.Latency(
                  Probes.NOC + ".requests",
                  owner,
                  cyclePs,
                  requests.statistics(owner).latencyCycles()));
    }
  }

  private Request spareRequest() {
    if (spareCount % SPARES_PREFETCHED == 0) {
      for (int i = spareCount - SPARES_PREFETCHED; i < spareCount; i++) {
        prefetched += byId[spareIds[i]].readAcross();
      }
    }
    return byId[spareIds[--spareCount]];
  }

  private Request newRequest() {
    if (requestCount == byId.length) {
      byId = Arrays.copyOf(byId, 2 * requestCount);
      spareIds = new int[byId.length];
    }
    byId[requestCount] = new Request(requestCount);
    return byId[requestCount++];
  }

  private void reply(Request request) {
    int flits = request.write ? 1 : flits(request.bytes);
    meter(request, 1, flits);
    replies.send(request.sliceNode, request.node, flits, request.owner, request.id);
  }

  private void answer(Request request, long nowPs) {
    computeLatencyPs += request.owner == Traffic.COMPUTE ? (double) (nowPs - request.sentPs) : 0;
    Agent.Job job = requireNonNull(request.job);
    spareIds[spareCount++] = request.id;
    job.agent.answered(job, request.bytes, nowPs);
  }

  /** Each node has one link on each network: instance {@code 2 × node + network}. */
  private void meter(Request request, int network, int flits) {
    links.serve(request.owner, 2 * request.node + network, flits * cyclePs);
    links.serve(request.owner, 2 * request.sliceNode + network, flits * cyclePs);
  }

  private int flits(int bytes) {
    return (bytes + flitBytes - 1) / flitBytes;
  }
}
