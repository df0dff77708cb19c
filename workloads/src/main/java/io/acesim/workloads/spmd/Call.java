package io.acesim.workloads.spmd;

import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Statement;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A written step before its result's shape and layout are known.
 *
 * @param dimension the one that a slice or a reduce-scatter cuts
 */
public record Call(Operator operator, List<String> operands, int dimension) {
  public Call(Primitive primitive, String operand, int dimension) {
    this(primitive.operator(), List.of(operand), dimension);
  }

  /** What would make this statement again, from the tensors that {@code names} gives. */
  public static Call of(Statement statement, UnaryOperator<String> names) {
    return new Call(
        statement.operator(),
        statement.operands().stream().map(names).toList(),
        statement.result().layout() instanceof Layout.Sliced sliced ? sliced.dimension() : 0);
  }
}
