package io.acesim.simulator.cycle.collective;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.cycle.Collective;
import io.acesim.aceengine.cycle.CollectivePlan;
import io.acesim.aceengine.cycle.Engines;
import io.acesim.aceengine.cycle.HostedEndpoint;
import io.acesim.aceengine.cycle.Payload;
import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.core.DataType;
import io.acesim.core.port.EndpointPorts;
import io.acesim.core.probe.Probes;
import io.acesim.noc.fabric.PacketFabric;
import io.acesim.simulator.flow.ChipModel;
import io.acesim.simulator.flow.CollectiveCost;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Hardware;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Runs collectives chunk by chunk on every simulated rank's endpoint, over a fabric of packets. */
public final class CycleCollectives {
  private record Use(int team, Execution execution, DataType type) {}

  private record Run(CollectiveLaunch launch, Collective collective, CollectiveCost cost) {}

  private final Hardware.Bench bench;
  private final Function<CollectiveLaunch, @Nullable Payload> payload;

  private final List<ChipModel> models;
  private final PacketFabric fabric;
  private final Engines engines;
  private final List<ChunkGranter> granters = new ArrayList<>();
  private final List<ChunkGranter> readyGranters = new ArrayList<>();
  private final Map<Use, CollectivePlan> plans = new HashMap<>();
  private final Map<Long, Run> runs = new HashMap<>();
  private final int ended;
  private boolean hasNews;

  /** The placement must have every rank, unless it {@link #canFold}. */
  public CycleCollectives(
      Hardware.Bench bench, List<EndpointPorts> portsByRank, IntToDoubleFunction clockShares) {
    this(bench, portsByRank, clockShares, launch -> null);
  }

  /** The test mode, in which collectives carry real values. */
  CycleCollectives(
      Hardware.Bench bench,
      List<EndpointPorts> portsByRank,
      IntToDoubleFunction clockShares,
      Function<CollectiveLaunch, @Nullable Payload> payload) {
    this.bench = bench;
    this.payload = payload;

    Placement placement = bench.placement();
    Machine machine = placement.machine();
    boolean folded = placement.ranks() < machine.ranks();
    if (folded && !canFold(placement)) {
      throw new IllegalArgumentException("these collectives need every rank to be simulated");
    }
    models = ChipModel.byRank(placement);
    Runnable onNews = () -> hasNews = true;
    fabric =
        new PacketFabric(machine.fabric(), machine.packetBytes(), folded, bench.loop(), onNews);
    var endpoints = new ArrayList<HostedEndpoint>();
    for (ChipModel model : models) {
      int rank = endpoints.size();
      endpoints.add(
          new HostedEndpoint(
              model.chip().endpoint(),
              model.host(),
              portsByRank.get(rank),
              () -> clockShares.applyAsDouble(rank)));
    }
    engines = new Engines(endpoints, bench.policy().messageBytes(), fabric, bench.loop(), onNews);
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
    ended = bench.loop().register((nowPs, key) -> finish(requireNonNull(runs.remove(key))));
  }

  /** Whether one rank stands for all, and every member of every collective does what it does. */
  public static boolean canFold(Placement placement) {
    return placement.ranks() == 1
        && placement.teams().stream()
            .flatMap(team -> team.members().stream())
            .flatMap(member -> member.seat().group().footprints().stream())
            .allMatch(Footprint::uniform);
  }

  /** Starts a collective that every member has posted. */
  public void start(CollectiveLaunch launch) {
    int team = launch.team().index();
    var cost = new CollectiveCost(launch, bench.policy(), bench.placement().machine(), models);
    Execution execution = launch.team().members().get(0).execution(launch.use());
    Chunks chunks =
        execution.chunks(launch.bytes(), 1, bench.policy().chunkBytes(), launch.work().type());
    CollectivePlan plan =
        plans.computeIfAbsent(
            new Use(team, execution, chunks.type()), unused -> plan(launch, execution, chunks));
    // A team runs one instance of a step at a time.
    long key = (long) launch.step().index() * granters.size() + team;
    Runnable onEnd =
        () -> bench.loop().schedule(bench.loop().nowPs() + startPs(launch, execution), ended, key);
    var collective = new Collective(plan, chunks, payload.apply(launch), onEnd);
    runs.put(key, new Run(launch, collective, cost));
    engines.open(collective);
    if (collective.hasChunks()) {
      granters.get(team).add(launch, collective);
    } else {
      onEnd.run();
    }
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
    fabric.offer(bench.placement().machineRank(rank), probes);
  }

  /** Keeps at least so many of a simulated rank's units from its kernels. */
  public void hold(int rank, int units) {
    engines.hold(rank, units);
  }

  /** It is spent after the last chunk, as at flow, and uses nothing. */
  private long startPs(CollectiveLaunch launch, Execution execution) {
    return Math.round(
        launch.team().members().stream()
            .mapToDouble(
                member ->
                    execution.startPs(
                        bench.placement().chip(member.rank()), launch.step().launchShare()))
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
                            execution.design(bench.placement().chip(member.rank()))))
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
              bench.placement().weight(members.get(member).rank()),
              collective.moved(member, Collective.Flow.READ),
              collective.moved(member, Collective.Flow.WRITTEN),
              collective.moved(member, Collective.Flow.SENT));
    }
    CollectiveCost cost = run.cost();
    bench.listener().finished(launch, cost.soloPs(), cost.limit());
  }
}
