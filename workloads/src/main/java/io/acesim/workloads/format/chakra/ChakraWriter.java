package io.acesim.workloads.format.chakra;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedOutputStream;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Origin;
import io.acesim.core.output.Content;
import io.acesim.workloads.format.Allowance;
import io.acesim.workloads.format.Annotations;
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

  /** The fields of an attribute that hold each type of value. */
  private static final int INT32 = 7;

  private static final int INT64 = 9;
  private static final int UINT64 = 13;
  private static final int BOOL = 27;
  private static final int STRING = 29;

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
    Allowance.require(Unrolling.count(graph.ops()), Origin.of(path));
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

    void write(int rank, OutputStream file) throws IOException {
      CodedOutputStream out = CodedOutputStream.newInstance(file);
      out.writeByteArrayNoTag(
          Protobuf.message(
              metadata -> {
                metadata.writeString(1, "0.0.4");
                metadata.writeByteArray(
                    2, number(TraceFile.STEADY_STATE, BOOL, graph.steadyState() ? 1 : 0));
                metadata.writeByteArray(
                    2, number(TraceFile.CONTINUOUS, BOOL, graph.continuous() ? 1 : 0));
              }));
      for (int place = 0; place < ops.size(); place++) {
        int id = place;
        if (ops.get(id).scope().includes(rank)) {
          out.writeByteArrayNoTag(Protobuf.message(record -> node(id, rank, record)));
        }
      }
      out.flush();
    }

    private void node(int id, int rank, CodedOutputStream out) throws IOException {
      Op op = ops.get(id);
      TraceNode node = maker.node(op, rank);
      out.writeUInt64(1, id);
      out.writeString(2, op.id());
      out.writeEnum(3, node.type);
      Protobuf.writeIntegers(
          out,
          5,
          op.after().stream()
              .filter(on -> on.kind() != Dependency.Kind.PREVIOUS_ITERATION)
              .map(on -> requireNonNull(places.get(on.id())))
              .filter(other -> ops.get(other).scope().includes(rank))
              .distinct()
              .map(Long::valueOf)
              .toList());
      out.writeUInt64(7, node.durationMicros);
      var attributes = new ArrayList<>(List.of(number("is_cpu_op", BOOL, node.onHost ? 1 : 0)));
      if (node.type == TraceNode.COLLECTIVE) {
        attributes.add(number("comm_type", INT64, node.exchange));
        attributes.add(number("comm_size", INT64, node.bytes));
        if (!(op.scope() instanceof Scope.All)) {
          attributes.add(
              text(
                  "pg_name",
                  groups.getOrDefault(maker.memberships().groupOf(op.scope(), rank), "0")));
        }
      } else if (node.type != TraceNode.COMPUTE) {
        attributes.addAll(
            List.of(
                number("comm_size", INT64, node.bytes),
                number("comm_src", INT32, node.source),
                number("comm_dst", INT32, node.destination),
                number("comm_tag", INT32, id)));
      } else if (!node.onHost) {
        attributes.addAll(
            List.of(
                number("num_ops", INT64, node.operations),
                number("tensor_size", UINT64, node.bytes)));
      }
      attributes.add(text("acesim", annotations.get(id)));
      for (byte[] attribute : attributes) {
        out.writeByteArray(10, attribute);
      }
    }
  }

  private static byte[] number(String name, int field, long value) throws IOException {
    return Protobuf.message(
        out -> {
          out.writeString(1, name);
          out.writeInt64(field, value);
        });
  }

  private static byte[] text(String name, String value) throws IOException {
    return Protobuf.message(
        out -> {
          out.writeString(1, name);
          out.writeString(STRING, value);
        });
  }
}
