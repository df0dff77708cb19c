package io.acesim.workloads;

import static io.acesim.workloads.Fixtures.after;
import static io.acesim.workloads.Fixtures.all;
import static io.acesim.workloads.Fixtures.flops;
import static io.acesim.workloads.Fixtures.kernel;
import static io.acesim.workloads.Fixtures.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.List;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResNet50Test {
  /** torchvision's count for resnet50. */
  private static final long PARAMETERS = 25_557_032;

  private static final double STEM_MACS = 112.0 * 112 * 64 * 3 * 7 * 7;

  private final Graph graph = read("model: resnet50", 4, 4, 4);

  @Property(seed = "2", tries = 20)
  void sumsEveryParameterOnceWhateverTheBatchAndRanks(
      @ForAll @IntRange(min = 1, max = 1 << 20) int batch,
      @ForAll @IntRange(min = 1, max = 100_000) int ranks,
      @ForAll DataType type) {
    Assume.that(type.exactBytes() >= 1);
    Graph any = read("{model: resnet50, batch: " + batch + ", dtype: " + type + "}", ranks);

    List<Work.Collective> sums = all(any, Work.Collective.class);
    assertThat(sums).hasSize(54).allMatch(sum -> sum.kind() == CollectiveKind.ALL_REDUCE);
    assertThat(sums.stream().mapToLong(Work.Collective::bytes).sum())
        .isEqualTo(PARAMETERS * type.bytes());
    // torchvision gives 4.089 G multiply-accumulates an image.
    assertThat(flops(any, ".forward") / 2 / batch).isCloseTo(4.089e9, within(0.0005e9));
  }

  @Test
  void eachGradientCostsItsForwardProductButTheImagesNeedNone() {
    double forward = flops(graph, ".forward");
    assertThat(flops(graph, ".weight-gradient")).isEqualTo(forward);
    assertThat(flops(graph, ".input-gradient")).isEqualTo(forward - 2 * 32 * STEM_MACS);
  }

  @Test
  void kernelsFormOneChainThatWrapsAround() {
    String before = "^stem.weight-gradient";
    for (Op op : graph.ops()) {
      String layer = op.id().substring(0, op.id().lastIndexOf('.'));
      if (op.work() instanceof Work.Collective) {
        assertThat(after(graph, op.id())).containsExactly(layer + ".weight-gradient");
        continue;
      } else if (op.id().endsWith(".update")) {
        assertThat(after(graph, op.id())).containsExactly(before, "^" + layer + ".all-reduce");
      } else {
        assertThat(after(graph, op.id())).containsExactly(before);
      }
      assertThat(op.id().endsWith(".forward")).isEqualTo(before.endsWith(".update"));
      before = op.id();
    }
    assertThat(before).isEqualTo("stem.weight-gradient");
    assertThat(graph.steadyState()).isTrue();
  }

  /** Reads and writes, in activations of that layer; per-channel values add under 0.1%. */
  @ParameterizedTest
  @CsvSource({
    "conv1.statistics, 64, 1, 0",
    "conv1.normalise+relu, 64, 1, 1",
    "conv3.normalise+add+relu, 256, 2, 1",
    "conv1.relu-gradient+normalise-parameter-gradient, 64, 3, 1",
    "conv3.gradient-sum+relu-gradient+normalise-parameter-gradient, 256, 4, 1",
    "conv3.normalise-gradient, 256, 2, 1"
  })
  void fusedKernelsMoveOnlyWhatCrossesTheirEdge(String id, int channels, int reads, int writes) {
    long bytes = 32L * 56 * 56 * channels * 2;
    var fused = (Kernel.Streaming) kernel(graph, "stage1.block2." + id);

    assertThat(fused.readBytes()).isCloseTo(reads * bytes, within(bytes / 1000));
    assertThat(fused.writeBytes()).isCloseTo(writes * bytes, within(bytes / 1000));
  }

  @Test
  void anUpdateMovesTheGradientTheMasterWeightsAndTheMomentum() {
    long parameters = 2048 * 1000 + 1000;
    var update = (Kernel.Streaming) kernel(graph, "classifier.update");

    assertThat(update.readBytes()).isEqualTo(parameters * (2 + 4 + 4));
    assertThat(update.writeBytes()).isEqualTo(parameters * (4 + 4 + 2));
  }

  @Test
  void theTableSpreadsItsTimeByFlops() {
    Graph table = read("{model: resnet50-table, timed: {hbm: 1}}", 8);

    List<Kernel.Timed> kernels =
        all(table, Work.Compute.class).stream().map(work -> (Kernel.Timed) work.kernel()).toList();
    assertThat(kernels).hasSize(3 * 54 - 1).allMatch(kernel -> kernel.hbmShare() == 1);
    assertThat(kernels.stream().mapToLong(Kernel.Timed::durationPs).sum())
        .isCloseTo(1_100_000_000L, within((long) kernels.size()));
    assertThat((double) kernels.get(0).durationPs())
        .isCloseTo(1.1e9 * STEM_MACS / (3 * 4.089e9 - STEM_MACS), withinPercentage(0.02));
    assertThat(all(table, Work.Collective.class).stream().mapToLong(Work.Collective::bytes).sum())
        .isEqualTo(4 * PARAMETERS);
    assertThat(table.notes()).isEmpty();
  }
}
