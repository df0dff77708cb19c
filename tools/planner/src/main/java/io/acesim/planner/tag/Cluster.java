package io.acesim.planner.tag;

import io.acesim.core.input.Field;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.scenario.DeviceGroups;
import io.acesim.simulator.scenario.Resolved;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A machine as groups of like devices: one for each of its classes of rank. One thread only. */
final class Cluster {
  /** With more groups than this, only some of their subsets are tried. */
  private static final int EVERY_SUBSET_UP_TO = 4;

  /** Like devices, in ascending order. */
  record DeviceGroup(String name, List<Integer> devices, long memoryBytes) {}

  private final CostTable prices;
  private final List<DeviceGroup> groups = new ArrayList<>();
  private final int[] groupOf;
  private final Map<Long, List<Integer>> devicesBySubset = new HashMap<>();

  Cluster(Scenario scenario) {
    Resolved resolved = ScenarioAccess.resolve(scenario);
    Field root = resolved.root();
    Machine machine = resolved.machine();
    prices = new CostTable(machine, resolved.policy(machine));
    List<String> names = DeviceGroups.names(root.get("machine"));
    for (Machine.RankClass like : prices.machine().classes()) {
      List<Integer> devices = like.ranks().stream().boxed().toList();
      String name = names.isEmpty() ? "like rank " + devices.get(0) : names.get(groups.size());
      groups.add(new DeviceGroup(name, devices, like.chip().hbm().capacityBytes()));
    }
    groupOf = IntStream.range(0, prices.machine().ranks()).map(prices.machine()::classOf).toArray();
  }

  CostTable prices() {
    return prices;
  }

  List<DeviceGroup> groups() {
    return groups;
  }

  int devices() {
    return groupOf.length;
  }

  int groupOf(int device) {
    return groupOf[device];
  }

  long memoryBytes(int device) {
    return groups.get(groupOf[device]).memoryBytes();
  }

  /** The subset that holds every group. */
  long everything() {
    return -1L >>> (Long.SIZE - groups.size());
  }

  List<Integer> devicesOf(long subset) {
    return devicesBySubset.computeIfAbsent(
        subset,
        unused ->
            IntStream.range(0, devices())
                .filter(device -> (subset >> groupOf[device] & 1) == 1)
                .boxed()
                .toList());
  }

  /**
   * Every mode on every subset. Of many groups, the subsets are each group, all but each, and the
   * fastest few.
   *
   * @param speeds of one device of each group
   */
  List<Action> actions(double[] speeds) {
    var subsets = new LinkedHashSet<>(List.of(everything()));
    if (groups.size() <= EVERY_SUBSET_UP_TO) {
      LongStream.range(1, everything()).forEach(subsets::add);
    } else {
      long fastest = 0;
      for (int group :
          IntStream.range(0, groups.size())
              .boxed()
              .sorted(Comparator.comparingDouble(each -> -speeds[each]))
              .toList()) {
        fastest |= 1L << group;
        subsets.addAll(List.of(1L << group, everything() & ~(1L << group), fastest));
      }
    }
    var actions = new ArrayList<Action>();
    for (long subset : subsets) {
      // On one device the modes do not differ.
      List<Mode> modes =
          devicesOf(subset).size() == 1 ? List.of(Mode.ALL_REDUCE) : List.of(Mode.values());
      modes.forEach(mode -> actions.add(new Action(subset, mode)));
    }
    return actions;
  }
}
