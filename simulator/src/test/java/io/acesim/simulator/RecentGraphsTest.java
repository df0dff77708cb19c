package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.workloads.graph.Graph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class RecentGraphsTest {
  private static final List<Integer> FOUR_RANKS = List.of(4);

  /** Room for two graphs of one operation. */
  private final RecentGraphs graphs = new RecentGraphs(50);

  @Test
  void aGraphIsReusedOnlyForTheSameWorkloadAndShape() {
    Graph first = graphs.read(lasting(1), FOUR_RANKS);

    assertThat(graphs.read(lasting(1), FOUR_RANKS)).isSameAs(first);
    assertThat(graphs.read(lasting(1), List.of(2, 2))).isNotSameAs(first);
    assertThat(graphs.read(lasting(2), FOUR_RANKS)).isNotEqualTo(first);
  }

  @Test
  void theGraphUsedLongestAgoIsDropped() {
    Graph first = graphs.read(lasting(1), FOUR_RANKS);
    Graph second = graphs.read(lasting(2), FOUR_RANKS);
    graphs.read(lasting(1), FOUR_RANKS);
    graphs.read(lasting(3), FOUR_RANKS);

    assertThat(graphs.read(lasting(1), FOUR_RANKS)).isSameAs(first);
    assertThat(graphs.read(lasting(2), FOUR_RANKS)).isNotSameAs(second).isEqualTo(second);
  }

  @Test
  void aFileIsReadAgain(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("graph.yaml");
    var workload =
        new Field(
            "workload",
            YamlReader.parse("file: graph.yaml", Origin.of(folder.resolve("s.yaml"))),
            FileGuard.ANY_FILE);
    Files.writeString(file, ops(1));
    Graph before = graphs.read(workload, FOUR_RANKS);
    Files.writeString(file, ops(2));

    assertThat(graphs.read(workload, FOUR_RANKS)).isNotEqualTo(before);
  }

  private static Field lasting(int millis) {
    return new Field("workload", YamlReader.parse(ops(millis), Origin.named("test")));
  }

  private static String ops(int millis) {
    return "ops: [{id: a, op: compute, time: " + millis + " ms}]";
  }
}
