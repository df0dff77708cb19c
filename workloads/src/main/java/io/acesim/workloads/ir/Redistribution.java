package io.acesim.workloads.ir;

import io.acesim.core.CollectiveKind;
import io.acesim.core.QueueOrder;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.Optional;

/**
 * A change of layout: one collective over all of a step's tensors.
 *
 * @param order overrides the scenario's order for this collective
 */
public record Redistribution(CollectiveKind kind, MeshAxis axis, Optional<QueueOrder> order)
    implements Operator {
  /** One that is needed before any that is issued after it. */
  public static Redistribution inOrder(CollectiveKind kind, MeshAxis axis) {
    return new Redistribution(kind, axis, Optional.of(QueueOrder.FIFO));
  }

  public static Redistribution between(Layout from, Layout to, MeshAxis axis) {
    if (from instanceof Layout.Replicated || to instanceof Layout.Local || from.equals(to)) {
      throw new IllegalArgumentException("no collective leads from " + from + " to " + to);
    }
    boolean whole = to instanceof Layout.Replicated;
    CollectiveKind ofSums = whole ? CollectiveKind.ALL_REDUCE : CollectiveKind.REDUCE_SCATTER;
    CollectiveKind ofSlices = whole ? CollectiveKind.ALL_GATHER : CollectiveKind.ALL_TO_ALL;
    return new Redistribution(
        from instanceof Layout.Local ? ofSums : ofSlices, axis, Optional.empty());
  }

  @Override
  public Work work(Statement step, Origin origin) {
    long bytes = Math.max(Tensor.localBytes(step.inputs()), Tensor.localBytes(step.outputs()));
    return new Work.Collective(kind, bytes, step.result().type(), 0, order);
  }

  @Override
  public boolean communicates() {
    return true;
  }

  @Override
  public Optional<Dataflow.Cut> tokenCut(Statement step) {
    return Kernels.byRows(
        step.input(0).localSize(0) < step.result().localSize(0) ? step.input(0) : step.result());
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    backward.sendBack(step, gradient);
  }
}
