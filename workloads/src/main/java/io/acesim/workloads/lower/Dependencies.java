package io.acesim.workloads.lower;

import io.acesim.core.CollectiveKind;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Uses;
import io.acesim.workloads.spmd.Launches;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds what each operation of one program waits for. It waits for the makers of its operands.
 * Where kernels run in order, each also follows the last on its stream, which implies all before
 * that. A collective is awaited only by its readers, so it overlaps whatever is listed between.
 */
final class Dependencies {
  /** An operation: its place in the order, and its ids, one for each place that differs. */
  record Node(int index, Launches.Part part, List<String> ids) {
    Binding.KernelStream stream() {
      return part.first().binding().stream();
    }

    boolean isKernel() {
      return !part.first().communicates();
    }
  }

  /** One that another waits for. */
  record Edge(Node on, Dependency.Kind kind) {}

  private final TensorProgram program;
  private final Uses uses;
  private final boolean inOrder;
  private final boolean repeats;
  private final Map<String, Node> makers = new HashMap<>();
  private final Map<Binding.KernelStream, Node> lastInStream = new HashMap<>();
  private final Map<Integer, Node> unread = new LinkedHashMap<>();

  Dependencies(TensorProgram program, Uses uses, List<Node> nodes) {
    this.program = program;
    this.uses = uses;
    inOrder = program.order() != TensorProgram.Order.DATAFLOW;
    repeats = program.order() == TensorProgram.Order.REPEATED;
    if (repeats) {
      // The iteration before has issued them all.
      nodes.forEach(this::issue);
    }
  }

  /** Whether a kernel has been issued. */
  boolean started() {
    return !lastInStream.isEmpty();
  }

  /** Must be asked for each operation in turn. */
  List<Edge> next(Node node) {
    var awaited = new ArrayList<Node>(2);
    for (Statement step : node.part().statements()) {
      for (Tensor input : step.inputs()) {
        Node maker = makers.get(uses.source(input));
        if (maker != null
            && !inOneStream(maker, node)
            && awaited.stream().noneMatch(other -> implies(other, maker))) {
          awaited.removeIf(other -> implies(maker, other));
          awaited.add(maker);
        }
      }
    }
    var edges = new ArrayList<Edge>(awaited.size() + 1);
    awaited.forEach(maker -> edges.add(edge(maker, node, overlapped(maker, node))));
    Node last = inOrder ? lastInStream.get(node.stream()) : null;
    // A gather's input may be old, and it is not issued before the program reaches it.
    if (last != null
        && awaited.stream().noneMatch(maker -> maker.index() == last.index())
        && (node.isKernel() || awaited.isEmpty() || gathers(node))) {
      // The order means nothing to a run, but exported graphs have it.
      edges.add(repeats ? 0 : edges.size(), edge(last, node, false));
    }
    edges.forEach(edge -> unread.remove(edge.on().index()));
    unread.put(node.index(), node);
    issue(node);
    return edges;
  }

  /** The ids of operations that end only once all those issued have. */
  List<String> last() {
    lastInStream.values().forEach(kernel -> unread.putIfAbsent(kernel.index(), kernel));
    return unread.values().stream().flatMap(node -> node.ids().stream()).toList();
  }

  private void issue(Node node) {
    node.part()
        .statements()
        .forEach(step -> step.outputs().forEach(output -> makers.put(output.name(), node)));
    if (node.isKernel()) {
      lastInStream.put(node.stream(), node);
    }
  }

  private static Edge edge(Node on, Node node, boolean byChunk) {
    if (on.index() >= node.index() || (on.stream().ahead() && !node.stream().ahead())) {
      return new Edge(on, Dependency.Kind.PREVIOUS_ITERATION);
    }
    return new Edge(on, byChunk ? Dependency.Kind.EACH_CHUNK : Dependency.Kind.WHOLE);
  }

  private boolean overlapped(Node maker, Node reader) {
    return program
        .overlapOf(reader.part().first().name())
        .filter(overlap -> overlap.members().contains(maker.part().first().name()))
        .isPresent();
  }

  private static boolean gathers(Node node) {
    return node.part().first().work() instanceof Work.Collective collective
        && collective.kind() == CollectiveKind.ALL_GATHER;
  }

  /** Whether waiting for {@code later} implies waiting for {@code earlier}. */
  private boolean implies(Node later, Node earlier) {
    return later.index() == earlier.index()
        || (later.index() > earlier.index() && inOneStream(later, earlier));
  }

  private boolean inOneStream(Node one, Node other) {
    return inOrder && one.isKernel() && other.isKernel() && one.stream().equals(other.stream());
  }
}
