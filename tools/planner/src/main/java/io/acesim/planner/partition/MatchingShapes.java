package io.acesim.planner.partition;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * The dataflow of a graph that has only shapes. A product next to a collective is taken to make or
 * read its buffer if the sizes agree.
 */
final class MatchingShapes {
  private final Map<String, Integer> usesOfId = new HashMap<>();
  private final List<OpList> lists = new ArrayList<>();

  private MatchingShapes() {}

  static Dataflow in(Graph graph) {
    var shapes = new MatchingShapes();
    shapes.collect(graph.ops());
    return new Dataflow(
        List.of(shapes.axis(Dataflow.Form.ROWS), shapes.axis(Dataflow.Form.COLUMNS)),
        List.of(),
        Map.of());
  }

  private void collect(List<Op> ops) {
    lists.add(new OpList(ops));
    for (Op op : ops) {
      usesOfId.merge(op.id(), 1, Integer::sum);
      if (op.work() instanceof Work.Loop loop) {
        collect(loop.body());
      }
    }
  }

  private Dataflow.Axis axis(Dataflow.Form form) {
    var cuts = new HashMap<String, Dataflow.Cut>();
    var wholeEdges = new HashSet<Dataflow.Edge>();
    for (OpList list : lists) {
      for (Op reader : list.ops()) {
        for (Op maker : list.makers(reader)) {
          long pieces = mostPieces(maker, reader, form);
          if (pieces > 1
              && usesOfId.getOrDefault(maker.id(), 0) == 1
              && usesOfId.getOrDefault(reader.id(), 0) == 1) {
            cuts.put(maker.id(), new Dataflow.Cut(form, pieces));
            cuts.put(reader.id(), new Dataflow.Cut(form, pieces));
          } else {
            wholeEdges.add(new Dataflow.Edge(maker.id(), reader.id()));
          }
        }
      }
    }
    return new Dataflow.Axis(Names.of(form), cuts, wholeEdges);
  }

  /** Rows run from a left operand into the result, and columns from a right one. */
  private static long mostPieces(Op maker, Op reader, Dataflow.Form form) {
    boolean makes = maker.work() instanceof Work.Compute;
    if (!((makes ? maker : reader).work() instanceof Work.Compute compute
            && compute.kernel() instanceof Kernel.Gemm gemm)
        || !((makes ? reader : maker).work() instanceof Work.Collective collective)) {
      return 1;
    }
    long cut = form == Dataflow.Form.ROWS ? gemm.m() : gemm.n();
    long other = !makes ? gemm.k() : form == Dataflow.Form.ROWS ? gemm.n() : gemm.m();
    // The buffer is a gather's result and a scatter's input; their other end is only a slice of it.
    boolean whole =
        collective.kind() != (makes ? CollectiveKind.ALL_GATHER : CollectiveKind.REDUCE_SCATTER);
    return whole && (double) cut * other * gemm.batch() * gemm.type().bytes() == collective.bytes()
        ? cut
        : 1;
  }
}
