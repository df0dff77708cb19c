package io.acesim.simulator.sampled;

import io.acesim.simulator.cycle.IsolatedRun;
import io.acesim.simulator.cycle.collective.CycleCollectives;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The situations that a scenario's runs have met, and their windows. */
final class Situations {
  /** A window whose collectives do not fold has a chip for each member, but no more than this. */
  static final int MOST_CHIPS = 32;

  /** Windows run at clocks this far apart, so that runs whose clocks differ can share them. */
  private static final double CLOCK_STEP = 0.85;

  /** Beside other work, one collective stands for those within this factor of its size. */
  private static final double SIZE_STEP = 4;

  /** Collectives that take the same time, and the one that stands for them beside other work. */
  final class Transfer {
    private final CollectiveLaunch launch;
    private final Transfer representative;
    private Optional<CollectiveWindow> window = Optional.empty();

    private Transfer(CollectiveLaunch launch) {
      this.launch = launch;
      Execution execution = launch.team().members().get(0).execution(launch.use());
      double linkPs = execution.footprint().busiest().psPerByte() * launch.bytes();
      double length = Math.min(1, linkPs / CollectiveWindow.LENGTH_PS);
      representative =
          representatives.computeIfAbsent(
              List.of(
                  launch.team().index(),
                  execution.footprint(),
                  execution.design(standard.chip(firstRank())),
                  launch.work().type(),
                  Math.ceil(Math.log(length) / Math.log(SIZE_STEP))),
              unused -> this);
    }

    /** How many times as fast it is alone at cycle as at flow; 1 until that is known. */
    double speed() {
      return window
          .flatMap(CollectiveWindow::speed)
          .orElseGet(() -> representative == this ? 1 : representative.speed());
    }

    private int firstRank() {
      return launch.team().members().get(0).rank();
    }

    private Optional<CollectiveWindow> window() {
      if (window.isEmpty()) {
        window =
            surroundings(standard, firstRank(), 0, List.of(this))
                .map(each -> shared(CollectiveWindow.class, new CollectiveWindow(each)));
      }
      return window;
    }

    private String name() {
      return launch.step().kind()
          + " "
          + launch.team().members().get(0).execution(launch.use()).name();
    }
  }

  private record Order(int team, int step, int piece, long bytes) {}

  /** {@code rank} is negative where no group tells one rank from another. */
  private record Key(int rank, List<LoneKernel> kernels, int heldUnits, List<Transfer> company) {}

  private final Object keys;
  private final Steps steps;
  private final CollectivePolicy policy;
  private final Placement standard;
  private final Supplier<Placement> unfolding;
  private final KernelCatalog kernels;
  private final Map<Order, Optional<Transfer>> byOrder = new HashMap<>();
  private final Map<List<Object>, Transfer> transfers = new HashMap<>();
  private final Map<List<Object>, Transfer> representatives = new HashMap<>();
  private final Map<Object, CycleWindow<?>> windows = new HashMap<>();
  private final Map<Key, Situation> situations = new LinkedHashMap<>();
  private Optional<Placement> unfolded = Optional.empty();

  /**
   * Starts with none.
   *
   * @param keys the scenario's, which describe the machine and its collectives
   * @param unfolding gives the placement with every rank
   */
  Situations(
      Object keys,
      Steps steps,
      Placement placement,
      CollectivePolicy policy,
      Supplier<Placement> unfolding) {
    this.keys = keys;
    this.steps = steps;
    this.policy = policy;
    this.unfolding = unfolding;
    List<Chip> chips =
        placement.machine().classes().stream().map(each -> standard(each.chip())).toList();
    standard = placement.on(placement.machine().with(chips));
    kernels = new KernelCatalog(steps, standard, placement);
  }

  private static Chip standard(Chip chip) {
    Chip top = chip.ungoverned();
    double topHz = top.compute().clockHz();
    double below = Math.rint(Math.log(chip.compute().clockHz() / topHz) / Math.log(CLOCK_STEP));
    return top.at(topHz * Math.pow(CLOCK_STEP, below));
  }

  /** In the order that they were first met. */
  Collection<Situation> all() {
    return situations.values();
  }

  LoneKernel of(KernelLaunch launch) {
    return kernels.of(launch);
  }

  /** Empty if it sends nothing. */
  Optional<Transfer> of(CollectiveLaunch launch) {
    return byOrder.computeIfAbsent(
        new Order(launch.team().index(), launch.step().index(), launch.piece(), launch.bytes()),
        order ->
            CollectiveWindow.sentBytes(launch) == 0
                ? Optional.empty()
                : Optional.of(
                    transfers.computeIfAbsent(
                        List.of(
                            order.team(),
                            launch.use(),
                            launch.work().type(),
                            launch.step().launchShare()),
                        unused -> new Transfer(launch))));
  }

  /** Something must be running. */
  Situation of(int rank, List<LoneKernel> running, int heldUnits, List<Transfer> company) {
    boolean lone = running.isEmpty() && company.size() == 1;
    var key =
        new Key(
            lone || company.isEmpty() ? -1 : rank,
            running,
            running.isEmpty() ? 0 : heldUnits,
            lone ? company : company.stream().map(each -> each.representative).toList());
    return situations.computeIfAbsent(key, unused -> create(rank, key));
  }

  private Situation create(int rank, Key key) {
    Chip chip = standard.chip(rank);
    boolean partitioned = chip.endpoints().usesMemory() && chip.hbm().unreservedShare() < 1;
    boolean lone =
        key.kernels().size() + key.company().size() == 1
            && (key.kernels().isEmpty() || (key.heldUnits() == 0 && !partitioned));
    List<CollectiveWindow> company =
        key.company().stream().flatMap(each -> each.window().stream()).toList();
    boolean possible = key.kernels().size() <= 1 && company.size() == key.company().size();
    Optional<LoneKernel> kernel = key.kernels().stream().findFirst();
    Optional<Situation.Joint> joint = Optional.empty();
    if (possible && !lone) {
      Placement clocked = kernel.map(each -> each.placement).orElse(standard);
      joint =
          surroundings(clocked, rank, key.heldUnits(), key.company())
              .map(around -> new Situation.Joint(window(kernel, around, company), around));
    }
    var situation =
        new Situation(
            name(key, partitioned),
            key.kernels(),
            company,
            joint,
            possible && (lone || joint.isPresent()));
    situation.update();
    return situation;
  }

  private ChipWindow window(
      Optional<LoneKernel> kernel, Surroundings around, List<CollectiveWindow> company) {
    return shared(
        ChipWindow.class,
        new ChipWindow(
            kernel.map(
                each ->
                    KernelCase.of(
                        around.chip(),
                        each.launch,
                        each.alone.historyBeside(
                            company.stream().mapToDouble(CollectiveWindow::readBytesPerPs).sum(),
                            company.stream()
                                .mapToDouble(CollectiveWindow::writeBytesPerPs)
                                .sum()))),
            Optional.of(around),
            company.stream().mapToDouble(CollectiveWindow::cpuSecondsPerPs).sum()));
  }

  private <W extends CycleWindow<?>> W shared(Class<W> type, W window) {
    return type.cast(windows.computeIfAbsent(window.content(), unused -> window));
  }

  /** Empty if it would need too many chips, or lanes that only the run's own placement has. */
  private Optional<Surroundings> surroundings(
      Placement clocked, int rank, int heldUnits, List<Transfer> company) {
    List<CollectiveLaunch> launches = company.stream().map(each -> each.launch).toList();
    Placement placement = clocked;
    int own = rank;
    if (clocked.ranks() < clocked.machine().ranks()
        && !launches.stream().allMatch(CycleCollectives::canFold)) {
      if (launches.stream().anyMatch(each -> each.piece() != Group.Use.WHOLE)) {
        return Optional.empty();
      }
      unfolded = unfolded.or(() -> Optional.of(unfolding.get()));
      Placement every = unfolded.orElseThrow().on(clocked.machine());
      int machineRank = clocked.machineRank(rank);
      launches =
          launches.stream()
              .map(each -> Surroundings.in(every.team(each.step(), machineRank), each))
              .toList();
      placement = every;
      own = machineRank;
    }
    return IsolatedRun.ranks(own, launches).size() > MOST_CHIPS
        ? Optional.empty()
        : Optional.of(new Surroundings(keys, steps, placement, policy, own, heldUnits, launches));
  }

  private static String name(Key key, boolean partitioned) {
    var parts = new ArrayList<String>();
    key.kernels().forEach(each -> parts.add(each.launch.step().name()));
    key.company().forEach(each -> parts.add(each.name()));
    String name = parts.get(0);
    if (key.kernels().isEmpty()) {
      name = key.company().get(0).launch.step().name() + " (" + name + ")";
    }
    if (parts.size() > 1) {
      return parts.stream().skip(1).collect(Collectors.joining(" and ", name + " beside ", ""));
    } else if (key.heldUnits() > 0) {
      return name + " with " + key.heldUnits() + " units held";
    }
    return partitioned && !key.kernels().isEmpty() ? name + " on its share of HBM" : name;
  }
}
