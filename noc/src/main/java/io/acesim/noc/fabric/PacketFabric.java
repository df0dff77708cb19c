package io.acesim.noc.fabric;

import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.FabricPort;
import io.acesim.core.probe.Probes;
import io.acesim.core.topology.Dimension;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Times every packet on every link. Packets in transit wait in finite buffers, under credits and
 * bubble flow control (Puente et al., ICPP 1999), which unlike a dateline treats all ranks alike.
 *
 * <p>Events only record what happened; links choose in {@link #settle}, so no choice depends on the
 * order of an instant's events.
 */
public final class PacketFabric implements FabricPort {
  private final Fabric fabric;
  private final int packetBytes;
  private final EventLoop loop;
  private final Runnable onNews;
  private final Link[] links;
  private final List<int[]> routes = new ArrayList<>();
  private final List<Hop> hops = new ArrayList<>();
  private final ArrayDeque<Hop> spareHops = new ArrayDeque<>();
  private final int[] linksWithNews;
  private int newsCount;
  private final int linkFreed;
  private final int packetArrived;
  private final int creditReturned;

  /**
   * Builds idle links.
   *
   * @param folded whether one rank stands for all, so that each of its links carries what that port
   *     does on every rank along a route
   * @param onNews told whenever {@link #settle} has something to do
   */
  public PacketFabric(
      Fabric fabric, int packetBytes, boolean folded, EventLoop loop, Runnable onNews) {
    this.fabric = fabric;
    this.packetBytes = packetBytes;
    this.loop = loop;
    this.onNews = onNews;
    links =
        IntStream.range(0, fabric.ports() * (folded ? 1 : fabric.topology().ranks()))
            .mapToObj(link -> new Link(fabric.psPerByte(link), fabric.latencyPs(link), packetBytes))
            .toArray(Link[]::new);
    linksWithNews = new int[links.length];
    linkFreed = loop.register((nowPs, link) -> note((int) link));
    packetArrived = loop.register((nowPs, hop) -> arrive(hops.get((int) hop)));
    creditReturned = loop.register((nowPs, link) -> credit((int) link));
  }

  @Override
  public int route(int from, int to, boolean downward) {
    IntStream.Builder route = IntStream.builder();
    fabric.route(from, to, downward, link -> route.add(link % links.length));
    routes.add(route.build().toArray());
    return routes.size() - 1;
  }

  @Override
  public long latencyPs(int route) {
    return IntStream.of(routes.get(route)).mapToLong(link -> links[link].latencyPs).sum();
  }

  @Override
  public boolean leavesNode(int from, int to) {
    return fabric.leavesNode(from, to);
  }

  @Override
  public int displacement(int from, int to) {
    int displacement = 0;
    int stride = 1;
    for (Dimension dimension : fabric.topology().dimensions()) {
      displacement += stride * Math.floorMod(to / stride - from / stride, dimension.size());
      stride *= dimension.size();
    }
    return displacement;
  }

  @Override
  public void send(
      int route, long bytes, long grant, long order, int left, int arrived, long payload) {
    int[] path = routes.get(route);
    long packets = Math.max(1, (bytes + packetBytes - 1) / packetBytes);
    Hop next = null;
    for (int index = path.length - 1; index >= 0; index--) {
      Hop hop = spareHop();
      hop.link = path[index];
      hop.index = index;
      hop.upstream = index == 0 ? -1 : path[index - 1];
      hop.placesNeeded = placesNeeded(path, index);
      hop.next = next;
      hop.grant = grant;
      hop.order = order;
      hop.bytesLeft = bytes;
      hop.packetsLeft = packets;
      hop.leftHandler = left;
      hop.arrivedHandler = arrived;
      hop.payload = payload;
      next = hop;
      if (index == 0) {
        links[hop.link].add(hop, packets);
        note(hop.link);
      }
    }
  }

  /** Starts a packet on every link that is free and has one it may send. */
  public void settle() {
    long nowPs = loop.nowPs();
    while (newsCount > 0) {
      Link link = links[linksWithNews[--newsCount]];
      link.hasNews = false;
      Hop hop;
      while (link.wire.isFree(nowPs) && (hop = link.takePacket()) != null) {
        transmit(link, hop, nowPs);
      }
    }
  }

  /** Adds each port's load, and the packets in the transit buffer that it feeds. */
  public void offer(int machineRank, Probes probes) {
    for (int port = 0; port < fabric.ports(); port++) {
      Link link = links[(machineRank * fabric.ports() + port) % links.length];
      probes
          .loads()
          .add(
              new Probes.Load(
                  Probes.FABRIC,
                  port,
                  owner -> owner == Traffic.COMMUNICATION ? link.wire.busyPs(loop.nowPs()) : 0));
      if (holdsBack(machineRank * fabric.ports() + port)) {
        probes
            .levels()
            .add(
                new Probes.Level(
                    Probes.FABRIC, port, (double) link.places, () -> (double) link.buffered));
      }
    }
  }

  private int placesNeeded(int[] path, int index) {
    if (index == path.length - 1 || !holdsBack(path[index])) {
      return Link.TO_END;
    }
    boolean continues =
        index > 0 && fabric.dimensionOf(path[index - 1]) == fabric.dimensionOf(path[index]);
    return continues ? Link.TO_CONTINUE : Link.TO_ENTER;
  }

  /**
   * Whether a link waits for credits. A switch has room for all that its receivers have reserved.
   * So has a rank of a graph, where no bubble rule could keep full buffers from deadlocking.
   */
  private boolean holdsBack(int link) {
    return !fabric.leadsToSwitch(link)
        && fabric.topology().dimensions().get(0).wiring() != Dimension.Wiring.GRAPH;
  }

  private void transmit(Link link, Hop hop, long nowPs) {
    long bytes = Math.min(packetBytes, hop.bytesLeft);
    hop.bytesLeft -= bytes;
    boolean last = --hop.packetsLeft == 0;
    long endPs = link.wire.occupy(nowPs, bytes * link.psPerByte);
    loop.schedule(endPs, linkFreed, hop.link);
    if (hop.upstream >= 0) {
      Link upstream = links[hop.upstream];
      upstream.buffered--;
      loop.schedule(endPs + upstream.latencyPs, creditReturned, hop.upstream);
    } else if (last) {
      loop.schedule(endPs, hop.leftHandler, hop.payload);
    }
    if (hop.next != null) {
      link.credits--;
      loop.schedule(endPs + link.latencyPs, packetArrived, hop.next.id);
    } else if (last) {
      loop.schedule(endPs + link.latencyPs, hop.arrivedHandler, hop.payload);
    }
    if (last) {
      spareHops.push(hop);
    }
  }

  private void arrive(Hop hop) {
    links[hop.upstream].buffered++;
    links[hop.link].add(hop, 1);
    note(hop.link);
  }

  private void credit(int link) {
    links[link].credits++;
    note(link);
  }

  private void note(int link) {
    if (!links[link].hasNews) {
      links[link].hasNews = true;
      linksWithNews[newsCount++] = link;
      onNews.run();
    }
  }

  private Hop spareHop() {
    if (!spareHops.isEmpty()) {
      return spareHops.pop();
    }
    var hop = new Hop(hops.size());
    hops.add(hop);
    return hop;
  }
}
