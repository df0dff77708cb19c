package io.acesim.workloads.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.workloads.Fixtures;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimAiLayoutTest {
  private static final String LABELS =
      "ep: 4 pp: 3 vpp: 2 ga: 5 all_gpus: 48 checkpoints: 0 checkpoint_initiates: 0 pp_comm 64.0";

  @TempDir Path folder;

  private Graph read(String labels, String row, String keys) {
    String text =
        "HYBRID_TRANSFORMER_FWD_IN_BCKWD model_parallel_NPU_group: 2 %s\n1\na -1 %s 0"
            .formatted(labels, row);
    return Fixtures.read(
        Fixtures.naming(Fixtures.written(folder.resolve("w.txt"), text), keys), 48);
  }

  /** Three stages of 2 x 8 ranks, whose eight replicas hold two copies of four experts' groups. */
  @ParameterizedTest
  @CsvSource({
    "BROADCAST,NONE,2,1",
    "ALLGATHER,NONE,2,1",
    "ALLTOALL_EP,NONE,4,2",
    "NONE,REDUCESCATTER,8,2",
    "NONE,ALLGATHER_DP_EP,2,8"
  })
  void aCollectivesNameAndPlaceGiveItsGroup(String forward, String weights, int size, int stride) {
    Op op =
        read(LABELS, "1 %s 96 1 ALLREDUCE 0 1 %s 96".formatted(forward, weights), "").ops().stream()
            .filter(each -> each.work() instanceof Work.Collective)
            .reduce(
                (one, other) -> {
                  throw new AssertionError("a size of 0 is no collective");
                })
            .orElseThrow();
    assertThat(op.scope()).isEqualTo(new Scope.Strided(size, stride));
    assertThat(((Work.Collective) op.work()).bytes()).isEqualTo(96);
  }

  @Test
  void aPipelineAddsItsBubbleAndTransfers() {
    Graph graph = read(LABELS, "100 NONE 0 200 ALLREDUCE 8 200 NONE 0", "");

    // (3 - 1) / (5 x 2) of 500 ns, and 2 x 5 x 2 transfers over each of two boundaries.
    assertThat(Fixtures.op(graph, "pipeline bubble").work()).isEqualTo(new Work.Delay(100_000));
    assertThat(Fixtures.all(graph, Work.Loop.class))
        .singleElement()
        .matches(loop -> loop.count() == 20 && loop.body().size() == 2);
    assertThat(Fixtures.after(graph, "a.weight-gradient")).contains("a.input-gradient-all-reduce");
  }

  @Test
  void anOlderTableIsKnownByItsHeaderUnlessTheUserSays() {
    String labels = "checkpoints: 0 checkpoint_initiates: 0";
    String row = "1 ALLGATHER 96 1 NONE 0 1 NONE 0";

    assertThat(Fixtures.all(read(labels, row, ""), Work.Collective.class).get(0).bytes())
        .isEqualTo(96);
    assertThat(
            Fixtures.all(read(labels, row, "dialect: astra"), Work.Collective.class).get(0).bytes())
        .isEqualTo(2 * 96);
  }

  @ParameterizedTest
  @CsvSource({"pp: 1 cp: 2,cp", "pp: 5,do not divide", "pp: 1 ep: 5,ep: 5"})
  void aHeaderThatCannotBeFollowedIsNamed(String labels, String cause) {
    assertThatThrownBy(() -> read(labels, "1 ALLTOALL_EP 96 1 NONE 0 1 NONE 0", ""))
        .hasMessageContainingAll("w.txt:1", cause);
  }
}
