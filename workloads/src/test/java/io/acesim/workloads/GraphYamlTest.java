package io.acesim.workloads;

import static io.acesim.workloads.Fixtures.after;
import static io.acesim.workloads.Fixtures.kernel;
import static io.acesim.workloads.Fixtures.naming;
import static io.acesim.workloads.Fixtures.op;
import static io.acesim.workloads.Fixtures.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.DataType;
import io.acesim.core.InputException;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.GraphCheck;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphYamlTest {
  @TempDir Path folder;

  @Test
  void readsEachKindWithItsDefaults() {
    Graph graph =
        read(
            """
            timed: {hbm: 0.25}
            ops:
              - {id: mm, op: gemm, m: 1, n: 2, k: 3}
              - {id: norm, op: compute, flops: 1e9, bytes: 1001, after: [mm]}
              - {id: load, op: compute, bytes: 1 kB, read_bytes: 900, after: norm}
              - {id: step, op: compute, time: 2 ms, timed: {sm: 0.5}}
              - {id: sum, op: all-reduce, size: 64 MiB, groups: {size: 2, stride: 4}}
              - {id: next, op: send, size: 1 MiB, from: 5, to: 1}
            """,
            8);

    assertThat(kernel(graph, "mm")).isEqualTo(new Kernel.Gemm(1, 2, 3, 1, DataType.FP16));
    assertThat(kernel(graph, "norm"))
        .isEqualTo(new Kernel.Streaming(1e9, Kernel.Pipe.MATRIX, 501, 500, 0));
    assertThat(kernel(graph, "load"))
        .isEqualTo(new Kernel.Streaming(0, Kernel.Pipe.MATRIX, 900, 100, 0));
    assertThat(kernel(graph, "step")).isEqualTo(new Kernel.Timed(2_000_000_000L, 0.5, 0.25));
    assertThat(op(graph, "sum").scope().groups(8)).contains(List.of(1, 5));
    assertThat(op(graph, "next").scope().groups(8)).containsExactly(List.of(1, 5));
    assertThat(after(graph, "load")).containsExactly("norm");
    assertThat(op(graph, "load").origin()).hasToString("test.yaml:5");
    assertThat(graph.steadyState()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          op: delay, time: 1 ns, afer: [a]                | Did you mean "after"?
          opp: delay                                      | Did you mean "op"?
          op: allreduce, size: 1                          | Did you mean "all-reduce"?
          op: delay, time: 1                              | has no unit
          op: delay, time: 1 ns, after: [absent]          | "absent", which is missing
          op: delay, time: 1 ns, after_each: [b]          | cycle: "b" after "b"
          op: delay, time: 1 ns, after_previous: [a]      | needs a loop
          op: delay, time: 1 ns, ranks: [8]               | from 0 to 7
          op: delay, time: 1 ns, ranks: [1, 2, 1]         | rank 1 is listed twice
          op: delay, time: 1 ns, ranks: []                | lists no rank
          op: all-reduce, size: 1, groups: {size: 3}      | does not divide the 8 ranks
          op: reduce, size: 1, ranks: [4, 5], root: 4     | outside its group
          op: all-reduce, size: 1, root: 1                | unknown key
          op: send, size: 1, from: 2, to: 2               | to itself
          op: loop, count: 2, ops: []                     | is empty
          op: loop, count: 1e13, ops: [{id: c, op: delay, time: 0 s}] | limit of 1e12
          op: gemm, m: 1e12, n: 1e12, k: 1e12             | too large
          op: gemm, m: 1e10, n: 1e10, k: 1                | 1024 PiB
          op: compute                                     | needs "flops"
          op: compute, time: 1 ms, flops: 5               | cannot stand beside "time"
          op: compute, bytes: 5, read_bytes: 6            | must be the sum
          """)
  void refusesWithLineAndCause(String keys, String cause) {
    String yaml = "ops:\n  - {id: a, op: delay, time: 1 ns}\n  - {id: b, " + keys + "}";
    assertRefused(yaml, "test.yaml:3", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                           | is empty
          {ops: []}                    | is empty
          {modle: x}                   | Did you mean "model"?
          {file: a, ops: []}           | cannot stand beside "file"
          {file: no-such-file}         | no such file
          {ops: [], timed: {hbn: 1}}   | Did you mean "hbm"?
          {ops: [{id: a, op: delay, time: 0 s}, {id: a, op: delay, time: 0 s}]} | duplicate id
          """)
  void refusesAWholeWorkload(String yaml, String cause) {
    assertRefused(yaml, "test.yaml:1", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"schema": 2, "nodes": []}       | needs a newer acesim
          {"ops": [{"id": "a", "op": "de   | cut short
          {"events": []}              | no key here says what the file is
          workload: {ops: []}              | a scenario, not a graph
          ' '                              | the file is empty
          """)
  void refusesAFile(String content, String cause) throws IOException {
    assertRefused(naming(Files.writeString(folder.resolve("w.dat"), content), ""), "w.dat", cause);
  }

  @Test
  void refusesABinaryFile() throws IOException {
    Path file = Files.write(folder.resolve("trace.et"), new byte[] {7, 10, 5, -1, 0});
    assertRefused(naming(file, ""), "trace.et", "this is binary");
  }

  @Test
  void readsJsonWhateverTheFileIsCalled() throws IOException {
    String json =
        """
        {"steady_state":true,"ops":[{"id":"a","op":"compute","time":"1 us","after_previous":["a"]}]}
        """;
    Path file = Files.writeString(folder.resolve("graph.txt"), json);

    Graph graph = read(naming(file, "timed: {sm: 0.5}"), 2);

    assertThat(graph.steadyState()).isTrue();
    assertThat(kernel(graph, "a")).isEqualTo(new Kernel.Timed(1_000_000, 0.5, 0.5));
  }

  @Test
  void findsACycleAtTheEndOfALongChain() {
    int length = 100_000;
    Origin origin = Origin.named("chain");
    var ops = new ArrayList<Op>();
    for (int i = 0; i < length; i++) {
      var next = new Dependency("n" + (i + 1 < length ? i + 1 : i - 2), Dependency.Kind.WHOLE);
      ops.add(new Op("n" + i, new Work.Delay(1), new Scope.All(), List.of(next), 0, 1, 0, origin));
    }

    assertThatThrownBy(() -> GraphCheck.require(new Graph(ops, false, List.of()), 1, origin))
        .hasMessageEndingWith("\"n99997\" after \"n99998\" after \"n99999\" after \"n99997\".");
  }

  @Property(seed = "1", tries = 150)
  void anyGraphSurvivesARoundTrip(@ForAll long seed) {
    Fixtures.assertRoundTrips(new RandomGraphs(seed).graph(), RandomGraphs.RANKS);
  }

  private static void assertRefused(String yaml, String place, String cause) {
    assertThatThrownBy(() -> read(yaml, 8))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(place, cause);
  }
}
