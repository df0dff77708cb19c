package io.acesim.noc.chip;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import io.acesim.core.event.Prefetcher;
import java.util.Arrays;
import java.util.Objects;

/**
 * A network of wormhole routers, cycle by cycle. It takes one event a cycle while it holds packets
 * and none when empty, and allocates nothing per packet. Sources queue without limit, so clients
 * bound what they have in flight; nodes accept a flit a cycle and never refuse. A chip has one
 * network for requests and one for replies, so that neither can block the other.
 */
public final class Network {
  private static final Traffic[] OWNERS = Traffic.values();

  /** Told of each packet as its tail arrives. It may send more. */
  @FunctionalInterface
  public interface Receiver {
    void receive(long nowPs, int source, int destination, Traffic owner, int token);
  }

  private final EventLoop loop;
  private final int handler;
  private final Receiver receiver;
  private final Prefetcher prefetcher;
  private final int[] tokens;
  private final double periodPs;
  private final NodeGeometry geometry;
  private final NocLinks wiring;
  private final VirtualChannels channels;
  private final Packets packets;
  private final Sources sources;
  private final Routers routers;
  private final DelayLine ejected;
  private final TrafficStatistics[] statistics = new TrafficStatistics[OWNERS.length];
  private int inFlight;
  private boolean awake;
  private long measuredFromPs;

  @SuppressWarnings("UnusedVariable") // Keeps the prefetcher's loads alive.
  private int prefetched;

  // The first clock edge at or after the last time that was asked about.
  private long edgeCycle;
  private long edgePs;

  /**
   * @param nodes a mesh or torus is rounded up to a full rectangle
   * @param seed settles which way a packet goes round when both are as short
   */
  public Network(EventLoop loop, NocConfig config, int nodes, long seed, Receiver receiver) {
    this(loop, config, nodes, seed, receiver, (tokens, count) -> 0);
  }

  /** The same with a prefetcher, which is shown each cycle's tokens before they are delivered. */
  public Network(
      EventLoop loop,
      NocConfig config,
      int nodes,
      long seed,
      Receiver receiver,
      Prefetcher prefetcher) {
    this.prefetcher = prefetcher;
    this.loop = loop;
    this.receiver = receiver;
    periodPs = Time.PS_PER_SECOND / config.clockHz();
    geometry = NodeGeometry.fitting(config.topology(), nodes);
    wiring = new NocLinks(geometry, config.virtualChannels(), seed);
    channels = new VirtualChannels(config, wiring);
    packets = channels.packets;
    sources = new Sources(config, wiring, channels);
    ejected = new DelayLine(config.exitCycles(), geometry.nodes());
    tokens = new int[geometry.nodes()];
    routers = new Routers(config, wiring, channels, ejected);
    Arrays.setAll(statistics, owner -> new TrafficStatistics(config));
    measuredFromPs = loop.nowPs();
    handler = loop.register((nowPs, payload) -> tick(nowPs));
  }

  /**
   * Queues a packet at its source as of the first clock edge from now. The token is the caller's.
   */
  public void send(int source, int destination, int flits, Traffic owner, int token) {
    Objects.checkIndex(source, geometry.nodes());
    Objects.checkIndex(destination, geometry.nodes());
    if (flits < 1) {
      throw new IllegalArgumentException("a packet needs a flit, got " + flits);
    }
    long cycle = cycleFrom(loop.nowPs());
    sources.add(source, destination, flits, owner.ordinal(), token, cycle);
    inFlight++;
    if (!awake) {
      awake = true;
      loop.schedule(timeOf(cycle + 1), handler, 0);
    }
  }

  /** Packets sent and not yet delivered. */
  int packetsInFlight() {
    return inFlight;
  }

  /** Packets at a source that have not wholly entered the network. */
  int packetsQueued(int source) {
    return sources.queued(source);
  }

  public TrafficStatistics statistics(Traffic owner) {
    return statistics[owner.ordinal()];
  }

  /** The share of the cycles up to a time in which the busiest link of any kind carried a flit. */
  double busiestLinkUtilisation(long untilPs) {
    long flits = Arrays.stream(channels.links).mapToLong(link -> link.flits).max().orElse(0);
    return flits == 0 ? 0 : flits * periodPs / (untilPs - measuredFromPs);
  }

  /** Forgets what was measured so far, as after a warm-up. */
  void resetStatistics() {
    measuredFromPs = loop.nowPs();
    for (RouterLink link : channels.links) {
      link.flits = 0;
    }
    for (TrafficStatistics owner : statistics) {
      owner.reset();
    }
  }

  long flitsInjected(int node) {
    return channels.links[wiring.injectionLink(node)].flits;
  }

  long flitsEjected(int node) {
    return channels.links[wiring.ejectionLink(node)].flits;
  }

  /** Each channel's credits, for checking flow control. */
  int[] credits() {
    return Arrays.stream(channels.all).mapToInt(channel -> channel.credits).toArray();
  }

  long timeOf(long cycle) {
    return Time.ceilPs(cycle * periodPs);
  }

  private long cycleFrom(long nowPs) {
    if (nowPs > edgePs) {
      edgeCycle = Math.max(edgeCycle, (long) (nowPs / periodPs) - 1);
      do {
        edgePs = timeOf(++edgeCycle);
      } while (edgePs < nowPs);
    }
    return edgeCycle;
  }

  private void tick(long nowPs) {
    long cycle = cycleFrom(nowPs);
    // Sources are stepped a cycle late, which the injection link hides. So a packet sent on a clock
    // edge makes that edge, whether its sender ran before the network or after it.
    channels.receiveCredits(cycle - 1);
    sources.inject(cycle - 1);
    channels.receiveCredits(cycle);
    channels.receiveFlits(cycle);
    routers.step(cycle);
    int first = ejected.start(cycle);
    int count = ejected.take(cycle) - first;
    for (int i = 0; i < count; i++) {
      tokens[i] = packets.token(ejected.item(first + i));
    }
    prefetched += count > 1 ? prefetcher.prefetch(tokens, count) : 0;
    for (int i = 0; i < count; i++) {
      deliver(ejected.item(first + i), cycle, nowPs);
    }
    awake = inFlight > 0;
    if (awake) {
      loop.schedule(timeOf(cycle + 1), handler, 0);
    }
  }

  private void deliver(int packet, long cycle, long nowPs) {
    int source = packets.source(packet);
    int destination = packets.destination(packet);
    int owner = packets.owner(packet);
    int token = packets.token(packet);
    statistics[owner].record(
        packets.flits(packet),
        packets.cyclesSinceSent(packet, cycle),
        packets.cyclesSinceInjected(packet, cycle),
        geometry.routersVisited(source, destination));
    packets.discard(packet);
    inFlight--;
    receiver.receive(nowPs, source, destination, OWNERS[owner], token);
  }
}
