package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files written by the release of format version 1. They are never written again. */
class StoredFilesTest {
  private static Path stored(String name) throws URISyntaxException {
    return Path.of(StoredFilesTest.class.getResource("/released/" + name).toURI());
  }

  /** A corrected model may move a time, but nothing may be charged twice. */
  @ParameterizedTest
  @ValueSource(strings = {"result.json", "llama-result.json"})
  void aResultRunsAgainInAboutItsTime(String name) throws IOException, URISyntaxException {
    double storedSeconds =
        new Field("", YamlReader.parse(Files.readString(stored(name)), Origin.named(name)))
            .get("time_s")
            .number(0, 1);

    assertThat(Scenario.load(stored(name)).run().seconds())
        .isCloseTo(storedSeconds, withinPercentage(20));
  }

  @Test
  void aFittedMachineKeepsItsLaunch() throws URISyntaxException {
    Result result =
        Scenario.parse("workload: {ops: [{id: c, op: all-reduce, size: 8 B, ranks: [0, 1]}]}")
            .with("machine.preset", "'" + stored("machine.yaml") + "'")
            .run();

    // The file's launch is 20.35 us, and two steps take about a microsecond each.
    assertThat(result.seconds()).isBetween(20.35e-6, 23e-6);
  }

  @Test
  void aPlanStillRuns() throws URISyntaxException {
    assertThat(Scenario.load(stored("planned.yaml")).run().collectives()).isNotEmpty();
  }
}
