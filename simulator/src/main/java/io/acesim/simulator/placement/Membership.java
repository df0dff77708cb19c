package io.acesim.simulator.placement;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.topology.Dimension;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which ranks each scope takes in, and the groups they form where it communicates. */
public final class Membership {
  /** A rank's place in a group. */
  public record Seat(Group group, int member) {}

  private record GroupKey(List<Integer> ranks, int sender, Optional<String> via) {}

  private final List<String> endpoints = new ArrayList<>();
  private final List<BitSet> ranksByScope = new ArrayList<>();
  private final List<Map<Integer, Seat>> seatsByScope = new ArrayList<>();
  private final Map<List<Integer>, Group> originals = new HashMap<>();
  private final Map<GroupKey, Group> groups = new LinkedHashMap<>();

  private final Supplier<Stream<Membership>> alternatives;
  private final Choices choices;

  public Membership(Steps steps, Machine machine, CollectivePolicy policy, Stopwatch stopwatch) {
    this(steps, machine, policy, stopwatch, new KnownChoices());
  }

  /** Takes the choices that are {@code known} for this machine and policy, and adds its own. */
  public Membership(
      Steps steps,
      Machine machine,
      CollectivePolicy policy,
      Stopwatch stopwatch,
      KnownChoices known) {
    this(steps, machine, policy, new Choices(policy, machine, stopwatch, known));
  }

  private Membership(Steps steps, Machine machine, CollectivePolicy policy, Choices choices) {
    this.choices = choices;
    alternatives =
        () ->
            choices.alternatives().stream()
                .map(other -> new Membership(steps, machine, policy, other));
    steps.vias().forEach((name, origin) -> endpoints.add(checked(name, origin, machine, policy)));
    var usesByScope = new HashMap<Integer, Set<Group.Use>>();
    for (Step step : steps.all()) {
      if (step.work() instanceof Work.Collective) {
        usesByScope
            .computeIfAbsent(step.scope(), scope -> new LinkedHashSet<>())
            .add(Group.Use.of(step));
      }
    }
    for (Steps.Channel channel : steps.scopes()) {
      int number = ranksByScope.size();
      ranksByScope.add(new BitSet());
      seatsByScope.add(new HashMap<>());
      Optional<String> via = channel.via().flatMap(machine::otherEndpoint);
      for (List<Integer> ranks : channel.scope().groups(machine.ranks())) {
        ranks.forEach(ranksByScope.get(number)::set);
        Set<Group.Use> uses = usesByScope.get(number);
        if (uses != null) {
          Group group = seat(number, new GroupKey(ranks, channel.sender(), via), machine);
          for (Group.Use use : uses) {
            group.adopt(use, choices.of(group, use));
            if (channel.sender() == Steps.Channel.COLLECTIVES) {
              policy.splitting().ifPresent(splitting -> group.split(use, splitting.active()));
            }
          }
        }
      }
    }
  }

  /** The same groups with other schedules for the ideal endpoint; see {@link Choices}. */
  public Stream<Membership> alternatives() {
    return alternatives.get();
  }

  /** The ways of running a use that a group chose among. */
  public Rivals rivals(Group group, Group.Use use) {
    return choices.rivals(group, use);
  }

  public Collection<Group> groups() {
    return groups.values();
  }

  /** Those that operations name with {@code via}, which the chips therefore have. */
  List<String> endpoints() {
    return endpoints;
  }

  List<BitSet> ranksByScope() {
    return ranksByScope;
  }

  /** Null where the rank is outside the scope, or the scope never communicates. */
  @Nullable Seat seat(int scope, int rank) {
    return seatsByScope.get(scope).get(rank);
  }

  private static String checked(
      String name, Origin origin, Machine machine, CollectivePolicy policy) {
    var via = new Field("via", new Node.Scalar(name, true, origin));
    String known = via.choice(machine.endpointNames());
    if (policy.splitting().isPresent() && machine.library(Optional.of(known)).isPresent()) {
      throw via.error(
          "this library cuts collectives up by itself. Take collectives.splits away, or name another endpoint.");
    }
    return known;
  }

  private Group group(GroupKey key, Machine machine) {
    List<Integer> pattern = pattern(key.ranks(), machine.fabric());
    var group = new Group(key.ranks(), key.via(), machine, originals.get(pattern));
    originals.putIfAbsent(pattern, group);
    return group;
  }

  /**
   * The ranks, moved as near to rank 0 as they can be with the same routes among them. Along a
   * dimension in which they all have one coordinate, its wiring does not matter.
   */
  private static List<Integer> pattern(List<Integer> ranks, Fabric fabric) {
    List<Dimension> dimensions = fabric.topology().dimensions();
    int shift = 0;
    for (int d = dimensions.size() - 1; d >= 0 && !fabric.hasExceptions(); d--) {
      Dimension dimension = dimensions.get(d);
      int stride = fabric.topology().stride(d);
      int least = Integer.MAX_VALUE;
      int most = 0;
      for (int rank : ranks) {
        least = Math.min(least, rank / stride % dimension.size());
        most = Math.max(most, rank / stride % dimension.size());
      }
      boolean mayWrap =
          dimension.wiring() == Dimension.Wiring.RING && 2 * (most - least) >= dimension.size();
      if (least == most || (dimension.isEven() && !mayWrap)) {
        shift += least * stride;
      } else if (dimension.ranksPerLink() > 1) {
        // Which of its links a rank shares depends on the inner dimensions.
        break;
      }
    }
    var pattern = new ArrayList<Integer>(ranks.size());
    for (int rank : ranks) {
      pattern.add(rank - shift);
    }
    return pattern;
  }

  private Group seat(int scope, GroupKey key, Machine machine) {
    List<Integer> ranks = key.ranks();
    Group group = groups.computeIfAbsent(key, unused -> group(key, machine));
    group.scopes().set(scope);
    for (int member = 0; member < ranks.size(); member++) {
      seatsByScope.get(scope).put(ranks.get(member), new Seat(group, member));
    }
    return group;
  }
}
