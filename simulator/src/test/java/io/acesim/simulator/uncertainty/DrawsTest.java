package io.acesim.simulator.uncertainty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.input.Documents;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DrawsTest {
  private static final String NETWORK = "machine.fabric.network_efficiency";
  private static final List<ParameterRange> RANGES = ParameterRange.bundled();

  /** Its time is its bytes over the network's payload rate, and next to nothing else. */
  private static final Scenario GATHER =
      Scenario.parse(
          "{machine: {preset: dgx-h100, ranks: 2, ranks_per_node: 1, endpoint: {kind: ideal}},"
              + " workload: {ops: [{id: c, op: all-gather, size: 8 GiB}]}}");

  private final Draws draws = new Draws(Draws.DEFAULT_COUNT, 1);

  private DrawnTimes times(Scenario scenario, int threads) {
    return draws.run(scenario, scenario.run(), threads, () -> {});
  }

  private static Map<String, String> drawn(Scenario scenario, double score) {
    var values = new HashMap<String, String>();
    new OpenParameters(scenario, scenario.run(), RANGES)
        .at(range -> score)
        .explain()
        .forEach(each -> values.put(each.key(), each.value()));
    return values;
  }

  @Test
  void aSpeedUpThatFollowsOneParameterHasItsRangeAndNamesIt() {
    ParameterRange range =
        RANGES.stream().filter(each -> each.keys().contains(NETWORK)).findFirst().orElseThrow();
    DrawnTimes pinned = times(GATHER.with(NETWORK, "0.927"), 1);

    Interval interval = draws.interval(1, pinned, times(GATHER, 3));

    assertThat(interval.low()).isCloseTo(range.low(), within(0.005));
    assertThat(interval.high()).isCloseTo(range.high(), within(0.005));
    assertThat(interval.influences()).extracting(Interval.Influence::key).containsExactly(NETWORK);
    assertThat(interval.influences().get(0).share()).isBetween(0.7, 1.0);
  }

  @Test
  void aBaselineIsTheQuickerOfTwoInEachDraw() {
    DrawnTimes pinned = times(GATHER.with(NETWORK, "0.927"), 1);
    DrawnTimes fallback = times(GATHER.with(NETWORK, "0.9"), 1);

    Interval interval = draws.interval(1, times(GATHER, 1).orQuicker(fallback), pinned);

    assertThat(interval.high()).isCloseTo(0.927 / 0.9, within(0.001));
  }

  @Test
  void contentionIsScaledByItsOwnFactor() {
    Scenario overlapped =
        Scenario.parse(
            "{machine: {preset: dgx-h100, ranks: 8}, workload: {ops: [{id: c, op: all-gather, size: 1 GiB},"
                + " {id: g, op: gemm, m: 16384, n: 16384, k: 8192}]}}");
    Result result = overlapped.run();
    int place = ParameterRange.placeOf("breakdown_s.contention", RANGES);

    double seconds =
        new OpenParameters(overlapped, result, RANGES).seconds(range -> range == place ? 1 : 0);

    assertThat((seconds - result.seconds()) / result.breakdown().totalContention())
        .isCloseTo(0.56, within(1e-6));
  }

  @Test
  void theMedianDrawIsTheScenarioItself() {
    Scenario step =
        Scenario.parse(
            "{machine: {preset: dgx-h100, ranks: 16}, workload: {model: mixtral-8x7b, layers: 1, seq: 512,"
                + " ep: 8, zero: 1, dtype: fp8, software: pytorch, via: {ep: deepep, dp: dma}}}");
    Result result = step.run();

    assertThat(new OpenParameters(step, result, RANGES).at(range -> 0).run().seconds())
        .isEqualTo(result.seconds());
  }

  @Test
  void anErrorThatBothShareCancelsAndLeavesThatOfTheModel() {
    Scenario quicker = GATHER.with("machine.fabric.dimensions.1.bandwidth", "600 Gb/s");

    Interval interval = draws.interval(1.5, times(GATHER, 1), times(quicker, 1));

    assertThat(interval.low()).isCloseTo(Math.pow(1.5, 0.8), within(0.003));
    assertThat(interval.high()).isCloseTo(Math.pow(1.5, 1.25), within(0.003));
  }

  @Test
  void softwareIsDrawnAroundItsFitUnlessItIsSet() {
    Scenario step =
        Scenario.parse(
            "{machine: {preset: dgx-h100, ranks: 2}, workload: {model: llama3-8b, layers: 1, seq: 128,"
                + " software: pytorch, host_launch: auto, host_step: 1 ms}}");

    assertThat(drawn(step, -1))
        .containsEntry("workload.product_efficiency", "0.6734") // 0.74 x 0.91
        .containsEntry("workload.host_launch", "5000000 ps")
        .containsEntry("workload.host_step", "1 ms");
    assertThat(drawn(step, 2)).containsEntry("machine.compute.efficiency", "1");
  }

  @Test
  void everyRangeIsOfDeclaredKeysAndGivesItsReason() {
    var declared = ScenarioAccess.resolve(GATHER).keys().byPath().keySet();

    assertThat(RANGES).hasSizeLessThan(Draws.LEAST_COUNT);
    for (ParameterRange range : RANGES.stream().filter(ParameterRange::isOfScenario).toList()) {
      assertThat(range.reason()).isNotBlank();
      assertThat(range.keys())
          .allMatch(key -> declared.stream().anyMatch(path -> (key + ".").startsWith(path + ".")));
    }
  }

  @Test
  void aMachineThatIsAllTheUsersHasNoInterval() {
    var saved = new HashMap<>(GATHER.resolved());
    saved.remove("given");

    assertThatThrownBy(() -> times(Scenario.parse(Documents.json(saved)), 1))
        .hasMessageContaining("no parameter of this machine can be drawn");
  }

  @Property(tries = 5, seed = "1")
  void eachParameterVisitsEveryStratumAndNoTwoAreCorrelated(
      @ForAll @IntRange(min = 4, max = 8) int tens, @ForAll long seed) {
    int count = 10 * tens;
    double[][] scores = LatinHypercube.scores(RANGES.size(), count, seed);

    for (double[] own : scores) {
      assertThat(Arrays.stream(own).distinct()).hasSize(count);
      assertThat(Arrays.stream(own).filter(score -> score < -1)).hasSize(tens);
      assertThat(Arrays.stream(own).filter(score -> score > 1)).hasSize(tens);
      for (double[] other : scores) {
        double correlation = LatinHypercube.dot(own, other) / LatinHypercube.dot(own, own);
        assertThat(own == other || Math.abs(correlation) < 0.08).isTrue();
      }
    }
  }
}
