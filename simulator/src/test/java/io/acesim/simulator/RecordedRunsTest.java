package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.extension.Context;
import io.acesim.core.input.Documents;
import io.acesim.core.output.OutputFiles;
import io.acesim.simulator.replay.ProfilerWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trace of a run on one machine, replayed on others, against the model run there directly. */
class RecordedRunsTest {
  private static final List<Map<String, String>> CHANGES =
      List.of(
          Map.of(),
          Map.of("machine.preset", "dgx-h100"),
          Map.of("machine.endpoint.kind", "ace"),
          Map.of("machine.fabric.dimensions.0.bandwidth", "25 GB/s"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{model: llama3-8b, layers: 2, seq: 2048, global_batch: 4, micro_batch: 1}",
        "{model: llama3-8b, layers: 2, seq: 2048, global_batch: 2, micro_batch: 1, tp: 4}",
        "{model: llama3-8b, layers: 4, seq: 2048, global_batch: 6, micro_batch: 1, pp: 4}",
        "{model: mixtral-8x7b, layers: 2, seq: 2048, global_batch: 4, micro_batch: 1, ep: 4}",
        "{model: llama3-8b, layers: 2, seq: 2048, global_batch: 4, micro_batch: 1, tp: 2, pp: 2}"
      })
  void aReplayIsWithinTenPercentOfTheDirectRun(String workload, @TempDir Path folder) {
    Scenario direct =
        Scenario.parse("{machine: {preset: dgx-a100, ranks: 4}, workload: %s}".formatted(workload));
    var writer = new ProfilerWriter(Context.DEFAULT);
    ScenarioAccess.run(direct.with("fold", "false"), writer);
    writer.files().forEach((name, content) -> OutputFiles.replace(folder.resolve(name), content));
    Scenario replay =
        direct.with(
            "workload",
            Documents.jsonLine(Map.of("file", folder.resolve("rank0.json").toString())));

    for (Map<String, String> change : CHANGES) {
      assertThat(seconds(replay, change))
          .as("%s", change)
          .isCloseTo(seconds(direct, change), withinPercentage(10));
    }
  }

  private static double seconds(Scenario scenario, Map<String, String> change) {
    Scenario changed = scenario;
    for (Map.Entry<String, String> key : change.entrySet()) {
      changed = changed.with(key.getKey(), key.getValue());
    }
    return changed.run().seconds();
  }
}
