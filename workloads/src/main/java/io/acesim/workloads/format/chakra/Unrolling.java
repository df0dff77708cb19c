package io.acesim.workloads.format.chakra;

import static java.util.Objects.requireNonNull;

import io.acesim.workloads.format.OpListBuilder;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.RunDependency;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a graph's loops out. The runs of one operation stay side by side in the list, so ties
 * between ready operations fall as they did.
 */
final class Unrolling {
  private static final Work NOTHING = new Work.Delay(0);

  /**
   * The copies of one operation. Those of a loop are the gates that close it.
   *
   * @param path its id, after those of the loops around it
   */
  private record Runs(String path, long count) {
    String id(long run) {
      return count == 1 ? path : path + "[" + run + "]";
    }
  }

  private final List<Op> flat = new ArrayList<>();
  private final Map<String, Runs> runsById = new HashMap<>();
  private final IdentityHashMap<Op, Runs> runsOf = new IdentityHashMap<>();
  private final OpListBuilder names = new OpListBuilder();
  private final boolean steadyState;

  private Unrolling(boolean steadyState) {
    this.steadyState = steadyState;
  }

  /** How many operations there will be. */
  static double count(List<Op> ops) {
    return ops.stream()
        .mapToDouble(
            op -> op.work() instanceof Work.Loop loop ? 2 + loop.count() * count(loop.body()) : 1)
        .sum();
  }

  static List<Op> of(Graph graph) {
    if (graph.ops().stream()
        .allMatch(op -> !(op.work() instanceof Work.Loop) && op.afterRuns().isEmpty())) {
      return graph.ops();
    }
    var unrolling = new Unrolling(graph.steadyState());
    unrolling.name(graph.ops(), "", 1);
    unrolling.add(graph.ops(), null, 1);
    return unrolling.flat;
  }

  private void name(List<Op> ops, String prefix, long rounds) {
    for (Op op : ops) {
      // Without brackets, no name can be another's run.
      var runs =
          new Runs(names.reserve(prefix + op.id().replace('[', '(').replace(']', ')')), rounds);
      runsOf.put(op, runs);
      runsById.put(op.id(), runs);
      if (op.work() instanceof Work.Loop loop) {
        name(loop.body(), runs.path() + "/", rounds * loop.count());
      }
    }
  }

  /** Adds a list that runs {@code count} times after each run of {@code opening}. */
  private void add(List<Op> ops, @Nullable Runs opening, long count) {
    Map<String, Runs> siblings = ops.stream().collect(Collectors.toMap(Op::id, this::runs));
    for (Op op : ops) {
      Runs own = runs(op);
      Runs first =
          op.work() instanceof Work.Loop ? new Runs(own.path() + "[start]", own.count()) : own;
      for (long run = 0; run < own.count(); run++) {
        List<Dependency> after = dependencies(op, run, siblings);
        if (opening != null && run % count == 0) {
          after.add(Dependency.whole(opening.id(run / count)));
        }
        flat.add(
            op.work() instanceof Work.Loop
                ? new Op(first.id(run), NOTHING, op.scope(), after, 0, 1, 0, op.origin())
                : new Op(
                        own.id(run),
                        op.work(),
                        op.scope(),
                        after,
                        op.priority(),
                        op.chunks(),
                        op.lagPs(),
                        op.origin())
                    .launched(op.launch()));
      }
      if (op.work() instanceof Work.Loop loop) {
        add(loop.body(), first, loop.count());
        for (long run = 0; run < own.count(); run++) {
          long last = (run + 1) * loop.count() - 1;
          List<Dependency> ends =
              Stream.concat(
                      Stream.of(first.id(run)),
                      loop.body().stream().map(inner -> runs(inner).id(last)))
                  .map(Dependency::whole)
                  .toList();
          flat.add(new Op(own.id(run), NOTHING, op.scope(), ends, 0, 1, op.lagPs(), op.origin()));
        }
      }
    }
  }

  private List<Dependency> dependencies(Op op, long run, Map<String, Runs> siblings) {
    var after = new ArrayList<Dependency>();
    if (runs(op).count() > 1 || op.work() instanceof Work.Loop) {
      addRun(runs(op), run - 1, after);
    }
    for (Dependency on : op.after()) {
      Runs other = requireNonNull(siblings.get(on.id()));
      if (on.kind() == Dependency.Kind.PREVIOUS_ITERATION) {
        addRun(other, run - 1, after);
      } else {
        after.add(new Dependency(other.id(run), on.kind()));
      }
    }
    for (RunDependency on : op.afterRuns()) {
      Runs other = requireNonNull(runsById.get(on.id()));
      addRun(other, on.awaited(run, other.count()) - 1, after);
    }
    return after;
  }

  /** Run -1 is the last of a steady state's previous iteration. */
  private void addRun(Runs other, long run, List<Dependency> after) {
    if (run >= 0) {
      after.add(Dependency.whole(other.id(run)));
    } else if (steadyState) {
      after.add(new Dependency(other.id(other.count() - 1), Dependency.Kind.PREVIOUS_ITERATION));
    }
  }

  private Runs runs(Op op) {
    return requireNonNull(runsOf.get(op));
  }
}
