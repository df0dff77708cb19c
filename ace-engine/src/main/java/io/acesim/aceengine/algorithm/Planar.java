package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.topology.GroupShape;
import java.util.ArrayList;
import java.util.Collections;

/**
 * Works on a group's two outermost axes at once, after scattering on any inside them. Where there
 * is no plane, or nothing to scatter or gather, it applies its rule as {@link Hierarchical} does.
 */
record Planar(String name, String description, AxisRule rule) implements Algorithm {
  @Override
  public Schedule schedule(CollectiveKind kind, GroupShape group, int root) {
    int inner = group.axes().size() - 2;
    if (inner < 0 || kind.rooted() || kind == CollectiveKind.ALL_TO_ALL) {
      return Hierarchical.of(description, course -> rule).schedule(kind, group, root);
    }

    boolean scatters = kind != CollectiveKind.ALL_GATHER;
    boolean gathers = kind != CollectiveKind.REDUCE_SCATTER;
    var grid = new PhaseBuilder(group, Collections.nCopies(inner, rule));
    Exchange plane =
        PlaneExchange.of(
            group.axes().get(inner),
            group.axes().get(inner + 1),
            (row, reduces) -> rule.exchange(group, row ? inner : inner + 1, reduces, !reduces),
            scatters,
            gathers);
    var phases = new ArrayList<>(grid.scatter(scatters ? inner : 0));
    phases.add(new Phase(plane, group.stride(inner), group.stride(inner)));
    phases.addAll(grid.gather(gathers ? inner : 0));
    return new Schedule(name, kind, group.members(), root, phases);
  }
}
