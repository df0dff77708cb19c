package io.acesim.workloads.spmd;

import io.acesim.core.DataType;
import io.acesim.core.InputException;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.Formula;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.StructuralOp;
import io.acesim.workloads.ir.Tensor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Works out the shape, type and layout of a result, or says why its operands do not fit. */
public final class LayoutRules {
  private static final int DIMENSION_LIMIT = 8;
  private static final double ELEMENT_LIMIT = 0x1p50;
  private static final Layout LOCAL = new Layout.Local();
  private static final Layout REPLICATED = new Layout.Replicated();

  private LayoutRules() {}

  /** A layout as a program writes it. */
  public static String describe(Layout layout) {
    return layout instanceof Layout.Sliced sliced
        ? "sliced(" + sliced.dimension() + ")"
        : layout.equals(LOCAL) ? "local" : "replicated";
  }

  /** The tensor over whose elements a formula on these operands runs, but for its name and type. */
  static Tensor domain(List<Tensor> operands) {
    Tensor largest =
        operands.stream()
            .max(
                Comparator.comparingLong(LayoutRules::elements)
                    .thenComparingInt(tensor -> tensor.shape().size()))
            .orElseThrow(() -> new InputException("a formula must read a tensor."));
    int dimensions = largest.shape().size();
    Layout layout = REPLICATED;
    Tensor decider = largest;
    for (Tensor operand : operands) {
      int missing = dimensions - operand.shape().size();
      if (elements(operand) > 1
          && (missing < 0
              || !largest.shape().subList(missing, dimensions).equals(operand.shape()))) {
        throw mismatch(
            largest,
            operand,
            "the smaller must have the last dimensions of the larger, or one element");
      }
      Layout own =
          operand.layout() instanceof Layout.Sliced sliced
              ? new Layout.Sliced(sliced.dimension() + missing, sliced.parts())
              : operand.layout();
      if (layout.equals(REPLICATED)) {
        layout = own;
        decider = operand;
      } else if (!own.equals(REPLICATED) && !own.equals(layout)) {
        throw mismatch(decider, operand, "ranks hold different elements of them");
      }
    }
    for (Tensor operand : operands) {
      if (layout instanceof Layout.Sliced sliced
          && operand.layout().equals(REPLICATED)
          && elements(operand) > 1) {
        int own = sliced.dimension() - dimensions + operand.shape().size();
        if (own >= 0) {
          throw mismatch(
              decider, operand, "take slice(%s, %s) first".formatted(operand.name(), own));
        }
      }
    }
    return new Tensor(largest.name(), largest.shape(), largest.type(), layout);
  }

  /** Of the whole tensor. */
  static long elements(Tensor tensor) {
    return tensor.shape().stream().reduce(1L, Math::multiplyExact);
  }

  static Statement input(Tensor tensor, int stage, boolean sliceable, int groupSize) {
    return new Statement(
        "",
        tensor.name(),
        new Input(sliceable),
        List.of(),
        List.of(checked(tensor, groupSize)),
        Binding.on(stage, StepPhase.FORWARD));
  }

  static Statement apply(String name, Call call, List<Statement> operands, int groupSize) {
    List<Tensor> tensors = operands.stream().map(Statement::result).toList();
    Tensor result =
        call.operator() instanceof Formula formula
            ? formula(name, formula, tensors)
            : call(name, call, tensors, groupSize);
    Statement first = operands.get(0);
    for (Statement other : operands) {
      if (other.stage() != first.stage()) {
        throw new InputException(
            "\"%s\" is in stage %s and \"%s\" in stage %s. Send the earlier one first."
                .formatted(first.name(), first.stage(), other.name(), other.stage()));
      }
    }
    int stage = first.stage() + (call.operator() == StructuralOp.SEND ? 1 : 0);
    return new Statement(
        "",
        name,
        call.operator(),
        tensors,
        List.of(checked(result, groupSize)),
        Binding.between(first.stage(), stage, StepPhase.FORWARD));
  }

  private static Tensor formula(String name, Formula formula, List<Tensor> operands) {
    Tensor domain = domain(operands);
    if (formula.reduces()) {
      return new Tensor(
          name,
          List.of(1L),
          DataType.FP32,
          domain.layout().equals(REPLICATED) ? REPLICATED : LOCAL);
    }
    DataType widest =
        operands.stream()
            .filter(operand -> elements(operand) > 1)
            .map(Tensor::type)
            .max(Comparator.comparingInt(DataType::bytes))
            .orElse(domain.type());
    return new Tensor(name, domain.shape(), formula.type().orElse(widest), domain.layout());
  }

  private static Tensor call(String name, Call call, List<Tensor> operands, int groupSize) {
    Tensor first = operands.get(0);
    var sliced = new Layout.Sliced(call.dimension(), groupSize);
    List<Long> shape = new ArrayList<>(first.shape());
    Layout layout =
        switch (Primitive.of(call.operator())) {
          case MATMUL -> {
            Layout ofProduct = product(first, operands.get(1));
            shape.set(shape.size() - 1, operands.get(1).shape().get(1));
            yield ofProduct;
          }
          case SOFTMAX ->
              from(call, first, !slicedOn(first, shape.size() - 1), "whole rows", first.layout());
          case SLICE ->
              from(call, first, first.layout().equals(REPLICATED), "a replicated tensor", sliced);
          case ALL_REDUCE ->
              from(call, first, first.layout().equals(LOCAL), "a local tensor", REPLICATED);
          case REDUCE_SCATTER ->
              from(call, first, first.layout().equals(LOCAL), "a local tensor", sliced);
          case ALL_GATHER ->
              from(
                  call,
                  first,
                  first.layout() instanceof Layout.Sliced,
                  "a sliced tensor",
                  REPLICATED);
          case SEND -> first.layout();
        };
    return new Tensor(name, shape, first.type(), layout);
  }

  private static Layout product(Tensor left, Tensor right) {
    int last = left.shape().size() - 1;
    if (right.shape().size() != 2 || !right.shape().get(0).equals(left.shape().get(last))) {
      throw mismatch(
          left, right, "the second must be a matrix with a row for each column of the first");
    } else if (slicedOn(left, last) && slicedOn(right, 0)) {
      return LOCAL;
    } else if (slicedOn(left, last) || slicedOn(right, 0)) {
      throw mismatch(left, right, "both or neither must be sliced along the contracted dimension");
    } else if (right.layout().equals(REPLICATED)
        || (right.layout().equals(LOCAL) && left.layout().equals(LOCAL))) {
      return left.layout();
    } else if (left.layout().equals(REPLICATED)) {
      return right.layout() instanceof Layout.Sliced sliced
          ? new Layout.Sliced(last, sliced.parts())
          : LOCAL;
    }
    throw mismatch(
        left, right, "no rank holds a whole row of the one and every column of the other");
  }

  private static Layout from(
      Call call, Tensor operand, boolean fits, String needed, Layout result) {
    if (!fits) {
      throw new InputException(
          "%s needs %s, but \"%s\" is %s."
              .formatted(
                  Primitive.of(call.operator()).word(),
                  needed,
                  operand.name(),
                  describe(operand.layout())));
    }
    return result;
  }

  private static Tensor checked(Tensor tensor, int groupSize) {
    List<Long> shape = tensor.shape();
    if (shape.isEmpty() || shape.size() > DIMENSION_LIMIT || Collections.min(shape) < 1) {
      throw new InputException(
          "a shape has from 1 to %s dimensions, each at least 1.".formatted(DIMENSION_LIMIT));
    } else if (shape.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b)
        > ELEMENT_LIMIT) {
      throw new InputException(shape + " is over the limit of 2^50 elements.");
    } else if (tensor.layout() instanceof Layout.Sliced sliced) {
      if (sliced.dimension() < 0 || sliced.dimension() >= shape.size()) {
        throw new InputException(
            "%s has no dimension %s; they are counted from 0."
                .formatted(shape, sliced.dimension()));
      } else if (shape.get(sliced.dimension()) < groupSize) {
        throw new InputException(
            "dimension %s of %s is too short to slice among %s ranks."
                .formatted(sliced.dimension(), shape, groupSize));
      }
    }
    return tensor;
  }

  private static boolean slicedOn(Tensor tensor, int dimension) {
    return tensor.layout() instanceof Layout.Sliced sliced && sliced.dimension() == dimension;
  }

  private static InputException mismatch(Tensor one, Tensor other, String cause) {
    return new InputException(
        "\"%s\" is %s %s and \"%s\" is %s %s: %s."
            .formatted(
                one.name(),
                one.shape(),
                describe(one.layout()),
                other.name(),
                other.shape(),
                describe(other.layout()),
                cause));
  }
}
