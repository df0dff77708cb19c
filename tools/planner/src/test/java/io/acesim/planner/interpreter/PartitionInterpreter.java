package io.acesim.planner.interpreter;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.spmd.Launches;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a program as a partitioned graph of it says: chunk by chunk, in any order that the graph
 * allows. A collective that has become stages really passes its buffer through each, among that
 * stage's groups.
 */
public final class PartitionInterpreter {
  private final TensorProgram program;
  private final Graph graph;
  private final Map<String, Integer> axes;
  private final Dataflow dataflow;
  private final Map<String, Launches.Part> parts;
  private final ProgramInterpreter tensors;
  private final Interpreter buffers;

  /** {@code axes} has the axis of each operation that is cut along one. */
  public PartitionInterpreter(
      TensorProgram program, long seed, Graph graph, Map<String, Integer> axes) {
    this.program = program;
    this.graph = graph;
    this.axes = axes;
    dataflow = Lowering.toGraph(program, Origin.named("program")).dataflow();
    parts =
        Launches.of(program).stream().collect(Collectors.toMap(Launches.Part::id, part -> part));
    tensors = new ProgramInterpreter(program, seed);
    buffers = new Interpreter(program.stages() * program.groupSize());
  }

  /** Returns the tensors as they are at the end. */
  public ProgramInterpreter run(Random random) {
    for (ChunkOrder.Chunk chunk : ChunkOrder.of(graph, random)) {
      String id = wholeId(chunk.op());
      List<Op> stages = graph.ops().stream().filter(op -> wholeId(op).equals(id)).toList();
      Launches.Part part = requireNonNull(parts.get(id));
      var piece = new Piece(axes.getOrDefault(id, 0), chunk.index(), chunk.op().chunks());
      if (stages.size() > 1) {
        runStage(part.first(), stages, stages.indexOf(chunk.op()), piece);
      } else if (axes.containsKey(id)
          && requireNonNull(dataflow.axes().get(piece.axis()).cuts().get(id)).form()
              == Dataflow.Form.DEPTH) {
        tensors.accumulate(part.first(), piece.index(), piece.count());
      } else {
        part.statements().forEach(statement -> tensors.run(statement, piece));
      }
    }
    return tensors;
  }

  /** Stages before the last are called {@code ID/1}, {@code ID/2} and so on. */
  private static String wholeId(Op op) {
    return op.id().replaceFirst("/.*", "");
  }

  private void runStage(Statement collective, List<Op> stages, int stage, Piece piece) {
    String input = buffer(collective, stage, piece);
    String result = buffer(collective, stage + 1, piece);
    if (stage == 0) {
      pack(collective, piece, input);
    }
    Op op = stages.get(stage);
    for (List<Integer> group : groups(op)) {
      if (op.work() instanceof Work.Collective work) {
        buffers.collective(work.kind(), group, input, result, 0);
      } else {
        // The copy stands next to the stage within a node, whose groups give the rows to transpose.
        int inner = groups(stages.get(stage == 0 ? 1 : stage - 1)).get(0).size();
        int rows = stage == 0 ? group.size() / inner : inner;
        group.forEach(
            rank ->
                buffers.put(
                    rank, result, transposed(buffers.get(rank, input), rows, group.size() / rows)));
      }
    }
    if (stage == stages.size() - 1) {
      unpack(collective, piece, result);
    }
  }

  private static DenseTensor transposed(DenseTensor shards, int rows, int columns) {
    return DenseTensor.concatenate(
        0,
        IntStream.range(0, rows * columns)
            .mapToObj(i -> shards.part(0, i % rows * columns + i / rows, rows * columns))
            .toList());
  }

  /** Copies each rank's part of a piece into a flat buffer of equal shards. */
  private void pack(Statement collective, Piece piece, String buffer) {
    List<List<Integer>> shards = shards(collective, piece);
    for (int place = 0; place < program.groupSize(); place++) {
      DenseTensor held = tensors.read(collective.operands().get(0), place);
      List<Integer> elements =
          collective.is(Primitive.ALL_GATHER)
              ? ownElements(collective, shards, place)
              : joined(shards);
      buffers.put(
          rank(collective, place),
          buffer,
          DenseTensor.of(elements.stream().mapToDouble(at -> at < 0 ? 0 : held.get(at)).toArray()));
    }
  }

  private void unpack(Statement collective, Piece piece, String buffer) {
    List<List<Integer>> shards = shards(collective, piece);
    for (int place = 0; place < program.groupSize(); place++) {
      DenseTensor arrived = buffers.get(rank(collective, place), buffer);
      DenseTensor before = tensors.read(collective.name(), place);
      List<Integer> elements =
          collective.is(Primitive.REDUCE_SCATTER)
              ? ownElements(collective, shards, place)
              : joined(shards);
      tensors.write(
          collective,
          place,
          DenseTensor.filled(
              before.shape(),
              at -> elements.contains(at) ? arrived.get(elements.indexOf(at)) : before.get(at)));
    }
  }

  /**
   * For each member, the places in the whole tensor of its shard of a piece, padded with -1 to one
   * length.
   */
  private List<List<Integer>> shards(Statement collective, Piece piece) {
    Tensor whole =
        collective.is(Primitive.REDUCE_SCATTER)
            ? program.operands(collective).get(0).result()
            : collective.result();
    DenseTensor inside = piece.mask(whole, 0, program.groupSize());
    List<List<Integer>> shards =
        IntStream.range(0, program.groupSize())
            .mapToObj(
                place ->
                    slice(collective, place).stream().filter(at -> inside.get(at) > 0).toList())
            .toList();
    int longest = shards.stream().mapToInt(List::size).max().orElseThrow();
    return shards.stream()
        .map(
            shard ->
                Stream.concat(
                        shard.stream(), Collections.nCopies(longest - shard.size(), -1).stream())
                    .toList())
        .toList();
  }

  /** The places in the whole tensor of a member's slice. An all-reduce may take any. */
  private List<Integer> slice(Statement collective, int place) {
    Tensor sliced =
        collective.is(Primitive.ALL_GATHER)
            ? program.operands(collective).get(0).result()
            : collective.result();
    Layout layout =
        sliced.layout() instanceof Layout.Sliced
            ? sliced.layout()
            : new Layout.Sliced(0, program.groupSize());
    DenseTensor places =
        DenseTensor.filled(DenseTensor.shapeOf(sliced), at -> at).heldAt(layout, place);
    return IntStream.range(0, places.size()).mapToObj(i -> (int) places.get(i)).toList();
  }

  /** A member's shard, by the places in its own slice. */
  private List<Integer> ownElements(Statement collective, List<List<Integer>> shards, int place) {
    return shards.get(place).stream().map(slice(collective, place)::indexOf).toList();
  }

  private static List<Integer> joined(List<List<Integer>> shards) {
    return shards.stream().flatMap(List::stream).toList();
  }

  private List<List<Integer>> groups(Op op) {
    return op.scope().groups(buffers.allRanks().size());
  }

  private int rank(Statement statement, int place) {
    return statement.stage() * program.groupSize() + place;
  }

  private static String buffer(Statement collective, int stage, Piece piece) {
    return collective.name() + " before stage " + stage + ", piece " + piece.index();
  }
}
