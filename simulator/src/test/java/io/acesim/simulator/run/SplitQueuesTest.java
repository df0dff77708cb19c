package io.acesim.simulator.run;

import static io.acesim.simulator.placement.Placed.LINK_LATENCY_PS;
import static io.acesim.simulator.placement.Placed.LINK_PS_PER_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.simulator.Scenario;
import io.acesim.simulator.placement.Placed;
import io.acesim.simulator.run.FixedTimeHardware.Started;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitQueuesTest {
  /** So slow that the links never set a split's time. */
  private static final long PS_PER_BYTE = 1000;

  private static final long SPLIT_BYTES = 1_000_000;
  private static final long SPLIT_PS = SPLIT_BYTES * PS_PER_BYTE;

  private static Scenario split(List<Integer> rings, int splits, String... ops) {
    return Placed.scenario("ring", rings, ops)
        .with("collectives.splits", Integer.toString(splits))
        .with("collectives.directions", "one");
  }

  private static String op(String kind, long bytes) {
    return "{id: c, op: %s, size: %s}".formatted(kind, bytes);
  }

  private static long endPs(Scenario scenario) {
    return new FixedTimeHardware(PS_PER_BYTE).endPs(scenario);
  }

  @Property(seed = "1", tries = 25)
  void splitsAreAsEqualAsBytesAllowAndNoneIsEmpty(
      @ForAll @IntRange(min = 1, max = 100) int bytes,
      @ForAll @IntRange(min = 1, max = 16) int splits) {
    var hardware = new FixedTimeHardware(PS_PER_BYTE);

    hardware.endPs(split(List.of(4), splits, op("all-reduce", bytes)));

    LongSummaryStatistics sizes =
        hardware.collectives.stream().mapToLong(Started::bytes).summaryStatistics();
    assertThat(sizes.getSum()).isEqualTo(bytes);
    assertThat(sizes.getCount()).isEqualTo(Math.min(bytes, splits));
    assertThat(sizes.getMax() - sizes.getMin()).isLessThanOrEqualTo(1);
  }

  /** A ring's all-reduce has 2(n-1) steps, and pays the delay once more at its start. */
  @Property(seed = "2", tries = 30)
  void eachDirectionServesSoManySplitsAtOnce(
      @ForAll @IntRange(min = 2, max = 8) int n,
      @ForAll @IntRange(min = 1, max = 12) int splits,
      @ForAll @IntRange(min = 1, max = 4) int active,
      @ForAll boolean bothWays) {
    Scenario scenario =
        split(List.of(n), splits, op("all-reduce", splits * SPLIT_BYTES))
            .with("collectives.active_splits", Integer.toString(active))
            .with("collectives.directions", bothWays ? "both" : "one")
            .with("collectives.endpoint_delay", "7 ns");
    long waves = (long) Math.ceil(splits / (bothWays ? 2.0 : 1.0) / active);

    assertThat(endPs(scenario)).isEqualTo(waves * (SPLIT_PS + 7000L * (2 * (n - 1) + 1)));
  }

  /**
   * Equal jobs through equal stages: one job's time for each stage, and one for each further job.
   */
  @Property(seed = "3", tries = 15)
  void dimensionsFormAPipeline(
      @ForAll @IntRange(min = 1, max = 3) int dimensions,
      @ForAll @IntRange(min = 1, max = 9) int splits) {
    Scenario scenario =
        split(
            List.of(3, 2, 4).subList(0, dimensions),
            splits,
            op("reduce-scatter", splits * SPLIT_BYTES));

    assertThat(endPs(scenario)).isEqualTo((dimensions + splits - 1) * SPLIT_PS);
  }

  /** A rank adds (n-1)/n of the buffer, and each sum is read twice and written at 10 ps a byte. */
  @Property(seed = "4", tries = 15)
  void onInstantHardwareASplitStillWaitsForItsStepsAndSums(
      @ForAll @IntRange(min = 2, max = 8) int n, @ForAll @IntRange(min = 1, max = 6) int splits) {
    Scenario scenario =
        split(List.of(n), splits, op("all-reduce", splits * SPLIT_BYTES))
            .with("collectives.reduce_bandwidth", "100 GB/s");
    double stepsPs = 2 * (n - 1) * (LINK_LATENCY_PS + LINK_PS_PER_BYTE * SPLIT_BYTES / n);
    double sumsPs = 3 * 10.0 * SPLIT_BYTES * (n - 1) / n;

    // Each split rounds both up to a picosecond.
    assertThat((double) new FixedTimeHardware(0).endPs(scenario))
        .isCloseTo(splits * (stepsPs + sumsPs), within(2.0 * splits));
  }

  /** The second collective arrives halfway through the first's first split. */
  @ParameterizedTest
  @CsvSource({"fifo, aaabbb", "lifo, abbbaa"})
  void aLaterCollectiveOvertakesOnlyBetweenSplits(String order, String served) {
    var hardware = new FixedTimeHardware(PS_PER_BYTE);
    Scenario scenario =
        split(
                List.of(4),
                3,
                "{id: a, op: all-reduce, size: 3 MB}",
                "{id: wait, op: delay, time: 500 us}",
                "{id: b, op: all-reduce, size: 3 MB, after: [wait]}")
            .with("collectives.order", order);

    assertThat(hardware.endPs(scenario)).isEqualTo(6 * SPLIT_PS);
    assertThat(hardware.collectives.stream().map(Started::id).collect(Collectors.joining()))
        .isEqualTo(served);
  }
}
