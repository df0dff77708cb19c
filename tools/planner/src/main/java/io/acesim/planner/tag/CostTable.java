package io.acesim.planner.tag;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.QueueOrder;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.input.Origin;
import io.acesim.core.rate.Demands;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.flow.ChipModel;
import io.acesim.simulator.flow.CollectiveCost;
import io.acesim.simulator.flow.FlowStopwatch;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Membership;
import io.acesim.simulator.placement.Steps;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * What kernels and transfers cost alone on one machine, as the flow fidelity finds it. Transfers
 * are timed at a few sizes, once each, and interpolated between them. One thread only.
 */
final class CostTable {
  private static final long SMALLEST_BYTES = 1 << 14;
  private static final int SIZE_RATIO = 16;

  /**
   * One transfer alone.
   *
   * @param psPerByte its pace; whatever else of {@code soloPs} there is follows as a drain
   */
  @SuppressWarnings("ArrayRecordComponent") // Its arrays are only read, and never compared.
  record Price(
      Route route, long bytes, double soloPs, double psPerByte, Demands links, int[] heldUnits) {}

  /** A transfer of one size, and the compute units that it holds on each member. */
  @SuppressWarnings("ArrayRecordComponent") // Its arrays are only read, and never compared.
  private record Timing(double soloPs, int[] heldUnits) {}

  /** Kernels that run back to back on one kind of chip. */
  static final class Kernels {
    private record Repeated(KernelPlan plan, long count) {}

    private final List<Repeated> plans = new ArrayList<>();
    private final ChipModel model;
    private double[] psByHeldUnits = {};

    private Kernels(ChipModel model, List<Work> works) {
      this.model = model;
      works.forEach(work -> add(work, 1));
    }

    double soloPs() {
      return ps(0);
    }

    /** Their time while transfers hold so many units, which can cost a whole wave of tiles. */
    double ps(int heldUnits) {
      if (heldUnits >= psByHeldUnits.length) {
        psByHeldUnits = Arrays.copyOf(psByHeldUnits, heldUnits + 1);
      }
      if (psByHeldUnits[heldUnits] == 0) {
        int units = Math.max(1, model.planner().usableUnits() - heldUnits);
        for (Repeated each : plans) {
          psByHeldUnits[heldUnits] += each.count() * each.plan().timePs(1, units);
        }
      }
      return psByHeldUnits[heldUnits];
    }

    private void add(Work work, long count) {
      if (work instanceof Work.Loop loop) {
        loop.body().forEach(op -> add(op.work(), count * loop.count()));
      } else if (work instanceof Work.Compute compute) {
        plans.add(new Repeated(model.planner().plan(compute.kernel()), count));
      }
    }
  }

  /** Sends that agree in all this take the same time, whichever ranks they join. */
  private record Likeness(List<Object> route, long bytes) {}

  /** One kind of transfer among some ranks. */
  final class Route {
    final List<Integer> ranks;
    final int queue;
    final boolean newestFirst;
    private final LongFunction<Work> work;
    private final List<Object> likeness;
    private final Map<Long, Price> measured = new HashMap<>();

    private Route(List<Integer> ranks, int sender, LongFunction<Work> work, List<Object> likeness) {
      this.ranks = ranks;
      this.work = work;
      this.likeness = likeness;
      queue = queues.computeIfAbsent(List.of(ranks, sender), unused -> queues.size());
      newestFirst = sender < 0 && policy.order() == QueueOrder.LIFO;
    }

    Price price(long bytes) {
      long lowBytes = SMALLEST_BYTES;
      while (lowBytes * SIZE_RATIO < bytes) {
        lowBytes *= SIZE_RATIO;
      }
      Price low = measured.computeIfAbsent(lowBytes, this::measure);
      Price high = measured.computeIfAbsent(lowBytes * SIZE_RATIO, this::measure);
      double slope =
          Math.max(high.psPerByte(), (high.soloPs() - low.soloPs()) / (high.bytes() - lowBytes));
      double soloPs = Math.max(slope * bytes, low.soloPs() + slope * (bytes - lowBytes));
      return new Price(this, bytes, soloPs, slope, high.links(), high.heldUnits());
    }

    private Price measure(long bytes) {
      var op =
          new Op(
              "price",
              work.apply(bytes),
              new Scope.Listed(ranks),
              List.of(),
              0,
              1,
              0,
              Origin.named("price"));
      var steps = new Steps(new Graph(List.of(op), false, List.of()));
      Execution execution =
          new Membership(steps, machine, policy, stopwatch)
              .groups()
              .iterator()
              .next()
              .execution(Group.Use.of(steps.all().get(0)));
      var links = new Demands();
      double payloadShare =
          execution.design(machine.chipOf(ranks.get(0))).control().wire().payloadShare();
      for (int member = 0; member < ranks.size(); member++) {
        execution
            .footprint()
            .charges(member)
            .forEach(charge -> links.add(charge.link(), charge.psPerByte() / payloadShare));
      }
      double busiestPs =
          IntStream.range(0, links.size()).mapToDouble(links::amount).max().orElse(0);
      Timing timing =
          timings.computeIfAbsent(new Likeness(likeness, bytes), unused -> time(execution, bytes));
      return new Price(this, bytes, timing.soloPs(), busiestPs, links, timing.heldUnits());
    }

    private Timing time(Execution execution, long bytes) {
      List<CollectiveCost.Seat> seats =
          IntStream.range(0, ranks.size())
              .mapToObj(
                  member -> new CollectiveCost.Seat(execution, member, modelOf(ranks.get(member))))
              .toList();
      var cost =
          new CollectiveCost(seats, bytes, DataType.FP16, policy, machine, /* launchShare= */ 1);
      int[] held = new int[ranks.size()];
      Arrays.setAll(
          held,
          member ->
              machine.chipOf(ranks.get(member)).endpoint().reservedUnits() > 0
                  ? 0
                  : cost.endpointCost(member).units());
      return new Timing(cost.soloPs(), held);
    }
  }

  private final Machine machine;
  private final CollectivePolicy policy;
  private final FlowStopwatch stopwatch;
  private final List<ChipModel> models;
  private final Map<List<Object>, Integer> queues = new HashMap<>();
  private final Map<Likeness, Timing> timings = new HashMap<>();
  private final Map<List<Object>, Route> collectives = new HashMap<>();
  private final Map<Long, Route> sends = new HashMap<>();

  CostTable(Machine machine, CollectivePolicy policy) {
    this.machine = machine;
    this.policy = policy;
    stopwatch = new FlowStopwatch(machine, policy);
    models = machine.classes().stream().map(each -> new ChipModel(each.chip())).toList();
  }

  Machine machine() {
    return machine;
  }

  /** Kernels, or loops of kernels in a chain, on a rank or any that is like it. */
  Kernels kernels(int rank, List<Work> works) {
    return new Kernels(modelOf(rank), works);
  }

  /** A collective without a root, among at least two ranks in ascending order. */
  Route collective(CollectiveKind kind, List<Integer> ranks) {
    return collectives.computeIfAbsent(
        List.of(kind, ranks),
        key ->
            new Route(
                ranks,
                -1,
                bytes -> new Work.Collective(kind, bytes, DataType.FP16, 0, Optional.empty()),
                key));
  }

  Route send(int from, int to) {
    return sends.computeIfAbsent(
        (long) from * machine.ranks() + to,
        unused -> {
          var likeness =
              new ArrayList<Object>(List.of(machine.classOf(from), machine.classOf(to), from < to));
          Fabric fabric = machine.fabric();
          fabric.route(
              from,
              to,
              false,
              link -> likeness.add(List.of(fabric.psPerByte(link), fabric.latencyPs(link))));
          return new Route(
              List.of(Math.min(from, to), Math.max(from, to)),
              from,
              bytes -> new Work.Send(bytes, from, to),
              likeness);
        });
  }

  boolean overlap() {
    return policy.overlap();
  }

  private ChipModel modelOf(int rank) {
    return models.get(machine.classOf(rank));
  }
}
