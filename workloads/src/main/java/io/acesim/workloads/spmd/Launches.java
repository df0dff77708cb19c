package io.acesim.workloads.spmd;

import io.acesim.core.InputException;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Uses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Sorts a program's statements into the operations that run them. */
public final class Launches {
  /**
   * One operation: a collective, a send, a loop, or a kernel's statements.
   *
   * @param kernel all that is fused with them, themselves included
   * @param opens false if it is a later part of that kernel, which is already running
   */
  public record Part(List<Statement> statements, List<Statement> kernel, boolean opens) {
    /** Statements that are one kernel. */
    public Part(List<Statement> statements) {
      this(statements, statements, true);
    }

    public Statement first() {
      return statements.get(0);
    }

    public String id() {
      return Statement.name(
          first().layer(),
          statements.stream().map(Statement::action).collect(Collectors.joining("+")));
    }
  }

  private Launches() {}

  /** In the order in which they are issued. */
  public static List<Part> of(TensorProgram program) {
    var uses = new Uses(program.statements().values());
    var parts = new ArrayList<Part>();
    for (List<Statement> kernel : kernelsInOrder(program, uses)) {
      if (kernel.size() == 1) {
        parts.add(new Part(kernel));
        continue;
      }
      // Computation has the even phases; what follows communication or a sum is in a later one.
      var phases = new IdentityHashMap<Statement, Integer>(kernel.size());
      var byPhase = new TreeMap<Integer, List<Statement>>();
      for (Statement statement : kernel) {
        int phase = 0;
        for (Tensor input : statement.inputs()) {
          Statement source = uses.maker(input).orElse(statement);
          if (phases.containsKey(source)) {
            phase =
                Math.max(
                    phase, phases.get(source) + (source.communicates() || source.sums() ? 1 : 0));
          }
        }
        phase += (phase % 2 == 1) == statement.communicates() ? 0 : 1;
        phases.put(statement, phase);
        byPhase.computeIfAbsent(phase, unseen -> new ArrayList<>()).add(statement);
      }
      int before = parts.size();
      byPhase.forEach(
          (phase, statements) ->
              (phase % 2 == 0 ? List.of(statements) : statements.stream().map(List::of).toList())
                  .forEach(part -> parts.add(new Part(part, kernel, parts.size() == before))));
    }
    return parts;
  }

  /** The statements of each launch, or an error if a fusion would wait for its own result. */
  private static List<List<Statement>> kernelsInOrder(TensorProgram program, Uses uses) {
    var fused = new HashMap<String, List<Statement>>();
    for (Set<String> fusion : program.fusions()) {
      var kernel = new ArrayList<Statement>();
      fusion.forEach(name -> fused.put(name, kernel));
    }
    var waiting = new ArrayList<List<Statement>>();
    program
        .statements()
        .forEach(
            (name, statement) -> {
              List<Statement> kernel = fused.getOrDefault(name, new ArrayList<>(1));
              if (kernel.isEmpty() && statement.runs()) {
                waiting.add(kernel);
              }
              kernel.add(statement);
            });
    if (program.order() != TensorProgram.Order.DATAFLOW || fused.isEmpty()) {
      return waiting;
    }
    var ordered = new ArrayList<List<Statement>>();
    var done = new HashSet<String>();
    while (!waiting.isEmpty()) {
      List<Statement> next =
          waiting.stream()
              .filter(kernel -> awaited(uses, kernel, done).isEmpty())
              .findFirst()
              .orElseThrow(
                  () ->
                      new InputException(
                          "it would make a cycle: \"%s\" stands between steps of one kernel."
                              .formatted(
                                  awaited(uses, waiting.get(0), done).orElseThrow().name())));
      waiting.remove(next);
      ordered.add(next);
      next.forEach(statement -> done.add(statement.name()));
    }
    return ordered;
  }

  private static Optional<Statement> awaited(Uses uses, List<Statement> kernel, Set<String> done) {
    return kernel.stream()
        .flatMap(statement -> statement.inputs().stream())
        .flatMap(input -> uses.maker(input).stream())
        .filter(
            source -> source.runs() && !done.contains(source.name()) && !kernel.contains(source))
        .findFirst();
  }
}
