package io.acesim.core.compute.cycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.DataType;
import io.acesim.core.Estimate;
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
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ExcerptTest {
  private static final int UNITS = 4;
  private static final long SLAB_PS = 100_000;
  private static final long LATENCY_PS = 30_000;

  /** Its buffer holds two slabs of a 4 x 4 tile, each 16 deep. */
  private static final ComputeConfig CHIP =
      new ComputeConfig(
          UNITS,
          1e9,
          new MatrixUnit.SystolicArray(4, 4, MatrixUnit.Dataflow.OS),
          1,
          1e9,
          1 << 20,
          512,
          0);

  @Property(seed = "20", tries = 40)
  void whatIsCutIsPutBackExactlyWhereRatesAreSteady(
      @ForAll @IntRange(min = 1, max = 3000) int tiles,
      @ForAll @IntRange(min = 2, max = 3000) int slabs) {
    var loop = new EventLoop();
    long waves = (tiles + UNITS - 1L) / UNITS;
    var excerpt =
        new Excerpt(
            program(tiles, slabs),
            UNITS,
            (double) (waves * slabs * SLAB_PS),
            40.0 * SLAB_PS,
            0,
            false,
            loop::nowPs);

    Estimate ps = excerpt.wholePs((double) run(excerpt, loop));

    // Double buffering hides every trip to memory but the first and the last.
    assertThat(ps.value())
        .isCloseTo((double) (waves * slabs * SLAB_PS + 2 * LATENCY_PS), within(1.0));
    assertThat(ps.spread()).isCloseTo(0, within(1e-9));
    assertThat(loop.nowPs()).isLessThan(200 * SLAB_PS);
  }

  private static TileProgram program(int tiles, int slabs) {
    long depth = 16L * slabs;
    var gemm = new Kernel.Gemm(4L * tiles, 4, depth, 1, DataType.FP16);
    var product =
        new MatrixProduct(
            gemm.m(), 4, depth, 1, DataType.FP16, 2.0 * gemm.m() * depth, 8.0 * depth);
    var tiling = new Tiling(product, new MatrixUnit.TileShape(4, 4), 1, 1, 1);
    double mathPs = (double) tiles * slabs * SLAB_PS;
    var plan =
        new KernelPlan.Tiled(
            new KernelTraffic(0, 0, 0, 0), Math.min(tiles, UNITS), mathPs, tiling, 0, 0, 0);
    return TileProgram.of(gemm, plan, CHIP, 0);
  }

  private static long run(TileProgram program, EventLoop loop) {
    var port =
        new RangePort() {
          @Override
          public void read(AddressRange range, Traffic owner, int handler, long payload) {
            loop.schedule(loop.nowPs() + LATENCY_PS, handler, payload);
          }

          @Override
          public void write(AddressRange range, Traffic owner, int handler, long payload) {
            read(range, owner, handler, payload);
          }
        };
    new UnitArray(CHIP, 0, loop, unit -> port).start(new RunningKernel(program, () -> {}));
    while (loop.runInstant()) {}
    return loop.nowPs();
  }
}
