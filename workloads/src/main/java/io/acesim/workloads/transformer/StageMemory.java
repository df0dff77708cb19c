package io.acesim.workloads.transformer;

import io.acesim.workloads.graph.ModelFacts;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.passes.DataParallel;
import io.acesim.workloads.passes.Precision;
import io.acesim.workloads.passes.Segment;
import io.acesim.workloads.passes.StageWeights;
import java.util.List;

/** The memory that each rank of one pipeline stage needs. */
final class StageMemory {
  private StageMemory() {}

  /**
   * {@code keptBytes} is the most that it keeps for backward passes; {@code cachedPerSequence}
   * counts the values that its layers cache for one sequence.
   */
  static ModelFacts.Memory of(
      Run run,
      DataParallel replicas,
      StageWeights stage,
      double keptBytes,
      double cachedPerSequence) {
    Precision types = run.precision();
    List<Segment> segments = stage.segments();
    double largest =
        segments.stream().mapToDouble(each -> (double) each.block().elements()).max().orElse(0);
    double working =
        segments.stream().mapToDouble(each -> (double) each.block().workingBytes()).max().orElse(0);
    int zero = replicas.zero();
    boolean several = run.mesh().size(MeshAxis.DATA) > 1;
    double whole = (double) stage.share(false);
    double gathered =
        zero == 3 && several ? Math.min(whole, (1 + replicas.prefetch()) * largest) : 0;
    double weights = (double) stage.share(zero == 3) + gathered;
    List<Segment> layers = segments.stream().filter(Segment::isLayer).toList();
    // The share of the weights that is in layers, and not in the two tables.
    double inLayers =
        layers.stream().mapToDouble(each -> each.count() * (double) each.block().elements()).sum()
            / whole;
    if (!run.trains()) {
      double cached = cachedPerSequence * run.microBatch() * run.microBatches();
      double layerBytes =
          layers.stream()
              .mapToDouble(each -> each.count() * (double) each.block().weightBytes())
              .sum();
      return new ModelFacts.Memory(
          weights * layerBytes / whole + weights * (1 - inLayers) * types.tensors().bytes(),
          0,
          0,
          working,
          cached * types.cache().exactBytes());
    }
    // Beside the weights, FP8 training holds the copy that the products read.
    double copy = types.products() == types.tensors() ? 0 : inLayers * types.products().bytes();
    double unscattered = zero >= 2 && several ? largest : 0;
    return new ModelFacts.Memory(
        weights * (types.tensors().bytes() + copy),
        ((double) stage.share(zero >= 2) + unscattered) * types.gradients().bytes(),
        (double) stage.share(zero >= 1) * Optimiser.ADAM.stateBytes(types.tensors()),
        keptBytes + working,
        0);
  }

  static String advice(ModelFacts.Memory memory) {
    double state = memory.gradients() + memory.optimiser();
    double largest =
        Math.max(
            Math.max(memory.activations(), memory.kvCache()), Math.max(memory.weights(), state));
    if (largest == memory.activations()) {
      return "The largest part is activations: try workload.recompute, a smaller micro_batch or seq, or a larger tp.";
    } else if (largest == memory.kvCache()) {
      return "The largest part is the KV cache: try a smaller workload.batch, a larger tp or pp, or kv_dtype: fp8.";
    }
    return largest == state
        ? "The largest part is the gradients and the optimiser's state: try a larger workload.zero, tp or pp, or more ranks."
        : "The largest part is weights: try a larger workload.tp, pp or ep, or zero: 3.";
  }
}
