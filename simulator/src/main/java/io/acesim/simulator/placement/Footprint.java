package io.acesim.simulator.placement;

import io.acesim.aceengine.algorithm.Exchange;
import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.endpoint.MemberWork;
import io.acesim.aceengine.endpoint.PhaseWork;
import io.acesim.core.Time;
import io.acesim.core.rate.Demands;
import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.GroupShape;
import io.acesim.noc.fabric.Fabric;
import io.acesim.noc.fabric.PortCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of collective asks of each member of a group, and of the links.
 *
 * <p>Members stay in step, so each is charged with the whole load on the links it owns, transit
 * included. A link of a rank outside the group is charged to the first member that sends over it.
 */
public final class Footprint {
  private static final int MOST_KEPT_BUNDLES = 64;

  /** The time that one byte of the buffer keeps a link busy. */
  public record Charge(int link, double psPerByte) {}

  /** What a phase's time depends on besides its members' work and their links' loads. */
  record Timing(double meanHops, List<StepTimes> steps, double busiestPsPerByte) {}

  private record Way(Phase phase, boolean downward) {}

  private final Map<Way, StepTimes> stepTimes;
  private final Footprint original;
  private final Fabric fabric;
  private final List<Integer> ranks;
  private final GroupShape shape;
  private final Schedule schedule;
  private final boolean uniform;
  private final List<MemberWork> works;
  private final List<Demands> linkPsPerByte;

  /** From the links in {@link #linkPsPerByte} to the group's own. */
  private final int linkShift;

  private final Charge busiest;

  /**
   * If {@code pooled}, every member is given the mean member's work, and the mean load on each of
   * its own links to a switch. Ranks then fold although each has its own place in a tree.
   */
  Footprint(Fabric fabric, Group group, Schedule schedule, boolean pooled) {
    this.fabric = fabric;
    this.schedule = schedule;
    original = this;
    stepTimes = new ConcurrentHashMap<>();
    works = new ArrayList<>();
    linkPsPerByte = new ArrayList<>();
    linkShift = 0;
    ranks = group.ranks();
    shape = group.shape();
    uniform = schedule.looksAlikeOn(group.shape()) && !fabric.hasExceptions();
    for (int member = 0; member < (uniform ? 1 : ranks.size()); member++) {
      linkPsPerByte.add(new Demands());
    }
    List<PhaseWork.Wire> wires = schedule.phases().stream().map(this::route).toList();
    countWorks(wires);
    busiest = findBusiest();
    if (pooled && !uniform) {
      pool();
    }
  }

  /** The same for a group that is a shifted copy of the original's, in like surroundings. */
  Footprint(Footprint original, Group group) {
    this.original = original;
    fabric = original.fabric;
    schedule = original.schedule;
    ranks = group.ranks();
    shape = original.shape;
    uniform = original.uniform;
    stepTimes = original.stepTimes;
    works = original.works;
    busiest = original.busiest;
    linkPsPerByte = original.linkPsPerByte;
    linkShift = (ranks.get(0) - original.ranks.get(0)) * fabric.ports();
  }

  /** That of which it is a shifted copy, or else itself. */
  public Footprint original() {
    return original;
  }

  public Schedule schedule() {
    return schedule;
  }

  /** Whether every member does what the first does, over links that match the first's. */
  public boolean uniform() {
    return uniform;
  }

  public MemberWork work(int member) {
    return works.get(works.size() == 1 ? 0 : member);
  }

  /** The link that sets the pace of all members. */
  public Charge busiest() {
    return new Charge(busiest.link() + linkShift, busiest.psPerByte());
  }

  /** Each different part that a member has. */
  public List<MemberWork> works() {
    return works;
  }

  /** A phase step by step, for chunks that go one way round or the other. */
  public StepTimes stepTimes(Phase phase, boolean oddChunk) {
    return stepTimes(phase, oddChunk, (oddChunk ? phase.reversed() : phase).exchange()::bundles);
  }

  private StepTimes stepTimes(
      Phase phase, boolean oddChunk, IntFunction<List<Exchange.Bundle>> bundles) {
    Phase way = oddChunk ? phase.reversed() : phase;
    boolean downward = phase.downward(oddChunk) && hasTwoWays();
    return stepTimes.computeIfAbsent(
        new Way(way, downward),
        unused -> StepTimes.of(way, bundles, downward, ranks, fabric, uniform));
  }

  /** Whether some route can go either way round. */
  private boolean hasTwoWays() {
    return fabric.topology().dimensions().stream()
        .anyMatch(
            each ->
                each.wiring() == Dimension.Wiring.RING || each.wiring() == Dimension.Wiring.GRAPH);
  }

  /** The time on idle links if a buffer takes each step whole, and the next only then. */
  public double stepwisePs(double bytes) {
    double totalPs = 0;
    for (int index = 0; index < schedule.phases().size(); index++) {
      Phase phase = schedule.phases().get(index);
      PhaseWork.Wire wire = work(0).phases().get(index).wire();
      totalPs +=
          phase.exchange().regular()
              ? wire.latencyPs() + bytes * wire.psPerByte()
              : stepTimes(phase, false).totalPs(bytes);
    }
    return totalPs;
  }

  /** How much further than its nearest peer a member sends on average, within one dimension. */
  public double meanHops(Phase phase) {
    var crossed = new PortCounts(fabric);
    LongSummaryStatistics latencies =
        phase.exchange().sends(0).stream()
            .filter(send -> send.step() == 0)
            .mapToLong(
                send ->
                    fabric.route(
                        ranks.get(0), ranks.get(phase.memberAt(0, send.to())), false, crossed))
            .summaryStatistics();
    long dimensions =
        IntStream.range(0, fabric.ports())
            .filter(port -> crossed.of(port) > 0)
            .map(fabric::dimensionOf)
            .distinct()
            .count();
    return dimensions == 1 && latencies.getMin() > 0
        ? latencies.getAverage() / latencies.getMin()
        : 1;
  }

  List<Timing> timings() {
    return schedule.phases().stream()
        .map(
            phase ->
                phase.exchange().regular()
                    ? new Timing(meanHops(phase), List.of(), 0)
                    : new Timing(
                        1,
                        List.of(stepTimes(phase, false), stepTimes(phase, true)),
                        (float) busiest.psPerByte()))
        .toList();
  }

  public List<Charge> charges(int member) {
    Demands links = links(member);
    var charges = new ArrayList<Charge>(links.size());
    for (int i = 0; i < links.size(); i++) {
      charges.add(new Charge(links.resource(i) + linkShift(member), links.amount(i)));
    }
    return charges;
  }

  /** The same, for links that are numbered {@link #linkShift(int)} lower. */
  Demands links(int member) {
    return linkPsPerByte.get(uniform ? 0 : member);
  }

  int linkShift(int member) {
    return linkShift + (uniform ? (ranks.get(member) - ranks.get(0)) * fabric.ports() : 0);
  }

  /** Members at the same place of their lines do the same in a phase. */
  private void countWorks(List<PhaseWork.Wire> wires) {
    int members = schedule.symmetric() ? 1 : ranks.size();
    @Nullable PhaseWork[][] byPlace = new PhaseWork[wires.size()][members];
    for (int member = 0; member < members; member++) {
      var phases = new ArrayList<PhaseWork>(wires.size());
      for (Phase phase : schedule.phases()) {
        int place = phase.exchange().firstAlike(phase.placeOf(member));
        PhaseWork work = byPlace[phases.size()][place];
        if (work == null) {
          work = PhaseWork.of(phase, member, wires.get(phases.size()));
          byPlace[phases.size()][place] = work;
        }
        phases.add(work);
      }
      works.add(new MemberWork(schedule.inputShare(member), schedule.outputShare(member), phases));
    }
  }

  private Charge findBusiest() {
    var most = new Charge(0, 0);
    for (Demands links : linkPsPerByte) {
      for (int i = 0; i < links.size(); i++) {
        most =
            links.amount(i) > most.psPerByte()
                ? new Charge(links.resource(i), links.amount(i))
                : most;
      }
    }
    return most;
  }

  private void pool() {
    MemberWork mean = works.size() == 1 ? works.get(0) : MemberWork.mean(works);
    works.clear();
    works.add(mean);
    var pooledPorts = new BitSet();
    IntStream.range(0, fabric.ports()).filter(fabric::isPlainSwitchPort).forEach(pooledPorts::set);
    var byPort = new Demands();
    for (int member = 0; member < ranks.size(); member++) {
      Demands links = linkPsPerByte.set(member, new Demands());
      for (int i = 0; i < links.size(); i++) {
        int link = links.resource(i);
        if (fabric.owner(link) == ranks.get(member) && pooledPorts.get(link % fabric.ports())) {
          byPort.add(link % fabric.ports(), links.amount(i) / ranks.size());
        } else {
          linkPsPerByte.get(member).add(link, links.amount(i));
        }
      }
    }
    for (int member = 0; member < ranks.size(); member++) {
      for (int i = 0; i < byPort.size(); i++) {
        linkPsPerByte
            .get(member)
            .add(ranks.get(member) * fabric.ports() + byPort.resource(i), byPort.amount(i));
      }
    }
  }

  /** Routes a phase's transfers, charges the links, and times the phase on an idle fabric. */
  private PhaseWork.Wire route(Phase phase) {
    var loads = new LinkLoads(fabric);
    double latencyPs = route(phase, 0, loads);
    if (hasTwoWays() || !phase.reversed().equals(phase)) {
      latencyPs = Math.max(latencyPs, route(phase, 1, loads));
    } else {
      loads.all().forEach(load -> load.downward = load.upward);
    }

    double alonePs = 0;
    double pairedPs = 0;
    double slowestPsPerByte = 0;
    for (LinkLoads.Load load : loads.all()) {
      double psPerByte = fabric.psPerByte(load.link);
      alonePs = Math.max(alonePs, Math.max(load.upward, load.downward) * psPerByte);
      pairedPs = Math.max(pairedPs, (load.upward + load.downward) * psPerByte);
      slowestPsPerByte = Math.max(slowestPsPerByte, psPerByte);
      int owner = Collections.binarySearch(ranks, fabric.owner(load.link));
      linkPsPerByte
          .get(owner >= 0 ? owner : load.sender)
          .add(load.link, (load.upward + load.downward) / 2 * psPerByte);
    }
    // In a symmetric exchange every step uses the same links; otherwise each step has its own.
    int steps = phase.exchange().steps();
    int inSeries = phase.exchange().symmetric() ? 1 : steps;
    return new PhaseWork.Wire(
        steps,
        latencyPs,
        alonePs * inSeries,
        pairedPs * inSeries,
        Time.PS_PER_SECOND / slowestPsPerByte,
        peers(phase, false),
        peers(phase, true));
  }

  /** Those that each step's busiest member sends to, in {@code otherNodes} or in any, summed. */
  private double peers(Phase phase, boolean otherNodes) {
    Exchange exchange = phase.exchange();
    if (!exchange.regular()) {
      StepTimes steps = stepTimes(phase, false);
      return otherNodes ? steps.networkPeers() : steps.peers();
    }
    // In a flat ring only some members leave their node, and the last is one of them.
    int last = ranks.size() - 1;
    return (double) exchange.steps()
        * exchange.bundles(phase.placeOf(last)).stream()
            .filter(send -> send.step() == 0)
            .filter(
                send ->
                    !otherNodes
                        || fabric.leavesNode(
                            ranks.get(last), ranks.get(phase.memberAt(last, send.to()))))
            .count();
  }

  /**
   * Adds one direction's transfers to {@code loads}, and returns the longest chain of latencies.
   */
  private double route(Phase upward, int direction, LinkLoads loads) {
    Phase phase = direction == 1 ? upward.reversed() : upward;
    Exchange exchange = phase.exchange();
    var pairs = new AllPairs(fabric, ranks, shape, uniform);
    if (exchange.allPairs() && exchange.places() == ranks.size() && pairs.applies()) {
      double share = exchange.steps() * phase.sliceShare() * exchange.linkLoad();
      return (double) exchange.steps()
          * pairs.route(share, direction, phase.downward(direction == 1), loads);
    }
    // What the first member sends through another's port, another sends through the first's.
    IntConsumer crossed =
        uniform
            ? link -> loads.accept(ranks.get(0) * fabric.ports() + link % fabric.ports())
            : loads;
    IntFunction<List<Exchange.Bundle>> bundles = keptBundles(exchange);
    Map<Integer, Double> firstPlaceSends = sendsByDistance(exchange, 0, bundles.apply(0));
    var hopsByLine = new HashMap<Integer, long[]>();
    for (int member = 0; member < linkPsPerByte.size(); member++) {
      int sender = member;
      int place = phase.placeOf(member);
      long[] hopPs =
          hopsByLine.computeIfAbsent(
              phase.memberAt(member, 0), line -> new long[exchange.places()]);
      (exchange.shifted()
              ? firstPlaceSends
              : sendsByDistance(exchange, place, bundles.apply(place)))
          .forEach(
              (distance, count) -> {
                int receiver = phase.memberAt(sender, (place + distance) % exchange.places());
                loads.carry(sender, direction, count * phase.sliceShare() * exchange.linkLoad());
                long latencyPs =
                    fabric.route(
                        ranks.get(sender),
                        ranks.get(receiver),
                        phase.downward(direction == 1),
                        crossed);
                hopPs[place] = Math.max(hopPs[place], latencyPs);
              });
      if (uniform) {
        Arrays.fill(hopPs, hopPs[0]);
      }
    }
    if (!exchange.regular()) {
      return stepTimes(upward, direction == 1, bundles).latencyPs();
    }
    return hopsByLine.values().stream()
        .mapToDouble(hopPs -> chainPs(hopPs, exchange.steps(), firstPlaceSends.size() > 1))
        .max()
        .orElseThrow();
  }

  /**
   * A chain of {@code steps} hops. Round a ring it takes each place's hop in turn, the longest
   * first.
   */
  private static double chainPs(long[] hopPs, int steps, boolean manyPeers) {
    Arrays.sort(hopPs);
    double totalPs = 0;
    for (int step = 0; step < steps; step++) {
      totalPs += (double) hopPs[hopPs.length - 1 - (manyPeers ? 0 : step % hopPs.length)];
    }
    return totalPs;
  }

  /** Works out each place's once, unless they are so many that keeping all would fill memory. */
  private static IntFunction<List<Exchange.Bundle>> keptBundles(Exchange exchange) {
    var kept =
        new ArrayList<List<Exchange.Bundle>>(Collections.nCopies(exchange.places(), List.of()));
    return place -> {
      List<Exchange.Bundle> bundles =
          kept.get(place).isEmpty() ? exchange.bundles(place) : kept.get(place);
      if (bundles.size() <= MOST_KEPT_BUNDLES) {
        kept.set(place, bundles);
      }
      return bundles;
    };
  }

  private static Map<Integer, Double> sendsByDistance(
      Exchange exchange, int place, List<Exchange.Bundle> bundles) {
    var counts = new TreeMap<Integer, Double>();
    for (Exchange.Bundle send : bundles) {
      counts.merge(
          Math.floorMod(send.to() - place, exchange.places()),
          send.slices() * (exchange.periodic() ? exchange.steps() : 1),
          Double::sum);
    }
    return counts;
  }
}
