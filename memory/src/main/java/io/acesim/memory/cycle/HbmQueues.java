package io.acesim.memory.cycle;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import io.acesim.core.probe.Probes;
import io.acesim.memory.Arbitration;
import io.acesim.memory.HbmConfig;
import io.acesim.memory.dram.Dram;
import io.acesim.memory.dram.DramClient;
import io.acesim.memory.dram.DramConfig;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The queues in front of HBM's controllers, where the arbitration mode applies. They are served
 * oldest first and hold whatever the agents have in flight, so an agent's share of a busy channel
 * follows its bytes in flight. A write is done once its controller has taken it.
 */
final class HbmQueues implements DramClient {
  private static final int NO_ONE = Dram.UNTOLD;
  private static final long LONGEST_NS = 1_000_000_000;
  private static final long WASTE_ADDRESS = Dram.ADDRESS_LIMIT / 8 * 7;

  final Usage usage;
  private final EventLoop loop;
  private final Arbitration arbitration;
  private final Dram dram;
  private final @Nullable Partition partition;
  private final IntFunction<Access> accesses;
  private final Consumer<Access> done;
  private final @Nullable PluginArbiter arbiter;
  private final int dataArrived;
  private final int burstBytes;
  private final double burstPs;
  private final long unloadedPs;
  private final long slackPs;
  private final AccessQueue[] urgent;
  private final AccessQueue[] ordinary;
  private final boolean[] refused;
  private final AccessQueue spareFillers = new AccessQueue();
  private final long[] bytesByOwner = new long[Traffic.values().length];
  private final Histogram[] readNs = new Histogram[Traffic.values().length];
  private long wastedBytes;
  private int underWay;

  /**
   * {@code done} may hear of a read early, or less than {@code missPs} after its {@link
   * Access#dataPs}.
   */
  HbmQueues(
      HbmConfig hbm,
      DramConfig config,
      int lineBytes,
      long missPs,
      EventLoop loop,
      IntFunction<Access> accesses,
      Consumer<Access> done) {
    this.loop = loop;
    this.accesses = accesses;
    this.done = done;
    arbitration = hbm.arbitration();
    if (arbitration instanceof Arbitration.Priority priority) {
      config = config.withPriority(priority.first());
    } else if (arbitration instanceof Arbitration.Partitioned) {
      config = config.withPriority(Traffic.COMMUNICATION);
    }
    // A partition's slots stop when the last read ends, so it must hear of that on time.
    slackPs = arbitration instanceof Arbitration.Partitioned ? 0 : missPs;
    dram = new Dram(config, loop, this);
    partition =
        arbitration instanceof Arbitration.Partitioned share
            ? new Partition(share.bytesPerSecond(), lineBytes, loop, this)
            : null;
    arbiter = arbitration instanceof Arbitration.Designed plugin ? new PluginArbiter(plugin) : null;
    dataArrived =
        loop.register(
            (nowPs, id) -> finishRead(accesses.apply((int) id), nowPs),
            (ids, count) -> Access.prefetch(accesses, ids, count));
    int channels = config.channels();
    burstBytes = config.burstBytes();
    burstPs = Time.PS_PER_SECOND * burstBytes * channels / config.peakBytesPerSecond();
    unloadedPs = hbm.latencyPs();
    usage = new Usage(channels);
    urgent = Stream.generate(AccessQueue::new).limit(channels).toArray(AccessQueue[]::new);
    ordinary = Stream.generate(AccessQueue::new).limit(channels).toArray(AccessQueue[]::new);
    refused = new boolean[channels];
    Arrays.setAll(readNs, owner -> new Histogram(LONGEST_NS, 2));
  }

  int channelOf(long address) {
    return dram.channelOf(address);
  }

  long bytes(Traffic owner) {
    return bytesByOwner[owner.ordinal()];
  }

  /** The channels' time in slots of the partition that went unused. */
  double wastedPs() {
    return burstPs * wastedBytes / burstBytes;
  }

  void add(Access access) {
    underWay++;
    access.queuedPs = loop.nowPs();
    bytesByOwner[access.owner.ordinal()] += access.bytes;
    if (arbiter != null) {
      enqueue(access, access.owner == Traffic.COMMUNICATION);
    } else if (partition == null) {
      enqueue(
          access,
          arbitration instanceof Arbitration.Priority priority && priority.first() == access.owner);
    } else if (access.owner == Traffic.COMMUNICATION
        && !(access.write
            && ((Arbitration.Partitioned) arbitration).budget() == Arbitration.Budget.READS)) {
      partition.add(access);
    } else {
      partition.wake();
      enqueue(access, false);
    }
  }

  boolean inUse() {
    return underWay > 0;
  }

  void waste(int bytes) {
    Access filler = spareFillers.size() > 0 ? spareFillers.remove() : new Access(NO_ONE);
    filler.address = WASTE_ADDRESS + wastedBytes % (Dram.ADDRESS_LIMIT - WASTE_ADDRESS);
    filler.bytes = bytes;
    filler.owner = Traffic.COMMUNICATION;
    filler.channel = dram.channelOf(filler.address);
    wastedBytes += bytes;
    enqueue(filler, true);
  }

  void enqueue(Access access, boolean first) {
    access.burstsToOffer = (access.bytes + burstBytes - 1) / burstBytes;

    (first ? urgent : ordinary)[access.channel].add(access);
    if ((first && arbiter == null) || !refused[access.channel]) {
      roomFreed(access.channel);
    }
  }

  void offer(Probes probes, long mostInFlight) {
    usage.offer(Probes.HBM, probes);
    if (arbiter != null) {
      arbiter.offer(probes);
    }
    for (int index = 0; index < urgent.length; index++) {
      int channel = index;
      probes
          .levels()
          .add(
              new Probes.Level(
                  "hbm.queue",
                  channel,
                  Math.max(1, (double) mostInFlight / urgent.length),
                  () -> urgent[channel].size() + ordinary[channel].size()));
    }
    for (Traffic owner : Traffic.values()) {
      probes.latencies().add(new Probes.Latency(Probes.HBM, owner, 1000, readNs[owner.ordinal()]));
    }
  }

  @Override
  public void roomFreed(int channel) {
    refused[channel] =
        !((arbiter == null || arbitrate(arbiter, channel))
            && drain(urgent[channel])
            && drain(ordinary[channel]));
  }

  /** Lets a plugin choose while both sides wait. Returns false once the controller is full. */
  private boolean arbitrate(PluginArbiter plugin, int channel) {
    while (true) {
      Access compute = ordinary[channel].peek();
      Access communication = urgent[channel].peek();
      if (compute == null || communication == null) {
        return true;
      }
      // A choice stands until its request is in, so that the plugin is asked once for each.
      if (!compute.chosen && !communication.chosen) {
        plugin.choose(channel, compute, communication, loop.nowPs()).chosen = true;
      }
      if (!offerFirst(compute.chosen ? ordinary[channel] : urgent[channel])) {
        return false;
      }
    }
  }

  @Override
  public void completed(int id, long atPs) {
    Access access = accesses.apply(id);
    // A channel's reads end in the order in which they issue.
    if (--access.runsToServe > 0 || access.burstsToOffer > 0) {
      return;
    }
    if (slackPs > 0) {
      finishRead(access, atPs);
    } else {
      loop.schedule(atPs, dataArrived, id);
    }
  }

  @Override
  public long slackPs() {
    return slackPs;
  }

  /** Offers bursts until the queue is empty, and then returns true, or until one is refused. */
  private boolean drain(AccessQueue queue) {
    while (queue.size() > 0) {
      if (!offerFirst(queue)) {
        return false;
      }
    }
    return true;
  }

  private boolean offerFirst(AccessQueue queue) {
    Access access = requireNonNull(queue.peek());
    int bursts = (access.bytes + burstBytes - 1) / burstBytes;
    // What a partition does not cover has no more claim on a controller than computation has.
    Traffic servedAs =
        partition != null && queue == ordinary[access.channel] ? Traffic.COMPUTE : access.owner;
    int token = access.write ? NO_ONE : access.id;
    while (access.burstsToOffer > 0) {
      long address = access.address + (long) (bursts - access.burstsToOffer) * burstBytes;
      int taken = dram.offer(address, access.burstsToOffer, access.write, servedAs, token);
      if (taken == 0) {
        return false;
      }
      access.burstsToOffer -= taken;
      access.runsToServe += token == NO_ONE ? 0 : 1;
    }
    queue.remove();
    access.chosen = false;
    if (access.id == NO_ONE) {
      spareFillers.add(access);
      return true;
    }
    usage.serve(access.owner, access.channel, bursts * burstPs);
    if (access.write) {
      finish(access, loop.nowPs(), loop.nowPs() - access.queuedPs);
    }
    return true;
  }

  private void finishRead(Access access, long dataPs) {
    readNs[access.owner.ordinal()].recordValue(
        Math.min(LONGEST_NS, (dataPs - access.queuedPs) / 1000));
    finish(access, dataPs, Math.max(0, dataPs - access.queuedPs - unloadedPs));
  }

  private void finish(Access access, long dataPs, long waitedPs) {
    access.dataPs = dataPs;
    underWay--;
    usage.waited(access.owner, (double) waitedPs);
    done.accept(access);
  }
}
