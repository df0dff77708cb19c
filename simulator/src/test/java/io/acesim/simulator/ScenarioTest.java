package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioTest {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "machine: {hbm: {bandwidth: 900}}|machine.hbm.bandwidth: \"900\" has no unit",
        "machine: {endpoint: {srams: 4 MiB}}|Did you mean \"sram\"?",
        "machine: {endpoint: {kind: sm, sram: 4 MiBs}}|unknown unit",
        "machine: {endpoint: {sram: 100 KiB}}|The minimum is 224 KiB",
        "machine: {endpoint: {fsms: 3}}|The minimum is 4",
        "machine: {endpoint: {kind: sm, sms: 81}}|only 80 compute units",
        "machine: {endpoint: {hbm_bandwidth: 900 GB/s}, hbm: {arbitration: partitioned}}|leaves nothing",
        "machine: {preset: ace-2012}|Did you mean \"ace-2021\"?",
        "machine: {ranks: 24}|not a multiple",
        "machine: {ranks: 32, fabric: {shape: 4x4x4}}|disagrees",
        "machine: {fabric: {shape: 2000x2000x2000}}|limit",
        "machine: {fabric: {links: [{from: 0, to: 2, bandwidth: 1 GB/s}]}}|no link from rank 0 to rank 2",
        "machine: {hbm: {timings: {tRPP: 9}}}|tRP",
        "collectives: {order: filo}|not known",
        "machine.ranks: 8|nest it under \"machine:\"",
        "schema: 2|newer acesim"
      })
  void badInputIsRefusedWithFileLineAndCause(String line, String cause) throws IOException {
    Path file =
        write(
            "bad.yaml", "workload: {ops: [{id: c, op: all-reduce, size: 1 MiB}]}\n" + line + "\n");
    assertThatThrownBy(() -> Scenario.load(file).validate())
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("bad.yaml:2: ", cause);
  }

  @Test
  void keysOverrideAMachineFileWhichOverridesItsPreset() throws IOException {
    write(
        "mine.yaml",
        "preset: ace-2021\ncompute: {units: 40, clock: 1 GHz}\nsources: {compute.clock: my data sheet}\n");
    Scenario scenario =
        Scenario.load(
            write(
                "s.yaml",
                "machine: {preset: mine.yaml, compute: {units: 20}}\nworkload: {ops: [{id: k, op: compute, flops: 1204.82e9}]}\n"));
    assertThat(scenario.run().seconds()).isCloseTo(1.0 / 20, within(1e-9));
    assertThat(scenario.explain())
        .filteredOn(setting -> setting.key().equals("machine.compute.clock"))
        .extracting(Scenario.Setting::source)
        .containsExactly("my data sheet");
  }

  @Test
  void flowTakesABandwidthThatNoDramClockGivesAndCycleRefusesIt() {
    Scenario scenario =
        Scenarios.of("ace", "{id: k, op: compute, read_bytes: 922 MB, write_bytes: 0}")
            .with("machine.hbm.bandwidth", "1 GB/s");
    assertThat(scenario.run().seconds()).isCloseTo(1, withinPercentage(1));
    assertThatThrownBy(scenario.with("fidelity", "cycle")::validate)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("machine.hbm.bandwidth");
  }

  @ParameterizedTest
  @CsvSource({"machine.ranks,32", "machine.fabric.shape,4x4x2"})
  void aSizeThatAnotherKeyOverrulesIsRefused(String key, String value) {
    Scenario resized = Scenario.load("ace-resnet50").with(key, value);
    resized.with("machine.fabric.dimensions.2.size", "2").validate();
    assertThatThrownBy(resized.with("machine.fabric.dimensions.2.size", "8")::validate)
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("dimensions[2].size", "no effect", "makes it 2");
  }

  @Test
  void aCollectiveDoesNotTakeACountOfRanksForOneRank() {
    assertThatThrownBy(
            Scenarios.of("ace", "{id: c, op: all-reduce, size: 1 MB, ranks: 2}")::validate)
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("[0..1]", "[2]");
  }

  @Test
  void aMachineFileCannotBeItsOwnPreset() throws IOException {
    Path file = write("loop.yaml", "preset: loop.yaml\n");
    assertThatThrownBy(
            Scenario.load("ace-resnet50").with("machine.preset", file.toString())::validate)
        .hasMessageContaining("circle");
  }

  @ParameterizedTest
  @CsvSource({
    "machine.fabric.shape,4x8x4,128",
    "machine.fabric.shape,3x2,6",
    "machine.ranks,32,32",
    "machine.ranks_per_node,8,128",
    "machine.fabric.dimensions[2].size,5,80"
  })
  void theFabricCanBeResized(String key, String value, int ranks) {
    assertThat(
            Scenarios.of("ace", "{id: c, op: all-reduce, size: 8}").with(key, value).run().ranks())
        .isEqualTo(ranks);
  }

  @Test
  void withoutVariantsEachEndpointIsCompared() {
    assertThat(Scenarios.of("ace", "{id: c, op: all-reduce, size: 8}").variants().keySet())
        .containsExactlyElementsOf(Catalog.endpoints().keySet());
  }

  @Test
  void everyBundledValueHasAStatedSource() {
    assertThat(Scenario.parse("workload: {model: resnet50}").explain())
        .filteredOn(setting -> !setting.key().equals("workload.model"))
        .isNotEmpty()
        .noneMatch(setting -> setting.source().startsWith("set at"));
  }

  @Test
  void everyExampleIsValid() {
    assertThat(Catalog.examples()).isNotEmpty();
    Catalog.examples()
        .keySet()
        .forEach(name -> Scenario.load(name).variants().values().forEach(Scenario::validate));
  }

  @Test
  void theEngineLiesBetweenTheBaselinesAndIdeal() {
    Map<String, Scenario> systems = Scenario.load("ace-resnet50").variants();
    double ace = systems.get("ace").run().seconds();
    assertThat(systems.get("ideal").run().seconds()).isLessThan(ace);
    assertThat(
            Stream.of("no-overlap", "comm-opt", "comp-opt", "ace-reserved", "sm")
                .map(name -> systems.get(name).run().seconds()))
        .allMatch(seconds -> seconds > ace);
  }
}
