package io.acesim.simulator.replay;

import io.acesim.core.compute.Kernel;
import io.acesim.core.extension.Context;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.TracedAlgorithm;
import io.acesim.workloads.graph.TracedKernel;
import io.acesim.workloads.graph.TracedRun;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A trace's graph, with its kernels timed and its libraries chosen for the machine that runs it.
 */
public final class Retiming {
  /** Below this share of the step, communication of fixed length cannot sway a comparison. */
  private static final double NEGLIGIBLE = 0.05;

  private final TracedRun run;
  private final Machine machine;
  private final Optional<RecordingChip> recorder;

  /** For each of the machine's classes of chip; empty where the recorded times hold. */
  private final List<Optional<KernelScale>> scales;

  private final List<String> endpointNames;
  private final boolean runsNccl;
  private final Graph graph;

  /** These are summed over ranks. */
  private double byShapePs;

  private double byClassPs;
  private double keptPs;
  private double unsizedPs;
  private boolean hasHostGaps;

  private Retiming(
      Graph recorded, TracedRun run, Machine machine, boolean nominal, Context context) {
    this.run = run;
    this.machine = machine;
    recorder = RecordingChip.of(run, machine.chipOf(0), context);
    scales =
        machine.classes().stream()
            .map(
                each ->
                    recorder
                        .map(
                            own ->
                                new KernelScale(
                                    nominal ? own.chip().nominal() : own.chip(), each.chip()))
                        .filter(KernelScale::changesTimes))
            .toList();
    endpointNames = machine.endpointNames();
    runsNccl =
        Stream.of("nccl", "rccl")
            .anyMatch(
                name -> endpointNames.contains(name) && machine.otherEndpoint(name).isEmpty());
    var ops = new ArrayList<Op>(recorded.ops().size());
    recorded.ops().forEach(op -> add(op, ops));
    graph = recorded.retimed(ops);
  }

  /**
   * Empty unless the graph comes from a trace. A {@code nominal} machine is compared with a nominal
   * recorder.
   */
  public static Optional<Retiming> of(
      Graph graph, Machine machine, boolean nominal, Context context) {
    return graph.recording().map(run -> new Retiming(graph, run, machine, nominal, context));
  }

  /** A graph as it runs on a scenario's machine at the flow fidelity; changed only if a trace's. */
  public static Graph applied(Graph graph, Resolved scenario) {
    return graph.recording().isEmpty()
        ? graph
        : of(graph, scenario.machine(), false, scenario.context()).orElseThrow().graph();
  }

  public Graph graph() {
    return graph;
  }

  /** Whether a run without the host's gaps would differ. */
  public boolean hasHostGaps() {
    return hasHostGaps;
  }

  /** Refuses to be one of several runs that differ in keys to which much of the trace is deaf. */
  public void requireResponseTo(List<String> variedKeys) {
    if (run.times().isEmpty()) {
      return;
    }
    double share = unsizedPs / machine.ranks() / (double) run.times().get().stepPs();
    if (share > NEGLIGIBLE
        && run.unsizedAdvice().isPresent()
        && varies(variedKeys, "machine(\\.(preset|ranks|endpoint|fabric).*)?|collectives.*")) {
      throw run.origin()
          .error(
              "communication that it does not size takes %s of its time, and would take as long in every variant. %s"
                  .formatted(Replay.percent(share), run.unsizedAdvice().get()));
    } else if (recorder.isEmpty()
        && !RecordingChip.isSame(run)
        && varies(variedKeys, "machine(\\.(preset|compute\\..*))?")) {
      throw run.origin()
          .error(
              "does not name a known GPU, so its kernels would take as long on every chip. Name the machine that recorded it in workload.recorded_on.");
    }
  }

  TracedRun run() {
    return run;
  }

  Replay.Kernels kernels() {
    double allPs = Math.max(1, byShapePs + byClassPs + keptPs);
    return new Replay.Kernels(
        recorder.map(RecordingChip::name),
        recorder.isEmpty() && !RecordingChip.isSame(run),
        byShapePs / allPs,
        byClassPs / allPs,
        keptPs / allPs);
  }

  double unsizedPs() {
    return unsizedPs / machine.ranks();
  }

  private static boolean varies(List<String> keys, String pattern) {
    return keys.stream().anyMatch(key -> key.matches(pattern));
  }

  private void add(Op op, List<Op> ops) {
    if (op.work() instanceof Work.Compute compute
        && compute.kernel() instanceof Kernel.Timed timed) {
      addKernel(op, compute, timed, ops);
    } else if (op.work() instanceof Work.Collective collective && collective.traced().isPresent()) {
      ops.add(op.with(bound(collective, collective.traced().get())));
    } else {
      if (op.work() instanceof Work.Delay delay) {
        hasHostGaps |= delay.cause() == Work.Delay.Cause.HOST && delay.durationPs() > 0;
        unsizedPs +=
            delay.isTimedCommunication() ? (double) delay.durationPs() * ranks(op.scope()) : 0;
      }
      ops.add(op);
    }
  }

  /**
   * A name describes the recorded software, so it binds no other endpoint or library. NCCL's tuner
   * would also choose again on another chip.
   */
  private Work.Collective bound(Work.Collective collective, TracedAlgorithm shown) {
    boolean holds =
        runsNccl
            && shown
                .library()
                .map(endpointNames::contains)
                .orElseGet(() -> scales.stream().allMatch(Optional::isEmpty));
    return holds ? collective.via(shown.library()) : collective.tracedAs(Optional.empty());
  }

  /** Where its ranks have unlike chips, a kernel becomes one for each, and a wait for them all. */
  private void addKernel(Op op, Work.Compute compute, Kernel.Timed timed, List<Op> ops) {
    if (scales.size() == 1 || scales.stream().allMatch(Optional::isEmpty)) {
      ops.add(op.with(on(0, compute, timed, ranks(op.scope()))));
      return;
    }
    var parts = new ArrayList<Dependency>();
    for (int chip = 0; chip < scales.size(); chip++) {
      List<Integer> members =
          machine.classes().get(chip).ranks().stream()
              .filter(op.scope()::includes)
              .boxed()
              .toList();
      if (!members.isEmpty()) {
        String id = op.id() + " on chip " + chip;
        ops.add(
            new Op(
                id,
                on(chip, compute, timed, members.size()),
                new Scope.Listed(members),
                op.after(),
                op.priority(),
                op.chunks(),
                0,
                op.origin()));
        parts.add(Dependency.whole(id));
      }
    }
    ops.add(new Op(op.id(), new Work.Delay(0), op.scope(), parts, 0, 1, op.lagPs(), op.origin()));
  }

  private Work.Compute on(int chip, Work.Compute compute, Kernel.Timed recorded, int ranks) {
    if (scales.get(chip).isEmpty() || compute.traced().isEmpty()) {
      keptPs += (double) recorded.durationPs() * ranks;
      return compute;
    }
    TracedKernel traced = compute.traced().get();
    Kernel.Timed scaled = scales.get(chip).get().apply(recorded, traced);
    if (traced.shape().isPresent()) {
      byShapePs += (double) scaled.durationPs() * ranks;
    } else {
      byClassPs += (double) scaled.durationPs() * ranks;
    }
    return new Work.Compute(scaled, compute.stream(), compute.maxUnits(), compute.traced());
  }

  /** A trace's kernels and delays run on every rank, or on listed ones. */
  private int ranks(Scope scope) {
    return scope instanceof Scope.Listed listed ? listed.members().size() : machine.ranks();
  }
}
