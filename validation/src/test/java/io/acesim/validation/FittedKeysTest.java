package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.simulator.Scenario;
import io.acesim.simulator.scenario.Bundle;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FittedKeysTest {
  @Test
  void everyFittedValueThatAMachineRunsOnIsPublished() {
    List<String> published =
        Stream.concat(
                Stream.of(FittedKeys.defaults()), Bundle.MACHINES.stream().map(FittedKeys::of))
            .flatMap(bySource -> bySource.entrySet().stream())
            .flatMap(
                group ->
                    group.getValue().stream()
                        .map(entry -> "machine." + entry.key() + ": " + group.getKey()))
            .toList();

    List<String> used =
        Bundle.MACHINES.stream()
            .flatMap(
                machine ->
                    Scenario.parse("workload: {ops: [{id: idle, op: delay, time: 0 s}]}")
                        .with("machine.preset", machine)
                        .explain()
                        .stream())
            .filter(setting -> setting.source().startsWith("fitted"))
            .map(setting -> setting.key() + ": " + setting.source())
            .toList();

    assertThat(used).isNotEmpty().isSubsetOf(published);
  }
}
