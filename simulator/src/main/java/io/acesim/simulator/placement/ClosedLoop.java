package io.acesim.simulator.placement;

import static java.util.Objects.requireNonNull;

import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The simulated ranks that one innermost loop ties together, where each round of it is a closed
 * piece of work: it starts only after the one before has ended, and no other rank's collectives
 * share its links. While nothing else runs on these ranks, every round takes the same course.
 *
 * @param body the loop's steps that these ranks run; the last of them ends a round
 */
public record ClosedLoop(Steps.Loop loop, List<Integer> ranks, List<Step> body) {
  public Step last() {
    return body.get(body.size() - 1);
  }

  /** Finds closed loops. One thread only. */
  public static final class Finder {
    private final Steps steps;
    private final Placement placement;
    private final Map<Long, Set<Team>> teamsByLink = new HashMap<>();

    public Finder(Steps steps, Placement placement) {
      this.steps = steps;
      this.placement = placement;
    }

    /** That of a rank which runs the loop, if its rounds are closed there. */
    public Optional<ClosedLoop> of(Steps.Loop loop, int rank) {
      List<Step> all = steps.all().subList(loop.opening() + 1, loop.closing());
      var ranks = new ArrayList<>(List.of(rank));
      var seen = new HashSet<>(ranks);
      var teams = new ArrayList<Team>();
      var teamsSeen = new BitSet();
      var run = new BitSet();
      for (int next = 0; next < ranks.size(); next++) {
        int member = ranks.get(next);
        List<Step> own = all.stream().filter(step -> placement.runs(member, step)).toList();
        // The receiving end of a send between stages is posted long before it runs.
        if (!isSerial(loop, own) || own.stream().anyMatch(steps::joinsStages)) {
          return Optional.empty();
        }
        for (Step step : own) {
          run.set(step.index());
          if (step.work() instanceof Work.Collective
              && !teamsSeen.get(placement.team(step, member).index())) {
            Team team = placement.team(step, member);
            teamsSeen.set(team.index());
            teams.add(team);
            team.members().stream().map(Team.Member::rank).filter(seen::add).forEach(ranks::add);
          }
        }
      }
      // A team with a member here cannot run unless that member has posted something.
      boolean alone =
          teams.stream()
              .flatMap(this::links)
              .flatMap(link -> users(link).stream())
              .allMatch(
                  user -> user.members().stream().anyMatch(member -> seen.contains(member.rank())));
      return alone
          ? Optional.of(
              new ClosedLoop(loop, ranks, run.stream().mapToObj(steps.all()::get).toList()))
          : Optional.empty();
    }

    /** Whether all of a round comes before the body's last step, and after that step's last run. */
    private boolean isSerial(Steps.Loop loop, List<Step> own) {
      int last = loop.closing() - 1;
      if (own.isEmpty()
          || own.get(own.size() - 1).index() != last
          || own.get(own.size() - 1).chunks() > 1) {
        return false;
      }
      var earlier = new BitSet();
      var awaited = new BitSet();
      for (Step step : own) {
        boolean held = own.size() == 1;

        for (Step.Need need : step.needs()) {
          if (need instanceof Step.RunNeed && loop.contains(need.step())) {
            return false;
          } else if (need instanceof Step.RoundNeed round
              && (round.lead() > 0 || round.eachChunk())) {
            if (loop.contains(need.step()) && need.step() > step.index()) {
              return false;
            } else if (earlier.get(need.step())) {
              awaited.set(need.step());
              held = true;
            }
          } else {
            held |= need.step() == last;
          }
        }
        if (!held) {
          return false;
        }
        earlier.set(step.index());
      }
      return awaited.cardinality() == own.size() - 1;
    }

    private Set<Team> users(long link) {
      if (teamsByLink.isEmpty()) {
        placement
            .teams()
            .forEach(
                team ->
                    links(team)
                        .forEach(
                            each ->
                                teamsByLink
                                    .computeIfAbsent(
                                        each,
                                        unused ->
                                            Collections.newSetFromMap(new IdentityHashMap<>()))
                                    .add(team)));
      }
      return requireNonNull(teamsByLink.get(link));
    }

    private Stream<Long> links(Team team) {
      return team.members().stream()
          .map(Team.Member::seat)
          .flatMap(
              seat ->
                  seat.group().footprints().stream()
                      .flatMap(footprint -> footprint.charges(seat.member()).stream()))
          .map(charge -> placement.classOf(charge.link()).colour())
          .distinct();
    }
  }
}
