package io.acesim.workloads.format.trace;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.List;

/** Keeps the iterations of a loop from overlapping. */
final class LoopBarriers {
  /** What the body's first operations wait for. */
  static final Dependency START = Dependency.whole("start of iteration");

  private static final String END = "end of iteration";

  private LoopBarriers() {}

  static Work.Loop apart(long count, List<Op> body, Scope scope, Origin origin) {
    var nothing = new Work.Delay(0);
    var ops = new ArrayList<>(body);
    // First, so that the runner sees iterations that follow each other, and can reuse one.
    ops.add(
        0,
        new Op(
            START.id(),
            nothing,
            scope,
            List.of(new Dependency(END, Dependency.Kind.PREVIOUS_ITERATION)),
            0,
            1,
            0,
            origin));
    List<Dependency> everything = ops.stream().map(op -> Dependency.whole(op.id())).toList();
    ops.add(new Op(END, nothing, scope, everything, 0, 1, 0, origin));
    return new Work.Loop(count, ops);
  }
}
