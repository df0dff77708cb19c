package io.acesim.planner.coconet;

import io.acesim.core.InputException;
import io.acesim.workloads.ir.Formula;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.Axes;
import io.acesim.workloads.spmd.Call;
import io.acesim.workloads.spmd.LayoutRules;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves an all-gather past steps that read it, so that each rank computes only its slice of them.
 */
final class Reordering {
  private final TensorProgram program;
  private final Editor editor;
  private final int axis;
  private final Set<String> moved = new HashSet<>();

  // For a tensor of the old program, the new one that holds a rank's slice, or all, of it.
  private final Map<String, String> slices = new HashMap<>();
  private final Map<String, String> wholes = new HashMap<>();

  Reordering(TensorProgram program, String allGather, List<String> past) {
    this.program = program;
    editor = new Editor(program);
    Statement gather = program.get(allGather);
    if (!gather.is(Primitive.ALL_GATHER)) {
      throw new InputException(
          "\""
              + allGather
              + "\" is not an all-gather."
              + (gather.is(Primitive.ALL_REDUCE) ? " Split it first." : ""));
    }
    editor.requireAlone(allGather);
    axis = gatheredAxis(gather);
    past.forEach(name -> moved.addAll(program.fusedWith(name)));
    List<Statement> statements = program.inOrder(moved);
    statements.forEach(this::requireMovable);
    if (statements.stream().noneMatch(statement -> statement.operands().contains(allGather))) {
      throw new InputException("none of these steps reads \"" + allGather + "\".");
    }
  }

  TensorProgram result() {
    for (Statement statement : program.statements().values()) {
      if (moved.contains(statement.name()) && Axes.size(program.domain(statement), axis) > 1) {
        move(statement);
      } else {
        editor.copy(statement, this::whole);
        wholes.put(statement.name(), statement.name());
        if (statement.is(Primitive.ALL_GATHER) && gatheredAxis(statement) == axis) {
          slices.put(statement.name(), editor.get(statement.name()).operands().get(0));
        }
      }
    }
    return editor.build(this::whole, (input, value) -> whole(value));
  }

  private void move(Statement statement) {
    String name = statement.name();
    if (statement.is(Primitive.SLICE)) {
      wholes.put(name, slice(statement.operands().get(0)));
      return;
    }
    editor.copy(
        statement, operand -> readsSlice(statement, operand) ? slice(operand) : whole(operand));
    if (statement.sums()) {
      wholes.put(name, editor.addNew(name + ".total", new Call(Primitive.ALL_REDUCE, name, 0)));
    } else {
      slices.put(name, name);
    }
  }

  private boolean readsSlice(Statement reader, String operand) {
    return reader.is(Primitive.MATMUL)
        ? operand.equals(reader.operands().get(0))
        : Axes.size(program.get(operand).result(), axis) > 1;
  }

  private String slice(String name) {
    return slices.computeIfAbsent(
        name,
        unseen ->
            editor.addNew(
                name + ".slice",
                new Call(
                    Primitive.SLICE,
                    whole(name),
                    Axes.dimension(program.get(name).result(), axis))));
  }

  private String whole(String name) {
    return wholes.computeIfAbsent(
        name, unseen -> editor.addNew(name + ".gather", new Call(Primitive.ALL_GATHER, name, 0)));
  }

  private void requireMovable(Statement statement) {
    String name = statement.name();
    editor.requireAlone(name);
    if (statement.operator() instanceof Input
        || (statement.communicates() && !statement.is(Primitive.SEND))) {
      throw new InputException("\"" + name + "\" is neither computation nor a send.");
    }
    for (Statement operand : program.operands(statement)) {
      if (!(operand.result().layout() instanceof Layout.Replicated)) {
        throw new InputException(
            "\"%s\" reads \"%s\", which is %s, so ranks cannot divide its work."
                .formatted(name, operand.name(), LayoutRules.describe(operand.result().layout())));
      }
    }
    boolean needsWhole =
        statement.is(Primitive.SLICE)
            ? slicedAxis(statement.result()) != axis
            : !(statement.operator() instanceof Formula)
                && Axes.kind(statement, program.operands(statement).get(0).result(), axis)
                    != Axes.Kind.INDEPENDENT;
    if (needsWhole) {
      throw new InputException("\"" + name + "\" cannot be divided along the sliced dimension.");
    }
  }

  private int gatheredAxis(Statement gather) {
    return slicedAxis(program.operands(gather).get(0).result());
  }

  private static int slicedAxis(Tensor tensor) {
    return Axes.dimension(tensor, ((Layout.Sliced) tensor.layout()).dimension());
  }
}
