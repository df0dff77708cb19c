package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.GroupShape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Adds to {@code auto} the all-reduces in which the innermost dimension's switch adds and
 * multicasts.
 *
 * @param efficiency the share of its rate that the switch then keeps
 * @param forced whether they are taken even where something else is quicker
 */
public record InSwitch(Algorithm automatic, double efficiency, boolean forced)
    implements Algorithm {
  /** Two members would each send more than they do without the switch. */
  public static final int LEAST_PLACES = 3;

  public static boolean isUsedBy(Schedule schedule) {
    return schedule.phases().stream().anyMatch(phase -> phase.exchange() instanceof SwitchExchange);
  }

  @Override
  public String description() {
    return automatic.description();
  }

  @Override
  public Algorithm with(Hierarchy hierarchy) {
    return new InSwitch(automatic.with(hierarchy), efficiency, forced);
  }

  @Override
  public Schedule schedule(CollectiveKind kind, GroupShape group, int root) {
    return candidates(kind, group, root, 0).get(0);
  }

  @Override
  public List<Schedule> candidates(CollectiveKind kind, GroupShape group, int root, long bytes) {
    List<Schedule> plain = automatic.candidates(kind, group, root, bytes);
    if (kind != CollectiveKind.ALL_REDUCE
        || group.members() == 1
        || !group.courses().get(0).equals(new GroupShape.Course(0, Dimension.Wiring.SWITCH))
        || group.axes().get(0) < LEAST_PLACES) {
      return plain;
    }
    Stream<Schedule> reduced =
        automatic.with(Hierarchy.FOUR_PHASE).candidates(kind, group, root, bytes).stream()
            .map(schedule -> inSwitch(schedule, group.axes().get(0), efficiency));
    return (forced ? reduced : Stream.concat(plain.stream(), reduced)).distinct().toList();
  }

  /**
   * A member's link carries the whole buffer one way and its own share the other, and then the
   * reverse.
   */
  static Schedule inSwitch(Schedule schedule, int places, double efficiency) {
    double load = (places + 1.0) / (2 * (places - 1)) / efficiency;
    var phases = new ArrayList<>(schedule.phases());
    int last = phases.size() - 1;
    for (int index : new int[] {0, last}) {
      phases.set(
          index,
          new Phase(
              new SwitchExchange(DirectExchange.of(places, index == 0, index == last), load),
              1,
              1));
    }
    return new Schedule("nvls", schedule.kind(), schedule.members(), schedule.root(), phases);
  }
}
