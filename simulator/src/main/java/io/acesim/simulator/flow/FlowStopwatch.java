package io.acesim.simulator.flow;

import io.acesim.core.DataType;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Stopwatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Times candidates on {@linkplain Chip#nominal nominal} chips, so that flow's keys sway no choice.
 */
public final class FlowStopwatch implements Stopwatch {
  private final Machine machine;
  private final CollectivePolicy policy;
  private final Map<Integer, ChipModel> modelsByClass = new HashMap<>();

  public FlowStopwatch(Machine machine, CollectivePolicy policy) {
    this.machine = machine.nominal();
    this.policy = policy;
  }

  @Override
  public double soloPs(Group group, Execution execution, long bytes, double limitPs) {
    Footprint footprint = execution.footprint();
    if (footprint.busiest().psPerByte() * bytes >= limitPs) {
      return Double.POSITIVE_INFINITY;
    }
    var seats = new ArrayList<CollectiveCost.Seat>();
    var classes = new BitSet();
    for (int member = 0; member < group.ranks().size(); member++) {
      int rank = group.ranks().get(member);
      if (footprint.works().size() == 1 && classes.get(machine.classOf(rank))) {
        continue;
      }
      classes.set(machine.classOf(rank));
      Chip chip = machine.chipOf(rank);
      if (execution.shortfall(chip, member, policy.chunkBytes()).isPresent()) {
        return Double.POSITIVE_INFINITY;
      }
      seats.add(
          new CollectiveCost.Seat(
              execution,
              member,
              modelsByClass.computeIfAbsent(machine.classOf(rank), unused -> new ChipModel(chip))));
    }
    return new CollectiveCost(seats, bytes, DataType.FP16, policy, machine, /* launchShare= */ 1)
        .soloPs();
  }
}
