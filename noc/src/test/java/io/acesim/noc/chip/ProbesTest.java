package io.acesim.noc.chip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbesTest {
  private static NocConfig config(NocTopology topology) {
    return new NocConfig(topology, 64, 1e9, 4, 8, 4, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "MESH, UNIFORM, 3.5",
    "MESH, TRANSPOSE, 3.5",
    "MESH, BIT_COMPLEMENT, 5",
    "MESH, NEIGHBOUR, 4",
    "MESH, HOTSPOT, 3.6",
    "TORUS, NEIGHBOUR, 3",
    "RING, UNIFORM, 5"
  })
  void patternsTravelTheirMeanDistance(
      NocTopology topology, TrafficPattern pattern, double routers) {
    NocMeasurement seen = new NocProbe(config(topology), 16, pattern, 1, 1).measure(0.05);
    assertThat(seen.meanRoutersVisited()).isCloseTo(routers, within(0.05));
    assertThat(seen.acceptedLoad()).isCloseTo(0.05, within(0.002));
    assertThat(seen.saturated()).isFalse();
  }

  @Test
  void aSeedRepeatsARun() {
    var probe = new NocProbe(config(NocTopology.TORUS), 16, TrafficPattern.UNIFORM, 4, 9);
    assertThat(probe.measure(0.2)).isEqualTo(probe.measure(0.2));
  }

  @Test
  void theKneeOfOneChannelIsThatOfASlottedQueue() {
    // A 4-flit packet holds the channel for 6 cycles, so it waits 5u / (2 - 2u) at utilisation u.
    // That is twice the unloaded 10 cycles at u = 8/9.
    var config = new NocConfig(NocTopology.CROSSBAR, 64, 1e9, 1, 8, 4, 1);
    var probe = new NocProbe(config, 4, TrafficPattern.NEIGHBOUR, 4, 1);
    assertThat(probe.kneeLoad()).isCloseTo(8.0 / 9 * 4 / 6, within(0.015));
    assertThat(probe.measure(0.75).saturated()).isTrue();
  }

  @Test
  void oneSliceKeepsItsLinkFull() {
    var layout = new ChipLayout(config(NocTopology.CROSSBAR), 8, 1, 0);
    assertThat(SaturationProbe.reads(layout, 4, 64).efficiency()).isBetween(0.99, 1.0);
  }

  @Test
  void oneReadAtATimeIsLimitedByTheRoundTrip() {
    var layout = new ChipLayout(config(NocTopology.CROSSBAR), 1, 1, 0);
    assertThat(SaturationProbe.reads(layout, 8, 1).efficiency())
        .isCloseTo(8.0 / (7 + 14), within(1e-9));
  }

  @Test
  void refusesWhatItCannotDrive() {
    NocConfig mesh = config(NocTopology.MESH);
    assertThatThrownBy(() -> new NocProbe(mesh, 15, TrafficPattern.UNIFORM, 4, 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("16");
    assertThatThrownBy(() -> new NocProbe(mesh, 12, TrafficPattern.TRANSPOSE, 4, 1))
        .hasMessageContaining("square");
    assertThatThrownBy(() -> new NocProbe(mesh, 16, TrafficPattern.UNIFORM, 4, 1).measure(1.5))
        .hasMessageContaining("offered load");
  }
}
