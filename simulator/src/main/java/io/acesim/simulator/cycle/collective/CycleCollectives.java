package io.acesim.simulator.cycle.collective;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.cycle.Collective;
import io.acesim.aceengine.cycle.CollectivePlan;
import io.acesim.aceengine.cycle.Engines;
import io.acesim.aceengine.cycle.HostedEndpoint;
import io.acesim.aceengine.cycle.Payload;
import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.core.DataType;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.EndpointPorts;
import io.acesim.core.probe.Probes;
import io.acesim.noc.fabric.PacketFabric;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Runs collectives chunk by chunk on every simulated rank's endpoint, over a fabric of packets. */
public final class CycleCollectives {
  private record Use(int team, Execution execution, DataType type) {}

  private record Run(CollectiveLaunch launch, Collective collective) {}

  private final Placement placement;
  private final CollectivePolicy policy;
  private final EventLoop loop;
  private final Consumer<CollectiveLaunch> onFinished;
  private final Function<CollectiveLaunch, @Nullable Payload> payload;

  private final PacketFabric fabric;
  private final Engines engines;
  private final List<ChunkGranter> granters = new ArrayList<>();
  private final List<ChunkGranter> readyGranters = new ArrayList<>();
  private final Map<Use, CollectivePlan> plans = new HashMap<>();
  private final Map<Long, Run> runs = new HashMap<>();
  private final int ended;
  private boolean hasNews;

  /**
   * The placement must have every rank, unless each collective can fold. {@code onFinished} is told
   * of a launch once its tally has its traffic.
   */
  public CycleCollectives(
      Placement placement,
      CollectivePolicy policy,
      EventLoop loop,
      List<EndpointPorts> portsByRank,
      IntToDoubleFunction clockShares,
      Consumer<CollectiveLaunch> onFinished) {
    this(placement, policy, loop, portsByRank, clockShares, onFinished, launch -> null);
  }

  /** The test mode, in which collectives carry real values. */
  CycleCollectives(
      Placement placement,
      CollectivePolicy policy,
      EventLoop loop,
      List<EndpointPorts> portsByRank,
      IntToDoubleFunction clockShares,
      Consumer<CollectiveLaunch> onFinished,
      Function<CollectiveLaunch, @Nullable Payload> payload) {
    this.placement = placement;
    this.policy = policy;
    this.loop = loop;
    this.onFinished = onFinished;
    this.payload = payload;
    Machine machine = placement.machine();
    boolean folded = placement.ranks() < machine.ranks();

    Runnable onNews = () -> hasNews = true;
    fabric = new PacketFabric(machine.fabric(), machine.packetBytes(), folded, loop, onNews);
    var endpoints = new ArrayList<HostedEndpoint>();
    while (endpoints.size() < placement.ranks()) {
      int rank = endpoints.size();
      endpoints.add(
          new HostedEndpoint(
              placement.chip(rank).endpoint(),
              placement.chip(rank).host(),
              portsByRank.get(rank),
              () -> clockShares.applyAsDouble(rank)));
    }
    engines = new Engines(endpoints, policy.messageBytes(), fabric, loop, onNews);
    placement
        .teams()
        .forEach(
            team ->
                granters.add(
                    new ChunkGranter(
                        granter -> {
                          readyGranters.add(granter);
                          onNews.run();
                        })));
    ended = loop.register((nowPs, key) -> finish(requireNonNull(runs.remove(key))));
  }

  /** Whether one rank stands for all, and every member of every collective does what it does. */
  public static boolean canFold(Placement placement) {
    return placement.ranks() == 1
        && placement.teams().stream()
            .flatMap(team -> team.members().stream())
            .flatMap(member -> member.seat().group().footprints().stream())
            .allMatch(Footprint::uniform);
  }

  /** The same for one collective, were nothing else to run. */
  public static boolean canFold(CollectiveLaunch launch) {
    List<Team.Member> members = launch.team().members();
    return members.size() == 1 && members.get(0).footprint(launch.use()).uniform();
  }

  /** Starts a collective that every member has posted. */
  public Collective start(CollectiveLaunch launch) {
    if (placement.ranks() < placement.machine().ranks() && !canFold(launch)) {
      throw new IllegalArgumentException("these collectives need every rank to be simulated");
    }
    int team = launch.team().index();
    Execution execution = launch.team().members().get(0).execution(launch.use());
    Chunks chunks = execution.chunks(launch.bytes(), 1, policy.chunkBytes(), launch.work().type());
    CollectivePlan plan =
        plans.computeIfAbsent(
            new Use(team, execution, chunks.type()), unused -> plan(launch, execution, chunks));
    // A team runs one instance of a step at a time.
    long key = (long) launch.step().index() * granters.size() + team;
    Runnable onEnd = () -> loop.schedule(loop.nowPs() + startPs(launch), ended, key);
    var collective = new Collective(plan, chunks, payload.apply(launch), onEnd);
    runs.put(key, new Run(launch, collective));
    engines.open(collective);
    if (collective.hasChunks()) {
      granters.get(team).add(launch, collective);
    } else {
      onEnd.run();
    }
    return collective;
  }

  /** Called once the events and the starts of an instant are all in. It may use the ports. */
  public void settle() {
    if (hasNews) {
      decide();
    }
  }

  /** Adds the counters of a simulated rank's endpoint and fabric ports. */
  public void offer(int rank, Probes probes) {
    engines.offer(rank, probes);
    fabric.offer(placement.machineRank(rank), probes);
  }

  /** Keeps at least so many of a simulated rank's units from its kernels. */
  public void hold(int rank, int units) {
    engines.hold(rank, units);
  }

  /** What starting a collective takes. It is spent after the last chunk, and uses nothing. */
  public long startPs(CollectiveLaunch launch) {
    Execution execution = launch.team().members().get(0).execution(launch.use());
    return Math.round(
        launch.team().members().stream()
            .mapToDouble(
                member ->
                    execution.startPs(placement.chip(member.rank()), launch.step().launchShare()))
            .max()
            .orElseThrow());
  }

  private void decide() {
    engines.admit();
    while (!readyGranters.isEmpty()) {
      readyGranters.sort(ChunkGranter.URGENCY);
      for (int i = 0; i < readyGranters.size(); i++) {
        readyGranters.get(i).grant(engines);
      }
      readyGranters.clear();
      engines.admit();
    }
    engines.dispatch();
    fabric.settle();
    hasNews = false;
  }

  private CollectivePlan plan(CollectiveLaunch launch, Execution execution, Chunks chunks) {
    List<Team.Member> members = launch.team().members();
    return engines.plan(
        execution.footprint().schedule(),
        chunks,
        new CollectivePlan.Group(
            launch.team().index(),
            members.get(0).seat().group().ranks(),
            members.stream()
                .map(
                    member ->
                        new CollectivePlan.Member(
                            member.rank(),
                            execution.footprint().work(member.seat().member()),
                            execution.design(placement.chip(member.rank()))))
                .toList(),
            execution.stretches()));
  }

  private void finish(Run run) {
    CollectiveLaunch launch = run.launch();
    Collective collective = run.collective();
    engines.close(collective);
    List<Team.Member> members = launch.team().members();
    for (int member = 0; member < members.size(); member++) {
      launch
          .tally()
          .addTraffic(
              placement.weight(members.get(member).rank()),
              collective.moved(member, Collective.Flow.READ),
              collective.moved(member, Collective.Flow.WRITTEN),
              collective.moved(member, Collective.Flow.SENT));
    }
    onFinished.accept(launch);
  }
}
