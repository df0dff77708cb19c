package io.acesim.simulator;

import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The graphs of the workloads used last, since a sweep or a comparison runs one workload on many
 * machines. Safe to share among threads.
 */
final class RecentGraphs {
  /** Some dozens of ResNet-50s. */
  private static final int OP_LIMIT = 30_000;

  /** Holding a graph costs about as much as this many of its operations. */
  private static final int OPS_PER_ENTRY = 20;

  /** A node includes where it was written, so a graph's errors still name the right line. */
  private record Request(Node workload, List<Integer> dimensionSizes) {}

  private final int opLimit;
  private final Map<Request, Graph> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private long opsHeld;

  RecentGraphs(int opLimit) {
    this.opLimit = opLimit;
  }

  static RecentGraphs of(Context context) {
    return context.cache(RecentGraphs.class, () -> new RecentGraphs(OP_LIMIT));
  }

  /** What {@link Workloads#read} gives. One that comes from a file is read afresh each time. */
  Graph read(Field workload, List<Integer> dimensionSizes) {
    var request = new Request(workload.node(), dimensionSizes);
    synchronized (this) {
      Graph held = byLastUse.get(request);
      if (held != null) {
        return held;
      }
    }
    var readsFile = new AtomicBoolean();
    Graph graph = Workloads.read(workload.guardedBy(file -> readsFile.set(true)), dimensionSizes);
    if (!readsFile.get() && weight(graph) <= opLimit) {
      keep(request, graph);
    }
    return graph;
  }

  private synchronized void keep(Request request, Graph graph) {
    if (byLastUse.putIfAbsent(request, graph) == null) {
      opsHeld += weight(graph);
    }
    for (Iterator<Graph> oldest = byLastUse.values().iterator(); opsHeld > opLimit; ) {
      opsHeld -= weight(oldest.next());
      oldest.remove();
    }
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
