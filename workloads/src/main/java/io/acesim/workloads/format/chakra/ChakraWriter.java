package io.acesim.workloads.format.chakra;

import static io.acesim.workloads.format.chakra.ChakraSchema.attribute;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Origin;
import io.acesim.core.output.Content;
import io.acesim.workloads.format.Annotations;
import io.acesim.workloads.format.OperationBudget;
import io.acesim.workloads.format.WorkloadWriter;
import io.acesim.workloads.format.trace.Memberships;
import io.acesim.workloads.format.trace.Protobuf;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes a graph as a Chakra trace for each rank, and a JSON file of their groups. */
public final class ChakraWriter implements WorkloadWriter {
  private static final double NODE_LIMIT = 2e7;

  @Override
  public String name() {
    return "chakra";
  }

  @Override
  public List<String> extensions() {
    return List.of(".et");
  }

  @Override
  public Output plan(Graph graph, int ranks, Path path) {
    if (Unrolling.count(graph.ops()) * ranks > NODE_LIMIT) {
      throw Origin.of(path)
          .error(
              "Chakra has no loops, and a file for each rank: this graph would be over the limit of 20 million nodes. Write YAML or ParaGraph.");
    }
    OperationBudget.require(Unrolling.count(graph.ops()), Origin.of(path));
    List<Op> ops = Unrolling.of(graph);
    var groups = new LinkedHashMap<List<Integer>, String>();
    ops.stream()
        .filter(op -> op.work() instanceof Work.Collective)
        .map(Op::scope)
        .distinct()
        .flatMap(scope -> scope.groups(ranks).stream())
        .filter(group -> group.size() < ranks)
        .forEach(group -> groups.putIfAbsent(group, String.valueOf(groups.size() + 1)));
    var trace = new Trace(ops, graph, groups, new NodeMaker(new Memberships(ranks)));
    var files = new LinkedHashMap<Path, Content>();
    IntStream.range(0, ranks)
        .forEach(
            rank ->
                files.put(RankFiles.numbered(path, rank, ".et"), out -> trace.write(rank, out)));
    if (!groups.isEmpty()) {
      var named = new LinkedHashMap<String, Object>();
      groups.forEach((members, name) -> named.put(name, members));
      files.put(
          ProcessGroups.fileFor(RankFiles.numbered(path, 0, ".et")),
          out -> out.write(Documents.jsonLine(named).getBytes(StandardCharsets.UTF_8)));
    }
    RankFiles.requireNoneBeyond(path, ranks, ".et");
    return new Output(
        files,
        List.of(
            "Other tools see whole microseconds, operation counts and bytes, for one iteration. Shapes, streams, chunks and priorities are in an attribute that only acesim reads."));
  }

  private static final class Trace {
    private final List<Op> ops;
    private final Graph graph;
    private final Map<List<Integer>, String> groups;
    private final NodeMaker maker;
    private final Map<String, Integer> places = new HashMap<>();
    private final List<String> annotations;

    Trace(List<Op> ops, Graph graph, Map<List<Integer>, String> groups, NodeMaker maker) {
      this.ops = ops;
      this.graph = graph;
      this.groups = groups;
      this.maker = maker;
      ops.forEach(op -> places.put(op.id(), places.size()));
      annotations = ops.stream().map(Annotations::of).toList();
    }

    void write(int rank, OutputStream out) throws IOException {
      List<Message> attributes =
          List.of(attribute(TraceFile.STEADY_STATE, "bool", graph.steadyState()));
      Protobuf.message(ChakraSchema.METADATA, "version", "0.0.4", "attr", attributes)
          .writeDelimitedTo(out);
      for (int id = 0; id < ops.size(); id++) {
        if (ops.get(id).scope().includes(rank)) {
          node(id, rank).writeDelimitedTo(out);
        }
      }
    }

    private Message node(int id, int rank) {
      Op op = ops.get(id);
      TraceNode node = maker.node(op, rank);
      List<Long> after =
          op.after().stream()
              .filter(on -> on.kind() != Dependency.Kind.PREVIOUS_ITERATION)
              .map(on -> requireNonNull(places.get(on.id())))
              .filter(other -> ops.get(other).scope().includes(rank))
              .distinct()
              .map(Long::valueOf)
              .toList();
      var attributes = new ArrayList<>(List.of(attribute("is_cpu_op", "bool", node.onHost)));
      if (node.type == TraceNode.COLLECTIVE) {
        attributes.add(attribute("comm_type", "int64", node.exchange));
        attributes.add(attribute("comm_size", "int64", node.bytes));
        if (!(op.scope() instanceof Scope.All)) {
          String group = groups.getOrDefault(maker.memberships().groupOf(op.scope(), rank), "0");
          attributes.add(attribute("pg_name", "string", group));
        }
      } else if (node.type != TraceNode.COMPUTE) {
        attributes.add(attribute("comm_size", "int64", node.bytes));
        attributes.add(attribute("comm_src", "int32", (int) node.source));
        attributes.add(attribute("comm_dst", "int32", (int) node.destination));
        attributes.add(attribute("comm_tag", "int32", id));
      } else if (!node.onHost) {
        attributes.add(attribute("num_ops", "int64", node.operations));
        attributes.add(attribute("tensor_size", "uint64", node.bytes));
      }
      attributes.add(attribute("acesim", "string", annotations.get(id)));
      return Protobuf.message(
          ChakraSchema.NODE,
          "id",
          (long) id,
          "name",
          op.id(),
          "type",
          node.type,
          "data_deps",
          after,
          "duration_micros",
          node.durationMicros,
          "attr",
          attributes);
    }
  }
}
