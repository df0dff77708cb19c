package io.acesim.simulator.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.Option;
import io.acesim.core.plugin.Plugin;
import io.acesim.core.plugin.Stage;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeysTest {
  private static final String WORK = "workload: {ops: [{id: a, op: all-reduce, size: 8 MiB}]}\n";

  private static Field parsed(String yaml) {
    return new Field("", YamlReader.parse(yaml, Origin.named("s.yaml")));
  }

  /** The example in docs/extending.md. */
  @Test
  void oneDeclarationGivesTheNameTheRangeAndTheDefault() {
    var section = new Section("machine");
    Key<Integer> ways =
        section.key("cache.ways", Types.integer(1, 64), "lines in a set", "16", "assumed");
    var keys = new Keys(List.of(section));

    assertThat(keys.byPath()).containsEntry("machine.cache.ways", ways);
    assertThat(ways.in(new Field("", keys.defaults()).get("machine"))).isEqualTo(16);
    assertThat(ways.in(parsed("cache: {ways: 4}"))).isEqualTo(4);
    assertThatThrownBy(() -> ways.in(parsed("cache: {ways: 65}")))
        .hasMessage("s.yaml:1: cache.ways: \"65\" is over the limit of 64.");
    assertThatThrownBy(() -> keys.check(parsed("machine: {cache: {way: 4}}"), ""))
        .hasMessageContaining("unknown key")
        .hasMessageContaining("\"ways\"");
  }

  @Test
  void everyDeclarationReachesTheSchemaAndExplain() {
    Field schema = parsed(Documents.json(Catalog.schema()));
    List<Scenario.Setting> explained =
        Scenario.parse(WORK + "machine: {preset: dgx-h100}").explain();
    Keys.BUILT_IN
        .byPath()
        .forEach(
            (path, key) -> {
              String place = "properties." + path.replace(".", ".properties.") + ".description";
              assertThat(schema.findDotted(place).map(Field::text)).contains(key.description());
              if (!key.fallback().isEmpty()) {
                assertThat(key.source()).as(path).isNotEmpty();
                assertThat(key.type().read(new Field(path, key.fallbackAt(Keys.DEFAULT))))
                    .isNotNull();
                assertThat(explained).as(path).anyMatch(each -> each.key().equals(path));
              }
            });
  }

  @Test
  void twoScenariosHaveDifferentPluginsOfOneName() {
    Scenario plain =
        Scenario.parse(
            WORK
                + """
        machine:
          endpoint: {kind: offload}
          fabric: {dimensions: [{topology: ring, size: 4, bandwidth: 1 TB/s, latency: 1 ns}]}
        """);
    Scenario slow = plain.withPlugin(adding("1 GB/s"));
    Scenario fast = plain.withPlugin(adding("2 GB/s"));

    // Each rank of four adds three quarters of the buffer, and its adder sets the pace.
    double addedBytes = 0.75 * (8 << 20);
    assertThat(slow.run().seconds()).isBetween(addedBytes / 1e9, 1.05 * addedBytes / 1e9);
    assertThat(fast.run().seconds()).isBetween(addedBytes / 2e9, 1.05 * addedBytes / 2e9);
    assertThat(slow.variants()).containsKey("offload");
    assertThatThrownBy(plain::validate).hasMessageContaining("\"offload\" is not known");
    assertThat(Catalog.endpoints()).doesNotContainKey("offload");
  }

  private static Plugin adding(String rate) {
    return registry ->
        registry.endpoint(
            "offload",
            "adds in its own unit",
            keys ->
                EndpointDesign.withBuffer(4 << 20)
                    .on(
                        EndpointDesign.Step.ADD,
                        new Stage.Unit("adder", keys.bytesPerSecond("adder"))),
            new Option("adder", rate, "the adder's rate"));
  }
}
