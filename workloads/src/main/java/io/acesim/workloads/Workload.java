package io.acesim.workloads;

import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.passes.Training;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.transformer.TransformerStep;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A workload that has been read: its graph and, for planners, what that was lowered from.
 *
 * @param program present if the user wrote one
 * @param training builds the model before it is given devices; empty unless its tensors are known
 */
public record Workload(
    Graph graph,
    Optional<TensorProgram> program,
    Optional<TransformerStep> transformer,
    Supplier<Optional<Training>> training) {
  static Workload of(Graph graph) {
    return new Workload(graph, Optional.empty(), Optional.empty(), Optional::empty);
  }

  static Workload of(TransformerStep step) {
    return new Workload(
        step.graph(), Optional.empty(), Optional.of(step), () -> Optional.of(step.training()));
  }
}
