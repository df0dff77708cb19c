package io.acesim.simulator.run;

import io.acesim.aceengine.library.Channels;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Team;
import io.acesim.workloads.graph.Launch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the runner and the hardware when a library runs the collectives. Each team's are
 * kernels that run one after another, on units of their own, which a member holds from when it
 * posts one, even while it waits for its peers.
 */
final class Communicators {

  /** Its {@code units} are as many as its channels until it is {@code placed}. */
  private record Claim(int team, int step, int units, Channels.Counts counts, boolean placed) {
    Claim placedOn(boolean idleChip) {
      int taken = idleChip ? units * counts.unitsEach() : units;
      return placed ? this : new Claim(team, step, taken, counts, true);
    }
  }

  /** What a library chose for one step in a team. */
  private record Tuned(int team, String name, int channels) {}

  private final @Nullable Tuned[] lastByStep;
  private final Placement placement;
  private final CollectivePolicy policy;
  private final Hardware hardware;

  /** By team: the channels of its library, if one runs its collectives. */
  private final List<Optional<Channels.Counts>> libraries = new ArrayList<>();

  private final List<PriorityQueue<CollectiveLaunch>> waitingByTeam = new ArrayList<>();
  private final List<List<Claim>> claimsByRank = new ArrayList<>();
  private final Map<List<Integer>, Integer> chunksDone = new HashMap<>();

  /** Each team's largest claim while one rank's are summed, and otherwise zero. */
  private final int[] unitsByTeam;

  private final BitSet busyTeams = new BitSet();
  private final BitSet changedTeams = new BitSet();
  private final BitSet changedRanks = new BitSet();

  Communicators(Hardware.Bench bench, Hardware hardware) {
    placement = bench.placement();
    policy = bench.policy();
    lastByStep = new Tuned[bench.steps().all().size()];
    this.hardware = hardware;
    unitsByTeam = new int[placement.teams().size()];
    for (Team team : placement.teams()) {
      Group group = team.members().get(0).seat().group();
      libraries.add(
          placement
              .machine()
              .library(group.via())
              .filter(unused -> group.ranks().size() > 1)
              .map(library -> library.channels().counts()));
      waitingByTeam.add(new PriorityQueue<>(CollectiveLaunch.PRECEDENCE));
    }
    IntStream.range(0, placement.ranks()).forEach(rank -> claimsByRank.add(new ArrayList<>()));
  }

  /**
   * A rank has reached a collective. A send is left out: a graph may reach its receiving end long
   * before a program would post it.
   */
  void posted(int rank, Team team, Step step) {
    if (isTuned(team) && holdsEarly(step)) {
      claim(rank, team, step);
    }
  }

  void start(CollectiveLaunch launch) {
    if (!isTuned(launch.team())) {
      hardware.start(launch);
      return;
    }
    Team team = launch.team();
    if (!holdsEarly(launch.step())) {
      team.members().forEach(member -> claim(member.rank(), team, launch.step()));
    }
    waitingByTeam.get(team.index()).add(launch);
    changedTeams.set(team.index());
  }

  /** Returns what results call the algorithm that ran it. */
  String finished(CollectiveLaunch launch) {
    if (!isTuned(launch.team())) {
      return launch.schedule().algorithm();
    }
    int team = launch.team().index();
    for (Team.Member member :
        endsItsKernel(launch) ? launch.team().members() : List.<Team.Member>of()) {
      claimsByRank
          .get(member.rank())
          .removeIf(claim -> claim.team() == team && claim.step() == launch.step().index());
      changedRanks.set(member.rank());
    }
    busyTeams.clear(team);
    changedTeams.set(team);
    return tuned(launch.team(), launch.step()).name();
  }

  /** Called once an instant's work has all been started, with the ranks that then run a kernel. */
  void settle(IntPredicate computes) {
    for (int team = changedTeams.nextSetBit(0);
        team >= 0;
        team = changedTeams.nextSetBit(team + 1)) {
      if (!busyTeams.get(team) && !waitingByTeam.get(team).isEmpty()) {
        busyTeams.set(team);
        hardware.start(waitingByTeam.get(team).remove());
      }
    }
    changedTeams.clear();
    for (int rank = changedRanks.nextSetBit(0);
        rank >= 0;
        rank = changedRanks.nextSetBit(rank + 1)) {
      boolean idle = !computes.test(rank);
      claimsByRank.get(rank).replaceAll(claim -> claim.placedOn(idle));
      hardware.hold(rank, held(rank));
    }
    changedRanks.clear();
  }

  boolean holdsUnits(int rank) {
    return !claimsByRank.get(rank).isEmpty();
  }

  /** Chunks that share a launch are one kernel, which spins on its units between them. */
  private boolean endsItsKernel(CollectiveLaunch launch) {
    Step step = launch.step();
    return step.launch() == Launch.EACH
        || chunksDone.merge(List.of(launch.team().index(), step.index()), 1, Integer::sum)
                % step.chunks()
            == 0;
  }

  private boolean isTuned(Team team) {
    return libraries.get(team.index()).isPresent();
  }

  private boolean holdsEarly(Step step) {
    return policy.overlap() && !step.kind().equals("send");
  }

  private void claim(int rank, Team team, Step step) {
    claimsByRank
        .get(rank)
        .add(
            new Claim(
                team.index(),
                step.index(),
                tuned(team, step).channels(),
                libraries.get(team.index()).orElseThrow(),
                /* placed= */ false));
    changedRanks.set(rank);
  }

  /** One unit is always left, so that ranks which wait for each other's kernels still get on. */
  private int held(int rank) {
    List<Claim> claims = claimsByRank.get(rank);
    int channels = 0;
    for (Claim claim : claims) {
      channels += Math.max(0, claim.units() - unitsByTeam[claim.team()]);
      unitsByTeam[claim.team()] = Math.max(unitsByTeam[claim.team()], claim.units());
    }
    claims.forEach(claim -> unitsByTeam[claim.team()] = 0);
    Chip chip = placement.chip(rank);
    return claims.isEmpty() || chip.endpoints().reservedUnits() > 0
        ? 0
        : Math.min(chip.compute().units() - 1, claims.get(0).counts().heldUnits(channels));
  }

  private Tuned tuned(Team team, Step step) {
    Tuned last = lastByStep[step.index()];
    if (last == null || last.team() != team.index()) {
      Execution execution = team.members().get(0).execution(Group.Use.of(step));
      last = new Tuned(team.index(), execution.name(), execution.tuning().orElseThrow().channels());
      lastByStep[step.index()] = last;
    }
    return last;
  }
}
