package io.acesim.noc.fabric;

import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * The directed links between chips, and the routes over them. Each link belongs to one rank: it is
 * number {@code rank × ports() + port}.
 */
public final class Fabric {
  /** An exception to a link's bandwidth, in one direction. */
  public record LinkRate(int from, int to, double bytesPerSecond) {}

  private final Topology topology;
  private final Links links;
  private final double efficiency;
  private final double outerEfficiency;
  private final Map<Integer, LinkRate> exceptions = new HashMap<>();

  /**
   * A grid. Through a switch, an exception applies to its sender's link.
   *
   * @param efficiency the share of a link's rate that is payload
   * @param exceptions between ranks that are {@link #adjacent}
   */
  public Fabric(Topology topology, double efficiency, List<LinkRate> exceptions) {
    this(topology, new GridLinks(topology), efficiency, efficiency, exceptions);
  }

  /** Any graph in which every rank can reach every other. */
  public Fabric(LinkGraph graph, double efficiency) {
    this(
        new Topology(List.of(new Dimension(Dimension.Wiring.GRAPH, graph.ranks(), 0, 0))),
        new GraphLinks(graph),
        efficiency,
        efficiency,
        List.of());
  }

  private Fabric(
      Topology topology,
      Links links,
      double efficiency,
      double outerEfficiency,
      List<LinkRate> exceptions) {
    this.topology = topology;
    this.links = links;
    this.efficiency = efficiency;
    this.outerEfficiency = outerEfficiency;
    for (LinkRate exception : exceptions) {
      for (boolean downward : new boolean[] {false, true}) {
        int first = path(exception.from(), exception.to(), downward).get(0);
        this.exceptions.put(first, exception);
      }
    }
  }

  public Fabric with(List<LinkRate> newExceptions) {
    return new Fabric(topology, links, efficiency, outerEfficiency, newExceptions);
  }

  /** The same, without exceptions, with another efficiency in the dimensions beyond the first. */
  public Fabric withOuterEfficiency(double share) {
    return new Fabric(topology, links, efficiency, share, List.of());
  }

  /** The same for packets that attain only this share of the first dimension's payload rate. */
  public Fabric withNodeLinkShare(double share) {
    var derated = new Fabric(topology, links, share * efficiency, outerEfficiency, List.of());
    derated.exceptions.putAll(exceptions);
    return derated;
  }

  /** Whether two ranks lie in different lines of the first dimension. */
  public boolean leavesNode(int from, int to) {
    return from / topology.stride(1) != to / topology.stride(1);
  }

  /** Whether a link joins one rank alone to a switch, and is like every other rank's. */
  public boolean isPlainSwitchPort(int link) {
    Dimension dimension = topology.dimensions().get(dimensionOf(link));
    if (dimension.wiring() != Dimension.Wiring.SWITCH
        || dimension.ranksPerLink() > 1
        || hasExceptions()) {
      return false;
    }
    int inner =
        topology.dimensions().stream().limit(dimensionOf(link)).mapToInt(Fabric::ports).sum();
    return link % ports() - inner < 2;
  }

  /** The links that one rank owns in a dimension of a grid. */
  public static int ports(Dimension dimension) {
    return GridLinks.ports(dimension);
  }

  public Topology topology() {
    return topology;
  }

  public int ports() {
    return links.ports();
  }

  public int owner(int link) {
    return link / ports();
  }

  public boolean hasExceptions() {
    return !exceptions.isEmpty();
  }

  public boolean isException(int link) {
    return exceptions.containsKey(link);
  }

  /** The number of the dimension that a link lies in. */
  public int dimensionOf(int link) {
    return links.dimensionOf(link);
  }

  /** Whether a switch, rather than a rank, is at a link's far end. */
  boolean leadsToSwitch(int link) {
    return links.leadsToSwitch(link);
  }

  /** Words for a link that limits a collective. */
  public String describe(int link) {
    LinkRate own = exceptions.get(link);
    return own == null
        ? links.describe(link)
        : "the %s link from rank %s to rank %s"
            .formatted(Units.formatBytesPerSecond(own.bytesPerSecond()), own.from(), own.to());
  }

  /** A link's rated bandwidth. */
  public double bytesPerSecond(int link) {
    LinkRate own = exceptions.isEmpty() ? null : exceptions.get(link);
    return own == null ? links.bytesPerSecond(link) : own.bytesPerSecond();
  }

  /** The time one byte of payload occupies a link. */
  public double psPerByte(int link) {
    double rate = bytesPerSecond(link);
    return Time.PS_PER_SECOND / (rate * (dimensionOf(link) == 0 ? efficiency : outerEfficiency));
  }

  /** The time a link's signal travels. */
  public long latencyPs(int link) {
    return links.latencyPs(link);
  }

  /** Whether two ranks are joined with no other rank between them. */
  public boolean adjacent(int from, int to) {
    return path(from, to, false).stream().filter(link -> !leadsToSwitch(link)).count() == 1;
  }

  /**
   * Names the links from one rank to another, in order.
   *
   * @param downward which way to go when two are equally long
   * @return the route's latency
   */
  public long route(int from, int to, boolean downward, IntConsumer onLink) {
    return links.route(from, to, downward, onLink);
  }

  private List<Integer> path(int from, int to, boolean downward) {
    var path = new ArrayList<Integer>();
    route(from, to, downward, path::add);
    return path;
  }
}
