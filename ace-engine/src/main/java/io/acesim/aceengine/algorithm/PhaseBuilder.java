package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.topology.GroupShape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A group with a rule on each axis, and the runs of phases that schedules are made of.
 *
 * @param order the axes, as scattering takes them
 */
record PhaseBuilder(GroupShape group, List<AxisRule> rules, List<Integer> order) {
  /** Takes the axes from the inside out. */
  PhaseBuilder(GroupShape group, List<AxisRule> rules) {
    this(group, rules, IntStream.range(0, rules.size()).boxed().toList());
  }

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

  /** Over the first {@code axes}, shrinking the buffer. */
  List<Phase> scatter(int axes) {
    return IntStream.range(0, axes).mapToObj(turn -> phase(turn, true, false, turn)).toList();
  }

  /** The way back from {@link #scatter}. */
  List<Phase> gather(int axes) {
    return IntStream.range(0, axes)
        .map(step -> axes - 1 - step)
        .mapToObj(turn -> phase(turn, false, true, turn))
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
    for (int turn = scattering; turn <= last; turn++) {
      phases.add(phase(turn, true, true, scattering));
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

  /** On the axis of this {@code turn}, after so many have scattered. */
  private Phase phase(int turn, boolean scatters, boolean gathers, int scatteredAxes) {
    int axis = order.get(turn);
    Exchange exchange = rules.get(axis).exchange(group, axis, scatters, gathers);
    List<Integer> before = order.subList(0, scatteredAxes);
    if (before.stream().allMatch(each -> each < scatteredAxes)) {
      return new Phase(exchange, group.stride(axis), group.stride(scatteredAxes));
    }
    return new Phase(
        exchange,
        group.stride(axis),
        before.stream()
            .map(each -> new Phase.Axis(group.stride(each), group.axes().get(each)))
            .toList(),
        Phase.Heading.BOTH);
  }
}
