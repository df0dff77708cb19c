package io.acesim.simulator;

import io.acesim.core.DataType;
import io.acesim.simulator.flow.ChipModel;
import io.acesim.simulator.flow.CollectiveArithmetic;
import io.acesim.simulator.flow.CollectiveCost;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Membership;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.placement.Team;
import io.acesim.workloads.graph.Work;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers a placed graph's collectives, taking those of one size, algorithm and time as one. */
final class DistinctCollectives {
  private record Call(int team, Group.Use use, DataType type, double launchShare) {}

  /** The time is in single precision, so that rounding tells none apart. */
  private record Likeness(String kind, long bytes, int ranks, String algorithm, float seconds) {}

  /** The first of some like collectives, and how many of them each simulated rank runs. */
  private static final class Alike {
    final Step step;
    final Group group;
    final CollectiveArithmetic arithmetic;
    final double[] counts;

    Alike(Step step, Group group, CollectiveArithmetic arithmetic, int ranks) {
      this.step = step;
      this.group = group;
      this.arithmetic = arithmetic;
      counts = new double[ranks];
    }

    double count() {
      return Arrays.stream(counts).max().orElseThrow();
    }
  }

  private final Placement placement;
  private final Membership membership;
  private final CollectivePolicy policy;
  private final List<ChipModel> models;
  private final Map<Likeness, Alike> distinct = new LinkedHashMap<>();

  DistinctCollectives(Steps steps, Machine machine, Membership own, CollectivePolicy policy) {
    membership = IdealSchedules.quicker(own, machine, steps, policy).orElse(own);
    placement = new Placement(machine, membership, /* fold= */ true);
    this.policy = policy;
    models = ChipModel.byRank(placement);
    var byCall = new HashMap<Call, Alike>();
    for (Step step : steps.all()) {
      for (int rank = 0; rank < placement.ranks(); rank++) {
        if (step.work() instanceof Work.Collective work && placement.runs(rank, step)) {
          Team team = placement.team(step, rank);
          var call = new Call(team.index(), Group.Use.of(step), work.type(), step.launchShare());
          Alike alike = byCall.computeIfAbsent(call, unseen -> alike(step, team, call));
          alike.counts[rank] +=
              (double) step.instances() / team.members().get(0).execution(call.use()).stretches();
        }
      }
    }
  }

  List<ExplainedCollective> longest(int most) {
    return distinct.values().stream()
        .filter(each -> each.group.ranks().size() > 1)
        .sorted(Comparator.comparingDouble(each -> -each.count() * each.arithmetic.seconds()))
        .limit(most)
        .map(this::explained)
        .toList();
  }

  private Alike alike(Step step, Team team, Call call) {
    List<CollectiveCost.Seat> seats =
        team.members().stream()
            .map(
                member ->
                    new CollectiveCost.Seat(
                        member.execution(call.use()),
                        member.seat().member(),
                        models.get(member.rank())))
            .toList();
    var cost =
        new CollectiveCost(
            seats,
            call.use().bytes(),
            call.type(),
            policy,
            placement.machine(),
            call.launchShare());
    var arithmetic =
        CollectiveArithmetic.of(cost, seats, placement.machine().fabric(), call.launchShare());
    Group group = team.members().get(0).seat().group();
    var likeness =
        new Likeness(
            step.kind(),
            call.use().bytes(),
            group.ranks().size(),
            seats.get(0).execution().name(),
            (float) arithmetic.seconds());
    return distinct.computeIfAbsent(
        likeness, unseen -> new Alike(step, group, arithmetic, placement.ranks()));
  }

  private ExplainedCollective explained(Alike alike) {
    Group.Use use = Group.Use.of(alike.step);
    return new ExplainedCollective(
        alike.step.name(),
        alike.step.kind(),
        use.bytes() * alike.group.execution(use).stretches(),
        alike.group.ranks().size(),
        alike.group.ranks().get(0),
        alike.count(),
        alike.group.execution(use).name(),
        alike.arithmetic,
        membership.rivals(alike.group, use));
  }
}
