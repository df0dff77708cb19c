package io.acesim.planner.partition;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Division;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/** Rewrites one list of operations by the choices made for its collectives. */
final class Partitioner {
  /** Copies that put shards in order run beside the model's own kernels. */
  private static final String ARRANGING_STREAM = "shards";

  private static final int PRIORITY_LIMIT = 1_000_000;

  private record Chosen(Choice choice, boolean anyOrder) {}

  /**
   * How an operation is cut. Where two chains meet, the first sets the axis and the finer the
   * pieces.
   */
  private record Claim(int axis, int pieces, Launch launch) {
    /** Whether their pieces hold the same elements in the same order, or nest. */
    boolean agreesWith(Claim other) {
      return axis == other.axis && (launch == Launch.RING) == (other.launch == Launch.RING);
    }
  }

  private final OpList list;
  private final Dataflow dataflow;
  private final int ranks;
  private final Map<String, Chosen> chosen = new HashMap<>();
  private final Map<String, Claim> claims = new HashMap<>();
  private int kernelsCut;

  Partitioner(OpList list, Dataflow dataflow, int ranks) {
    this.list = list;
    this.dataflow = dataflow;
    this.ranks = ranks;
  }

  /** The kernels that {@code choice} cuts around {@code op}, in the order they run. */
  static List<Op> chain(OpList list, Op op, Choice choice, Dataflow dataflow) {
    if (!choice.cutsKernels()) {
      return List.of();
    }
    Dataflow.Axis axis = dataflow.axes().get(choice.axis());
    var chain = new ArrayList<>(list.chain(op, axis, choice.pieces(), choice.before(), true));
    Collections.reverse(chain);
    chain.addAll(list.chain(op, axis, choice.pieces(), choice.after(), false));
    // One launch cannot keep a whole result's sums between pieces.
    chain.removeIf(
        kernel ->
            choice.launch() != Launch.EACH
                && requireNonNull(axis.cuts().get(kernel.id())).form() == Dataflow.Form.DEPTH);
    return chain;
  }

  /** With {@code anyOrder}, the shards of a scatter or a gather may change owners. */
  void choose(Op op, Choice choice, boolean anyOrder) {
    chosen.put(op.id(), new Chosen(choice, anyOrder));
    List<Op> chain = chain(list, op, choice, dataflow);
    if (!chain.isEmpty()) {
      var claim = new Claim(choice.axis(), choice.pieces(), choice.launch());
      claims.put(op.id(), claim);
      chain.forEach(
          kernel ->
              claims.merge(
                  kernel.id(),
                  claim,
                  (first, later) ->
                      later.agreesWith(first) && later.pieces() > first.pieces() ? later : first));
    }
  }

  /** The place of the axis along which an operation is cut, unless only its buffer is. */
  OptionalInt axisOf(String id) {
    Claim claim = claims.get(id);
    return claim == null ? OptionalInt.empty() : OptionalInt.of(claim.axis());
  }

  /** {@code workOf} gives the work of whatever is not partitioned here, such as a loop. */
  List<Op> ops(Function<Op, Work> workOf) {
    var ops = new ArrayList<Op>();
    for (Op op : list.ops()) {
      Chosen own = chosen.get(op.id());
      Claim claim = claims.get(op.id());
      if (own != null) {
        addStages(op, own, ops);
      } else if (claim != null) {
        // A later kernel goes first, so that each piece runs down the chain before the next starts.
        int priority = Math.min(PRIORITY_LIMIT, op.priority() + ++kernelsCut);
        ops.add(
            new Op(
                op.id(),
                cut(op, claim),
                op.scope(),
                after(op),
                priority,
                claim.pieces(),
                0,
                op.origin(),
                op.afterRuns(),
                claim.launch() == Launch.RING ? Launch.ONCE : claim.launch()));
      } else {
        ops.add(op.with(workOf.apply(op)));
      }
    }
    return ops;
  }

  private List<Dependency> after(Op op) {
    Claim own = claims.get(op.id());
    return op.after().stream()
        .map(
            on -> {
              Claim other = claims.get(on.id());
              boolean inPieces =
                  on.kind() == Dependency.Kind.WHOLE
                      && own != null
                      && other != null
                      && own.agreesWith(other)
                      && dataflow.axes().get(own.axis()).passesPieces(on.id(), op.id());
              return inPieces ? new Dependency(on.id(), Dependency.Kind.EACH_CHUNK) : on;
            })
        .toList();
  }

  /**
   * A graph cuts a product across its rows, so any other cut is written as one of the same cost.
   */
  private Work cut(Op op, Claim claim) {
    var compute = (Work.Compute) op.work();
    if (!(compute.kernel() instanceof Kernel.Gemm gemm)) {
      return compute;
    }
    Kernel kernel =
        switch (requireNonNull(dataflow.axes().get(claim.axis()).cuts().get(op.id())).form()) {
          case ROWS -> gemm;
          case COLUMNS ->
              new Kernel.Gemm(
                  gemm.n(), gemm.m(), gemm.k(), gemm.batch(), gemm.type(), gemm.efficiency());
          case DEPTH ->
              new Kernel.Gemm(
                  gemm.m() * claim.pieces(),
                  gemm.n(),
                  Division.ceil(gemm.k(), claim.pieces()),
                  gemm.batch(),
                  gemm.type(),
                  gemm.efficiency());
        };
    return new Work.Compute(kernel, compute.stream(), compute.maxUnits());
  }

  /** The first stage waits as the collective did, and the last takes its id. */
  private void addStages(Op op, Chosen own, List<Op> into) {
    List<Map.Entry<Work, Scope>> stages = stages(op, own);
    List<Dependency> after = after(op);
    for (int i = 0; i < stages.size(); i++) {
      String id = i == stages.size() - 1 ? op.id() : list.freeId(op.id() + "/" + (i + 1));
      into.add(
          new Op(
              id,
              stages.get(i).getKey(),
              stages.get(i).getValue(),
              after,
              op.priority(),
              own.choice().pieces(),
              0,
              op.origin(),
              i == 0 ? op.afterRuns() : List.of(),
              own.choice().launch()));
      after = List.of(new Dependency(id, Dependency.Kind.EACH_CHUNK));
    }
  }

  private List<Map.Entry<Work, Scope>> stages(Op op, Chosen own) {
    Decomposition decomposition = own.choice().decomposition();
    if (decomposition.equals(Decomposition.AS_GIVEN)) {
      return List.of(Map.entry(op.work(), op.scope()));
    }
    var whole = (Work.Collective) op.work();
    var stages = new ArrayList<Map.Entry<Work, Scope>>();
    for (Decomposition.Stage stage : decomposition.stages(whole.kind())) {
      long bytes =
          stage.reach() == Decomposition.Reach.OUTER
              ? Division.ceil(whole.bytes(), decomposition.inner())
              : whole.bytes();
      Scope scope =
          switch (stage.reach()) {
            case ALL -> op.scope();
            case INNER ->
                Groups.of(op.scope(), ranks).orElseThrow().inner(decomposition.inner(), ranks);
            case OUTER ->
                Groups.of(op.scope(), ranks).orElseThrow().outer(decomposition.inner(), ranks);
          };
      stages.add(Map.entry(whole.stage(stage.kind(), bytes), scope));
    }
    // In two stages, shards lie by inner place first, whereas ranks are numbered by outer place
    // first.
    if (whole.kind() != CollectiveKind.ALL_REDUCE && !own.anyOrder()) {
      var copy = new Kernel.Streaming(0, Kernel.Pipe.VECTOR, whole.bytes(), whole.bytes(), 0);
      stages.add(
          whole.kind() == CollectiveKind.ALL_GATHER ? stages.size() : 0,
          Map.entry(new Work.Compute(copy, ARRANGING_STREAM, Work.Compute.ALL_UNITS), op.scope()));
    }
    return stages;
  }
}
