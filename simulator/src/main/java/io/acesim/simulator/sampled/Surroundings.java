package io.acesim.simulator.sampled;

import io.acesim.simulator.cycle.IsolatedRun;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Tally;
import java.util.List;

/**
 * A rank in a window, with the units held and the collectives that run there again and again.
 *
 * @param keys the scenario's, which describe the machine and its collectives
 */
record Surroundings(
    Object keys,
    Steps steps,
    Placement placement,
    CollectivePolicy policy,
    int rank,
    int heldUnits,
    List<CollectiveLaunch> launches) {
  /** Collectives fill their queues for this long before anything is measured beside them. */
  static final long WARM_UP_PS = 2 * CycleWindow.FIRST_PS;

  Chip chip() {
    return placement.chip(rank);
  }

  double heapBytes() {
    return IsolatedRun.ranks(rank, launches).stream()
        .map(placement::chip)
        .mapToDouble(CycleWindow::heapBytes)
        .sum();
  }

  /** Copies that count their traffic apart from any other run's. */
  List<CollectiveLaunch> freshLaunches() {
    return launches.stream().map(each -> in(each.team(), each)).toList();
  }

  IsolatedRun atCycle(IsolatedRun.Watcher watcher) {
    Placement nominal = placement.on(placement.machine().nominal());
    return IsolatedRun.beside(nominal, policy, rank, heldUnits, freshLaunches(), watcher);
  }

  /** The same for like groups of any workload, such as those of two pipeline stages. */
  Object content() {
    return List.of(
        keys,
        placement.ranks() < placement.machine().ranks(),
        placement.machine().fabric().hasExceptions() ? placement.machineRank(rank) : 0,
        IsolatedRun.ranks(rank, launches).stream()
            .map(placement::chip)
            .map(
                chip ->
                    List.of(
                        KernelCase.content(chip),
                        chip.endpoints().reservedUnits(),
                        chip.endpoints().usesMemory()))
            .toList(),
        heldUnits,
        launches.stream().map(this::content).toList());
  }

  private Object content(CollectiveLaunch launch) {
    Team.Member first = launch.team().members().get(0);
    Execution execution = first.execution(launch.use());
    return List.of(
        launch.use(),
        launch.bytes(),
        launch.work().type(),
        launch.step().launchShare(),
        launch.schedule(),
        execution.via(),
        execution.name(),
        execution.footprint().works(),
        execution.footprint().busiest().psPerByte(),
        first.seat().group().ranks().stream()
            .map(each -> each - placement.machineRank(rank))
            .toList());
  }

  /** The same collective in another placement's team, from time 0. */
  static CollectiveLaunch in(Team team, CollectiveLaunch real) {
    return new CollectiveLaunch(
        team, real.step(), real.work(), real.bytes(), 0, 0, 0, new Tally(), real.piece());
  }
}
