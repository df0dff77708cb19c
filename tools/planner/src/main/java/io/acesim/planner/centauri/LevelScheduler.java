package io.acesim.planner.centauri;

import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.planner.Search;
import io.acesim.planner.partition.Level;
import io.acesim.planner.partition.PartialPlan;
import io.acesim.planner.partition.PartitionSearch;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.passes.Backward;
import io.acesim.workloads.pipeline.Pipelining;
import io.acesim.workloads.transformer.Passes;
import io.acesim.workloads.transformer.TransformerStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Centauri's three levels. Each keeps a decision only if the whole step is faster for it. */
final class LevelScheduler {
  private static final List<Integer> PREFETCH_DEPTHS = List.of(1, 2, 4);

  /** Around Megatron-LM's 80 MB and PyTorch's 25 MiB, up to about a large layer. */
  private static final List<String> BUCKETS = List.of("25 MiB", "320 MB", "1280 MB");

  /** Each is a trial of the whole step, so only about one for each doubling is tried. */
  private static final double GROUP_GROWTH = 1.5;

  private final Search search;
  private final PartialPlan input;
  private final double memoryBytes;
  private final boolean transformer;

  LevelScheduler(Search search, PartialPlan input, double memoryBytes) {
    this.search = search;
    this.input = input;
    this.memoryBytes = memoryBytes;
    transformer = search.loaded().transformer().isPresent();
  }

  PartialPlan schedule(Set<PartitionSearch.Dimension> dimensions, Set<Level> levels) {
    PartialPlan partial = input;
    for (Level level : Level.values()) {
      String label = Names.of(level) + ": ";
      UnaryOperator<PartialPlan> partition =
          start -> start.partitioning(level, dimensions, Launch.EACH, label);
      if (levels.contains(level)) {
        partial =
            switch (level) {
              case OPERATION -> partition.apply(partial);
              case LAYER -> partition.apply(transformer ? gradientOrder(partial, label) : partial);
              case MODEL -> partition.apply(transformer ? windows(partial, label) : partial);
            };
      }
      search.reached((level.ordinal() + 1.0) / (Level.values().length + 1));
    }
    return partial.mergingPieces();
  }

  /**
   * Activations first releases tensor-parallel collectives early, and weights first the replicas'.
   */
  private PartialPlan gradientOrder(PartialPlan partial, String label) {
    return partial.tuning(
        List.of(gradientOrder("activations", false, label), gradientOrder("weights", true, label)),
        memoryBytes);
  }

  private static PartialPlan.Variant gradientOrder(
      String first, boolean weightsFirst, String label) {
    return new PartialPlan.Variant(
        "gradient_order",
        first + "-first",
        label + "compute the gradients of the " + first + " first",
        passes -> passes.with(new Backward(weightsFirst, passes.backward().accumulatesApart())));
  }

  /** Lengthens the computation behind which replicas and stages can hide what they exchange. */
  private PartialPlan windows(PartialPlan start, String label) {
    PartialPlan partial =
        tuning(
            start,
            "dp_overlap",
            List.of(true),
            label + "exchange weights and gradients beside the passes",
            (passes, on) -> passes.with(passes.dataParallel().overlapping()));
    partial =
        tuning(
            partial,
            "pp_overlap",
            List.of(true),
            label + "compute while stages send",
            (passes, on) -> passes.with(new Pipelining(passes.pipeline().schedule(), on)));
    partial =
        tuning(
            partial,
            "prefetch",
            PREFETCH_DEPTHS,
            label + "gather weights %s layers ahead",
            (passes, layers) -> passes.with(passes.dataParallel().withPrefetch(layers)));
    partial =
        tuning(
            partial,
            "micro_batch_group",
            groupSizes(),
            label + "take %s micro-batches through each chunk together",
            Passes::inGroupsOf);
    return tuning(
        partial,
        "bucket",
        BUCKETS,
        label + "exchange gradients in buckets of %s",
        (passes, size) -> passes.with(passes.dataParallel().withBuckets(Units.parseBytes(size))));
  }

  /** The value takes the place of any {@code %s} in {@code description}. */
  private <T> PartialPlan tuning(
      PartialPlan partial,
      String key,
      List<T> values,
      String description,
      BiFunction<Passes, T, Passes> change) {
    return partial.tuning(
        values.stream()
            .map(
                value ->
                    new PartialPlan.Variant(
                        key,
                        value.toString(),
                        description.replace("%s", value.toString()),
                        passes -> change.apply(passes, value)))
            .toList(),
        memoryBytes);
  }

  /** From depth-first up to breadth-first, so that of equals the one with least memory is kept. */
  private List<Integer> groupSizes() {
    TransformerStep step = search.loaded().transformer().orElseThrow();
    var sizes = new ArrayList<Integer>();
    double least = step.stages();
    for (int size = 1; size <= step.microBatches(); size++) {
      if (step.microBatches() % size == 0 && size >= least) {
        sizes.add(size);
        least = size * GROUP_GROWTH;
      }
    }
    return sizes;
  }
}
