package io.acesim.simulator.placement;

import io.acesim.aceengine.algorithm.LibrarySchedules;
import io.acesim.aceengine.algorithm.NodeLayout;
import io.acesim.core.extension.Context;
import io.acesim.core.extension.RecentValues;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * How collectives were found to run best on one machine, since a sweep or a search lays many
 * workloads on it. Safe to share among threads.
 */
public final class KnownChoices {
  private static final int MOST_MACHINES = 8;

  /** A choice takes room for its group's ranks, and about as much again as this many. */
  private static final int RANKS_PER_ENTRY = 100;

  /** A few megabytes. */
  private static final int RANK_LIMIT = 200_000;

  private static final long MOST_PLACEMENT_BYTES = 100 << 20;

  /** Roughly what a placement keeps alive, however few its groups. */
  private static final long BYTES_PER_MACHINE = 200_000;

  private record Placed(ScopeUses graph, boolean nominal) {}

  private record Request(List<Integer> ranks, Optional<String> via, Group.Use use) {}

  private static final class Recent {
    private final Map<List<Node>, KnownChoices> byLastUse = new LinkedHashMap<>(16, 0.75f, true);

    synchronized KnownChoices of(List<Node> keys) {
      KnownChoices known = byLastUse.computeIfAbsent(keys, unused -> new KnownChoices());
      if (byLastUse.size() > MOST_MACHINES) {
        byLastUse.remove(byLastUse.keySet().iterator().next());
      }
      return known;
    }
  }

  private final Map<Request, Choices.Choice> choices = new ConcurrentHashMap<>();
  private final Map<NodeLayout, LibrarySchedules> schedules = new ConcurrentHashMap<>();
  private final AtomicLong ranksHeld = new AtomicLong();

  private final RecentValues<Placed, Membership> memberships =
      new RecentValues<>(
          Math.min(MOST_PLACEMENT_BYTES, Runtime.getRuntime().maxMemory() / (4 * MOST_MACHINES)));

  KnownChoices() {}

  /**
   * Forms a graph's groups on this machine, or on its {@code nominal} form. Graphs that differ only
   * in their kernels, or in how often their loops run, share the work.
   */
  public Membership membership(
      Steps steps, Machine machine, boolean nominal, CollectivePolicy policy, Stopwatch stopwatch) {
    var key = new Placed(ScopeUses.of(steps), nominal);
    Membership groups = memberships.get(key);
    if (groups == null) {
      groups = new Membership(key.graph(), machine, policy, stopwatch, this);
      memberships.put(
          key,
          groups,
          BYTES_PER_MACHINE
              + groups.bytes()
              + (long) Long.BYTES * machine.ranks() * machine.fabric().ports());
    }
    return groups;
  }

  /** Those of a resolved scenario's machine. What rests on files or plugins is chosen afresh. */
  public static KnownChoices of(Field root, Context context) {
    Field collectives = root.get("collectives");
    return collectives.get("msccl").items().isEmpty() && context.additions().all().isEmpty()
        ? context
            .cache(Recent.class, Recent::new)
            .of(List.of(root.get("machine").node(), collectives.node()))
        : new KnownChoices();
  }

  Choices.Choice choice(Group group, Group.Use use, Supplier<Choices.Choice> choose) {
    var request = new Request(group.ranks(), group.via(), use);
    Choices.Choice choice = choices.get(request);
    if (choice == null) {
      choice = choose.get();
      choices.put(request, choice);
      if (ranksHeld.addAndGet((long) RANKS_PER_ENTRY + group.ranks().size()) > RANK_LIMIT) {
        choices.clear();
        schedules.clear();
        ranksHeld.set(0);
      }
    }
    return choice;
  }

  LibrarySchedules schedules(NodeLayout nodes) {
    return schedules.computeIfAbsent(nodes, LibrarySchedules::new);
  }
}
