package io.acesim.core.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.DataType;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** On 8 units at 1 GHz, each with 1,024 matrix and 128 vector operations and 64 bytes a cycle. */
class AttentionTilesTest {
  private static final double PRODUCT_NS = 2.0 * 128 * 128 * 128 / 1024;
  private static final double SOFTMAX_NS = 16.0 * 128 * 128 / 128;

  /** A tile of queries in, and one of results out. */
  private static final double EDGE_NS = 2 * (2.0 * 128 * 128 / 64);

  private static final long LAUNCH_PS = 1000;

  private record Memory(double psPerHbmByte) implements MemoryPath {
    @Override
    public Caches caches() {
      return new Caches(1, 1 << 20, 1 << 20);
    }

    @Override
    public double latencyPs() {
      return 0;
    }

    @Override
    public double hitLatencyPs() {
      return 0;
    }

    @Override
    public double storeLatencyPs() {
      return 0;
    }

    @Override
    public double busyPs(KernelTraffic traffic) {
      return traffic.hbmBytes() * psPerHbmByte;
    }
  }

  private static KernelPlan.Divisible plan(Kernel kernel, double overlap, double psPerHbmByte) {
    var matrix =
        new MatrixUnit.TensorCores(
            1024, new MatrixUnit.OtherRates(4096, 2048, 512, 128), List.of(), 1, 1, 0);
    var chip =
        new ComputeConfig(8, 1e9, matrix, 128, 64, 1 << 20, 1 << 16, LAUNCH_PS, 64, 1, overlap);
    return (KernelPlan.Divisible)
        new ComputeUnits(chip, new Memory(psPerHbmByte)).plan(kernel, 1, 8);
  }

  private static Kernel.Attention attention(int heads, long queries, long keys, boolean causal) {
    return new Kernel.Attention(
        1,
        heads,
        heads,
        queries,
        keys,
        128,
        128,
        causal,
        false,
        Kernel.Pass.FORWARD,
        DataType.BF16);
  }

  private static void assertTakesNs(KernelPlan plan, double expectedNs) {
    assertThat(plan.timePs(1, 8) - LAUNCH_PS).isCloseTo(1000 * expectedNs, withinPercentage(0.2));
  }

  @Test
  void oneBlockMoreThanUnitsTakesASecondWave() {
    double blockNs = 4 * (2 * PRODUCT_NS + SOFTMAX_NS) + EDGE_NS;
    assertTakesNs(plan(attention(8, 128, 512, false), 0, 0), blockNs);
    assertTakesNs(plan(attention(9, 128, 512, false), 0, 0), 2 * blockNs);
  }

  @Test
  void aCausalMaskLeavesATriangleOfTilesWhoseSoftmaxCanBeHidden() {
    // Each unit has one head: 8 blocks, of 1 to 8 tiles.
    assertTakesNs(
        plan(attention(8, 1024, 1024, true), 0.75, 0),
        36 * (2 * PRODUCT_NS + SOFTMAX_NS / 4) + 8 * EDGE_NS);
  }

  @Test
  void theBackwardPassHasFiveProductsAndIsNeverSplit() {
    assertTakesNs(
        plan(attention(1, 512, 128, false).backward(), 0, 0),
        4 * (5 * PRODUCT_NS + 3 * SOFTMAX_NS) + 2 * EDGE_NS);
  }

  @Test
  void oneQueryIsSplitAlongItsCacheAtTheCostOfASecondLaunch() {
    KernelPlan.Divisible plan = plan(attention(1, 1, 1 << 16, true), 0, 0);
    assertThat(plan.width()).isCloseTo(8, withinPercentage(0.1));
    assertThat(plan.launchPs()).isEqualTo(2.0 * LAUNCH_PS);
    // The query, the cache and eight partial results in 32 bits.
    assertThat(plan.traffic().hbmReadBytes()).isEqualTo(256 + 512.0 * (1 << 16) + 8 * 512);
  }

  @Property(seed = "7", tries = 200)
  void noAttentionBeatsTheRoofline(
      @ForAll @IntRange(min = 1, max = 20) int heads,
      @ForAll @IntRange(min = 1, max = 3000) int queries,
      @ForAll @IntRange(min = 1, max = 3000) int keys,
      @ForAll boolean causal,
      @ForAll boolean backward) {
    Kernel.Attention forward = attention(heads, queries, keys, causal);
    Kernel.Attention kernel = backward ? forward.backward() : forward;
    double leastBytes = 2.0 * heads * 256 * (queries + keys);
    assertThat(plan(kernel, 1, 10).timePs(1, 8))
        .isGreaterThanOrEqualTo(Math.max(kernel.flops() / (8 * 1024) * 1000, leastBytes * 10));
  }
}
