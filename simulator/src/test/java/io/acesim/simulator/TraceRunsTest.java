package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.format.WorkloadWriter;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceRunsTest {
  /** A kernel; an all-reduce behind it on another stream; a wait for that; a kernel after a gap. */
  private static final String TRACE =
      """
      {"distributedInfo": {"rank": 0, "world_size": 2}, "traceEvents": [
      {"ph": "X", "cat": "user_annotation", "name": "ProfilerStep#1", "tid": 1, "ts": 0, "dur": 1110},
      {"ph": "X", "cat": "user_annotation", "name": "ProfilerStep#2", "tid": 1, "ts": 1110, "dur": 390},
      {"ph": "X", "cat": "gpu_user_annotation", "name": "ProfilerStep#1", "tid": 7, "ts": 0, "dur": 1110},
      {"ph": "X", "cat": "kernel", "name": "last", "ts": 1400, "dur": 50, "args": {"stream": 7, "correlation": 3}},
      {"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "tid": 1, "ts": 0, "dur": 2, "args": {"correlation": 1}},
      {"ph": "X", "cat": "kernel", "name": "first", "ts": 0, "dur": 100, "args": {"stream": 7, "correlation": 1}},
      {"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "tid": 1, "ts": 10, "dur": 2, "args": {"correlation": 2}},
      {"ph": "X", "cat": "kernel", "name": "ncclDevKernel_AllReduce", "ts": 100, "dur": 1000,
       "args": {"stream": 9, "correlation": 2, "Collective name": "allreduce", "In msg nelems": 12500000, "dtype": "Float", "Group size": 2}},
      {"ph": "X", "cat": "cuda_runtime", "name": "cudaDeviceSynchronize", "tid": 1, "ts": 20, "dur": 1080},
      {"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "tid": 1, "ts": 1400, "dur": 2, "args": {"correlation": 3}}]}
      """;

  @TempDir Path folder;

  private static Scenario on(int ranks, Path file) {
    return Scenarios.onLine("switch", ranks, "ideal")
        .with("workload", Documents.jsonLine(Map.of("file", file.toString())));
  }

  private Scenario trace(String text) {
    OutputFiles.replace(folder.resolve("trace.json"), text);
    return on(2, folder.resolve("trace.json"));
  }

  /** Each rank of two sends the buffer's size: 50 MB at 50 GB/s is the recorded millisecond. */
  @Test
  void aReplayKeepsWaitsAndGapsAndFeelsAnotherFabric() {
    Scenario replay = trace(TRACE);
    assertThat(replay.run().seconds()).isCloseTo(1450e-6, withinPercentage(1));
    assertThat(replay.with("machine.fabric.dimensions.0.bandwidth", "100 GB/s").run().seconds())
        .isCloseTo(950e-6, withinPercentage(1));
    assertThat(replay.run().toData()).containsEntry("recorded_s", 1450e-6);
  }

  @Test
  void aLaunchedEventOfAnUnknownCategoryStillRuns() {
    Result result =
        trace(TRACE.replace("\"kernel\", \"name\": \"last\"", "\"novel\", \"name\": \"last\""))
            .run();
    assertThat(result.breakdown().compute()).isCloseTo(150e-6, withinPercentage(1));
    assertThat(result.notes())
        .anyMatch(note -> note.contains("unknown category") && note.contains("novel"));
  }

  @Test
  void oneStepCanBeChosen() {
    assertThat(trace(TRACE).with("workload.step", "2").run().seconds())
        .isCloseTo(390e-6, within(1e-9));
    assertThatThrownBy(trace(TRACE).with("workload.step", "3")::run)
        .hasMessageContaining("steps 1 to 2 only");
  }

  @Test
  void aCollectiveWithoutASizeIsNamedAndOneThatMayBeIsSuspected() {
    Scenario unsized =
        trace(TRACE.replace("In msg nelems", "other").replace("\"last\"", "\"nvshmem_put\""));
    assertThatThrownBy(unsized::run)
        .hasMessageContainingAll("trace.json:9", "ncclDevKernel_AllReduce", "workload.sizes");
    Result result = unsized.with("workload.sizes", "50 MB").run();
    assertThat(result.seconds()).isCloseTo(1450e-6, withinPercentage(1));
    assertThat(result.notes())
        .anyMatch(
            note -> note.contains("keeps its recorded length") && note.contains("nvshmem_put"));
  }

  @Test
  void theDataParallelSampleReplaysWithinFivePercent() {
    Path file =
        Path.of(System.getProperty("acesim.shared", ""), "samples/kineto/ddp-a100-rank0.json.gz");
    assumeTrue(Files.exists(file));
    assertThat(on(2, file).with("machine", "{preset: dgx-a100, ranks: 2}").run().seconds())
        .isCloseTo(0.660551, withinPercentage(5));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{model: gpt3-175b, layers: 4, hidden: 256, heads: 4, seq: 64, global_batch: 4, micro_batch: 1, tp: 2, pp: 2}",
        "{model: dlrm, batch: 8, tables: 4, top_layers: 2, bottom_layers: 2}",
        "{ops: [{id: a, op: gemm, m: 999, n: 999, k: 999, chunks: 3, launch: once}, {id: l, op: loop, count: 3, after: a, ops: [{id: b, op: compute, time: 3.3 us},"
            + " {id: c, op: broadcast, size: 1 MB, root: 1, ranks: [1, 3], after: b}, {id: d, op: send, size: 7, from: 3, to: 0, after: c}]}]}"
      })
  void aRoundTripThroughEachFormatKeepsTheTime(String workload) {
    Scenario original = Scenarios.onLine("ring", 4, "sm").with("workload", workload);
    double seconds = original.run().seconds();
    Graph graph =
        Workloads.read(ScenarioAccess.resolve(original).root().get("workload"), List.of(4));
    for (WorkloadWriter writer : Workloads.writers()) {
      Map<Path, Content> files =
          writer.plan(graph, 4, folder.resolve("out" + writer.extensions().get(0))).files();
      files.forEach(OutputFiles::replace);
      Scenario again =
          original.with(
              "workload",
              Documents.jsonLine(Map.of("file", files.keySet().iterator().next().toString())));
      assertThat(again.run().seconds())
          .as(writer.name())
          .isCloseTo(seconds, within(1e-9 * seconds));
    }
  }
}
