package io.acesim.planner.parallelism;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.Time;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.graph.ModelFacts;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.passes.Precision;
import io.acesim.workloads.passes.Segment;
import io.acesim.workloads.passes.StageWeights;
import io.acesim.workloads.pipeline.ExpertOverlap;
import io.acesim.workloads.pipeline.PipelineSchedule;
import io.acesim.workloads.transformer.StepOutline;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Finds a layout's memory, and estimates its time, a thousand times faster than a simulation. Safe
 * to use from many threads.
 */
final class Estimator {
  /** Of a layer's communication, what stays exposed when two passes run together; assumed. */
  private static final double EXPOSED_IN_PAIRS = 0.3;

  /** What the gradients' norm and Adam move through HBM for each parameter. */
  private static final double UPDATE_BYTES = 38;

  /** Longer pipelines are replayed in part, and the rest of their passes added at their cost. */
  private static final int MOST_PASSES = 1 << 16;

  private static final List<Boolean> DENSE_AND_EXPERT = List.of(false, true);

  private final LayoutSpace space;
  private final Machine machine;
  private final CollectiveTimes collectives;
  private final BlockTimes blocks;

  /** A step's time as more and more is counted: kernels, their communication, stages, replicas. */
  private record Times(
      double localPs, double busyPs, double pipelinePs, double wholePs, double leastPs) {}

  Estimator(LayoutSpace space, Resolved scenario) {
    this.space = space;
    machine = scenario.machine();
    collectives = new CollectiveTimes(machine, scenario.policy(machine));
    blocks = new BlockTimes(scenario.root().get("workload"), machine, collectives);
  }

  /**
   * @throws io.acesim.core.InputException if the layout cannot run, whatever memory there is
   */
  LayoutEstimate of(ParallelLayout layout) {
    List<StepOutline> steps = space.job().outlines(space.keys(layout));
    List<Times> times = steps.stream().map(this::times).toList();
    ToDoubleFunction<ToDoubleFunction<Times>> sum =
        part ->
            IntStream.range(0, steps.size())
                .mapToDouble(i -> steps.get(i).repeats() * part.applyAsDouble(times.get(i)))
                .sum();
    double wholePs = sum.applyAsDouble(Times::wholePs);
    return new LayoutEstimate(
        layout,
        Time.seconds(wholePs),
        Time.seconds(times.get(0).leastPs()),
        steps.stream().mapToDouble(this::memoryShare).max().orElseThrow(),
        (long)
            Math.ceil(
                steps.stream()
                    .flatMap(step -> step.memory().stream())
                    .mapToDouble(ModelFacts.Memory::total)
                    .max()
                    .orElseThrow()),
        List.of(
            sum.applyAsDouble(each -> each.busyPs() - each.localPs()) / wholePs,
            sum.applyAsDouble(each -> each.pipelinePs() - each.busyPs()) / wholePs,
            sum.applyAsDouble(each -> each.wholePs() - each.pipelinePs()) / wholePs));
  }

  private double memoryShare(StepOutline step) {
    return IntStream.range(0, step.mesh().pp())
        .mapToDouble(
            stage ->
                step.memory().get(stage).total()
                    / (double) machine.leastMemoryBytes(stage, step.mesh().pp()))
        .max()
        .orElseThrow();
  }

  private Times times(StepOutline step) {
    Mesh mesh = step.mesh();
    PipelineSchedule schedule = step.pipeline().schedule();
    boolean paired = schedule instanceof ExpertOverlap;
    int unit = 2 * schedule.group() * mesh.pp();
    int replayed =
        schedule.copies() > 1 && space.job().trains()
            ? step.microBatches()
            : Math.min(
                step.microBatches(), unit * Math.max(2, MOST_PASSES / step.chunks().size() / unit));
    double stretch = (double) step.microBatches() / replayed;
    var replay = new PipelineReplay(schedule, mesh.pp(), replayed, space.job().trains());
    double sendPs =
        mesh.pp() == 1
            ? 0
            : betweenStages(CollectiveKind.BROADCAST, (double) step.sendBytes(), mesh);
    double sendingPs = sendPs * (step.pipeline().overlaps() ? BlockTimes.CONTENTION : 1);
    double[][] passPs =
        byPhaseAndChunk(
            step,
            sendingPs,
            (segment, phase) -> {
              BlockTimes.Pass pass = blocks.of(segment.block(), phase);
              double ps =
                  pass.localPs() + (paired ? EXPOSED_IN_PAIRS : 1) * (pass.ps() - pass.localPs());
              double besidePs = shardsPs(step, segment, phase);
              return step.replicas().overlaps()
                  ? Math.max(ps, besidePs) + BlockTimes.CONTENTION * Math.min(ps, besidePs)
                  : ps + besidePs;
            });
    double[][] localPs =
        byPhaseAndChunk(step, 0, (each, phase) -> blocks.of(each.block(), phase).localPs());
    double[][] leastPs =
        byPhaseAndChunk(step, 0, (each, phase) -> blocks.of(each.block(), phase).leastPs());
    double[] busyPs = replay.busyPs(passPs);
    double[] endsPs = replay.endsPs(passPs, sendPs);
    double pipelinePs = 0;
    double wholePs = 0;
    for (int stage = 0; stage < endsPs.length; stage++) {
      double endPs = endsPs[stage] + (stretch - 1) * most(busyPs);
      pipelinePs = Math.max(pipelinePs, endPs);
      wholePs = Math.max(wholePs, endPs + updatePs(step, stage, busyPs[stage] / replayed));
    }
    // Paired passes may run in either order, so only their sum is certain.
    double boundPs =
        Math.max(
            stretch * most(replay.busyPs(leastPs)), paired ? 0 : most(replay.endsPs(leastPs, 0)));
    double hostPs = (double) step.hostPs();
    return new Times(
        hostPs + stretch * most(replay.busyPs(localPs)),
        hostPs + stretch * most(busyPs),
        hostPs + pipelinePs,
        hostPs + wholePs,
        boundPs);
  }

  private static double[][] byPhaseAndChunk(
      StepOutline step, double extraPs, ToDoubleBiFunction<Segment, StepPhase> blockPs) {
    double[][] ps = new double[PipelineReplay.PHASES.size()][step.chunks().size()];
    for (int index = 0; index < ps.length; index++) {
      StepPhase phase = PipelineReplay.PHASES.get(index);
      for (int chunk = 0; chunk < step.chunks().size(); chunk++) {
        ps[index][chunk] = phase == StepPhase.WEIGHT_GRADIENT ? 0 : extraPs;
        for (Segment segment : step.chunks().get(chunk)) {
          ps[index][chunk] += segment.count() * blockPs.applyAsDouble(segment, phase);
        }
      }
    }
    return ps;
  }

  /** What ZeRO 2 and 3 exchange in every pass through a block. */
  private double shardsPs(StepOutline step, Segment segment, StepPhase phase) {
    int zero = step.replicas().zero();
    boolean splits = step.pipeline().schedule().splitsBackward();
    boolean gathers = zero == 3 && phase != StepPhase.WEIGHT_GRADIENT;
    boolean scatters =
        zero >= 2 && phase == (splits ? StepPhase.WEIGHT_GRADIENT : StepPhase.BACKWARD);
    if (!gathers && !scatters) {
      return 0;
    }
    var block = new StageWeights(List.of(segment.times(1)), step.mesh());
    Precision types = step.precision();
    return (gathers ? amongReplicas(CollectiveKind.ALL_GATHER, block, types.products()) : 0)
        + (scatters ? amongReplicas(CollectiveKind.REDUCE_SCATTER, block, types.gradients()) : 0);
  }

  /** What a stage adds once a step: its update, and the exchanges that its passes do not hide. */
  private double updatePs(StepOutline step, int stage, double microBatchPs) {
    if (!space.job().trains()) {
      return 0;
    }
    Mesh mesh = step.mesh();
    StageWeights weights = step.weights().get(stage);
    Precision types = step.precision();
    PipelineSchedule schedule = step.pipeline().schedule();
    int zero = step.replicas().zero();
    double sharedBytes = (double) weights.share(zero > 0) * types.gradients().bytes();
    double gradientsPs =
        collectives.ps(
                CollectiveKind.ALL_REDUCE, sharedBytes, mesh.groups(0, MeshAxis.SHARD_COPIES))
            + (zero >= 2
                ? 0
                : amongReplicas(
                    zero == 0 ? CollectiveKind.ALL_REDUCE : CollectiveKind.REDUCE_SCATTER,
                    weights,
                    types.gradients()));
    double gatherPs =
        zero == 1 || zero == 2
            ? amongReplicas(CollectiveKind.ALL_GATHER, weights, types.tensors())
            : 0;
    int layers = Math.max(1, space.job().layers() / mesh.pp());
    // The first forward passes through the stage's chunks, and the last backward ones, hide these.
    double hidingPs =
        step.replicas().overlaps()
            ? microBatchPs * (1 + (schedule.chunks() - 1.0) * schedule.group()) / schedule.chunks()
            : 0;
    return exposedPs(gatherPs, hidingPs / 3, layers)
        + exposedPs(gradientsPs, 2 * hidingPs / 3, layers)
        + (schedule.copies() > 1 ? betweenStages(CollectiveKind.ALL_REDUCE, sharedBytes, mesh) : 0)
        + Time.PS_PER_SECOND
            * UPDATE_BYTES
            * (double) weights.share(zero > 0)
            / machine.chipOf(0).hbm().peakBytesPerSecond();
  }

  /** One layer's part is never hidden. */
  private static double exposedPs(double ps, double hidingPs, int layers) {
    double exposedPs = Math.max(ps / layers, ps - hidingPs);
    return exposedPs + BlockTimes.CONTENTION * (ps - exposedPs);
  }

  private double amongReplicas(CollectiveKind kind, StageWeights weights, DataType type) {
    double ps = 0;
    for (boolean expert : DENSE_AND_EXPERT) {
      double bytes = (double) weights.elements(expert) * type.exactBytes();
      ps += collectives.ps(kind, bytes, weights.mesh().groups(0, MeshAxis.data(expert)));
    }
    return ps;
  }

  /** At the middle of the pipeline, where the most distant neighbours meet. */
  private double betweenStages(CollectiveKind kind, double bytes, Mesh mesh) {
    return collectives.ps(kind, bytes, new Scope.Strided(2, mesh.firstRank(mesh.pp() / 2)));
  }

  private static double most(double[] values) {
    return Arrays.stream(values).max().orElseThrow();
  }
}
