package io.acesim.simulator.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.machine.Machine;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceGroupsTest {
  private static final String CLUSTER =
      """
      machine:
        endpoint: {kind: ideal}
        fabric: {efficiency: 1}
        groups:
          - {name: big, count: 2, preset: dgx-a100, bandwidth: 10 GB/s}
          - {name: small, count: 3, memory: 4 GiB, compute: {units: 20}, bandwidth: 8 GB/s}
          - {name: far, count: 1, bandwidth: 8 GB/s}
        group_links: [{bandwidth: 1 GB/s}, {among: [big, small], bandwidth: 2 GB/s}]
      workload: {ops: [{id: a, op: send, size: 1 GB, from: 0, to: 2}]}
      """;

  @Test
  void eachGroupHasItsOwnChipAndMemory() {
    Machine machine = ScenarioAccess.resolve(Scenario.parse(CLUSTER)).machine();

    assertThat(
            IntStream.range(0, machine.ranks()).map(rank -> machine.chipOf(rank).compute().units()))
        .containsExactly(108, 108, 20, 20, 20, 80);
    assertThat(machine.chipOf(2).hbm().capacityBytes()).isEqualTo(4L << 30);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, 1, 0, 0.1",
    "2, 3, 2, 4, 0.125",
    "0, 2, 1, 3, 1",
    "0, 2, 3, 1, 0.5",
    "0, 5, 2, 5, 1"
  })
  void devicesOwnTheirLinksAndGroupsShareTheirs(
      int from, int to, int from2, int to2, double seconds) {
    String sends =
        "[{id: a, op: send, size: 1 GB, from: %s, to: %s}, {id: b, op: send, size: 1 GB, from: %s, to: %s}]"
            .formatted(from, to, from2, to2);

    assertThat(Scenario.parse(CLUSTER).with("workload.ops", sends).run().seconds())
        .isCloseTo(seconds, withinPercentage(0.1));
  }

  @Test
  void aResultRepeatsItsMachine() {
    Scenario scenario = Scenario.parse(CLUSTER);

    assertThat(Scenario.parse(Documents.yaml(scenario.resolved())).resolved())
        .isEqualTo(scenario.resolved());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          machine.groups.1.name       | BIG                         | an earlier group has this name
          machine.groups.1.count      | 0                           | groups[1].count: must be at least 1
          machine.groups.1.cuont      | 2                           | Did you mean "count"?
          machine.groups.1.count      | 512                         | the limit is 512
          machine.groups              | []                          | needs at least 1 group
          machine.group_links.0.among | [big, far]                  | nothing joins "small" and "far"
          machine.group_links.1.among | [big, smal]                 | Did you mean "small"?
          machine.unlike              | [{ranks: 0, slowdown: 2}]   | cannot stand beside machine.groups
          machine.ranks               | 8                           | disagrees with machine.groups
          """)
  void refuses(String key, String value, String cause) {
    assertThatThrownBy(() -> Scenario.parse(CLUSTER).with(key, value).validate())
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }
}
