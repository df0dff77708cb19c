package io.acesim.workloads.lower;

import static java.util.Objects.requireNonNull;

import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Uses;
import io.acesim.workloads.spmd.Axes;
import io.acesim.workloads.spmd.Launches;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;

/** What planners need to know of a program's operations. */
final class ProgramDataflow {
  private ProgramDataflow() {}

  /** The optimiser's updates all of whose gradients come from one all-reduce. */
  static List<Dataflow.Update> updates(TensorProgram program, List<Launches.Part> parts) {
    var lastKernels = new HashMap<String, String>();
    parts.stream()
        .filter(part -> !part.first().communicates())
        .forEach(
            part -> part.statements().forEach(step -> lastKernels.put(step.layer(), part.id())));
    var uses = new Uses(program.statements().values());
    var updates = new ArrayList<Dataflow.Update>();
    for (Statement step : program.steps()) {
      if (step.operator() instanceof Optimiser) {
        uses.maker(step.input(0))
            .filter(
                maker -> maker.is(Primitive.ALL_REDUCE) && maker.outputs().equals(step.inputs()))
            .ifPresent(
                maker ->
                    updates.add(
                        new Dataflow.Update(
                            maker.name(),
                            step.name(),
                            requireNonNull(lastKernels.get(step.layer())))));
      }
    }
    return updates;
  }

  /** The axes along which a written program's operations can be cut. */
  static List<Dataflow.Axis> axes(TensorProgram program, List<Launches.Part> parts) {
    var makers = new HashMap<String, Launches.Part>();
    parts.forEach(part -> part.statements().forEach(step -> makers.put(step.name(), part)));
    int dimensions =
        program.statements().values().stream()
            .mapToInt(statement -> statement.result().shape().size())
            .max()
            .orElse(0);
    var axes = new ArrayList<Dataflow.Axis>();
    for (int axis = 0; axis < dimensions; axis++) {
      var cuts = new HashMap<String, Dataflow.Cut>();
      var wholeEdges = new HashSet<Dataflow.Edge>();
      for (Launches.Part part : parts) {
        Dataflow.Form form = form(program, part.first(), axis);
        Axes.Kind passing =
            form == Dataflow.Form.DEPTH ? Axes.Kind.CONTRACTED : Axes.Kind.INDEPENDENT;
        long most = Long.MAX_VALUE;
        for (Statement statement : part.statements()) {
          most = Math.min(most, mostPieces(program, statement, form, axis));
          for (Statement operand : program.operands(statement)) {
            Launches.Part maker = makers.get(program.source(operand.name()).name());
            if (maker != null && Axes.kind(statement, operand.result(), axis) != passing) {
              wholeEdges.add(new Dataflow.Edge(maker.id(), part.id()));
            }
          }
        }
        if (most > 1) {
          cuts.put(part.id(), new Dataflow.Cut(form, most));
        }
      }
      axes.add(
          new Dataflow.Axis(
              axis == 0 ? "columns" : axis == 1 ? "rows" : "dimension " + (dimensions - 1 - axis),
              cuts,
              wholeEdges));
    }
    return axes;
  }

  /** A product is cut through its depth only if that is how its one computed operand arrives. */
  private static Dataflow.Form form(TensorProgram program, Statement statement, int axis) {
    if (!statement.is(Primitive.MATMUL) || axis > 1) {
      return Dataflow.Form.ROWS;
    }
    Predicate<Integer> computed =
        operand -> program.source(statement.operands().get(operand)).runs();
    return computed.test(axis) && !computed.test(1 - axis)
        ? Dataflow.Form.DEPTH
        : axis == 0 ? Dataflow.Form.COLUMNS : Dataflow.Form.ROWS;
  }

  /** Pieces take a part of every rank's slice, so that those of different sizes still nest. */
  private static long mostPieces(
      TensorProgram program, Statement statement, Dataflow.Form form, int axis) {
    if (statement.is(Primitive.SOFTMAX) && axis == 0) {
      return 1;
    }
    Tensor tensor =
        form == Dataflow.Form.DEPTH
            ? program.operands(statement).get(axis).result()
            : statement.result();
    long perRank = Axes.size(tensor, axis) / program.groupSize();
    boolean gathered =
        statement.is(Primitive.ALL_GATHER)
            && Axes.mostPieces(program.operands(statement).get(0).result(), axis) == 1;
    return gathered ? 1 : perRank > 1 ? perRank : Axes.mostPieces(tensor, axis);
  }
}
