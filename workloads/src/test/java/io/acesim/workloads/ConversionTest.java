package io.acesim.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.workloads.format.WorkloadWriter;
import io.acesim.workloads.format.chakra.ChakraWriter;
import io.acesim.workloads.format.paragraph.ParaGraphWriter;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class ConversionTest {
  private Path folder;

  @BeforeProperty
  void makeFolder() throws IOException {
    folder = Files.createTempDirectory("converted");
  }

  @AfterProperty
  void removeFolder() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }

  @Property(tries = 20, seed = "1")
  void paraGraphKeepsEverything(@ForAll long seed, @ForAll boolean text) {
    Graph graph = new RandomGraphs(seed).graph();
    assertComesBack(graph, new ParaGraphWriter(), text ? ".textproto" : ".pb");
  }

  @Property(tries = 20, seed = "1")
  void chakraKeepsEverythingButLoops(@ForAll long seed) {
    Graph graph = new RandomGraphs(seed).withoutLoops();
    assertComesBack(graph, new ChakraWriter(), ".et");
  }

  private void assertComesBack(Graph graph, WorkloadWriter writer, String ending) {
    Map<Path, Content> files =
        writer.plan(graph, RandomGraphs.RANKS, folder.resolve("graph" + ending)).files();
    files.forEach(OutputFiles::replace);
    Graph again =
        Fixtures.read(Fixtures.naming(files.keySet().iterator().next(), ""), RandomGraphs.RANKS);
    assertThat(Fixtures.placeless(binding(again.ops())))
        .isEqualTo(Fixtures.placeless(binding(graph.ops())));
    assertThat(again.steadyState()).isEqualTo(graph.steadyState());
  }

  /** Without dependencies between operations that share no rank, which no rank's file holds. */
  private static List<Op> binding(List<Op> ops) {
    Map<String, Scope> scopes = ops.stream().collect(Collectors.toMap(Op::id, Op::scope));
    return ops.stream()
        .map(
            op ->
                new Op(
                    op.id(),
                    op.work() instanceof Work.Loop loop
                        ? new Work.Loop(loop.count(), binding(loop.body()))
                        : op.work(),
                    op.scope(),
                    op.after().stream()
                        .filter(
                            on ->
                                IntStream.range(0, RandomGraphs.RANKS)
                                    .anyMatch(
                                        rank ->
                                            op.scope().includes(rank)
                                                && scopes.get(on.id()).includes(rank)))
                        .toList(),
                    op.priority(),
                    op.chunks(),
                    op.lagPs(),
                    op.origin()))
        .toList();
  }
}
