package io.acesim.workloads.ir;

import io.acesim.core.DataType;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;
import java.util.Optional;
import java.util.Set;

/**
 * Pointwise work that a user has written.
 *
 * @param reduces whether the result is the one sum of all elements
 * @param type the result's, if not that of the widest operand
 */
public record Formula(Expression expression, boolean reduces, Optional<DataType> type)
    implements Operator.Elementwise {
  @Override
  public double flops(Statement step) {
    return (double) (expression.flopsPerElement() + (reduces ? 1 : 0)) * step.extent();
  }

  @Override
  public Work work(Statement step, Origin origin) {
    return Kernels.streaming(
        flops(step), Tensor.localBytes(Set.copyOf(step.inputs())), step.result().localBytes());
  }
}
