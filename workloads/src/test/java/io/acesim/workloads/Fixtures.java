package io.acesim.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.acesim.core.InputException;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.core.output.OutputFiles;
import io.acesim.workloads.format.GraphYaml;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.GraphCheck;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Reads workloads from text, and picks graphs apart. */
public final class Fixtures {
  private Fixtures() {}

  static double flops(Graph graph, String idEnding) {
    return graph.ops().stream()
        .filter(op -> op.id().endsWith(idEnding))
        .mapToDouble(op -> ((Work.Compute) op.work()).kernel().flops())
        .sum();
  }

  public static Field workload(String yaml) {
    return new Field(
        "workload", YamlReader.parse(yaml, Origin.named("test.yaml")), FileGuard.ANY_FILE);
  }

  public static Graph read(String yaml, Integer... dimensionSizes) {
    return Workloads.read(workload(yaml), List.of(dimensionSizes));
  }

  /** The workload that names {@code file}, with {@code otherKeys} on the lines below. */
  public static String naming(Path file, String otherKeys) {
    return "file: " + Documents.jsonLine(file.toString()) + "\n" + otherKeys;
  }

  public static Op op(Graph graph, String id) {
    return graph.ops().stream().filter(op -> op.id().equals(id)).findFirst().orElseThrow();
  }

  public static Kernel kernel(Graph graph, String id) {
    return ((Work.Compute) op(graph, id).work()).kernel();
  }

  public static <W extends Work> List<W> all(Graph graph, Class<W> type) {
    return graph.ops().stream().map(Op::work).filter(type::isInstance).map(type::cast).toList();
  }

  /** The operations of all matrix products, with loops multiplied out. */
  public static double gemmFlops(List<Op> ops) {
    double flops = 0;
    for (Op op : ops) {
      if (op.work() instanceof Work.Loop loop) {
        flops += loop.count() * gemmFlops(loop.body());
      } else if (op.work() instanceof Work.Compute work && work.kernel() instanceof Kernel.Gemm) {
        flops += work.kernel().flops();
      }
    }
    return flops;
  }

  /** The ids that an operation waits for; "^" marks those of the previous iteration. */
  public static List<String> after(Graph graph, String id) {
    return op(graph, id).after().stream()
        .map(on -> (on.kind() == Dependency.Kind.PREVIOUS_ITERATION ? "^" : "") + on.id())
        .toList();
  }

  /** Writes the graph as YAML and requires that it reads back the same, but for line numbers. */
  public static void assertRoundTrips(Graph graph, int ranks) {
    Graph again = GraphYaml.inline(workload(GraphYaml.write(graph)));
    GraphCheck.require(again, ranks, Origin.named("written"));
    assertThat(placeless(again.ops())).isEqualTo(placeless(graph.ops()));
    assertThat(again.steadyState()).isEqualTo(graph.steadyState());
    assertThat(again.notes()).isEqualTo(graph.notes());
  }

  /** Requires an input error whose message has all these words. */
  public static void assertRefused(Path file, String otherKeys, int ranks, String... words) {
    assertThatThrownBy(() -> read(naming(file, otherKeys), ranks))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(words);
  }

  /** A file of the shared samples. The test is skipped where they are absent. */
  public static Path sample(String name) {
    Path path = Path.of(System.getProperty("acesim.shared", ""), "samples", name);
    assumeTrue(Files.exists(path));
    return path;
  }

  public static Standalone survey(Path file, String otherKeys) {
    return Workloads.standalone(workload(naming(file, otherKeys)), List.of(), /* toRun= */ false);
  }

  public static Path written(Path file, String text) {
    OutputFiles.replace(file, text);
    return file;
  }

  static List<List<Object>> placeless(List<Op> ops) {
    return ops.stream()
        .map(
            op ->
                List.of(
                    op.id(),
                    op.work() instanceof Work.Loop loop
                        ? List.of(loop.count(), placeless(loop.body()))
                        : op.work(),
                    op.scope(),
                    Set.copyOf(op.after()),
                    op.priority(),
                    op.chunks(),
                    op.lagPs()))
        .toList();
  }
}
