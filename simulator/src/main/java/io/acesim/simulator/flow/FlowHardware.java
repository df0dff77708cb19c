package io.acesim.simulator.flow;

import io.acesim.aceengine.library.Tuning;
import io.acesim.core.DataType;
import io.acesim.core.probe.Probes;
import io.acesim.core.rate.Demands;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Hardware;
import io.acesim.simulator.run.KernelLaunch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Wires chips and teams to one solver, and solves once for each instant. */
public final class FlowHardware implements Hardware {
  private record Order(int team, Group.Use use, long bytes, DataType type, double launchShare) {}

  /** A step's last launch, which its next is mostly like. */
  private record Latest(int team, int piece, long bytes, FlowTeam.Priced priced) {}

  /** All that a collective's cost depends on, which the stages of a pipeline have in common. */
  private record Content(
      List<Role> roles,
      Optional<Tuning> tuning,
      Optional<String> via,
      int stretches,
      long bytes,
      DataType type,
      double launchShare) {}

  private record Role(Footprint layout, int member, ChipModel model) {}

  private final @Nullable Latest[] latestByStep;
  private final Map<Content, CollectiveCost> costs = new HashMap<>();
  private final Bench bench;
  private final @Nullable Pacer pacer;
  private final Activities activities;
  private final List<ChipModel> models;
  private final List<FlowChip> chips = new ArrayList<>();
  private final List<FlowTeam> teams = new ArrayList<>();
  private final List<List<FlowTeam>> teamsByRank = new ArrayList<>();
  private final BitSet changedChips = new BitSet();
  private final BitSet changedTeams = new BitSet();
  private final BitSet unaimedTeams = new BitSet();
  private final Map<Order, FlowTeam.Priced> prices = new HashMap<>();
  private final Map<Long, Integer> linkResources = new HashMap<>();

  public FlowHardware(Bench bench) {
    this(bench, null);
  }

  /** With rates that {@code pacer} may change. */
  public FlowHardware(Bench bench, @Nullable Pacer pacer) {
    this.bench = bench;
    latestByStep = new Latest[bench.steps().all().size()];
    this.pacer = pacer;
    activities = new Activities(bench.loop());
    models = ChipModel.byRank(bench.placement());
    var kinds = new HashMap<ChipModel, FlowChip.Kind>();
    for (int rank = 0; rank < models.size(); rank++) {
      chips.add(
          new FlowChip(
              rank,
              kinds.computeIfAbsent(
                  models.get(rank), model -> new FlowChip.Kind(model, bench.steps().all().size())),
              bench,
              activities,
              changedChips));
      teamsByRank.add(new ArrayList<>());
    }
    for (Team team : bench.placement().teams()) {
      var flowTeam = new FlowTeam(team, bench, chips, activities, changedTeams, unaimedTeams);
      teams.add(flowTeam);
      team.members().forEach(member -> teamsByRank.get(member.rank()).add(flowTeam));
    }
  }

  @Override
  public void start(KernelLaunch kernel) {
    chips.get(kernel.rank()).start(kernel);
  }

  @Override
  public void start(CollectiveLaunch collective) {
    int team = collective.team().index();
    Latest latest = latestByStep[collective.step().index()];
    if (latest == null
        || latest.team() != team
        || latest.piece() != collective.piece()
        || latest.bytes() != collective.bytes()) {
      var order =
          new Order(
              team,
              collective.use(),
              collective.bytes(),
              collective.work().type(),
              collective.step().launchShare());
      latest =
          new Latest(
              team,
              collective.piece(),
              collective.bytes(),
              prices.computeIfAbsent(order, unused -> price(collective)));
      latestByStep[collective.step().index()] = latest;
    }
    teams.get(team).start(collective, latest.priced());
  }

  @Override
  public void hold(int rank, int units) {
    chips.get(rank).hold(units);
  }

  @Override
  public void settle() {
    for (int rank = changedChips.nextSetBit(0);
        rank >= 0;
        rank = changedChips.nextSetBit(rank + 1)) {
      if (chips.get(rank).divideUnits()) {
        teamsByRank.get(rank).forEach(FlowTeam::changed);
      }
    }
    for (int team = changedTeams.nextSetBit(0);
        team >= 0;
        team = changedTeams.nextSetBit(team + 1)) {
      teams.get(team).settle();
      if (pacer != null) {
        teams.get(team).changeChips();
      }
    }
    changedTeams.clear();
    for (int rank = changedChips.nextSetBit(0);
        rank >= 0;
        rank = changedChips.nextSetBit(rank + 1)) {
      chips.get(rank).yieldHbm();
    }
    activities.solve();
    for (int rank = changedChips.nextSetBit(0);
        rank >= 0;
        rank = changedChips.nextSetBit(rank + 1)) {
      FlowChip chip = chips.get(rank);
      chip.attribute();
      if (pacer != null) {
        chip.pace(pacer, teamsByRank.get(rank).stream().flatMap(team -> team.paces(chip)).toList());
      }
    }
    changedChips.clear();
    for (int team = unaimedTeams.nextSetBit(0);
        team >= 0;
        team = unaimedTeams.nextSetBit(team + 1)) {
      teams.get(team).aim(/* ratesHold= */ pacer == null);
    }
    unaimedTeams.clear();
    activities.schedule();
  }

  @Override
  public void offer(int rank, Probes probes) {
    chips.get(rank).meters().offer(probes);
  }

  private CollectiveCost cost(CollectiveLaunch launch) {
    var roles = new ArrayList<Role>();
    Group.Use use = launch.use();
    Execution first = launch.team().members().get(0).execution(use);
    for (Team.Member member : launch.team().members()) {
      roles.add(
          new Role(
              member.footprint(use).original(), member.seat().member(), models.get(member.rank())));
    }
    return costs.computeIfAbsent(
        new Content(
            roles,
            first.tuning(),
            first.via(),
            first.stretches(),
            launch.bytes(),
            launch.work().type(),
            launch.step().launchShare()),
        unused -> new CollectiveCost(launch, bench.policy(), bench.placement().machine(), models));
  }

  private FlowTeam.Priced price(CollectiveLaunch launch) {
    Placement placement = bench.placement();
    CollectiveCost cost = cost(launch);
    var demandsByMember = new ArrayList<Demands>();
    var meteredByMember = new ArrayList<Demands>();
    int ports = placement.machine().fabric().ports();
    for (Team.Member member : launch.team().members()) {
      Demands onChip = cost.share(demandsByMember.size()).demands();
      Demands demands = onChip.shifted(chips.get(member.rank()).firstResource());
      Demands metered = onChip.shifted(0);
      for (Footprint.Charge charge :
          member.footprint(launch.use()).charges(member.seat().member())) {
        // The ranks this one stands for load the links of a class evenly.
        Placement.LinkClass links = placement.classOf(charge.link());
        int resource =
            linkResources.computeIfAbsent(links.colour(), unused -> activities.addResource(1));
        double psPerByte = cost.psPerByte(charge);
        demands.add(
            resource, psPerByte * ((double) placement.weight(member.rank()) / links.links()));
        if (charge.link() / ports == placement.machineRank(member.rank())) {
          metered.add(models.get(member.rank()).slots() + charge.link() % ports, psPerByte);
        }
      }
      demandsByMember.add(demands);
      meteredByMember.add(metered);
    }
    return new FlowTeam.Priced(cost, demandsByMember, meteredByMember);
  }
}
