package io.acesim.core.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.compute.cycle.StallFreeRun;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ComputeUnitsTest {
  /** 1 GHz, with 1,024 operations and 64 bytes a cycle in each of 8 units. */
  private static final List<MatrixUnit.TileShape> TILES =
      Stream.of(
              "256x128", "128x256", "128x128", "256x64", "64x256", "128x64", "64x128", "64x64",
              "32x128", "128x32", "32x32")
          .map(sides -> sides.split("x", 2))
          .map(
              sides -> new MatrixUnit.TileShape(Long.parseLong(sides[0]), Long.parseLong(sides[1])))
          .toList();

  private static final ComputeConfig CHIP =
      new ComputeConfig(
          8,
          1e9,
          new MatrixUnit.TensorCores(
              1024, new MatrixUnit.OtherRates(4096, 2048, 512, 128), TILES, 1, 1, 0),
          128,
          64,
          1 << 20,
          1 << 16,
          0);

  private record Memory(long cacheBytes, double psPerHbmByte, double latencyPs)
      implements MemoryPath {
    @Override
    public Caches caches() {
      return new Caches(1, cacheBytes, cacheBytes);
    }

    @Override
    public double hitLatencyPs() {
      return 0;
    }

    @Override
    public double storeLatencyPs() {
      return latencyPs;
    }

    @Override
    public double busyPs(KernelTraffic traffic) {
      return traffic.hbmBytes() * psPerHbmByte;
    }
  }

  private static KernelPlan plan(Kernel kernel, long cacheBytes, double psPerHbmByte) {
    return new ComputeUnits(CHIP, new Memory(cacheBytes, psPerHbmByte, 0))
        .plan(kernel, 1, Integer.MAX_VALUE);
  }

  private static Kernel.Gemm gemm(long m, long n, long k) {
    return new Kernel.Gemm(m, n, k, 1, DataType.FP16);
  }

  @Test
  void aClusterFetchesItsSharedOperandOnceAndEachDieFetchesWhatItReads() {
    var tiling =
        Tiling.of(
            MatrixProduct.of(gemm(4096, 4096, 64)), new MatrixUnit.TileShape(128, 128), 1, 1024, 2);
    double operandBytes = 4096 * 64 * 2;
    KernelTraffic traffic = tiling.traffic(1024, new MemoryPath.Caches(2, 1 << 30, 1 << 30));
    assertThat(traffic.cacheReadBytes()).isEqualTo((32 / 2 + 32) * operandBytes);
    assertThat(traffic.homeReadBytes()).isCloseTo(2 * 2 * operandBytes, withinPercentage(0.01));
    assertThat(traffic.hbmReadBytes()).isEqualTo(2 * operandBytes);
  }

  @Test
  void aLargeProductRunsAtThePeak() {
    assertThat(plan(gemm(4096, 4096, 4096), 1 << 30, 0).timePs(1, 8))
        .isCloseTo(2 * Math.pow(4096, 3) / (8 * 1024) * 1000, withinPercentage(0.1));
  }

  @Test
  void losingAUnitCostsWholeWaves() {
    var plan =
        new KernelPlan.Tiled(
            new KernelTraffic(0, 0, 0, 0),
            8,
            0,
            new Tiling(
                MatrixProduct.of(gemm(512, 512, 64)), new MatrixUnit.TileShape(128, 128), 1, 4, 1),
            100,
            0,
            0);
    // Sixteen tiles: two waves on eight units, three on seven or six, four on five.
    assertThat(IntStream.of(8, 7, 6, 5).mapToObj(units -> plan.timePs(1, units)))
        .containsExactly(200.0, 300.0, 300.0, 400.0);
    assertThat(plan.shareAfter(1, 1, 6)).isEqualTo(10.0 / 16);
  }

  @Test
  void withoutACacheEveryTileReadsItsOwnOperands() {
    KernelTraffic traffic = plan(gemm(2048, 2048, 2048), 0, 100).traffic();
    // Slow memory favours the largest tiles, 256 x 128. Each reads 384 lines of 2,048 values.
    assertThat(traffic.hbmReadBytes()).isEqualTo(8 * 16 * 384 * 2048 * 2.0);
  }

  @Test
  void operandsThatFitTheCacheAreReadOnceAndOthersAgain() {
    double operandBytes = 2.0 * 2048 * 2048;
    assertThat(plan(gemm(2048, 2048, 2048), 1 << 30, 0).traffic().hbmReadBytes())
        .isEqualTo(2 * operandBytes);
    assertThat(plan(gemm(2048, 2048, 2048), 1 << 20, 0).traffic().hbmReadBytes())
        .isGreaterThan(4 * operandBytes);
  }

  @Test
  void aConvolutionReadsItsInputOnceThoughItsWindowsOverlap() {
    var conv =
        new Kernel.Conv(8, 56, 56, 64, 64, 3, 3, 1, 1, Kernel.ConvPass.FORWARD, DataType.FP16);
    KernelTraffic traffic = plan(conv, 1 << 30, 0).traffic();
    double imageBytes = 2.0 * 8 * 56 * 56 * 64;
    assertThat(traffic.hbmReadBytes()).isEqualTo(imageBytes + 2 * 9 * 64 * 64);
    assertThat(traffic.cacheReadBytes()).isGreaterThan(9 * imageBytes);
    assertThat(traffic.writeBytes()).isEqualTo(imageBytes);
  }

  @Test
  void aDepthwiseConvolutionReadsEachInputOnce() {
    var conv =
        new Kernel.Conv(
            1, 58, 58, 64, 64, 3, 3, 1, 2, 0, 64, Kernel.ConvPass.FORWARD, DataType.FP16);
    KernelTraffic traffic = plan(conv, 1 << 30, 0).traffic();
    assertThat(conv.flops()).isEqualTo(2.0 * 56 * 28 * 64 * 9);
    assertThat(traffic.hbmReadBytes()).isEqualTo(2.0 * 64 * (58 * 58 + 9));
    assertThat(traffic.writeBytes()).isEqualTo(2.0 * 64 * 56 * 28);
  }

  @Property(seed = "5", tries = 200)
  void aLargerBufferIsNeverSlower(
      @ForAll @IntRange(min = 1, max = 4096) int m,
      @ForAll @IntRange(min = 1, max = 4096) int k,
      @ForAll @IntRange(min = 10, max = 22) int bufferLog2) {
    var memory = new Memory(1 << 20, 5, 500_000);
    LongToDoubleFunction timePs =
        bytes ->
            new ComputeUnits(
                    new ComputeConfig(8, 1e9, CHIP.matrix(), 128, 64, 1 << 16, bytes, 0), memory)
                .plan(gemm(m, 1024, k), 1, 8)
                .timePs(1, 8);
    assertThat(timePs.applyAsDouble(2L << bufferLog2))
        .isLessThanOrEqualTo(timePs.applyAsDouble(1L << bufferLog2) * (1 + 1e-12));
  }

  @Test
  void piecesOfOneLaunchReadTheWeightsEachUnlessTheCacheKeepsThem() {
    double inputBytes = 2.0 * 256 * 1024;
    double weightBytes = 2.0 * 1024 * 1024;
    assertThat(8 * part(gemm(256, 1024, 1024), 8, 1 << 20).traffic().hbmReadBytes())
        .isEqualTo(inputBytes + 8 * weightBytes);
    assertThat(8 * part(gemm(256, 1024, 1024), 8, 4 << 20).traffic().hbmReadBytes())
        .isEqualTo(inputBytes + weightBytes);
  }

  @Test
  void aPieceOfFewerRowsThanAnyTileCostsAWholeOne() {
    assertThat(part(gemm(256, 1024, 1024), 32, 1 << 30).mathUnitPs())
        .isEqualTo(gemm(32, 1024, 1024).flops() / 1024 * 1000);
  }

  private static KernelPlan part(Kernel kernel, int pieces, long cacheBytes) {
    return new ComputeUnits(CHIP, new Memory(cacheBytes, 1, 0)).planPart(kernel, pieces, 8, true);
  }

  @Test
  void aDeepNarrowProductIsSplitSoThatAllUnitsWork() {
    assertThat(plan(gemm(32, 32, 1 << 20), 1 << 30, 0).width()).isEqualTo(8);
  }

  @Property(seed = "3", tries = 200)
  void noProductBeatsTheRoofline(
      @ForAll @IntRange(min = 1, max = 5000) int m,
      @ForAll @IntRange(min = 1, max = 5000) int n,
      @ForAll @IntRange(min = 1, max = 5000) int k) {
    double leastBytes = 2.0 * m * k + 2.0 * k * n + 2.0 * m * n;
    double rooflinePs = Math.max(gemm(m, n, k).flops() / (8 * 1024) * 1000, leastBytes * 10);
    assertThat(plan(gemm(m, n, k), 1 << 20, 10).timePs(1, 8))
        .isGreaterThanOrEqualTo(rooflinePs * (1 - 1e-12));
  }

  /** The closed forms are SCALE-Sim's: folds times the cycles of one. */
  @Property(seed = "4", tries = 100)
  void aSystolicArrayTakesItsFolds(
      @ForAll MatrixUnit.Dataflow dataflow,
      @ForAll @IntRange(min = 1, max = 300) int m,
      @ForAll @IntRange(min = 1, max = 300) int n,
      @ForAll @IntRange(min = 1, max = 300) int k) {
    int rows = 16;
    int columns = 32;
    long expected =
        switch (dataflow) {
          case OS -> Division.ceil(m, rows) * Division.ceil(n, columns) * (rows + columns + k - 2);
          case WS ->
              Division.ceil(k, rows) * Division.ceil(n, columns) * (2 * rows + columns + m - 2);
          case IS ->
              Division.ceil(k, rows) * Division.ceil(m, columns) * (2 * rows + columns + n - 2);
        };
    assertThat(
            StallFreeRun.cycles(
                gemm(m, n, k), new MatrixUnit.SystolicArray(rows, columns, dataflow), 1, 4096))
        .isEqualTo(expected);
  }
}
