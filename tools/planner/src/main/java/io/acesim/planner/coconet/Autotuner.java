package io.acesim.planner.coconet;

import io.acesim.planner.Candidate;
import io.acesim.planner.Search;
import io.acesim.planner.Trial;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/**
 * Takes a program's collectives and sends in order, and keeps for each the fastest of its moves.
 */
final class Autotuner {
  /** The fastest schedule of one kind around one step. */
  record Finding(String step, String kind, Trial trial) {}

  private final Search search;
  private final Function<TensorProgram, Candidate> lowering;
  private final boolean fusable;
  private final List<Finding> findings = new ArrayList<>();
  private Schedule best;
  private Trial bestTrial;

  Autotuner(
      Search search,
      TensorProgram program,
      Function<TensorProgram, Candidate> lowering,
      Trial start) {
    this.search = search;
    this.lowering = lowering;
    fusable = Coconet.communicationCanCompute(search);
    best = Schedule.of(program);
    bestTrial = start;
  }

  /** Tells {@code progress} the share that is done. */
  Schedule tune(DoubleConsumer progress) {
    Schedule fused = Moves.fusePointwise(best);
    if (!fused.rewrites().isEmpty()) {
      keepFastest("", List.of(new Moves.Move("pointwise steps fused", fused)));
    }
    List<Statement> transfers =
        best.program().statements().values().stream().filter(Statement::communicates).toList();
    for (int i = 0; i < transfers.size() && !search.outOfTime(); i++) {
      String name = transfers.get(i).name();
      if (best.program().statements().containsKey(name)) {
        keepFastest(name, Moves.around(best, name, fusable));
      }
      progress.accept((i + 1.0) / transfers.size());
    }
    return best;
  }

  List<Finding> findings() {
    return findings;
  }

  /** Moves are listed simplest first, and a later one must really be faster. */
  private void keepFastest(String step, List<Moves.Move> moves) {
    var byKind = new LinkedHashMap<String, Trial>();
    List<Moves.Move> possible =
        moves.stream()
            .filter(
                move ->
                    search
                        .waves()
                        .tooFine(lowering.apply(move.schedule().program()).graph())
                        .isEmpty())
            .toList();
    search
        .costAll(possible, move -> lowering.apply(move.schedule().program()))
        .forEach(
            (move, trial) -> {
              byKind.merge(move.kind(), trial, (old, other) -> other.beats(old) ? other : old);
              if (trial.beats(bestTrial)) {
                best = move.schedule();
                bestTrial = trial;
              }
            });
    byKind.forEach((kind, trial) -> findings.add(new Finding(step, kind, trial)));
  }
}
