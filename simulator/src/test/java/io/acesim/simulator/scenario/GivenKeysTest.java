package io.acesim.simulator.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the user gave takes effect or is refused, and stays apart from what a preset supplied. */
class GivenKeysTest {
  private static final String WORK = "workload: {ops: [{id: a, op: all-reduce, size: 1 MiB}]}\n";

  @TempDir Path folder;

  private static Scenario on(String preset) {
    return Scenario.parse(WORK + "machine: {preset: '" + preset + "'}");
  }

  @Test
  void channelsNeedALibraryWhateverTheEndpoint() {
    Scenario engine =
        on("dgx-h100")
            .with("machine.endpoint.kind", "ace")
            .with("machine.endpoint.channels.rate", "5 GB/s");
    engine.validate();
    assertThatThrownBy(() -> engine.with("machine.endpoint.library", "none").validate())
        .hasMessageContaining("channels.rate: has no effect here");
  }

  private static Scenario saved(Scenario scenario) {
    return Scenario.parse(Documents.json(scenario.run().toData()));
  }

  /** An H100 as release 0.1 wrote one: every key, the paper's share among them, and no list. */
  private static Map<String, Object> asReleased() {
    var keys =
        new LinkedHashMap<>(
            on("dgx-h100")
                .with("machine.hbm.arbitration", "partitioned")
                .with("machine.endpoint.hbm_bandwidth", "128 GB/s")
                .resolved());
    keys.remove("given");
    return keys;
  }

  @ParameterizedTest
  @CsvSource({
    "ace-2021, machine.fabric.switch_reduction, 0.9",
    "tag-testbed, machine.fabric.switch_reduction, 0.9",
    "tag-testbed, machine.fabric.network_efficiency, 0.5",
    "ace-2021, machine.compute.array, 64x64",
    "tpu-v4, machine.compute.efficiency, 0.5",
    "ace-2021, machine.hbm.priority, communication",
    "ace-2021, machine.endpoint.hbm_bandwidth, 64 GB/s",
    "ace-2021, collectives.protocol, ll",
    "ace-2021, collectives.msccl_any_size, true",
    "ace-2021, machine.fabric.packet, 1 KiB"
  })
  void aKeyWithoutEffectIsRefused(String preset, String key, String value) {
    assertThatThrownBy(() -> on(preset).with(key, value).validate())
        .isInstanceOf(InputException.class)
        .hasMessageContaining(key + ": has no effect here. It applies only ");
  }

  @Test
  void soIsOneInAMachineFileOrForSomeRanks() throws IOException {
    Path file = Files.writeString(folder.resolve("m.yaml"), "\nfabric: {switch_reduction: 0.9}");
    assertThatThrownBy(on(file.toString())::validate)
        .hasMessageContaining("m.yaml:2: fabric.switch_reduction: has no effect");
    assertThatThrownBy(
            on("ace-2021").with("machine.unlike", "[{ranks: [0], compute: {dataflow: ws}}]")
                ::validate)
        .hasMessageContaining("unlike[0].compute.dataflow: has no effect");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "machine: {preset: dgx-h100, endpoint: {sram: 1 MiB, copy_engines: 2}}",
        "machine: {fabric: {switch_reduction: 0}}",
        "machine: {compute: {dataflow: ws}, unlike: [{ranks: [0], compute: {kind: systolic}}]}",
        "machine: {hbm: {priority: compute}}\ncompare: {a: {}, b: {machine.hbm.arbitration: priority}}"
      })
  void aKeyThatSomeRunOrRankUsesStands(String keys) {
    for (Scenario variant : Scenario.parse(WORK + keys).variants().values()) {
      assertThat(saved(variant).run().seconds()).isPositive();
    }
  }

  @Test
  void aModeCanBeSwitchedOffOverAFileThatHasItsKeys() {
    Scenario file =
        Scenario.parse(WORK + "machine: {hbm: {arbitration: priority, priority: compute}}");
    assertThat(file.with("machine.hbm.arbitration", "shared").run().seconds())
        .isEqualTo(on("ace-2021").run().seconds());
  }

  @Test
  void onlyThePapersChipHasThePapersShare() throws IOException {
    Path own = Files.writeString(folder.resolve("own.yaml"), "hbm: {bandwidth: 3 TB/s}");
    String released = Documents.json(asReleased()).replace("partitioned", "shared");
    for (Scenario other :
        new Scenario[] {
          on("dgx-h100"),
          saved(on("dgx-h100")),
          on(own.toString()),
          on("ace-2021").with("machine.unlike", "[{ranks: [0], preset: dgx-h100}]"),
          Scenario.parse(released)
        }) {
      assertThatThrownBy(other.with("machine.hbm.arbitration", "partitioned")::validate)
          .hasMessageContaining("Set machine.endpoint.hbm_bandwidth");
    }
    assertThat(saved(on("ace-2021")).with("machine.hbm.arbitration", "partitioned").run().seconds())
        .isPositive();
    assertThat(Scenario.parse(Documents.json(asReleased())).run().seconds()).isPositive();
  }

  @Test
  void aSavedResultOnAnotherPresetKeepsOnlyWhatTheUserGave() {
    Scenario scenario =
        on("dgx-h100")
            .with("machine.ranks", "16")
            .with("machine.endpoint.sms", "24")
            .with("machine.fabric.dimensions.1.bandwidth", "10 GB/s");
    Scenario expected =
        on("dgx-b200")
            .with("machine.ranks", "16")
            .with("machine.endpoint.sms", "24")
            .with("machine.fabric.dimensions.1.bandwidth", "10 GB/s");
    for (Scenario start : new Scenario[] {scenario, saved(scenario), saved(saved(scenario))}) {
      assertThat(start.with("machine.preset", "dgx-b200").resolved())
          .isEqualTo(expected.resolved());
    }
  }

  @Test
  void aResultThatDoesNotSayWhatWasGivenRefusesAnotherPreset() {
    Scenario released = Scenario.parse(Documents.json(asReleased()));
    assertThatThrownBy(() -> released.with("machine.preset", "dgx-b200"))
        .hasMessageContaining("replace the whole machine");
    assertThat(released.with("machine", "{preset: dgx-b200}").resolved().get("machine"))
        .isEqualTo(on("dgx-b200").resolved().get("machine"));
  }

  @Test
  void aVariantsMappingMergesUnlessItNamesABase() {
    Map<String, Scenario> variants =
        Scenario.parse(
                WORK
                    + """
        machine: {preset: dgx-h100, ranks: 4}
        compare:
          nested: {machine: {endpoint: {kind: ace}}}
          dotted: {machine.endpoint.kind: ace}
          based: {machine: {preset: tpu-v4}}
        """)
            .variants();
    assertThat(variants.get("nested").resolved()).isEqualTo(variants.get("dotted").resolved());
    assertThat(variants.get("based").resolved()).isEqualTo(on("tpu-v4").resolved());
  }

  @ParameterizedTest
  @CsvSource({"tpu-v4, 97, 64 and 128", "tpu-v4, 4093, 4032 and 4096", "tpu-v3, 34, 32 and 64"})
  void aSliceThatWouldBeALineIsRefused(String preset, String ranks, String nearest) {
    assertThatThrownBy(on(preset).with("machine.ranks", ranks)::validate)
        .hasMessageContaining("The nearest slices have " + nearest + " ranks");
  }
}
