package io.acesim.workloads;

import static io.acesim.workloads.Fixtures.after;
import static io.acesim.workloads.Fixtures.all;
import static io.acesim.workloads.Fixtures.kernel;
import static io.acesim.workloads.Fixtures.naming;
import static io.acesim.workloads.Fixtures.op;
import static io.acesim.workloads.Fixtures.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.acesim.core.InputException;
import io.acesim.core.QueueOrder;
import io.acesim.core.compute.Kernel;
import io.acesim.core.output.OutputFiles;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AstraTextTest {
  /** What follows a layer's name: every step has a collective, of a kind of its own. */
  private static final String STEPS = " -1 10 ALLGATHER 100 20 ALLTOALL 200 30 ALLREDUCE 300 7";

  private static final String LAYERS = "\r\n3\t\r\na" + STEPS + "\r\nb" + STEPS + "\r\nc" + STEPS;

  @TempDir Path folder;

  /** F, I and W are a layer's kernels; lower case, their collectives; in brackets, extra waits. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DATA  | aF(^aW,^aw) bF(^bw) cF(^cw) cW cw cI bW bw bI aW aw
          MODEL | aF(^aW) af bF(af) bf cF(bf) cf cI(cf) ci cW bI(ci) bi bW aI(bi) aW
          HYBRID_DATA_MODEL | aF(^aW,^aw) af bF(af,^bw) bf cF(bf,^cw) cf cI(cf) ci cW cw \
          bI(ci) bi bW bw aI(bi) aW aw
          HYBRID_TRANSFORMER model_parallel_NPU_group: 2 | aF(^aW,^ai,^aw) af bF(af,^bw) bf \
          cF(bf,^cw) cf cI(cf) ci cW cw bI(ci) bi bW bw aI(bi) ai aW aw
          HYBRID_TRANSFORMER_FWD_IN_BCKWD g: 2 checkpoints: 2 0 1 initiates: 1 2 | \
          aF(^aW,^ai,^aw) af bF(af,^bw) bf cF(bf,^cw) cf bF(cf) bf cI(bf) ci cW cw \
          bI(ci) bi bW bw aI(bi) ai aW aw
          HYBRID_DLRM 1 | aF(^aW,^ai,^aw) af bF(^bw) cF(af,^cw) cW cw cI ai bW bw bI aW aw
          HYBRID_DLRM_ENHANCED 1 | aF(^aW,^aw) af bF(^bw) cF(af,^cw) cW cw cI ai bW bw bI aW aw
          DISTRIBUTED_INFERENCE | aF(^cF,^cf) af bF(af) bf cF(bf) cf
          MICRO | aw
          """)
  void runsEachHeadersLoop(String header, String expected) {
    Graph graph = table(header + LAYERS, "");

    var steps = new StringJoiner(" ");
    String lastKernel = "";
    for (Op op : graph.ops()) {
      var waits = new ArrayList<>(after(graph, op.id()));
      assertThat(waits.remove(lastKernel)).isEqualTo(!lastKernel.isEmpty());
      String extra = waits.stream().map(AstraTextTest::brief).collect(Collectors.joining(","));
      steps.add(brief(op.id()) + (extra.isEmpty() ? "" : "(" + extra + ")"));
      lastKernel = op.work() instanceof Work.Compute ? op.id() : lastKernel;
    }
    assertThat(steps).hasToString(expected);
    assertThat(graph.steadyState()).isEqualTo(!header.equals("MICRO"));
    Fixtures.assertRoundTrips(graph, 24);
  }

  @ParameterizedTest
  @CsvSource({
    "HYBRID_DATA_MODEL, 4, 1, 6, 4",
    "HYBRID_MODEL_DATA, 6, 4, 4, 1",
    "HYBRID_TRANSFORMER, 4, 1, 6, 4",
    "HYBRID_TRANSFORMER group: 2, 2, 1, 12, 2",
    "HYBRID_TRANSFORMER group: 12, 12, 1, 2, 12"
  })
  void hybridsSplitTheFabric(String header, int size, int stride, int others, int otherStride) {
    Graph graph = table(header + LAYERS, "");

    Op gather = op(graph, "b.forward-all-gather");
    Op weights = op(graph, "b.weight-gradient-all-reduce");
    assertThat(gather.scope()).isEqualTo(new Scope.Strided(size, stride));
    assertThat(((Work.Collective) gather.work()).bytes()).isEqualTo(100L * size);
    assertThat(weights.scope()).isEqualTo(new Scope.Strided(others, otherStride));
    assertThat(((Work.Collective) weights.work()).order()).contains(QueueOrder.FIFO);
    assertThat(((Work.Collective) op(graph, "b.input-gradient-all-to-all").work()).order())
        .contains(QueueOrder.LIFO);
  }

  @Test
  void customisedLayersChooseForThemselvesAndMayShareAName() {
    Graph graph = table("HYBRID_CUSTOMIZED 2 x" + STEPS + " DATA x" + STEPS + " MODEL", "");

    assertThat(graph.ops())
        .filteredOn(op -> op.work() instanceof Work.Collective)
        .extracting(Op::id)
        .containsExactly(
            "x#1.forward-all-gather",
            "x#1.input-gradient-all-to-all",
            "x.weight-gradient-all-reduce");
  }

  @Test
  void scalesLeaveTheUpdateDelayAlone() {
    Graph graph = table("HYBRID_DLRM 1" + LAYERS, "compute_scale: 2.5\ncomm_scale: 4");

    Op sum = op(graph, "b.weight-gradient-all-reduce");
    assertThat(kernel(graph, "b.forward")).isEqualTo(new Kernel.Timed(25_000, 1, 0.5));
    assertThat(op(graph, "b.forward").lagPs()).isEqualTo(1000);
    assertThat(((Work.Collective) sum.work()).bytes()).isEqualTo(1200);
    assertThat(sum.lagPs()).isEqualTo(7000);
    assertThat(op(graph, "a.input-gradient-all-to-all").priority()).isGreaterThan(sum.priority());
  }

  @Test
  void reportsWhatItLeavesOut() {
    assertThat(table("DATA" + LAYERS + "\nd" + STEPS, "").notes())
        .satisfiesExactly(
            note -> assertThat(note).contains("table.txt:6", "ignored"),
            note ->
                assertThat(note)
                    .contains("forward collective of a and 2 more", "input-gradient time of a;"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DATA 1 a -1 1 NONE 0 1 NONE 0 1 ALLREDUSE 8 1   | "ALLREDUSE" is not known
          DATTA 1 a -1 1 NONE 0 1 NONE 0 1 NONE 0 1       | "DATTA" is not known
          DATA 2 a -1 1 NONE 0 1 NONE 0 1 NONE 0 1        | ends before layer 2 of 2
          DATA 1 a -1 1 NONE 0 1 NONE 0 1 ALLREDUCE       | ends before the weight-gradient size
          DATA 1 a -1 -5 NONE 0 1 NONE 0 1 NONE 0 1       | at least 0
          DATA 1 my layer -1 1 NONE 0 1 NONE 0 1 NONE 0 1 | Does a name hold a space
          DATA 0                                          | at least 1
          MICRO 1 a -1 1 NONE 0 1 NONE 0 1 NONE 0 1       | no operation
          HYBRID_TRANSFORMER group: 6 1                   | a 4x3x2 fabric
          HYBRID_DLRM 0 1 a -1 1 NONE 0 1 NONE 0 1 NONE 0 1 | must be followed by
          HYBRID_TRANSFORMER_FWD_IN_BCKWD g: 2 c: 0 i: 1 0 1 a -1 1 NONE 0 1 NONE 0 1 NONE 0 1 \
          | no checkpoint
          """)
  void refuses(String text, String cause) {
    assertThatThrownBy(() -> table(text, ""))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(":1: ", cause);
  }

  /** Sums of the files' columns, less the first layer's input gradient where it never runs. */
  @ParameterizedTest
  @CsvSource({
    "DLRM_HybridParallel, 19020, 19014, 300, 13644, 3191808",
    "MLP_HybridParallel_Data_Model, 78883, 78883, 0, 78883, 447232",
    "MLP_ModelParallel, 78883, 78883, 0, 37440, 0",
    "Resnet50_DataParallel, 380038, 377463, 12864, 337813, 102011648",
    "Transformer_HybridParallel, 199371180, 186727713, 0, 162843649, 2434351104",
    "Transformer_HybridParallel_Fwd_In_Bckwd, 171829524, 171829524, 0, 171829524, 1176732928",
    "microAllReduce, 0, 0, 0, 0, 1048576",
    "microAllToAll, 0, 0, 0, 0, 1048576"
  })
  void samplesHaveTheirColumnSums(
      String name, long forwardNs, long inputNs, long unusedNs, long weightNs, long weightBytes) {
    Path file =
        Path.of(System.getProperty("acesim.shared"), "samples/astra/workload", name + ".txt");
    assumeTrue(Files.exists(file));

    Graph graph = read(naming(file, ""), 4, 4, 4);

    assertThat(sum(graph, ".*\\.forward")).isEqualTo(forwardNs);
    assertThat(sum(graph, ".*\\.input-gradient")).isEqualTo(inputNs - unusedNs);
    assertThat(sum(graph, ".*\\.weight-gradient")).isEqualTo(weightNs);
    assertThat(sum(graph, ".*\\.weight-gradient-.*")).isEqualTo(weightBytes);
    assertThat(all(graph, Work.Collective.class)).isNotEmpty();
    assertThat(graph.notes()).noneMatch(note -> note.contains("layer count"));
  }

  @Test
  void loopsSpendTheComputeTimeThatAstraSimReported() throws IOException {
    Path shared = Path.of(System.getProperty("acesim.shared"));
    Path runs = shared.resolve("reference/astra-sim-training.csv");
    assumeTrue(Files.exists(runs));
    List<List<String>> rows =
        Files.readAllLines(runs).stream().map(line -> List.of(line.split(",", -1))).toList();
    assertThat(rows).hasSizeGreaterThan(1);

    for (List<String> row : rows.subList(1, rows.size())) {
      UnaryOperator<String> cell = column -> row.get(rows.get(0).indexOf(column));
      Path file = shared.resolve("samples/astra/workload/" + cell.apply("workload") + ".txt");
      Graph graph = read(naming(file, "compute_scale: " + cell.apply("compute_scale")), 4, 4, 4);

      long passNs = sum(graph, ".*\\.(forward|input-gradient|weight-gradient)(-for-\\d+)?");
      assertThat(passNs * Long.parseLong(cell.apply("passes")))
          .as(cell.apply("id"))
          .isEqualTo(Long.parseLong(cell.apply("compute_ns")));
    }
  }

  /** The nanoseconds or bytes of the operations whose ids match. */
  private static long sum(Graph graph, String ids) {
    return graph.ops().stream()
        .filter(op -> op.id().matches(ids))
        .mapToLong(
            op ->
                op.work() instanceof Work.Collective collective
                    ? collective.bytes()
                    : ((Kernel.Timed) kernel(graph, op.id())).durationPs() / 1000)
        .sum();
  }

  private static String brief(String id) {
    int dot = id.indexOf('.');
    char pass = id.charAt(dot + 1);
    return id.substring(0, dot) + (id.contains("-all-") ? pass : Character.toUpperCase(pass));
  }

  @Test
  void aSizeOfZeroIsNoCollective() {
    assertThat(table("DATA 1 a -1 10 NONE 0 10 NONE 0 10 ALLREDUCE 0 1", "").ops())
        .isNotEmpty()
        .noneMatch(op -> op.work() instanceof Work.Collective);
  }

  private Graph table(String text, String otherKeys) {
    Path file = folder.resolve("table.txt");
    OutputFiles.replace(file, text);
    return read(naming(file, otherKeys), 4, 3, 2);
  }
}
