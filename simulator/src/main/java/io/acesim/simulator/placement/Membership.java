package io.acesim.simulator.placement;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.topology.Dimension;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which ranks each scope takes in, and the groups they form where it communicates. Safe to share
 * among threads.
 */
public final class Membership {
  /** A rank's place in a group. */
  public record Seat(Group group, int member) {}

  private static final long BYTES_PER_GROUP = 1000;
  private static final long BYTES_PER_SEAT = 150;

  private record GroupKey(List<Integer> ranks, int sender, Optional<String> via) {}

  private final List<String> endpoints = new ArrayList<>();
  private final List<BitSet> ranksByScope = new ArrayList<>();
  private final List<Map<Integer, Seat>> seatsByScope = new ArrayList<>();
  private final Map<List<Integer>, Group> originals = new HashMap<>();
  private final Map<GroupKey, Group> groups = new LinkedHashMap<>();

  private final Supplier<Stream<Membership>> alternatives;
  private final Choices choices;
  private final Map<List<BitSet>, Colouring> colourings = new HashMap<>();

  public Membership(Steps steps, Machine machine, CollectivePolicy policy, Stopwatch stopwatch) {
    this(ScopeUses.of(steps), machine, policy, stopwatch, new KnownChoices());
  }

  /** Takes the choices that are {@code known} for this machine and policy, and adds its own. */
  Membership(
      ScopeUses graph,
      Machine machine,
      CollectivePolicy policy,
      Stopwatch stopwatch,
      KnownChoices known) {
    this(graph, machine, policy, new Choices(policy, machine, stopwatch, known));
  }

  private Membership(ScopeUses graph, Machine machine, CollectivePolicy policy, Choices choices) {
    this.choices = choices;
    alternatives =
        () ->
            choices.alternatives().stream()
                .map(other -> new Membership(graph, machine, policy, other));
    graph
        .vias()
        .forEach(via -> endpoints.add(checked(via.getKey(), via.getValue(), machine, policy)));
    for (Steps.Channel channel : graph.scopes()) {
      int number = ranksByScope.size();
      ranksByScope.add(new BitSet());
      seatsByScope.add(new HashMap<>());
      Optional<String> via = channel.via().flatMap(machine::otherEndpoint);
      for (List<Integer> ranks : channel.scope().groups(machine.ranks())) {
        ranks.forEach(ranksByScope.get(number)::set);
        List<Group.Use> uses = graph.uses().get(number);
        if (!uses.isEmpty()) {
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
  public synchronized List<Membership> alternatives() {
    return alternatives.get().toList();
  }

  /** The ways of running a use that a group chose among. */
  public synchronized Rivals rivals(Group group, Group.Use use) {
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

  /** Its ranks, groups and links, sorted into those that cannot be told apart. */
  synchronized Colouring classes(Machine machine) {
    return colourings.computeIfAbsent(
        machine.classes().stream().map(Machine.RankClass::ranks).toList(),
        unused -> Colouring.refined(machine, this));
  }

  /** Roughly the memory that it takes. */
  long bytes() {
    return BYTES_PER_GROUP * groups.size()
        + BYTES_PER_SEAT * seatsByScope.stream().mapToLong(Map::size).sum();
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
