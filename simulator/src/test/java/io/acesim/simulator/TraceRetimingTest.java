package io.acesim.simulator;

import static io.acesim.simulator.TraceText.preset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraceRetimingTest {
  private static final String A100 = "NVIDIA A100-SXM4-80GB";

  @TempDir Path folder;

  /** Retiming compares the chips at their top clocks. */
  private static double direct(String preset, String op) {
    return preset(preset, 1)
        .with("machine.power.limit", "none")
        .with("workload", "{ops: [{id: a, " + op + "}]}")
        .run()
        .seconds();
  }

  private static TraceText oneKernel(String name, Object... args) {
    return new TraceText(0, 1).kernel(name, 7, 0, 0, 10_000, args);
  }

  @Test
  void aKernelWithShapesIsScaledByTheModelsTimesOnBothChips() {
    Result result =
        oneKernel("any_name")
            .operator("aten::addmm", 0, List.of(96), List.of(4000, 512), List.of(512, 96))
            .on(A100, 108, 80)
            .runOn(preset("dgx-b200", 1), folder)
            .with("machine.power.limit", "none")
            .run();
    String gemm = "op: gemm, m: 4000, n: 96, k: 512, dtype: bf16";
    assertThat(result.seconds())
        .isCloseTo(
            0.01 * direct("dgx-b200", gemm) / direct("dgx-a100", gemm), withinPercentage(0.1));
    assertThat(result.replay().orElseThrow().kernels().byShape()).isEqualTo(1);
  }

  /** The chip has twice the bandwidth and half the matrix rate. Other kernels are half of each. */
  @ParameterizedTest
  @CsvSource({
    "ampere_bf16_s16816gemm_bf16_256x128_nn, 2",
    "void cutlass::device_kernel<flash::FlashAttnFwdSm80<int>>(Params), 2",
    "void at::native::vectorized_elementwise_kernel<4>(int), 0.5",
    "mystery, 0.75"
  })
  void oneWithoutIsScaledByItsClass(String name, double ratio) {
    Result result =
        oneKernel(name)
            .runOn(preset("dgx-a100", 1), folder)
            .with(
                "workload.recorded_on",
                "{preset: dgx-a100, hbm: {bandwidth: 500 GB/s}, compute: {matrix_flops_per_cycle: 256}}")
            .with("machine.hbm.bandwidth", "1000 GB/s")
            .with("machine.compute.matrix_flops_per_cycle", "128")
            .run();
    // Attention's softmax and a product's epilogue do not run on the matrix units.
    assertThat(result.seconds()).isCloseTo(0.01 * ratio, withinPercentage(6));
    assertThat(result.replay().orElseThrow().kernels().byClass()).isEqualTo(1);
  }

  @Test
  void aNarrowGridGainsNothingFromMoreUnits() {
    Scenario replay =
        oneKernel("mystery", "grid", List.of(4, 1, 1))
            .on(A100, 108, 80)
            .runOn(preset("dgx-a100", 1), folder)
            .with("machine.compute.units", "216");
    assertThat(replay.run().seconds()).isCloseTo(0.01, withinPercentage(5));
  }

  @Test
  void theRecordingChipKeepsItsTimesAndUnlikeRanksEachGetTheirOwn() {
    Scenario replay =
        oneKernel("elementwise_kernel").on(A100, 108, 80).runOn(preset("dgx-a100", 2), folder);
    assertThat(replay.run().seconds()).isEqualTo(0.01);
    assertThat(
            replay
                .with("machine.unlike", "[{ranks: [1], hbm: {bandwidth: 1019.5 GB/s}}]")
                .run()
                .seconds())
        .isCloseTo(0.02, withinPercentage(1));
  }

  @Test
  void anA100Of40GigabytesHasSlowerMemory() {
    assertThat(
            oneKernel("elementwise_kernel")
                .on("NVIDIA A100-PG509-200", 108, 40)
                .runOn(preset("dgx-a100", 1), folder)
                .run()
                .seconds())
        .isCloseTo(0.01 * 1555 / 2039, withinPercentage(1));
  }

  @Test
  void aGpuWithoutAPresetMustBeDescribed() {
    Scenario replay =
        oneKernel("gemm").on("NVIDIA H100 PCIe", 114, 80).runOn(preset("dgx-h100", 1), folder);
    assertThatThrownBy(replay::run).hasMessageContainingAll("H100 PCIe", "workload.recorded_on");
    assertThat(replay.with("workload.recorded_on", "same").run().seconds()).isEqualTo(0.01);
  }

  @Test
  void chipsAreNotComparedOnATraceThatNamesNone() {
    Scenario replay =
        oneKernel("gemm")
            .runOn(preset("dgx-a100", 1), folder)
            .with("compare", "{old: {}, new: {machine.preset: dgx-h100}}");
    assertThat(replay.run().replay().orElseThrow().kernels().text()).contains("names no known GPU");
    assertThatThrownBy(replay.variants().get("new")::run)
        .hasMessageContaining("workload.recorded_on");
    assertThat(
            replay.with("workload.recorded_on", "dgx-a100").variants().get("new").run().seconds())
        .isLessThan(0.005);
  }
}
