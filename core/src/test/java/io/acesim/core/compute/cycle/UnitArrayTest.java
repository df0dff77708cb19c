package io.acesim.core.compute.cycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.DataType;
import io.acesim.core.Traffic;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.compute.MatrixProduct;
import io.acesim.core.compute.MatrixUnit;
import io.acesim.core.compute.Tiling;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.AddressRange;
import io.acesim.core.port.RangePort;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnitArrayTest {
  /** Output-stationary 4x4 arrays at 1 GHz: a tile of depth 94 takes 100 ns. */
  private static final ComputeConfig CHIP =
      new ComputeConfig(
          4,
          1e9,
          new MatrixUnit.SystolicArray(4, 4, MatrixUnit.Dataflow.OS),
          1,
          1e9,
          1 << 20,
          1 << 20,
          0);

  private static final long TILE_PS = 100_000;

  private final EventLoop loop = new EventLoop();
  private final List<Long> finishedPs = new ArrayList<>();
  private long latencyPs;
  private long bytesRead;
  private long bytesWritten;

  private final UnitArray units =
      new UnitArray(
          CHIP,
          0,
          loop,
          unit ->
              new RangePort() {
                @Override
                public void read(AddressRange range, Traffic owner, int handler, long payload) {
                  bytesRead += range.bytes();
                  loop.schedule(loop.nowPs() + latencyPs, handler, payload);
                }

                @Override
                public void write(AddressRange range, Traffic owner, int handler, long payload) {
                  bytesWritten += range.bytes();
                  loop.schedule(loop.nowPs() + latencyPs, handler, payload);
                }
              });

  private void start(int tiles, int width) {
    var gemm = new Kernel.Gemm(4L * tiles, 4, 94, 1, DataType.FP16);
    var product =
        new MatrixProduct(gemm.m(), 4, 94, 1, DataType.FP16, 2.0 * gemm.m() * 94, 2 * 94 * 4);
    var plan =
        new KernelPlan.Tiled(
            new KernelTraffic(0, 0, 0, 0),
            width,
            (double) tiles * TILE_PS,
            new Tiling(product, new MatrixUnit.TileShape(4, 4), 1, 1, 1),
            0,
            0,
            0);
    units.start(
        new RunningKernel(TileProgram.of(gemm, plan, CHIP, 0), () -> finishedPs.add(loop.nowPs())));
  }

  private void run() {
    while (loop.runInstant()) {}
  }

  @Test
  void doubleBufferingHidesEveryTripButTheFirstAndLast() {
    latencyPs = 30_000;
    start(12, 4);
    run();
    assertThat(finishedPs).containsExactly(3 * TILE_PS + 2 * latencyPs);
    // Every tile has the same right operand, which each of the four units fetches once.
    assertThat(bytesRead).isEqualTo((12 + 4) * 2 * 4 * 94);
    assertThat(bytesWritten).isEqualTo(12 * 2 * 4 * 4);
  }

  @Test
  void twoBuffersCannotHideATripLongerThanATile() {
    latencyPs = 3 * TILE_PS;
    start(4, 1);
    run();
    // Fetches two, computes both, and by then the third is a tile's time into its own trip.
    assertThat(finishedPs).containsExactly(2 * (latencyPs + TILE_PS) + TILE_PS + latencyPs);
  }

  @Test
  void communicationGetsAUnitOnlyWhenItsTilesAreDone() {
    start(16, 4);
    var heldPs = new ArrayList<Long>();
    int held = loop.register((nowPs, unused) -> heldPs.add(nowPs));
    loop.schedule(TILE_PS / 2, loop.register((nowPs, unused) -> units.hold(1, held, 0)), 0);
    run();
    // It had two tiles in its buffers. The other three units share the remaining fourteen.
    assertThat(heldPs).containsExactly(2 * TILE_PS);
    assertThat(finishedPs).containsExactly(5 * TILE_PS);
  }

  @Test
  void aKernelWaitsWhileCommunicationHoldsEveryUnit() {
    units.hold(4, -1, 0);
    start(4, 4);
    loop.schedule(777, loop.register((nowPs, unused) -> units.hold(0, -1, 0)), 0);
    run();
    assertThat(finishedPs).containsExactly(777 + TILE_PS);
  }

  @Test
  void twoKernelsShareTheUnitsEvenly() {
    start(8, 4);
    start(8, 4);
    run();
    assertThat(finishedPs).containsExactly(4 * TILE_PS, 4 * TILE_PS);
  }
}
