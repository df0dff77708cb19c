package io.acesim.simulator.run;

import io.acesim.core.Bound;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Team;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The load on links when all the groups of a step run it at once. An uplink that no group fills
 * alone may then set the pace of them all.
 */
public final class SharedLinks {
  /** A collective that takes this many times its time alone has met other traffic. */
  private static final double SLOWED = 1.01;

  private record Call(int scope, Group.Use use) {}

  private final Placement placement;
  private final Map<Call, Map<Integer, Footprint.Charge>> busiestByTeam = new HashMap<>();

  public SharedLinks(Placement placement) {
    this.placement = placement;
  }

  /** The busiest link that a team uses, with every group's load on it; no load if it uses none. */
  public Footprint.Charge busiest(Step step, Team team) {
    return busiestByTeam
        .computeIfAbsent(
            new Call(step.scope(), Group.Use.of(step)), call -> busiest(step, call.use()))
        .getOrDefault(team.index(), new Footprint.Charge(0, 0));
  }

  /** What has paced a collective that ends now, given its time and its limit alone. */
  Bound pacing(CollectiveLaunch launch, long nowPs, double soloPs, Limit alone) {
    if ((double) (nowPs - launch.startPs()) <= SLOWED * soloPs) {
      return alone.bound();
    }
    Footprint.Charge link = busiest(launch.step(), launch.team());
    return link.psPerByte() * (double) launch.bytes() > soloPs
        ? Limit.of(placement.machine().fabric(), link.link()).bound()
        : alone.bound();
  }

  private Map<Integer, Footprint.Charge> busiest(Step step, Group.Use use) {
    var teams = new TreeMap<Integer, Team>();
    for (int rank = 0; rank < placement.ranks(); rank++) {
      if (placement.runs(rank, step)) {
        teams.put(placement.team(step, rank).index(), placement.team(step, rank));
      }
    }
    var psByColour = new HashMap<Long, Double>();
    var linksByTeam = new HashMap<Integer, List<Integer>>();
    for (Team team : teams.values()) {
      for (Team.Member member : team.members()) {
        for (Footprint.Charge charge : member.footprint(use).charges(member.seat().member())) {
          Placement.LinkClass links = placement.classOf(charge.link());
          psByColour.merge(
              links.colour(),
              charge.psPerByte() * placement.weight(member.rank()) / links.links(),
              Double::sum);
          linksByTeam.computeIfAbsent(team.index(), unseen -> new ArrayList<>()).add(charge.link());
        }
      }
    }
    var busiest = new HashMap<Integer, Footprint.Charge>();
    linksByTeam.forEach(
        (team, links) -> {
          for (int link : links) {
            double psPerByte = psByColour.getOrDefault(placement.classOf(link).colour(), 0.0);
            // Single precision, so that the first of equal links is taken, folded or not.
            busiest.merge(
                team,
                new Footprint.Charge(link, psPerByte),
                (most, other) ->
                    (float) other.psPerByte() > (float) most.psPerByte() ? other : most);
          }
        });
    return busiest;
  }
}
