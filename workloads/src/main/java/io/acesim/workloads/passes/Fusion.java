package io.acesim.workloads.passes;

import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Fuses the chains of pointwise steps that a framework would run as one kernel each. */
public final class Fusion {
  private Fusion() {}

  public static TensorProgram apply(TensorProgram program) {
    return program.withFusions(
        runs(program.steps()).stream()
            .filter(run -> run.size() > 1)
            .map(run -> run.stream().map(Statement::name).collect(Collectors.toUnmodifiableSet()))
            .toList());
  }

  /** Cuts {@code steps} into runs, each of which is one operation. */
  public static List<List<Statement>> runs(List<Statement> steps) {
    var runs = new ArrayList<List<Statement>>();
    int start = 0;
    for (int end = 1; end <= steps.size(); end++) {
      if (end == steps.size() || !continues(steps.get(end - 1), steps.get(end))) {
        runs.add(steps.subList(start, end));
        start = end;
      }
    }
    return runs;
  }

  private static boolean continues(Statement before, Statement step) {
    return before.operator() instanceof Operator.Elementwise earlier
        && !earlier.reduces()
        && step.operator() instanceof Operator.Elementwise
        && step.inputs().contains(before.result())
        && step.extent() == before.extent();
  }
}
