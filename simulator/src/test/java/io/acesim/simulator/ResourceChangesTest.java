package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes to a machine or a layer whose effect is known beforehand. */
class ResourceChangesTest {
  /** At 940 GB/s the results once had room for a single chunk, whose store stalled all others. */
  @Test
  void aBusThatIsMostlyIdleDoesNotDecideTheStep() {
    Scenario dlrm =
        Scenario.parse(
            "{machine: {preset: tpu-v4, ranks: 64, endpoint: {kind: ace}}, workload: {model: dlrm}}");

    assertThat(dlrm.with("machine.endpoint.bus_bandwidth", "2000 GB/s").run().seconds())
        .isCloseTo(dlrm.run().seconds(), withinPercentage(1));
  }

  /** With four cycles to a burst, a stack gives 16 x 32 B / 4 ns = 128 GB/s. */
  @Test
  void stacksAreCountedAtTheTimingsGiven() {
    Scenario scenario =
        Scenario.parse(
            "machine: {hbm: {device: HBM2-2000, bandwidth: 256 GB/s, stacks: auto, timings: {tBURST: 4, tCCDS: 4}}}");

    assertThat(ScenarioAccess.resolve(scenario).machine().classes().get(0).chip().dram().stacks())
        .isEqualTo(2);
  }

  @Test
  void aDepthwiseLayerMovesEachValueOnce(@TempDir Path folder) throws IOException {
    Path table =
        Files.writeString(
            folder.resolve("layer.csv"),
            "Layer, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Filters, Strides,\nconv_DP1, 58, 58, 3, 3, 64, 1, 1,\n");

    assertThat(
            Scenario.parse("machine: {ranks: 1}")
                .with("workload.file", table.toString())
                .run()
                .bytesPerRank()
                .hbmCompute())
        .isEqualTo(2.0 * 64 * (58 * 58 + 9 + 56 * 56));
  }
}
