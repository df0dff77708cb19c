package io.acesim.validation.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakTest {
  private static final Scenario BROADCAST =
      Scenario.parse(
          "{machine: {endpoint: {kind: ideal}, fabric: {efficiency: 1, dimensions: [{topology: switch, size: 2, bandwidth: 50 GB/s, latency: 1 us}]}}, workload: {ops: [{id: c, op: broadcast, size: 1 MB}]}}");

  @Test
  void aSliceOfTheSeedsBreaksNoRule() {
    Soak.Outcome outcome = new Soak(1, 160).run(2, finding -> {});
    assertThat(outcome.findings()).isEmpty();
    assertThat(outcome.atCycle()).isEqualTo(8);
    assertThat(outcome.folded()).isGreaterThan(40);
  }

  @ParameterizedTest
  @CsvSource({"0.049, 1000000", "0.05, 1100000"})
  void aRunThatBeatsItsLinksIsCaught(double bytesPerPs, long latencyPs) {
    assertThatThrownBy(() -> ScenarioAccess.run(BROADCAST, watch(bytesPerPs, latencyPs)))
        .isInstanceOf(InvariantViolation.class)
        .hasMessageContaining("across the links");
    assertThat(ScenarioAccess.run(BROADCAST, watch(0.05, 1_000_000)).seconds())
        .isCloseTo(21e-6, withinPercentage(0.1));
  }

  @Test
  void aLostByteIsCaught() {
    var watch = new ByteMonitor(false);
    Result result = ScenarioAccess.run(BROADCAST, watch);
    watch.check(result, Map.of("broadcast", 2e6));
    assertThatThrownBy(() -> watch.check(result, Map.of("broadcast", 2e6 + 1)))
        .isInstanceOf(InvariantViolation.class);
    Result shorter = BROADCAST.with("workload.ops.0.size", "999999").run();
    assertThatThrownBy(() -> watch.check(shorter, Map.of()))
        .hasMessageContaining("the bytes sent are 999999.0, not 1000000.0");
  }

  private static BoundsMonitor watch(double bytesPerPs, long latencyPs) {
    var wiring = new ReferenceFabric(2);
    wiring.join(0, 1, bytesPerPs, latencyPs);
    return new BoundsMonitor(wiring, false);
  }
}
