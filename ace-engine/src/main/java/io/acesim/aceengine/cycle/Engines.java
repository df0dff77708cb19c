package io.acesim.aceengine.cycle;

import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.core.Time;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.FabricPort;
import io.acesim.core.probe.Probes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * The endpoints of all simulated ranks, which run whatever chunks they are granted.
 *
 * <p>Events only move messages into queues. Every choice among them waits for {@link #admit} and
 * {@link #dispatch}, and goes by grant, so none depends on the order of an instant's events.
 */
public final class Engines {
  /** The component whose latencies run from a chunk's admission to its end on that rank. */
  static final String CHUNKS = "chunks";

  final long messageBytes;

  private final EventLoop loop;
  private final FabricPort fabric;
  private final Runnable onNews;
  private final List<RankEndpoint> nodes = new ArrayList<>();
  private final List<Message> messages = new ArrayList<>();
  private final ArrayDeque<Message> spareMessages = new ArrayDeque<>();
  private final BitSet changedRooms = new BitSet();
  private final BitSet changedStations = new BitSet();
  private final int left;
  private final int arrived;
  private final int signalled;
  private long grants;

  /** {@code onNews} is told whenever there is something to admit or dispatch. */
  public Engines(
      List<HostedEndpoint> endpoints,
      long messageBytes,
      FabricPort fabric,
      EventLoop loop,
      Runnable onNews) {
    this.loop = loop;
    this.messageBytes = messageBytes;
    this.fabric = fabric;
    this.onNews = onNews;
    // Over a link with no latency a message leaves and arrives at once, and must do so in order.
    left = loop.register((nowPs, id) -> messages.get((int) id).left());
    arrived = loop.register((nowPs, id) -> messages.get((int) id).arrived());
    signalled = loop.register((nowPs, id) -> messages.get((int) id).signalled());
    var clock = new Clock(loop, loop.register((nowPs, id) -> messages.get((int) id).served()));
    for (HostedEndpoint hosted : endpoints) {
      nodes.add(new RankEndpoint(nodes.size(), hosted, this, clock));
    }
  }

  /** Prepares a schedule for a group, in chunks of up to {@code chunks.largestBytes()}. */
  public CollectivePlan plan(Schedule schedule, Chunks chunks, CollectivePlan.Group group) {
    List<ChunkQueue> queues =
        group.members().stream()
            .map(
                member ->
                    nodes
                        .get(member.rank())
                        .queue(member.design(), member.work(), chunks, group.team()))
            .toList();
    return new CollectivePlan(schedule, group, queues, fabric);
  }

  /** Keeps at least so many of a simulated rank's units from its kernels. */
  public void hold(int rank, int units) {
    nodes.get(rank).units.holdAtLeast(units);
    stationsChanged(rank);
  }

  /** Has each member claim the compute units it needs, until {@link #close}. */
  public void open(Collective collective) {
    forEachClaim(collective.plan, HeldUnits::claim);
  }

  public void close(Collective collective) {
    forEachClaim(collective.plan, HeldUnits::release);
  }

  /**
   * Grants a collective's next chunk on all its members, after every chunk granted before.
   *
   * @param onAdmitted runs when the first member lets it in
   */
  public void grant(Collective collective, Runnable onAdmitted) {
    Chunk chunk = collective.nextChunk(grants++, onAdmitted);
    for (CollectivePlan.Member member : collective.plan.members) {
      RankEndpoint node = nodes.get(member.rank());
      var state = new ChunkState(chunk, chunk.states.size(), node);
      chunk.states.add(state);
      state.queue.room.grant(state);
      node.roomChanged();
    }
  }

  /** Gives free room to the chunks that wait for it. */
  public void admit() {
    for (int rank = changedRooms.nextSetBit(0);
        rank >= 0;
        rank = changedRooms.nextSetBit(rank + 1)) {
      nodes.get(rank).admit();
    }
    changedRooms.clear();
  }

  /** Gives free stations to the messages that wait for them. */
  public void dispatch() {
    for (int rank = changedStations.nextSetBit(0);
        rank >= 0;
        rank = changedStations.nextSetBit(rank + 1)) {
      nodes.get(rank).dispatch();
    }
    changedStations.clear();
  }

  public void offer(int rank, Probes probes) {
    nodes.get(rank).offer(probes);
  }

  void roomChanged(int rank) {
    changedRooms.set(rank);
    onNews.run();
  }

  void stationsChanged(int rank) {
    changedStations.set(rank);
    onNews.run();
  }

  void transmit(Message message, int route, long grant, long order) {
    fabric.send(route, message.linkBytes(), grant, order, left, arrived, message.id);
  }

  void signal(Message message, long delayPs) {
    loop.schedule(Math.min(Time.LIMIT_PS, loop.nowPs() + delayPs), signalled, message.id);
  }

  Message spareMessage() {
    if (spareMessages.isEmpty()) {
      messages.add(new Message(messages.size(), this));
      return messages.get(messages.size() - 1);
    }
    return spareMessages.pop();
  }

  void recycle(Message message) {
    spareMessages.push(message);
  }

  private void forEachClaim(CollectivePlan plan, ObjIntConsumer<HeldUnits> change) {
    for (int member = 0; member < plan.members.size(); member++) {
      RankEndpoint node = nodes.get(plan.members.get(member).rank());
      change.accept(node.units, plan.queues.get(member).units);
      node.stationsChanged();
    }
  }
}
