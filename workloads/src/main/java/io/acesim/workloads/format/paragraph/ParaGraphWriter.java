package io.acesim.workloads.format.paragraph;

import io.acesim.core.CollectiveKind;
import io.acesim.core.input.Origin;
import io.acesim.core.output.Content;
import io.acesim.workloads.format.Annotations;
import io.acesim.workloads.format.WorkloadWriter;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.paragraph.Instruction;
import io.acesim.workloads.paragraph.Opcode;
import io.acesim.workloads.paragraph.ParaGraph;
import io.acesim.workloads.paragraph.Subroutine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a composite graph if every rank computes the same, and otherwise a graph for each. A name
 * ends in the operation's {@link Annotations}.
 */
public final class ParaGraphWriter implements WorkloadWriter {
  private static final double INSTRUCTION_LIMIT = 2e7;

  @Override
  public String name() {
    return "paragraph";
  }

  @Override
  public List<String> extensions() {
    return List.of(".pb", ".textproto");
  }

  @Override
  public Output plan(Graph graph, int ranks, Path path) {
    var files = new LinkedHashMap<Path, Content>();
    var maker = new InstructionMaker(ranks);
    var notes =
        new ArrayList<>(
            List.of(
                "Other tools see one iteration, loops whose iterations do not overlap, and a TPU v3's roofline for kernels without a duration. Shapes, streams, chunks and priorities are in the names, where only acesim reads them."));
    if (nested(graph.ops())
        .allMatch(
            op ->
                op.work() instanceof Work.Collective
                    || op.scope() instanceof Scope.All
                    || op.scope() instanceof Scope.Strided)) {
      files.put(path, out -> new Builder(maker, ParaGraph.COMPOSITE).graph(graph).write(out, path));
    } else if ((double) nested(graph.ops()).count() * ranks > INSTRUCTION_LIMIT) {
      throw Origin.of(path)
          .error(
              "with a file for each rank, this graph would be over the limit of 20 million instructions. Write YAML.");
    } else {
      RankFiles.requireNoneBeyond(path, ranks, ".pb");
      IntStream.range(0, ranks)
          .forEach(
              rank ->
                  files.put(
                      RankFiles.numbered(path, rank, ".pb"),
                      out -> new Builder(maker, rank).graph(graph).write(out, path)));
    }
    if (nested(graph.ops()).anyMatch(op -> !op.afterRuns().isEmpty())) {
      notes.add(
          "ParaGraph has no dependences between loops, so other tools will not keep this graph's schedule. Chakra can hold it.");
    }
    return new Output(files, notes);
  }

  private static Stream<Op> nested(List<Op> ops) {
    return ops.stream()
        .flatMap(
            op ->
                op.work() instanceof Work.Loop loop
                    ? Stream.concat(Stream.of(op), nested(loop.body()))
                    : Stream.of(op));
  }

  /** An operation has the same id in every rank's graph. */
  private static final class Builder {
    private final InstructionMaker maker;
    private final int processor;
    private long lastId;

    Builder(InstructionMaker maker, int processor) {
      this.maker = maker;
      this.processor = processor;
    }

    ParaGraph graph(Graph graph) {
      return new ParaGraph(
          RoundTrip.name(maker.ranks(), graph), processor, subroutine("main", graph.ops(), 1));
    }

    private Subroutine subroutine(String name, List<Op> ops, long count) {
      var ids = new HashMap<String, Long>();
      long firstId = lastId + 1;
      for (Op op : ops) {
        lastId++;
        if (runs(op)) {
          ids.put(op.id(), lastId);
        }
      }
      var list = new ArrayList<Instruction>();
      var ends = new TreeSet<>(ids.values());
      for (int place = 0; place < ops.size(); place++) {
        Op op = ops.get(place);
        List<Subroutine> inner = inner(op);
        if (runs(op)) {
          List<Long> operands =
              op.after().stream()
                  .filter(on -> on.kind() != Dependency.Kind.PREVIOUS_ITERATION)
                  .flatMap(on -> Stream.ofNullable(ids.get(on.id())))
                  .distinct()
                  .toList();
          operands.forEach(ends::remove);
          InstructionMaker.Fields fields = maker.fields(op, processor);
          list.add(
              new Instruction(
                  firstId + place,
                  op.id() + " " + Annotations.of(op),
                  fields.opcode(),
                  fields.cost(),
                  0,
                  op.work() instanceof Work.Send ? firstId + place : 0,
                  fields.groups(),
                  operands,
                  inner,
                  0));
        }
      }
      list.add(plain(RoundTrip.ROOT, Opcode.NULL, Instruction.Cost.NONE, List.copyOf(ends)));
      return new Subroutine(name, lastId, 1, count, list);
    }

    private List<Subroutine> inner(Op op) {
      if (op.work() instanceof Work.Loop loop) {
        return List.of(
            subroutine("body", loop.body(), loop.count()),
            subroutine("condition", List.of(), loop.count()));
      } else if (op.work() instanceof Work.Collective collective
          && (collective.kind() == CollectiveKind.ALL_REDUCE
              || collective.kind() == CollectiveKind.REDUCE_SCATTER)) {
        Instruction sum =
            plain("add", Opcode.DELAY, InstructionMaker.reduction(collective), List.of());
        return List.of(new Subroutine("reduction", sum.id(), 1, 1, List.of(sum)));
      }
      return List.of();
    }

    private Instruction plain(
        String name, Opcode opcode, Instruction.Cost cost, List<Long> operands) {
      return new Instruction(++lastId, name, opcode, cost, 0, 0, List.of(), operands, List.of(), 0);
    }

    private boolean runs(Op op) {
      return processor == ParaGraph.COMPOSITE || op.scope().includes(processor);
    }
  }
}
