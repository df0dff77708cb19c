package io.acesim.noc.chip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ChipLayoutTest {
  private static NocConfig config(NocTopology topology) {
    return new NocConfig(topology, 64, 1e9, 4, 8, 4, 1);
  }

  @Property(seed = "3", tries = 100)
  void everyComponentHasItsOwnNode(
      @ForAll NocTopology topology,
      @ForAll @IntRange(min = 1, max = 140) int units,
      @ForAll @IntRange(min = 1, max = 48) int slices,
      @ForAll @IntRange(max = 18) int ports) {
    var layout = new ChipLayout(config(topology), units, slices, ports);
    List<Integer> nodes = new ArrayList<>();
    IntStream.range(0, units).map(layout::unitNode).forEach(nodes::add);
    IntStream.range(0, slices).map(layout::sliceNode).forEach(nodes::add);
    IntStream.range(0, ports).map(layout::interfaceNode).forEach(nodes::add);
    assertThat(nodes).doesNotHaveDuplicates().allMatch(node -> node >= 0 && node < layout.nodes());
    assertThat(layout.busiestLinks())
        .hasSizeBetween(2, 8)
        .anyMatch(link -> link.unitRead() >= 1.0 / Math.min(units, slices) - 1e-12);
  }

  @Test
  void slicesFillRowsAndColumnsEvenly() {
    var layout = new ChipLayout(config(NocTopology.MESH), 44, 16, 4);
    int[] inRow = new int[8];
    int[] inColumn = new int[8];
    for (int slice = 0; slice < 16; slice++) {
      inRow[layout.sliceNode(slice) / 8]++;
      inColumn[layout.sliceNode(slice) % 8]++;
    }
    assertThat(inRow).containsOnly(2);
    assertThat(inColumn).containsOnly(2);
  }

  @Test
  void aCrossbarIsLimitedByItsPorts() {
    var layout = new ChipLayout(config(NocTopology.CROSSBAR), 80, 32, 8);
    assertThat(layout.meanLatencyCycles()).isEqualTo(4 + 3);
    assertThat(layout.busiestLinks())
        .containsExactlyInAnyOrder(
            new LinkLoad(1.0 / 32, 0, 1.0 / 32, 0),
            new LinkLoad(0, 0, 1.0 / 8, 0),
            new LinkLoad(0, 1.0 / 32, 0, 1.0 / 32),
            new LinkLoad(0, 0, 0, 1.0 / 8));
  }

  @Test
  void alternateNodesOfARingAreAQuarterOfItApart() {
    var layout = new ChipLayout(config(NocTopology.RING), 8, 8, 0);
    assertThat(layout.meanLatencyCycles()).isEqualTo(4 * 5 + 4 + 3);
  }

  @Test
  void uniformTrafficMeetsTheBisectionLimits() {
    int[] all = IntStream.range(0, 64).toArray();
    // A quarter of all traffic crosses the middle each way, on 8 links, or on 16 with wrap-around.
    assertThat(
            Arrays.stream(LinkShares.of(NodeGeometry.fitting(NocTopology.MESH, 64), all, all))
                .max()
                .orElseThrow())
        .isCloseTo(0.25 / 8, within(1e-12));
    assertThat(
            Arrays.stream(LinkShares.of(NodeGeometry.fitting(NocTopology.TORUS, 64), all, all))
                .max()
                .orElseThrow())
        .isCloseTo(0.25 / 16, within(1e-12));
  }

  @Test
  void aRingWithOneVirtualChannelIsRefused() {
    assertThatThrownBy(() -> new NocConfig(NocTopology.RING, 64, 1e9, 1, 8, 4, 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("at least 2 virtual channels");
  }
}
