package io.acesim.workloads.ir;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Skew;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.List;
import java.util.Optional;

/**
 * The all-to-all that takes tokens to their experts' ranks, or brings the results back.
 *
 * @param bytes of the mean rank's tokens
 * @param loads what each rank's experts receive; empty if all receive the same
 */
public record Dispatch(boolean outward, long bytes, List<Double> loads) implements Operator {
  @Override
  public Work work(Statement step, Origin origin) {
    Optional<Skew> skew =
        loads.isEmpty()
            ? Optional.empty()
            : Optional.of(new Skew(outward ? Skew.Form.TO : Skew.Form.FROM, loads));
    return new Work.Collective(
        CollectiveKind.ALL_TO_ALL, bytes, step.result().type(), 0, Optional.empty(), skew);
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    backward.derive(step, 0, "gradient-all-to-all", new Dispatch(!outward, bytes, loads), gradient);
  }

  @Override
  public boolean communicates() {
    return true;
  }

  @Override
  public MeshAxis axis() {
    return MeshAxis.EXPERT;
  }

  @Override
  public Optional<Dataflow.Cut> tokenCut(Statement step) {
    return Kernels.byRows(step.result());
  }
}
