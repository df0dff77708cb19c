package io.acesim.planner.coconet;

import io.acesim.planner.Plan;
import io.acesim.planner.Search;
import io.acesim.planner.partition.Level;
import io.acesim.planner.partition.PartialPlan;
import io.acesim.planner.partition.PartitionSearch;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.transformer.Passes;
import java.util.List;
import java.util.Set;

/**
 * CoCoNet's rewrites on a workload that is a graph. A transformer's builder derives its collectives
 * from layouts, so there a split, a reorder and an as-slice together are a change of layout.
 */
final class ModelSchedules {
  private static final PartialPlan.Variant SLICED_STATE =
      new PartialPlan.Variant(
          "zero",
          "1",
          "split the gradients' all-reduces, reorder past Adam, and keep its state sliced",
          passes -> passes.with(passes.dataParallel().withZero(1)));
  private static final PartialPlan.Variant SLICED_RESIDUAL =
      new PartialPlan.Variant(
          "sequence_parallel",
          "true",
          "split the layers' all-reduces, reorder past the norms, and keep the residual sliced",
          Passes::slicingSequence);

  private ModelSchedules() {}

  static Plan plan(Search search) {
    PartialPlan partial = PartialPlan.of(search);
    Graph graph = search.baseline().candidate().graph();
    if (!graph.dataflow().updates().isEmpty()) {
      return SlicedUpdates.plan(search, graph);
    } else if (search.loaded().transformer().isPresent()) {
      if (search.loaded().transformer().orElseThrow().passes().dataParallel().zero() == 0) {
        partial = partial.tuning(List.of(SLICED_STATE), Double.MAX_VALUE);
      }
      partial = partial.tuning(List.of(SLICED_RESIDUAL), Double.MAX_VALUE);
    } else if (!partial.space().hasChains()) {
      throw search
          .workload()
          .error(
              "coconet needs the shapes and layouts of the tensors around a collective, and this workload has none."
                  + " Give a bundled model, a \"program\" as in the example coconet-mlp, or a gemm beside a collective of its size.");
    }
    for (Level level : Level.values()) {
      partial =
          partial.partitioning(
              level, Set.of(PartitionSearch.Dimension.WORKLOAD), Launch.ONCE, "overlap: ");
      search.reached((level.ordinal() + 1.0) / Level.values().length);
    }
    return partial.toPlan();
  }
}
