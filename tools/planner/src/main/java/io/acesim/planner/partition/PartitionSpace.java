package io.acesim.planner.partition;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.topology.Topology;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A graph's collectives and sends, and the graphs that choices for them lead to. */
public final class PartitionSpace {
  /** Without neighbours to tell them apart, sizes within this many doublings count as alike. */
  private static final int DOUBLINGS_IN_A_CLASS = 3;

  private final Graph graph;
  private final Dataflow dataflow;
  private final Topology topology;
  private final Map<TransferClass.Signature, TransferClass> classes = new LinkedHashMap<>();
  private final IdentityHashMap<Op, TransferClass> classOf = new IdentityHashMap<>();
  private final IdentityHashMap<Op, OpList> bodies = new IdentityHashMap<>();
  private final OpList outermost;

  PartitionSpace(Graph graph, Topology topology) {
    this.graph = graph;
    this.topology = topology;
    dataflow = graph.dataflow().axes().isEmpty() ? MatchingShapes.in(graph) : graph.dataflow();
    outermost = index(graph.ops());
  }

  /** In the graph's order. */
  public List<TransferClass> classes() {
    return List.copyOf(classes.values());
  }

  /** Whether any cut can go on from a collective into a kernel. */
  public boolean hasChains() {
    return classes.values().stream().anyMatch(this::hasChain);
  }

  /** Whether that is known only from matching shapes, and not from the graph's builder. */
  boolean guessesChains() {
    return graph.dataflow().axes().isEmpty() && hasChains();
  }

  /** The whole graph, partitioned. A class without a choice stays as it is. */
  Graph graph(Map<TransferClass.Signature, Choice> choices) {
    return graph.rescheduled(partition(outermost, choices));
  }

  /** The ways to do a class's collective that this fabric allows, the given one first. */
  public List<Decomposition> decompositions(
      TransferClass transfers, boolean substitute, boolean group) {
    if (!(transfers.example.work() instanceof Work.Collective collective)) {
      return List.of(Decomposition.AS_GIVEN);
    }
    var inners = new ArrayList<>(List.of(1));
    if (group
        && Set.of(
                CollectiveKind.ALL_REDUCE, CollectiveKind.REDUCE_SCATTER, CollectiveKind.ALL_GATHER)
            .contains(collective.kind())) {
      inners.addAll(innerSizes(transfers.example));
    }
    return inners.stream()
        .flatMap(
            inner ->
                Arrays.stream(Decomposition.Substitution.values())
                    .filter(
                        way ->
                            way == Decomposition.Substitution.NONE
                                || (substitute && collective.kind() == CollectiveKind.ALL_REDUCE))
                    .map(way -> new Decomposition(way, inner)))
        .toList();
  }

  /**
   * For a reduce-scatter, the kernel before it making its rows in the order of the ring's steps.
   */
  Optional<Choice> inRingOrder(TransferClass transfers, int pieces) {
    return transfers.example.work() instanceof Work.Collective collective
            && collective.kind() == CollectiveKind.REDUCE_SCATTER
        ? Groups.of(transfers.example.scope(), topology.ranks())
            .filter(groups -> groups.size() >= pieces)
            .map(groups -> new Choice(Decomposition.AS_GIVEN, pieces, 0, 1, 0, Launch.RING))
            .filter(choice -> !chain(transfers, choice).isEmpty())
        : Optional.empty();
  }

  List<Dataflow.Axis> axes() {
    return dataflow.axes();
  }

  boolean hasChain(TransferClass transfers) {
    return !neighbours(transfers.example, transfers.list).isEmpty();
  }

  /** Whether {@link #surroundings} is the whole graph. */
  boolean needsWholeGraph(TransferClass transfers) {
    return hasChain(transfers) && transfers.list.equals(outermost);
  }

  /**
   * The least that shows what a choice does for a class: its loop's body, or without a chain
   * itself.
   */
  Graph surroundings(TransferClass transfers, Map<TransferClass.Signature, Choice> choices) {
    if (needsWholeGraph(transfers)) {
      return graph(choices);
    }
    List<Op> ops =
        partition(
            hasChain(transfers) ? transfers.list : new OpList(List.of(transfers.example)), choices);
    return new Graph(alone(ops), false, List.of());
  }

  /** The kernels that a choice cuts around a class's example. */
  List<Op> chain(TransferClass transfers, Choice choice) {
    return Partitioner.chain(transfers.list, transfers.example, choice, dataflow);
  }

  /** Without what they wait for in other lists or iterations. */
  private static List<Op> alone(List<Op> ops) {
    Set<String> ids = ops.stream().map(Op::id).collect(Collectors.toSet());
    var alone = new ArrayList<Op>();
    for (Op op : ops) {
      Work work =
          op.work() instanceof Work.Loop loop
              ? new Work.Loop(loop.count(), alone(loop.body()))
              : op.work();
      List<Dependency> after =
          op.after().stream()
              .filter(
                  on -> on.kind() != Dependency.Kind.PREVIOUS_ITERATION && ids.contains(on.id()))
              .toList();
      alone.add(op.with(work).waiting(after, List.of()));
    }
    return alone;
  }

  /** For each outermost operation that {@code choices} cut along an axis, that axis's place. */
  Map<String, Integer> axesCut(Map<TransferClass.Signature, Choice> choices) {
    Partitioner partitioner = partitioner(outermost, choices);
    var axes = new HashMap<String, Integer>();
    outermost
        .ops()
        .forEach(op -> partitioner.axisOf(op.id()).ifPresent(axis -> axes.put(op.id(), axis)));
    return axes;
  }

  private Partitioner partitioner(OpList list, Map<TransferClass.Signature, Choice> choices) {
    var partitioner = new Partitioner(list, dataflow, topology.ranks());
    for (Op op : list.ops()) {
      TransferClass transfers = classOf.get(op);
      if (transfers != null && choices.containsKey(transfers.signature)) {
        partitioner.choose(op, choices.get(transfers.signature), movesWeights(op));
      }
    }
    return partitioner;
  }

  private List<Op> partition(OpList list, Map<TransferClass.Signature, Choice> choices) {
    return partitioner(list, choices)
        .ops(
            op ->
                op.work() instanceof Work.Loop loop
                    ? new Work.Loop(
                        loop.count(), partition(requireNonNull(bodies.get(op)), choices))
                    : op.work());
  }

  private OpList index(List<Op> ops) {
    var list = new OpList(ops);
    for (Op op : ops) {
      if (op.work() instanceof Work.Loop loop) {
        bodies.put(op, index(loop.body()));
      } else if ((op.work() instanceof Work.Collective || op.work() instanceof Work.Send)
          && OpList.untouched(op)
          && TransferClass.bytes(op) > 0) {
        TransferClass transfers =
            classes.computeIfAbsent(
                signature(op, list), signature -> new TransferClass(signature, op, list, dataflow));
        transfers.add(op, list);
        classOf.put(op, transfers);
      }
    }
    return list;
  }

  private TransferClass.Signature signature(Op op, OpList list) {
    List<Work> neighbours = neighbours(op, list).stream().map(Op::work).toList();
    long size =
        neighbours.isEmpty()
            ? Long.numberOfLeadingZeros(TransferClass.bytes(op)) / DOUBLINGS_IN_A_CLASS
            : TransferClass.bytes(op);
    Object kind =
        op.work() instanceof Work.Collective collective ? collective.kind() : Work.Send.class;
    List<Integer> shape =
        Groups.of(op.scope(), topology.ranks())
            .map(groups -> List.of(groups.size(), groups.stride()))
            .orElse(List.of());
    return new TransferClass.Signature(
        level(op), List.of(kind, size, shape, innerSizes(op), neighbours));
  }

  private List<Op> neighbours(Op op, OpList list) {
    return dataflow.axes().stream()
        .flatMap(
            axis ->
                Stream.of(true, false)
                    .flatMap(upstream -> list.chain(op, axis, 2, 1, upstream).stream()))
        .toList();
  }

  private List<Integer> innerSizes(Op op) {
    return Groups.of(op.scope(), topology.ranks())
        .map(groups -> groups.innerSizes(topology))
        .orElse(List.of());
  }

  private Level level(Op op) {
    Dataflow.Transfer transfer = dataflow.transfers().get(op.id());
    if (transfer == null) {
      return graph.steadyState() ? Level.MODEL : Level.OPERATION;
    }
    return switch (transfer.phase()) {
      case FORWARD -> Level.OPERATION;
      case BACKWARD, WEIGHT_GRADIENT -> Level.LAYER;
      case UPDATE -> Level.MODEL;
    };
  }

  /** It makes no difference which replica holds which shard of the weights or their gradients. */
  private boolean movesWeights(Op op) {
    return dataflow.transfers().containsKey(op.id())
        && dataflow.axes().stream().noneMatch(axis -> axis.cuts().containsKey(op.id()));
  }
}
