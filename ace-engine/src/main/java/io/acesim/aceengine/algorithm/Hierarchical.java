package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.topology.GroupShape;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Applies a rule axis by axis. Rooted collectives take all members as one axis.
 *
 * @param transposesByAxis whether an all-to-all goes axis by axis too, instead of straight to each
 *     peer
 */
record Hierarchical(
    String description,
    Function<GroupShape.Course, AxisRule> rules,
    Hierarchy hierarchy,
    boolean transposesByAxis)
    implements Algorithm {
  static Hierarchical of(String description, Function<GroupShape.Course, AxisRule> rules) {
    return new Hierarchical(description, rules, Hierarchy.FOUR_PHASE, false);
  }

  Hierarchical transposingByAxis() {
    return new Hierarchical(description, rules, hierarchy, true);
  }

  @Override
  public Hierarchical with(Hierarchy other) {
    return new Hierarchical(description, rules, other, transposesByAxis);
  }

  @Override
  public Schedule schedule(CollectiveKind kind, GroupShape group, int root) {
    return schedule(kind, group, root, IntStream.range(0, group.axes().size()).boxed().toList());
  }

  /** Takes the axes in this order, where it takes them one by one. */
  Schedule schedule(CollectiveKind kind, GroupShape group, int root, List<Integer> order) {
    int members = group.members();
    if (members == 1) {
      return new Schedule("none", kind, members, root, List.of());
    } else if (kind == CollectiveKind.ALL_TO_ALL && !transposesByAxis) {
      return new Schedule(
          "direct",
          kind,
          members,
          root,
          List.of(new Phase(DirectExchange.transpose(members), 1, 1)));
    }

    boolean flat = kind.rooted() || hierarchy == Hierarchy.FLAT;
    List<AxisRule> byAxis = group.courses().stream().limit(flat ? 1 : members).map(rules).toList();
    var grid =
        flat && group.axes().size() > 1
            ? new PhaseBuilder(GroupShape.row(members), byAxis)
            : new PhaseBuilder(group, byAxis, order);
    List<Phase> phases =
        switch (kind) {
          case ALL_REDUCE -> grid.allReduce(hierarchy);
          case REDUCE_SCATTER -> grid.scatter(byAxis.size());
          case ALL_GATHER -> grid.gather(byAxis.size());
          case ALL_TO_ALL -> grid.transpose();
          case BROADCAST, REDUCE ->
              List.of(
                  new Phase(
                      byAxis.get(0).rooted(members, root, kind == CollectiveKind.REDUCE), 1, 1));
        };
    return new Schedule(grid.name(kind), kind, members, root, phases);
  }
}
