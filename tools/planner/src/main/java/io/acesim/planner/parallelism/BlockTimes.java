package io.acesim.planner.parallelism;

import io.acesim.core.Division;
import io.acesim.core.Time;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Field;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.KernelPlanner;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.passes.Block;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Estimates a pass through one block, from its operations' times alone and their dependencies. Safe
 * to use from many threads.
 */
final class BlockTimes {
  /** What kernels lose of the time in which communication runs beside them; assumed. */
  static final double CONTENTION = 0.15;

  /**
   * @param ps the whole pass
   * @param localPs the same if communication took no time
   * @param leastPs its matrix work at the fastest chip's peak, which no run can beat
   */
  record Pass(double ps, double localPs, double leastPs) {}

  private record Queue(String stream, Scope scope) {}

  private final Field workload;
  private final CollectiveTimes collectives;
  private final List<KernelPlanner> chips;

  /** By identity, which spares hashing whole programs. */
  private final Map<TensorProgram, Pass> passes =
      Collections.synchronizedMap(new IdentityHashMap<>());

  BlockTimes(Field workload, Machine machine, CollectiveTimes collectives) {
    this.workload = workload;
    this.collectives = collectives;
    chips = machine.classes().stream().map(each -> new KernelPlanner(each.chip())).toList();
  }

  Pass of(Block block, StepPhase phase) {
    TensorProgram program =
        switch (phase) {
          case FORWARD -> block.forward();
          case BACKWARD -> block.backward();
          default -> block.weightGradient();
        };
    Pass pass = passes.get(program);
    if (pass == null) {
      pass = time(Lowering.toOps(program, workload));
      passes.put(program, pass);
    }
    return pass;
  }

  private Pass time(List<Op> ops) {
    double localPs = endPs(ops, op -> op.work() instanceof Work.Collective ? 0 : chunkPs(op));
    double wholePs = endPs(ops, this::chunkPs);
    double communicationPs =
        ops.stream()
            .filter(op -> op.work() instanceof Work.Collective)
            .mapToDouble(op -> op.chunks() * chunkPs(op))
            .sum();
    return new Pass(
        wholePs + CONTENTION * Math.max(0, localPs + communicationPs - wholePs),
        localPs,
        ops.stream().filter(op -> op.scope().includes(0)).mapToDouble(this::leastPs).sum());
  }

  /** Each stream and each group runs its operations in order, a chunk at a time. */
  private static double endPs(List<Op> ops, ToDoubleFunction<Op> chunkPs) {
    var ends = new HashMap<String, double[]>();
    var free = new HashMap<Queue, Double>();
    for (Op op : ops) {
      var queue =
          new Queue(
              op.work() instanceof Work.Compute compute
                  ? compute.stream()
                  : op.work() instanceof Work.Collective ? "" : op.id(),
              op.scope());
      double eachPs = chunkPs.applyAsDouble(op);
      double nowPs = free.getOrDefault(queue, 0.0);
      double[] own = new double[op.chunks()];
      for (int chunk = 0; chunk < own.length; chunk++) {
        for (Dependency on : op.after()) {
          double[] theirs = ends.get(on.id());
          if (theirs != null) {
            long needed =
                on.kind() == Dependency.Kind.EACH_CHUNK
                    ? Division.ceil((chunk + 1L) * theirs.length, own.length)
                    : theirs.length;
            nowPs = Math.max(nowPs, theirs[(int) needed - 1]);
          }
        }
        nowPs += eachPs;
        own[chunk] = nowPs;
      }
      ends.put(op.id(), own);
      free.put(queue, nowPs);
    }
    return free.values().stream().reduce(0.0, Math::max);
  }

  private double chunkPs(Op op) {
    if (op.work() instanceof Work.Collective collective) {
      return collectives.ps(collective, (double) collective.bytes() / op.chunks(), op.scope());
    } else if (op.work() instanceof Work.Compute compute) {
      return kernelPs(op, compute);
    }
    return op.work() instanceof Work.Delay delay ? (double) delay.durationPs() : 0;
  }

  /** On the slowest kind of chip. */
  private synchronized double kernelPs(Op op, Work.Compute compute) {
    var step = new Step(0, op.id(), compute, "", 0, 0, op.chunks(), op.launch(), 0, 1, List.of());
    var launch = new KernelLaunch(0, step, compute, 0, 0);
    return chips.stream()
        .mapToDouble(chip -> chip.plan(launch, 0).timePs(1, Math.max(1, chip.usableUnits())))
        .max()
        .orElseThrow();
  }

  private double leastPs(Op op) {
    if (!(op.work() instanceof Work.Compute compute
        && (compute.kernel() instanceof Kernel.Gemm
            || compute.kernel() instanceof Kernel.Attention))) {
      return 0;
    }
    Kernel kernel = compute.kernel();
    double flopsPerSecond = 0;
    for (KernelPlanner planner : chips) {
      ComputeConfig units = planner.chip().compute();
      double peak =
          units.units()
              * planner.chip().power().topHz()
              * units.matrix().flopsPerCycle(kernel.matrixType().orElseThrow());
      flopsPerSecond =
          Math.max(
              flopsPerSecond,
              peak * (kernel instanceof Kernel.Gemm ? units.matrix().efficiency() : 1));
    }
    return Time.PS_PER_SECOND * kernel.flops() / flopsPerSecond;
  }
}
