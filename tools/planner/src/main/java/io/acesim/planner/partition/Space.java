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
public final class Space {
  /** Without neighbours to tell them apart, sizes within this many doublings count as alike. */
  private static final int DOUBLINGS_IN_A_CLASS = 3;

  private final Graph graph;
  private final Dataflow dataflow;
  private final Topology topology;
  private final Map<Site.Signature, Site> sites = new LinkedHashMap<>();
  private final IdentityHashMap<Op, Site> siteOf = new IdentityHashMap<>();
  private final IdentityHashMap<Op, OpList> bodies = new IdentityHashMap<>();
  private final OpList outermost;

  Space(Graph graph, Topology topology) {
    this.graph = graph;
    this.topology = topology;
    dataflow = graph.dataflow().axes().isEmpty() ? MatchingShapes.in(graph) : graph.dataflow();
    outermost = index(graph.ops());
  }

  /** In the graph's order. */
  public List<Site> sites() {
    return List.copyOf(sites.values());
  }

  /** Whether any cut can go on from a collective into a kernel. */
  public boolean hasChains() {
    return sites.values().stream().anyMatch(this::hasChain);
  }

  /** Whether that is known only from matching shapes, and not from the graph's builder. */
  boolean guessesChains() {
    return graph.dataflow().axes().isEmpty() && hasChains();
  }

  /** The whole graph, partitioned. A site without a choice stays as it is. */
  Graph graph(Map<Site.Signature, Choice> choices) {
    return graph.rescheduled(partition(outermost, choices));
  }

  /** The ways to do a site's collective that this fabric allows, the given one first. */
  public List<Route> routes(Site site, boolean substitute, boolean group) {
    if (!(site.example.work() instanceof Work.Collective collective)) {
      return List.of(Route.AS_GIVEN);
    }
    var inners = new ArrayList<>(List.of(1));
    if (group
        && Set.of(
                CollectiveKind.ALL_REDUCE, CollectiveKind.REDUCE_SCATTER, CollectiveKind.ALL_GATHER)
            .contains(collective.kind())) {
      inners.addAll(innerSizes(site.example));
    }
    return inners.stream()
        .flatMap(
            inner ->
                Arrays.stream(Route.Substitution.values())
                    .filter(
                        way ->
                            way == Route.Substitution.NONE
                                || (substitute && collective.kind() == CollectiveKind.ALL_REDUCE))
                    .map(way -> new Route(way, inner)))
        .toList();
  }

  /**
   * For a reduce-scatter, the kernel before it making its rows in the order of the ring's steps.
   */
  Optional<Choice> inRingOrder(Site site, int pieces) {
    return site.example.work() instanceof Work.Collective collective
            && collective.kind() == CollectiveKind.REDUCE_SCATTER
        ? Groups.of(site.example.scope(), topology.ranks())
            .filter(groups -> groups.size() >= pieces)
            .map(groups -> new Choice(Route.AS_GIVEN, pieces, 0, 1, 0, Launch.RING))
            .filter(choice -> !chain(site, choice).isEmpty())
        : Optional.empty();
  }

  List<Dataflow.Axis> axes() {
    return dataflow.axes();
  }

  boolean hasChain(Site site) {
    return !neighbours(site.example, site.list).isEmpty();
  }

  /** Whether {@link #surroundings} is the whole graph. */
  boolean needsWholeGraph(Site site) {
    return hasChain(site) && site.list.equals(outermost);
  }

  /**
   * The least that shows what a choice does for a site: its loop's body, or without a chain itself.
   */
  Graph surroundings(Site site, Map<Site.Signature, Choice> choices) {
    if (needsWholeGraph(site)) {
      return graph(choices);
    }
    List<Op> ops =
        partition(hasChain(site) ? site.list : new OpList(List.of(site.example)), choices);
    Set<String> ids = ops.stream().map(Op::id).collect(Collectors.toSet());
    return new Graph(ops.stream().map(op -> alone(op, ids)).toList(), false, List.of());
  }

  /** The kernels that a choice cuts around a site's example. */
  List<Op> chain(Site site, Choice choice) {
    return Partitioner.chain(site.list, site.example, choice, dataflow);
  }

  private static Op alone(Op op, Set<String> ids) {
    Work work =
        op.work() instanceof Work.Loop loop
            ? new Work.Loop(
                loop.count(),
                loop.body().stream()
                    .map(
                        inner ->
                            alone(
                                inner,
                                loop.body().stream().map(Op::id).collect(Collectors.toSet())))
                    .toList())
            : op.work();
    List<Dependency> after =
        op.after().stream()
            .filter(on -> on.kind() != Dependency.Kind.PREVIOUS_ITERATION && ids.contains(on.id()))
            .toList();
    return new Op(
        op.id(),
        work,
        op.scope(),
        after,
        op.priority(),
        op.chunks(),
        op.lagPs(),
        op.origin(),
        List.of(),
        op.launch());
  }

  /** For each outermost operation that {@code choices} cut along an axis, that axis's place. */
  Map<String, Integer> axesCut(Map<Site.Signature, Choice> choices) {
    Partitioner partitioner = partitioner(outermost, choices);
    var axes = new HashMap<String, Integer>();
    outermost
        .ops()
        .forEach(op -> partitioner.axisOf(op.id()).ifPresent(axis -> axes.put(op.id(), axis)));
    return axes;
  }

  private Partitioner partitioner(OpList list, Map<Site.Signature, Choice> choices) {
    var partitioner = new Partitioner(list, dataflow, topology.ranks());
    for (Op op : list.ops()) {
      Site site = siteOf.get(op);
      if (site != null && choices.containsKey(site.signature)) {
        partitioner.choose(op, choices.get(site.signature), movesWeights(op));
      }
    }
    return partitioner;
  }

  private List<Op> partition(OpList list, Map<Site.Signature, Choice> choices) {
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
          && Site.bytes(op) > 0) {
        Site site =
            sites.computeIfAbsent(
                signature(op, list), signature -> new Site(signature, op, list, dataflow));
        site.add(op, list);
        siteOf.put(op, site);
      }
    }
    return list;
  }

  private Site.Signature signature(Op op, OpList list) {
    List<Work> neighbours = neighbours(op, list).stream().map(Op::work).toList();
    long size =
        neighbours.isEmpty()
            ? Long.numberOfLeadingZeros(Site.bytes(op)) / DOUBLINGS_IN_A_CLASS
            : Site.bytes(op);
    Object kind =
        op.work() instanceof Work.Collective collective ? collective.kind() : Work.Send.class;
    List<Integer> shape =
        Groups.of(op.scope(), topology.ranks())
            .map(groups -> List.of(groups.size(), groups.stride()))
            .orElse(List.of());
    return new Site.Signature(level(op), List.of(kind, size, shape, innerSizes(op), neighbours));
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
      case BACKWARD -> Level.LAYER;
      case UPDATE -> Level.MODEL;
    };
  }

  /** It makes no difference which replica holds which shard of the weights or their gradients. */
  private boolean movesWeights(Op op) {
    return dataflow.transfers().containsKey(op.id())
        && dataflow.axes().stream().noneMatch(axis -> axis.cuts().containsKey(op.id()));
  }
}
