package io.acesim.workloads.spmd;

import io.acesim.core.InputException;
import io.acesim.workloads.ir.Formula;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import java.util.List;
import java.util.Set;

/** What may be one kernel: pointwise work alone, inside an all-reduce, or before a send. */
final class FusionRules {
  private FusionRules() {}

  /** Refuses {@code members}, which are one of the program's fusions, with the reason. */
  static void require(TensorProgram program, Set<String> members) {
    List<Statement> statements = program.inOrder(members);
    if (statements.size() < 2) {
      throw new InputException("fusing takes two steps or more.");
    }
    Statement first = statements.get(0);
    for (Statement statement : statements) {
      if (!statement.communicates() && !(statement.operator() instanceof Formula)) {
        throw new InputException(
            "\""
                + statement.name()
                + "\" is neither pointwise work nor communication, so it cannot be fused.");
      } else if (program.overlapOf(statement.name()).isPresent()) {
        throw new InputException("\"" + statement.name() + "\" is already overlapped. Fuse first.");
      } else if (statement.binding().from() != first.binding().from()) {
        throw new InputException(
            "\"%s\" and \"%s\" run in different stages.".formatted(first.name(), statement.name()));
      }
    }
    List<Statement> formulas =
        statements.stream().filter(statement -> !statement.communicates()).toList();
    if (formulas.size() == statements.size()) {
      requirePointwise(program, formulas);
    } else {
      requireAroundCommunication(program, statements, formulas);
    }
    // Ordering the kernels finds any cycle.
    Launches.of(program);
  }

  private static void requirePointwise(TensorProgram program, List<Statement> formulas) {
    Statement first = formulas.get(0);
    Tensor domain = program.domain(first);
    for (Statement statement : formulas) {
      Tensor own = program.domain(statement);
      if (!own.shape().equals(domain.shape()) || own.localElements() != domain.localElements()) {
        throw new InputException(
            "\"%s\" and \"%s\" run over different elements."
                .formatted(first.name(), statement.name()));
      }
      for (Statement operand : program.operands(statement)) {
        if (operand.sums() && formulas.contains(operand)) {
          throw new InputException(
              "\"%s\" reads the sum \"%s\", which is not known until the kernel ends."
                  .formatted(statement.name(), operand.name()));
        }
      }
    }
  }

  private static void requireAroundCommunication(
      TensorProgram program, List<Statement> statements, List<Statement> formulas) {
    boolean scatters =
        statements.stream().anyMatch(statement -> statement.is(Primitive.REDUCE_SCATTER));
    boolean gathers = statements.stream().anyMatch(statement -> statement.is(Primitive.ALL_GATHER));
    boolean sends = statements.stream().anyMatch(statement -> statement.is(Primitive.SEND));
    if (!(scatters && gathers) && !(sends && !gathers)) {
      throw new InputException(
          "communication fuses only as a reduce-scatter, computation and an all-gather, or as computation and a send.");
    }
    for (Statement statement : statements) {
      boolean linked =
          program.operands(statement).stream().anyMatch(statements::contains)
              || program.readers(statement.name()).stream().anyMatch(statements::contains);
      if (!linked) {
        throw new InputException(
            "\"" + statement.name() + "\" neither reads nor feeds the others.");
      } else if (statement.is(Primitive.ALL_REDUCE)
          && LayoutRules.elements(statement.result()) > 1) {
        throw new InputException(
            "the all-reduce \"" + statement.name() + "\" must be split first.");
      }
    }
    for (Statement formula : formulas) {
      Tensor domain = program.domain(formula);
      if (scatters
          && !(domain.layout() instanceof Layout.Sliced)
          && LayoutRules.elements(domain) > 1) {
        throw new InputException(
            "\"" + formula.name() + "\" is not sliced. Reorder the all-gather past it first.");
      }
    }
  }
}
