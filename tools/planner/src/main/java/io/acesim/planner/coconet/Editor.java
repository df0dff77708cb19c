package io.acesim.planner.coconet;

import io.acesim.core.InputException;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.Call;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.spmd.TensorProgramBuilder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * Builds a changed copy of a program, in which layouts, fusions and overlaps are checked afresh.
 */
final class Editor {
  private final TensorProgram before;
  private final TensorProgramBuilder builder;

  Editor(TensorProgram before) {
    this.before = before;
    builder = TensorProgram.on(before.groupSize());
  }

  Statement get(String name) {
    return builder.get(name);
  }

  void add(String name, Call call) {
    builder.add(name, call);
  }

  void addInput(Tensor tensor, int stage, boolean sliceable) {
    builder.input(tensor, stage, sliceable);
  }

  /** Adds a statement of the old program, reading the tensors that {@code names} gives. */
  void copy(Statement statement, UnaryOperator<String> names) {
    if (statement.operator() instanceof Input input) {
      addInput(statement.result(), statement.stage(), input.sliceable());
    } else {
      add(statement.name(), Call.of(statement, names));
    }
  }

  /**
   * Adds a statement under a name like {@code wanted} that is still free, and returns that name.
   */
  String addNew(String wanted, Call call) {
    String name = wanted;
    for (int copy = 2; builder.has(name) || before.statements().containsKey(name); copy++) {
      name = wanted + copy;
    }
    builder.add(name, call);
    return name;
  }

  /** Refuses a step that shares its launch with communication or with an overlap. */
  void requireAlone(String name) {
    if (before.overlapOf(name).isPresent()) {
      throw new InputException("\"" + name + "\" is already overlapped. Overlap last.");
    }
    List<Statement> kernel = before.inOrder(before.fusedWith(name));
    if (kernel.size() > 1 && kernel.stream().anyMatch(Statement::communicates)) {
      throw new InputException(
          "\"" + name + "\" is already fused with communication. Fuse that later.");
    }
  }

  /** Given where each output's tensor, and each input's new value, has gone. */
  TensorProgram build(UnaryOperator<String> output, BinaryOperator<String> update) {
    before.outputs().forEach((name, tensor) -> builder.output(name, output.apply(tensor)));
    before.updates().forEach((input, value) -> builder.update(input, update.apply(input, value)));
    TensorProgram program = withoutUnusedViews(builder.build());
    for (Set<String> fusion : before.fusions()) {
      program = program.fused(surviving(program, fusion));
    }
    for (TensorProgram.Overlap overlap : before.overlaps()) {
      program =
          Overlapping.apply(
              program, surviving(program, overlap.members()), overlap.pieces(), overlap.ring());
    }
    return program;
  }

  private static List<String> surviving(TensorProgram program, Set<String> names) {
    return names.stream().filter(program.statements()::containsKey).toList();
  }

  /** Drops the all-gathers and slices whose results nothing needs any more. */
  private static TensorProgram withoutUnusedViews(TensorProgram program) {
    var needed = new HashSet<>(program.outputs().values());
    needed.addAll(program.updates().values());
    var kept = new ArrayList<>(program.statements().values());
    for (int i = kept.size() - 1; i >= 0; i--) {
      Statement statement = kept.get(i);
      if (needed.contains(statement.name())
          || !(statement.is(Primitive.ALL_GATHER) || statement.is(Primitive.SLICE))) {
        needed.addAll(statement.operands());
      } else {
        kept.remove(i);
      }
    }
    return program.with(kept);
  }
}
