package io.acesim.planner.coconet;

import io.acesim.core.InputException;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.Axes;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** Finds a dimension along which some steps can hand each other their results in pieces. */
final class Overlapping {
  private Overlapping() {}

  static TensorProgram apply(TensorProgram program, List<String> steps, int pieces, boolean ring) {
    var members = new LinkedHashSet<String>();
    // What is fused behind a ring has to wait for its last step.
    steps.forEach(
        name ->
            members.addAll(
                ring && program.get(name).communicates() ? Set.of(name) : program.fusedWith(name)));
    List<Statement> statements = program.inOrder(members);
    if (pieces < 2
        || statements.size() < 2
        || statements.stream().noneMatch(Statement::communicates)) {
      throw new InputException(
          "an overlap takes communication, a step beside it, and two pieces or more.");
    }
    Set<String> chain = chainOf(program, statements);
    for (Statement statement : statements) {
      if (!statement.runs() || program.overlapOf(statement.name()).isPresent()) {
        throw new InputException(
            "\""
                + statement.name()
                + (statement.runs() ? "\" is already overlapped." : "\" takes no time."));
      } else if (!chain.contains(statement.name())) {
        throw new InputException(
            "no chain of these steps joins \"%s\" to \"%s\"."
                .formatted(statement.name(), statements.get(0).name()));
      }
    }
    if (ring) {
      return program.with(
          new TensorProgram.Overlap(
              Collections.unmodifiableSet(members),
              ringAxis(program, statements, pieces),
              pieces,
              true));
    }
    Tensor first = statements.get(0).result();
    var reasons =
        new StringJoiner("; ", "no dimension can be cut into " + pieces + " pieces: ", ".");
    for (int axis = first.shape().size() - 1; axis >= 0; axis--) {
      Optional<String> obstacle = obstacle(program, statements, axis, pieces);
      if (obstacle.isEmpty()) {
        return program.with(
            new TensorProgram.Overlap(Collections.unmodifiableSet(members), axis, pieces, false));
      }
      reasons.add("along " + Axes.dimension(first, axis) + ", " + obstacle.get());
    }
    throw new InputException(reasons.toString());
  }

  /** The axis that the reduce-scatter slices. */
  private static int ringAxis(TensorProgram program, List<Statement> statements, int pieces) {
    Statement scatter = statements.get(statements.size() - 1);
    List<Statement> producers = statements.subList(0, statements.size() - 1);
    if (!scatter.is(Primitive.REDUCE_SCATTER)
        || producers.stream()
            .anyMatch(
                producer ->
                    producer.communicates()
                        || !(producer.result().layout() instanceof Layout.Local))) {
      throw new InputException(
          "ring order takes local computation and then one reduce-scatter. Split an all-reduce first.");
    } else if (pieces > program.groupSize()) {
      throw new InputException(
          "a ring of %1$s ranks takes at most %1$s pieces.".formatted(program.groupSize()));
    }
    int axis =
        Axes.dimension(scatter.result(), ((Layout.Sliced) scatter.result().layout()).dimension());
    long size = Axes.size(scatter.result(), axis);
    Optional<String> obstacle =
        obstacle(program, statements, axis, 1)
            .or(
                () ->
                    producers.stream()
                        .filter(producer -> Axes.size(producer.result(), axis) != size)
                        .findFirst()
                        .map(producer -> "\"" + producer.name() + "\" has other slices"));
    if (obstacle.isPresent()) {
      throw new InputException("along the dimension that is scattered, " + obstacle.get() + ".");
    }
    return axis;
  }

  private static Optional<String> obstacle(
      TensorProgram program, List<Statement> statements, int axis, int pieces) {
    for (Statement statement : statements) {
      for (Statement operand : program.operands(statement)) {
        if (statements.contains(program.source(operand.name()))
            && Axes.kind(statement, operand.result(), axis) != Axes.Kind.INDEPENDENT) {
          return Optional.of(
              "\"%s\" needs all of \"%s\"".formatted(statement.name(), operand.name()));
        }
      }
      if (Axes.mostPieces(statement.result(), axis) < pieces) {
        return Optional.of("\"" + statement.name() + "\" is too short");
      }
    }
    return Optional.empty();
  }

  /** Those joined to the first, by reading each other or by sharing a kernel. */
  private static Set<String> chainOf(TensorProgram program, List<Statement> statements) {
    var chain = new HashSet<>(Set.of(statements.get(0).name()));
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Statement statement : statements) {
        var linked = new HashSet<>(program.fusedWith(statement.name()));
        statement.operands().stream()
            .map(program::source)
            .filter(statements::contains)
            .forEach(source -> linked.add(source.name()));
        grew |= !Collections.disjoint(chain, linked) && chain.addAll(linked);
      }
    }
    return chain;
  }
}
