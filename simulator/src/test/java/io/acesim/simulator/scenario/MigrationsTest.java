package io.acesim.simulator.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.simulator.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationsTest {
  private static final String WORKLOAD = "workload: {ops: [{id: c, op: all-reduce, size: 1 MiB}]}";
  private static final String FORMULA =
      """
      {preset: dgx-h100, cache: {latency: 100 ns}, hbm: {latency: 50 ns},
       endpoint: {channels: {knee: 6, slice: 352 KiB, step: 700 ns, proxy: 3 us}},
       fabric: {dimensions: [{topology: switch, size: 8, bandwidth: 450 GB/s, latency: 400 ns},
                             {topology: switch, size: 2, bandwidth: 50 GB/s, latency: 2 us}]}}""";

  private static Map<String, String> values(String machine) {
    return Scenario.parse("{machine: " + machine + ", " + WORKLOAD + "}").explain().stream()
        .collect(Collectors.toMap(Scenario.Setting::key, Scenario.Setting::value));
  }

  @Test
  void theFormulasLatenciesAreNotChargedTwice(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("machine.yaml"), FORMULA);

    for (String machine : new String[] {FORMULA, "{preset: '" + file + "'}"}) {
      assertThat(values(machine))
          .containsEntry("machine.endpoint.channels.step", "400000 ps")
          .containsEntry("machine.endpoint.channels.proxy", "1000000 ps");
    }
  }
}
