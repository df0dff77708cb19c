package io.acesim.simulator;

import io.acesim.core.extension.Context;
import io.acesim.core.extension.RecentValues;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The graphs of the workloads used last, since a sweep or a comparison runs one workload on many
 * machines. Safe to share among threads.
 */
final class RecentGraphs {
  /** A few hundred transformers, which a sweep first checks and then runs. */
  private static final int OP_LIMIT = 250_000;

  /** An operation takes about an eighth of this, so graphs fill at most that share of the heap. */
  private static final int HEAP_BYTES_PER_OP = 5000;

  /** Holding a graph costs about as much as this many of its operations. */
  private static final int OPS_PER_ENTRY = 20;

  /** A node includes where it was written, so a graph's errors still name the right line. */
  private record Request(Node workload, List<Integer> dimensionSizes) {}

  private final RecentValues<Request, Graph> graphs;

  RecentGraphs(long opLimit) {
    graphs = new RecentValues<>(opLimit);
  }

  static RecentGraphs of(Context context) {
    return context.cache(
        RecentGraphs.class,
        () ->
            new RecentGraphs(
                Math.min(OP_LIMIT, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_OP)));
  }

  /** What {@link Workloads#read} gives. One that comes from a file is read afresh each time. */
  Graph read(Field workload, List<Integer> dimensionSizes) {
    var request = new Request(workload.node(), dimensionSizes);
    Graph held = graphs.get(request);
    if (held != null) {
      return held;
    }
    var readsFile = new AtomicBoolean();
    Graph graph = Workloads.read(workload.guardedBy(file -> readsFile.set(true)), dimensionSizes);
    if (!readsFile.get()) {
      graphs.put(request, graph, weight(graph));
    }
    return graph;
  }

  private static long weight(Graph graph) {
    return OPS_PER_ENTRY + count(graph.ops());
  }

  private static long count(List<Op> ops) {
    return ops.stream()
        .mapToLong(op -> op.work() instanceof Work.Loop loop ? 1 + count(loop.body()) : 1)
        .sum();
  }
}
