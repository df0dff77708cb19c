package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.GroupShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Offers every algorithm that suits a group, and leaves the choice to their simulated times. */
record Automatic(Hierarchy hierarchy) implements Algorithm {
  /** Beyond this, the routes of all pairs on an axis take too long to work out for a trial. */
  private static final int MOST_DIRECT_PLACES = 64;

  /** The same for the transfers of a mesh, which differ from member to member. */
  private static final int MOST_MESH_MEMBERS = 1024;

  @Override
  public String description() {
    return "the quickest alone for each size and group; ring, or direct where fully connected, unless another gains a tenth";
  }

  @Override
  public Algorithm with(Hierarchy other) {
    return new Automatic(other);
  }

  @Override
  public Schedule schedule(CollectiveKind kind, GroupShape group, int root) {
    return preferred(kind).schedule(kind, group, root, group.orders().get(0));
  }

  /**
   * Scattering on the shortest axis first spares the busiest link, and on the longest first sends
   * the least in all.
   */
  @Override
  public List<Schedule> candidates(CollectiveKind kind, GroupShape group, int root, long bytes) {
    var byAxis = new ArrayList<>(List.of(preferred(kind)));
    var others = new ArrayList<Schedule>();
    if (group.members() > 2 && kind != CollectiveKind.ALL_TO_ALL) {
      byAxis.add(byAxis(course -> AxisRule.HALVING_DOUBLING));
      boolean flat = kind.rooted() || hierarchy == Hierarchy.FLAT;
      if ((flat ? group.members() : Collections.max(group.axes())) <= MOST_DIRECT_PLACES) {
        byAxis.add(byAxis(course -> AxisRule.DIRECT));
      }
      if (kind.rooted()) {
        byAxis.add(byAxis(course -> AxisRule.DOUBLE_TREE));
        Rails.schedule(kind, group, root).ifPresent(others::add);
      } else if (!flat && group.axes().size() == 2 && wired(group, Dimension.Wiring.RING)) {
        others.add(Algorithms.TORUS.schedule(kind, group, root));
      } else if (!flat
          && group.members() <= MOST_MESH_MEMBERS
          && wired(group, Dimension.Wiring.MESH)) {
        others.add(Algorithms.MESH.schedule(kind, group, root));
      }
    }
    return Stream.concat(
            byAxis.stream()
                .flatMap(
                    each ->
                        group.orders().stream()
                            .map(order -> each.schedule(kind, group, root, order))),
            others.stream())
        .distinct()
        .toList();
  }

  private Hierarchical preferred(CollectiveKind kind) {
    return byAxis(
        course ->
            course.wiring() == Dimension.Wiring.FULL && !kind.rooted()
                ? AxisRule.DIRECT
                : AxisRule.RING);
  }

  private Hierarchical byAxis(Function<GroupShape.Course, AxisRule> rules) {
    return Hierarchical.of(description(), rules).with(hierarchy);
  }

  private static boolean wired(GroupShape group, Dimension.Wiring wiring) {
    return group.courses().stream().allMatch(course -> course.wiring() == wiring);
  }
}
