package io.acesim.workloads.ir;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.QueueOrder;
import io.acesim.core.Skew;
import io.acesim.core.TokenRouting;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.List;
import java.util.Optional;

/**
 * The all-to-all that takes tokens to their experts' ranks, or brings the results back. The
 * gradient of either is the other, in the other's type.
 *
 * @param copies of the mean rank's tokens: one for each expert that a token visits
 * @param out the type in which tokens travel to the experts, and {@code back} from them
 * @param loads what each rank's experts receive; empty if all receive the same
 */
public record Dispatch(
    TokenRouting routing, long copies, DataType out, DataType back, List<Double> loads)
    implements Operator {
  @Override
  public Work work(Statement step, Origin origin) {
    DataType type = routing.combines() ? back : out;
    long bytes =
        Math.multiplyExact(copies, TokenRouting.tokenBytes(step.result().localWidth(), type));
    Optional<Skew> skew =
        loads.isEmpty()
            ? Optional.empty()
            : Optional.of(new Skew(routing.combines() ? Skew.Form.FROM : Skew.Form.TO, loads));
    // Of two passes' exchanges, the older is needed first.
    return new Work.Collective(
            CollectiveKind.ALL_TO_ALL, bytes, type, 0, Optional.of(QueueOrder.FIFO), skew)
        .routed(Optional.of(routing));
  }

  public Dispatch reversed() {
    return new Dispatch(routing.reversed(), copies, out, back, loads);
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Tensor tokens = step.input(0);
    backward.contribute(
        tokens, backward.add(step, "gradient-all-to-all", reversed(), tokens.of(back), gradient));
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
