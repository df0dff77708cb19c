package io.acesim.planner.coconet;

import io.acesim.workloads.ir.Formula;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schedules that the autotuner tries around one collective or send. */
final class Moves {
  private static final List<Integer> PIECES = List.of(2, 3, 4, 6, 8, 16, 32);

  /** Of the places where an all-gather could stop, only so many are tried: the furthest. */
  private static final int MOST_STOPS = 4;

  /** A schedule, with what kind it is. */
  record Move(String kind, Schedule schedule) {}

  private Moves() {}

  /** Each pointwise step joins the kernels of the pointwise steps that it reads, where it can. */
  static Schedule fusePointwise(Schedule start) {
    Schedule grown = start;
    for (Statement statement : start.program().statements().values()) {
      for (Statement operand : start.program().operands(statement)) {
        if (statement.operator() instanceof Formula && operand.operator() instanceof Formula) {
          grown =
              grown
                  .trying(new Rewrite.Fuse(List.of(operand.name(), statement.name())))
                  .orElse(grown);
        }
      }
    }
    Schedule fused = start;
    for (Set<String> kernel : grown.program().fusions()) {
      if (!start.program().fusions().contains(kernel)) {
        fused =
            fused.trying(new Rewrite.Fuse(names(start.program().inOrder(kernel)))).orElse(fused);
      }
    }
    return fused;
  }

  /**
   * Every schedule but {@code start} itself; {@code fusable} is whether communication can compute.
   */
  static List<Move> around(Schedule start, String name, boolean fusable) {
    var moves = new ArrayList<Move>();
    addFusedAndOverlapped(moves, new Move("", start), List.of(start.program().get(name)), fusable);
    Optional<Schedule> gathering =
        start.program().get(name).is(Primitive.ALL_REDUCE)
            ? start.trying(Rewrite.Split.of(start.program(), name))
            : Optional.of(start);
    if (start.program().get(name).is(Primitive.ALL_REDUCE)) {
      gathering.ifPresent(
          split ->
              addInRingOrder(
                  moves,
                  new Move("split", split),
                  split.program().operands(split.program().get(name)).get(0)));
    }
    for (Schedule reordered : gathering.map(split -> reorderings(split, name)).orElse(List.of())) {
      var move = new Move("reordered", slicedState(reordered));
      moves.add(move);
      List<Statement> changed =
          move.schedule().program().statements().values().stream()
              .filter(
                  statement ->
                      statement.runs()
                          && !same(statement, start.program().statements().get(statement.name())))
              .filter(
                  statement ->
                      statement.communicates()
                          || !sameResult(statement, start.program())
                          || statement.result().localElements() == 1)
              .toList();
      addFusedAndOverlapped(moves, move, changed, fusable);
    }
    return moves;
  }

  /** Whether it is the same step, although its operands may have other layouts now. */
  private static boolean same(Statement statement, @Nullable Statement before) {
    return before != null
        && statement.result().equals(before.result())
        && statement.operands().equals(before.operands())
        && statement.operator().equals(before.operator());
  }

  private static boolean sameResult(Statement statement, TensorProgram before) {
    return before.statements().containsKey(statement.name())
        && before.get(statement.name()).result().equals(statement.result());
  }

  /** The all-gather moved past more and more of what follows it. */
  private static List<Schedule> reorderings(Schedule start, String gather) {
    TensorProgram program = start.program();
    var past = new ArrayList<String>();
    var stops = new ArrayList<Schedule>();
    for (Statement statement : program.statements().values()) {
      if (!past.contains(statement.name())
          && statement.operands().stream()
              .anyMatch(operand -> operand.equals(gather) || past.contains(operand))) {
        List<String> kernel = names(program.inOrder(program.fusedWith(statement.name())));
        start
            .trying(
                new Rewrite.Reorder(gather, Stream.concat(past.stream(), kernel.stream()).toList()))
            .ifPresent(
                stop -> {
                  stops.add(stop);
                  past.addAll(kernel);
                });
      }
    }
    return stops.size() <= MOST_STOPS
        ? stops
        : Stream.concat(
                Stream.of(stops.get(0)), stops.stream().skip(stops.size() - MOST_STOPS + 1L))
            .toList();
  }

  private static Schedule slicedState(Schedule schedule) {
    for (Statement statement : schedule.program().statements().values()) {
      if (statement.operator() instanceof Input input && input.sliceable()) {
        schedule = schedule.trying(new Rewrite.AsSlice(statement.name())).orElse(schedule);
      }
    }
    return schedule;
  }

  private static void addFusedAndOverlapped(
      List<Move> moves, Move plain, List<Statement> core, boolean fusable) {
    addOverlapped(moves, plain, core);
    if (!fusable) {
      return;
    }
    TensorProgram program = plain.schedule().program();
    var kernel = new ArrayList<>(core);
    if (core.size() == 1) {
      kernel.addAll(0, program.operands(core.get(0)));
    }
    // The gather that follows a send is in the next stage, and so in a kernel of its own.
    int stage = kernel.get(0).stage();
    kernel.removeIf(
        statement -> statement.stage() != stage + (statement.is(Primitive.SEND) ? 1 : 0));
    plain
        .schedule()
        .trying(new Rewrite.Fuse(names(kernel)))
        .ifPresent(
            fused -> {
              var move = new Move(and(plain.kind(), "fused"), fused);
              moves.add(move);
              addOverlapped(moves, move, core);
            });
  }

  /** The core alone, and with what makes its input, what reads its result, or both. */
  private static void addOverlapped(List<Move> moves, Move plain, List<Statement> core) {
    addInRingOrder(moves, plain, core.get(0));
    TensorProgram program = plain.schedule().program();
    List<Statement> producers =
        program.operands(core.get(0)).stream()
            .map(operand -> program.source(operand.name()))
            .filter(Statement::runs)
            .toList();
    List<Statement> consumers =
        program.readers(core.get(core.size() - 1).name()).stream().filter(Statement::runs).toList();
    List<Statement> further =
        consumers.stream()
            .flatMap(consumer -> program.fusedWith(consumer.name()).stream())
            .flatMap(name -> program.readers(name).stream())
            .filter(Statement::runs)
            .toList();
    var chains = new LinkedHashSet<List<String>>();
    for (List<Statement> before : List.of(producers, List.<Statement>of())) {
      for (List<Statement> after :
          List.of(
              List.<Statement>of(),
              consumers,
              Stream.concat(consumers.stream(), further.stream()).toList())) {
        Set<String> members =
            Stream.of(before, core, after)
                .flatMap(List::stream)
                .flatMap(statement -> program.fusedWith(statement.name()).stream())
                .collect(Collectors.toSet());
        chains.add(names(program.inOrder(members)));
      }
    }
    for (List<String> chain : chains) {
      for (int pieces : PIECES) {
        plain
            .schedule()
            .trying(new Rewrite.Overlap(chain, pieces))
            .ifPresent(
                overlapped -> moves.add(new Move(and(plain.kind(), "overlapped"), overlapped)));
      }
    }
  }

  private static void addInRingOrder(List<Move> moves, Move plain, Statement scatter) {
    TensorProgram program = plain.schedule().program();
    List<String> chain = List.of(program.source(scatter.operands().get(0)).name(), scatter.name());
    for (int pieces : PIECES) {
      plain
          .schedule()
          .trying(new Rewrite.Overlap(chain, pieces, true))
          .ifPresent(
              overlapped ->
                  moves.add(new Move(and(plain.kind(), "overlapped in ring order"), overlapped)));
    }
  }

  private static String and(String kind, String more) {
    return kind.isEmpty() ? more : kind + ", " + more;
  }

  private static List<String> names(List<Statement> statements) {
    return statements.stream().map(Statement::name).toList();
  }
}
