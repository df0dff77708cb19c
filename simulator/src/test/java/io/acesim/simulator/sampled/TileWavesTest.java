package io.acesim.simulator.sampled;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.DataType;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.compute.MatrixProduct;
import io.acesim.core.compute.MatrixUnit;
import io.acesim.core.compute.Tiling;
import java.util.PriorityQueue;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TileWavesTest {
  private static final int UNITS = 8;

  /** Tiles take one picosecond each. */
  private static KernelPlan.Tiled plan(int tiles) {
    var product = new MatrixProduct(tiles, 1, 1, 1, DataType.FP16, 0, 0);
    var tiling = new Tiling(product, new MatrixUnit.TileShape(1, 1), 1, 1, 1);
    return new KernelPlan.Tiled(new KernelTraffic(0, 0, 0, 0), UNITS, tiles, tiling, 1, 0, 0);
  }

  @Test
  void unitsThatStayInStepAreLeftToFlow() {
    var waves = new TileWaves(plan(24), 3);

    assertThat(waves.cap(0, UNITS)).isEmpty();
    assertThat(waves.cap(1, 5)).isEmpty();
    assertThat(waves.cap(1.5, UNITS - 3)).isEmpty();
  }

  @Property(seed = "20", tries = 200)
  void unitsThatComeBackMidWaveTakeTilesAtOnce(
      @ForAll @IntRange(min = UNITS, max = 500) int tiles,
      @ForAll @IntRange(min = 1, max = UNITS - 1) int first,
      @ForAll @IntRange(min = 1, max = 9) int tenths) {
    double backAt = tenths / 10.0;
    var free = new PriorityQueue<Double>();
    for (int unit = 0; unit < UNITS; unit++) {
      free.add(unit < first ? 0 : backAt);
    }
    double end = 0;
    for (int tile = 0; tile < tiles; tile++) {
      end = free.remove() + 1;
      free.add(end);
    }
    double solo = Math.ceil((double) tiles / UNITS);
    double done = solo * backAt / Math.ceil((double) tiles / first);
    var waves = new TileWaves(plan(tiles), solo);
    waves.cap(0, first);

    assertThat(waves.cap(done, UNITS).orElseThrow())
        .isCloseTo(Math.min(1, (solo - done) / (end - backAt)), within(1e-9));
  }
}
