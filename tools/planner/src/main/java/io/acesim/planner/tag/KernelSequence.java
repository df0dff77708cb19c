package io.acesim.planner.tag;

import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.passes.Fusion;
import io.acesim.workloads.spmd.Launches;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Steps that one device runs back to back. Equal only to itself. */
final class KernelSequence {
  /** One launch, with a name that is unique in the pass. */
  record Launch(String name, Work work) {}

  private final List<Statement> steps;
  private final List<Layers.Flow> inputs;
  private final List<Layers.Flow> outputs;
  private final Size scratch;
  private final Layers layers;

  /** By the device group and the samples. */
  private final Map<Long, CostTable.Kernels> priced = new HashMap<>();

  /**
   * A pass whose tensors go no further unless they are {@code outputs} or {@code kept}.
   *
   * @param kept names of tensors whose memory is counted elsewhere
   */
  KernelSequence(
      List<Statement> steps,
      List<Layers.Flow> inputs,
      List<Layers.Flow> outputs,
      Set<String> kept,
      Layers layers) {
    this.steps = steps;
    this.inputs = inputs;
    this.outputs = outputs;
    this.layers = layers;
    var outlasting = new HashSet<>(kept);
    outputs.forEach(flow -> outlasting.add(flow.tensor().name()));
    scratch = peak(steps, outlasting);
  }

  List<Statement> steps() {
    return steps;
  }

  /** What it needs from other passes, apart from its own block's stash. */
  List<Layers.Flow> inputs() {
    return inputs;
  }

  List<Layers.Flow> outputs() {
    return outputs;
  }

  /** The most that its short-lived tensors take at once. */
  Size scratch() {
    return scratch;
  }

  List<Launch> launches(int samples) {
    return Fusion.runs(
            layers.asRun(steps.stream().map(step -> layers.resized(step, samples)).toList()))
        .stream()
        .map(run -> new Launch(new Launches.Part(run).id(), layers.launch(run)))
        .toList();
  }

  /** A pass belongs to one cluster, so the answer is kept. */
  CostTable.Kernels kernels(Cluster cluster, int device, int samples) {
    return priced.computeIfAbsent(
        (long) samples * cluster.groups().size() + cluster.groupOf(device),
        unused ->
            cluster
                .prices()
                .kernels(device, launches(samples).stream().map(Launch::work).toList()));
  }

  /** Its time alone. */
  double timePs(Cluster cluster, int device, int samples) {
    return kernels(cluster, device, samples).soloPs();
  }

  /** Counts references backwards: a tensor lives from the step that makes it to its last reader. */
  private Size peak(List<Statement> steps, Set<String> outlasting) {
    var own = new HashSet<String>();
    steps.forEach(step -> step.outputs().forEach(output -> own.add(output.name())));
    own.removeAll(outlasting);
    Size live = Size.NONE;
    Size peak = Size.NONE;
    for (int at = steps.size() - 1; at >= 0; at--) {
      Statement step = steps.get(at);
      for (Tensor tensor :
          Stream.concat(step.inputs().stream(), step.outputs().stream()).toList()) {
        live = own.remove(tensor.name()) ? live.plus(layers.size(tensor)) : live;
      }
      peak = peak.covering(live);
      for (Tensor output : step.outputs()) {
        live = outlasting.contains(output.name()) ? live : live.minus(layers.size(output));
      }
    }
    return peak;
  }
}
