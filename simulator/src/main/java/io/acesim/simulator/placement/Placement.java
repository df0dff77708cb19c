package io.acesim.simulator.placement;

import static java.util.Objects.requireNonNull;

import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.Machine;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The ranks that are simulated, each standing for all that cannot be told from it, with their teams
 * and links. They are numbered from 0, in the order of the machine's ranks.
 */
public final class Placement {
  /** Links that carry the same load at all times, and how many there are. */
  public record LinkClass(long colour, int links) {}

  private final Machine machine;
  private final Membership membership;
  private final Colouring colouring;
  private final List<Integer> machineRanks = new ArrayList<>();
  private final List<Integer> weights = new ArrayList<>();
  private final List<Team> teams = new ArrayList<>();
  private final List<Map<Integer, Team>> teamsByScope = new ArrayList<>();
  private final List<List<Team>> lanesByTeam = new ArrayList<>();
  private final Long2IntOpenHashMap linksByColour = new Long2IntOpenHashMap();

  public Placement(Machine machine, Membership membership, boolean fold) {
    this.machine = machine.withEndpoints(membership.endpoints());
    this.membership = membership;
    colouring = fold ? membership.classes(machine) : Colouring.distinct(machine, membership);
    var ranksByColour = new HashMap<Long, Integer>();
    for (int rank = 0; rank < machine.ranks(); rank++) {
      int simulated =
          ranksByColour.computeIfAbsent(colouring.ofRank(rank), unused -> machineRanks.size());
      if (simulated == machineRanks.size()) {
        machineRanks.add(rank);
        weights.add(0);
      }
      weights.set(simulated, weights.get(simulated) + 1);
    }
    formTeams();
    formLanes();
    if (fold) {
      int links = machine.ranks() * machine.fabric().ports();
      for (int link = 0; link < links; link++) {
        linksByColour.addTo(colouring.ofLink(link), 1);
      }
    }
  }

  private Placement(Placement other, Machine machine) {
    this.machine = machine;
    membership = other.membership;
    colouring = other.colouring;
    machineRanks.addAll(other.machineRanks);
    weights.addAll(other.weights);
    teams.addAll(other.teams);
    teamsByScope.addAll(other.teamsByScope);
    lanesByTeam.addAll(other.lanesByTeam);
    linksByColour.putAll(other.linksByColour);
  }

  /** The same on a machine that differs only in its clocks. */
  public Placement on(Machine reclocked) {
    return new Placement(this, reclocked);
  }

  public Machine machine() {
    return machine;
  }

  /** How many ranks are simulated. */
  public int ranks() {
    return machineRanks.size();
  }

  public int machineRank(int rank) {
    return machineRanks.get(rank);
  }

  /** How many of the machine's ranks a simulated one stands for. */
  public int weight(int rank) {
    return weights.get(rank);
  }

  public Chip chip(int rank) {
    return machine.chipOf(machineRank(rank));
  }

  /** Whether a rank runs the steps of each scope. */
  public boolean[] scopesOf(int rank) {
    boolean[] runs = new boolean[membership.ranksByScope().size()];
    for (int scope = 0; scope < runs.length; scope++) {
      runs[scope] = membership.ranksByScope().get(scope).get(machineRank(rank));
    }
    return runs;
  }

  public boolean runs(int rank, Step step) {
    return membership.ranksByScope().get(step.scope()).get(machineRank(rank));
  }

  /** How many classes the ranks' chips and steps make, before their surroundings count. */
  public int programs() {
    return colouring.programs();
  }

  public List<Team> teams() {
    return teams;
  }

  /** More teams of the same members, each of which serves one of the team's splits at a time. */
  public List<Team> lanes(Team team) {
    return lanesByTeam.get(team.index());
  }

  /** The team in which a rank runs a collective. */
  public Team team(Step step, int rank) {
    return requireNonNull(teamsByScope.get(step.scope()).get(rank));
  }

  public LinkClass classOf(int link) {
    long colour = colouring.ofLink(link);
    return new LinkClass(colour, linksByColour.getOrDefault(colour, 1));
  }

  private void formLanes() {
    for (Team team : List.copyOf(teams)) {
      var lanes = new ArrayList<Team>();
      while (lanes.size() < team.members().get(0).seat().group().lanes()) {
        lanes.add(new Team(teams.size() + lanes.size(), team.members()));
      }
      teams.addAll(lanes);
      lanesByTeam.add(lanes);
    }
  }

  private void formTeams() {
    Map<Group, Long> groupColours = colouring.ofGroups();
    var teamsByColour = new HashMap<Long, Team>();
    for (int scope = 0; scope < membership.ranksByScope().size(); scope++) {
      var teamOfRank = new HashMap<Integer, Team>();
      teamsByScope.add(teamOfRank);
      for (int rank = 0; rank < ranks(); rank++) {
        Membership.Seat seat = membership.seat(scope, machineRank(rank));
        if (seat == null) {
          continue;
        }
        Team team =
            teamsByColour.computeIfAbsent(
                groupColours.get(seat.group()),
                unused -> new Team(teams.size(), new ArrayList<>()));
        if (team.index() == teams.size()) {
          teams.add(team);
        }
        if (scope == seat.group().scopes().nextSetBit(0)) {
          team.members().add(new Team.Member(rank, seat));
        }
        teamOfRank.put(rank, team);
      }
    }
  }
}
