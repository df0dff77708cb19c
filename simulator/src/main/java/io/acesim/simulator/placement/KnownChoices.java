package io.acesim.simulator.placement;

import io.acesim.aceengine.algorithm.LibrarySchedules;
import io.acesim.aceengine.algorithm.NodeLayout;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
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

  KnownChoices() {}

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
