package io.acesim.simulator;

import static io.acesim.simulator.TraceText.call;
import static io.acesim.simulator.TraceText.preset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.input.Documents;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On the line of {@link Scenarios}, 50 MB take a millisecond. */
class TraceCommunicationTest {
  private static final String SEND_RECV =
      "ncclDevKernel_SendRecv(ncclDevKernelArgsStorage<4096ul>)";
  private static final long MB = 1_000_000;

  @TempDir Path folder;

  private static Scenario line(int ranks) {
    return Scenarios.onLine("switch", ranks, "ideal");
  }

  private static List<String> algorithms(Scenario scenario) {
    return scenario.run().collectives().get("all-reduce").algorithms();
  }

  private static TraceText sender() {
    return new TraceText(0, 2)
        .kernel("gemm", 7, 0, 0, 1000)
        .kernel(SEND_RECV, 7, 1, 1000, 400, call("send", 50 * MB, "Dst Rank", 1));
  }

  @Test
  void aTransferWaitsForBothEnds() {
    new TraceText(1, 2)
        .kernel("gemm", 7, 0, 0, 3000)
        .kernel(SEND_RECV, 7, 1, 3000, 400, call("recv", 50 * MB, "Group size", 2))
        .kernel("gemm", 7, 2, 3400, 1000)
        .writeIn(folder);
    assertThat(sender().runOn(line(2), folder).run().seconds())
        .isCloseTo(5e-3, withinPercentage(1));
  }

  @Test
  void oneThatCannotBePairedIsRefusedOrKeepsItsLength() {
    Scenario replay = sender().runOn(line(2), folder);
    assertThatThrownBy(replay::run).hasMessageContainingAll("rank 1", "workload.alone");
    assertThat(replay.with("workload.alone", "true").run().breakdown().exposedCommunication())
        .isCloseTo(400e-6, within(1e-9));
  }

  @Test
  void aBatchOfTransfersRunsSideBySideAndFilesNeedNotBeNamedForTheirRanks() {
    Path last = folder;
    for (int rank = 0; rank < 2; rank++) {
      last =
          new TraceText(rank, 2)
              .range("record_param_comms", 0, 1, call("send", 50 * MB, "Dst Rank", 1 - rank))
              .range("record_param_comms", 2, 1, call("recv", 50 * MB, "Src Rank", 1 - rank))
              .range("nccl:coalesced", 4, 2)
              .kernel(SEND_RECV, 9, 5, 5, 77)
              .write(folder.resolve("node_%s.17%<s.pt.trace.json".formatted(4711 - rank)));
    }
    Result result =
        line(2).with("workload", Documents.jsonLine(Map.of("file", last.toString()))).run();
    assertThat(result.seconds()).isCloseTo(1e-3, withinPercentage(1));
    assertThat(result.bytesPerRank().fabricSent()).isCloseTo(50e6, withinPercentage(0.1));
  }

  /** Splits count rows here. Rank 0 receives 100 MB from one peer and 50 MB from the other. */
  @Test
  void eachRankSendsItsOwnSplits() {
    new TraceText(1, 3)
        .kernel(SEND_RECV, 9, 0, 0, 9, call("all_to_allv", 110 * MB, "In split size", "[10, 0, 1]"))
        .writeIn(folder);
    new TraceText(2, 3)
        .kernel(SEND_RECV, 9, 0, 0, 9, call("all_to_allv", 70 * MB, "In split size", "[5, 1, 1]"))
        .writeIn(folder);
    Result result =
        new TraceText(0, 3)
            .kernel(SEND_RECV, 9, 0, 0, 9, call("all_to_allv", 30 * MB, "In split size", "[]"))
            .runOn(line(3), folder)
            .run();
    assertThat(result.bytesPerRank().fabricSent())
        .isCloseTo((20e6 + 110e6 + 60e6) / 3, withinPercentage(0.1));
    assertThat(result.seconds()).isCloseTo(3e-3, withinPercentage(2));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "void rcclGenericKernel<1, false>(Args)",
        "mscclKernel_Sum_float_Simple",
        "ncclDevKernel_Generic_1"
      })
  void rcclsNamesAreCollectives(String name) {
    assertThat(
            new TraceText(0, 2)
                .kernel(name, 7, 0, 0, 9, call("allreduce", 50 * MB))
                .runOn(line(2), folder)
                .run()
                .seconds())
        .isCloseTo(1e-3, withinPercentage(1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "triton_poi_fused_all_reduce_add_0",
        "void deep_ep::layout::get_dispatch_layout<256>(long*)",
        "void reduce_kernel<AllReduceOp>(int)"
      })
  void someNamesOnlySoundLikeCommunication(String name) {
    assertThat(
            new TraceText(0, 2)
                .kernel(name, 7, 0, 0, 9)
                .runOn(line(2), folder)
                .run()
                .breakdown()
                .compute())
        .isCloseTo(9e-6, within(1e-9));
  }

  @Test
  void quotedNumbersAreNumbers() {
    TraceText trace =
        new TraceText(0, 2)
            .kernel(
                "ncclDevKernel_Generic",
                7,
                0,
                0,
                9,
                "Collective name",
                "allreduce",
                "dtype",
                "Byte",
                "In msg nelems",
                "50000000");
    assertThat(trace.runOn(line(2), folder).run().seconds()).isCloseTo(1e-3, withinPercentage(1));
  }

  @Test
  void anAnnotationOutranksTheKernelsNameAndOneWithoutShapesSaysSo() {
    Result result =
        new TraceText(0, 2)
            .operator("nccl:all_reduce", 0, List.of(25 * MB))
            .kernel(SEND_RECV, 7, 0, 0, 9)
            .runOn(line(2), folder)
            .run();
    assertThat(result.collectives().get("all-reduce").bytes()).isEqualTo(50e6);

    Scenario shapeless =
        new TraceText(0, 2)
            .range("nccl:all_reduce", 0, 1)
            .kernel(SEND_RECV, 7, 0, 0, 9)
            .runOn(line(2), folder);
    assertThatThrownBy(shapeless::run).hasMessageContaining("record_shapes=True");
    assertThat(shapeless.with("workload.sizes", "recorded").run().seconds())
        .isCloseTo(9e-6, within(1e-9));
  }

  @Test
  void whatHasNoSizeIsCommunicationOfItsLengthAndBarsAComparison() {
    Scenario replay =
        new TraceText(0, 16)
            .kernel("void deep_ep::intranode::dispatch<8, 768>(int4*)", 7, 0, 0, 3000)
            .runOn(line(16), folder);
    assertThat(replay.run().breakdown().exposedCommunication()).isCloseTo(3e-3, within(1e-9));
    assertThatThrownBy(replay.variants().get("ace")::run).hasMessageContaining("workload.sizes");
    // Within a node of 8, each rank keeps an eighth.
    assertThat(
            replay
                .with("workload.sizes", "80 MB")
                .variants()
                .get("ace")
                .run()
                .bytesPerRank()
                .fabricSent())
        .isCloseTo(70e6, withinPercentage(0.1));
  }

  @Test
  void aCollectiveLaunchedBeforeOneRanksTraceKeepsItsLengthOnAll() {
    String kernel = "ncclDevKernel_Generic";
    new TraceText(1, 2)
        .unlaunched(kernel, 9, 0, 300)
        .kernel(kernel, 9, 5, 300, 9, call("allreduce", 50 * MB))
        .writeIn(folder);
    Scenario replay =
        new TraceText(0, 2)
            .kernel(kernel, 9, 0, 0, 300, call("allreduce", MB))
            .kernel(kernel, 9, 5, 300, 9, call("allreduce", 50 * MB))
            .runOn(line(2), folder);
    assertThat(replay.run().seconds()).isCloseTo(1.3e-3, withinPercentage(1));
  }

  /** A rank of n sends 2(n - 1)/n of an all-reduce's buffer. */
  @Test
  void aCustomAllReduceTakesItsGroupFromItsTemplateOrFromAKey() {
    TraceText named =
        new TraceText(0, 32)
            .operator("_C_custom_ar::all_reduce", 0, List.of(MB), List.of(8 * MB))
            .kernel("void vllm::cross_device_reduce_2stage<half, 4>(RankData*)", 7, 0, 0, 9);
    assertThat(named.runOn(line(32), folder).run().bytesPerRank().fabricSent())
        .isCloseTo(1.5 * 2e6, withinPercentage(0.1));

    Scenario unnamed =
        new TraceText(0, 32)
            .operator("symm_mem::multimem_all_reduce_", 0, List.of(MB))
            .kernel("multimem_all_reduce_kernel<half, 16>", 7, 0, 0, 9)
            .runOn(preset("dgx-a100", 32), folder);
    assertThatThrownBy(unnamed::run).hasMessageContaining("workload.group_size");
    assertThat(unnamed.with("workload.group_size", "2").run().bytesPerRank().fabricSent())
        .isCloseTo(2e6, withinPercentage(0.1));
  }

  @ParameterizedTest
  @CsvSource({"1, 8", "2, 16"})
  void anAbridgedGroupIsTheOneWrittenOut(int run, int period) {
    List<String> members =
        IntStream.range(0, 32).mapToObj(i -> String.valueOf(i % run + i / run * period)).toList();
    String abridged = String.join(", ", members.subList(0, 29)) + ", ..., " + members.get(31);
    List<Double> seconds =
        List.of(
                String.join(", ", members),
                abridged,
                String.join(", ", members.subList(0, 30)) + ", ...")
            .stream()
            .map(
                ranks ->
                    new TraceText(0, 256)
                        .kernel(
                            "ncclDevKernel_Generic",
                            7,
                            0,
                            0,
                            9,
                            call(
                                "allreduce",
                                64 * MB,
                                "Group size",
                                32,
                                "Process Group Ranks",
                                "[" + ranks + "]"))
                        .runOn(preset("dgx-a100", 256), folder)
                        .run()
                        .seconds())
            .toList();
    assertThat(seconds).containsOnly(seconds.get(0));
  }

  @Test
  void theFirstAndLastStagesPairUpThoughTheyDoNotTileTheMachine() {
    Result result =
        new TraceText(0, 8)
            .kernel(
                "ncclDevKernel_Generic",
                7,
                0,
                0,
                9,
                call("allreduce", 50 * MB, "Group size", 2, "Process Group Ranks", "[0, 6]"))
            .runOn(line(8), folder)
            .run();
    assertThat(result.seconds()).isCloseTo(1e-3, withinPercentage(1));
    assertThat(result.collectives().get("all-reduce").count()).isEqualTo(0.5);
  }

  @ParameterizedTest
  @CsvSource({
    "ncclDevKernel_AllReduce_Sum_bf16_TREE_LL, tree",
    "ncclKernel_AllReduce_RING_LL_Sum_float, ring",
    "ncclDevKernel_AllReduce_Sum_bf16_RING_LL, nvls",
    "ncclSymkDevKernel_AllReduce_RSxLD_AGxST_sum_f32, two-shot",
    "'vllm::cross_device_reduce_1stage<half, 8>', one-shot",
    "'vllm::cross_device_reduce_2stage<half, 8>', two-shot",
    "multimem_all_reduce_kernel, nvls"
  })
  void aNameShowsTheAlgorithmButBindsNoOtherEndpoint(String name, String algorithm) {
    Scenario replay =
        new TraceText(0, 8)
            .kernel(name, 7, 0, 0, 9, call("allreduce", 256 * MB))
            .runOn(preset("dgx-h100", 8), folder);
    assertThat(algorithms(replay)).singleElement().asString().startsWith(algorithm);

    Scenario engine = replay.with("machine.endpoint.kind", "ace");
    assertThat(engine.run().seconds())
        .isEqualTo(engine.with("workload.named_algorithms", "false").run().seconds());
  }

  @Test
  void ncclChoosesAgainOnAnotherChip() {
    Scenario replay =
        new TraceText(0, 8)
            .on("NVIDIA A100-SXM4-80GB", 108, 80)
            .kernel(
                "ncclKernel_AllReduce_RING_LL_Sum_float", 7, 0, 0, 9, call("allreduce", 256 * MB))
            .runOn(preset("dgx-h100", 8), folder);
    assertThat(algorithms(replay)).containsExactly("nvls/simple");
  }
}
