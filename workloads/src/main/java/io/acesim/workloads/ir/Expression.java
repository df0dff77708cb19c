package io.acesim.workloads.ir;

import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** Arithmetic on matching elements of tensors. An operand with fewer dimensions repeats. */
public sealed interface Expression {
  /** A function of one or two numbers, with the operations that its formula takes. */
  enum Function {
    ADD(2, 1, (a, b) -> a + b),
    SUBTRACT(2, 1, (a, b) -> a - b),
    MULTIPLY(2, 1, (a, b) -> a * b),
    DIVIDE(2, 1, (a, b) -> a / b),
    MAX(2, 1, Math::max),
    MIN(2, 1, Math::min),
    ABS(1, 1, (a, b) -> Math.abs(a)),
    SQRT(1, 1, (a, b) -> Math.sqrt(a)),
    EXP(1, 1, (a, b) -> Math.exp(a)),
    TANH(1, 3, (a, b) -> Math.tanh(a)),
    RELU(1, 1, (a, b) -> Math.max(0, a)),
    GELU(
        1,
        10,
        (a, b) -> a / 2 * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (a + 0.044715 * a * a * a))));

    private final int arity;
    private final int flops;

    @SuppressWarnings("ImmutableEnumChecker") // the functions hold no state
    private final DoubleBinaryOperator value;

    Function(int arity, int flops, DoubleBinaryOperator value) {
      this.arity = arity;
      this.flops = flops;
      this.value = value;
    }

    /** A function of one number ignores the second. */
    public double of(double first, double second) {
      return value.applyAsDouble(first, second);
    }

    public int arity() {
      return arity;
    }
  }

  /** The same number for every element. */
  record Constant(double value) implements Expression {}

  /** An element of the statement's input at this place. */
  record Read(int operand) implements Expression {}

  /** A function of other expressions. */
  record Apply(Function function, List<Expression> arguments) implements Expression {}

  /** Zeroes a share of the elements, chosen by {@code seed} and their place in the whole tensor. */
  record Dropout(Expression of, double share, long seed) implements Expression {
    /** Philox's ten rounds give four numbers; then a comparison and a scaling. */
    private static final int FLOPS = 22;
  }

  default int flopsPerElement() {
    int own =
        this instanceof Apply apply
            ? apply.function().flops
            : this instanceof Dropout ? Dropout.FLOPS : 0;
    return own + parts().stream().mapToInt(Expression::flopsPerElement).sum();
  }

  private List<Expression> parts() {
    return this instanceof Apply apply
        ? apply.arguments()
        : this instanceof Dropout dropout ? List.of(dropout.of()) : List.of();
  }
}
