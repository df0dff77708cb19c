package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.topology.GroupShape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A group with a rule on each axis, and the runs of phases that schedules are made of. */
record PhaseBuilder(GroupShape group, List<AxisRule> rules) {
  /** The rules that a collective really uses. */
  String name(CollectiveKind kind) {
    boolean hasTree = kind == CollectiveKind.ALL_REDUCE || kind.rooted();
    return rules.stream()
        .map(
            rule ->
                kind == CollectiveKind.ALL_TO_ALL && rule != AxisRule.RING
                    ? AxisRule.DIRECT
                    : rule == AxisRule.DOUBLE_TREE && !hasTree ? AxisRule.RING : rule)
        .distinct()
        .map(Names::of)
        .collect(Collectors.joining("+"));
  }

  /** Outwards over the innermost {@code axes}, shrinking the buffer. */
  List<Phase> scatter(int axes) {
    return IntStream.range(0, axes)
        .mapToObj(axis -> phase(axis, true, false, group.stride(axis)))
        .toList();
  }

  /** The way back from {@link #scatter}. */
  List<Phase> gather(int axes) {
    return IntStream.range(0, axes)
        .map(step -> axes - 1 - step)
        .mapToObj(axis -> phase(axis, false, true, group.stride(axis)))
        .toList();
  }

  List<Phase> allReduce(Hierarchy hierarchy) {
    int last = rules.size() - 1;
    int scattering =
        switch (hierarchy) {
          case FOUR_PHASE -> Math.min(1, last);
          case FIVE_PHASE -> last;
          case THREE_PHASE, FLAT -> 0;
        };
    var phases = new ArrayList<>(scatter(scattering));
    for (int axis = scattering; axis <= last; axis++) {
      phases.add(phase(axis, true, true, group.stride(scattering)));
    }
    phases.addAll(gather(scattering));
    return phases;
  }

  /** Each axis in turn sorts the whole buffer by its own part of the destination. */
  List<Phase> transpose() {
    return IntStream.range(0, rules.size())
        .mapToObj(
            axis ->
                new Phase(rules.get(axis).transpose(group.axes().get(axis)), group.stride(axis), 1))
        .toList();
  }

  private Phase phase(int axis, boolean scatters, boolean gathers, int scattered) {
    return new Phase(
        rules.get(axis).exchange(group, axis, scatters, gathers), group.stride(axis), scattered);
  }
}
