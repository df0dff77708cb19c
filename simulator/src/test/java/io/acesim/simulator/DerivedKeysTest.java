package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.input.Documents;
import io.acesim.simulator.machine.Chip;
import org.junit.jupiter.api.Test;

class DerivedKeysTest {
  private static final Scenario READS =
      Scenario.parse(
          "{machine: {ranks: 1}, workload: {ops: [{id: k, op: compute, read_bytes: 40 MB}]}}");

  /** Refresh takes 260 cycles in 3,900; at 1,260 what is left falls from 93% to 68%. */
  private static final double LONG_REFRESH = (3900.0 - 1260) / (3900 - 260);

  private static Scenario slowed(Scenario scenario) {
    return scenario.with("machine.hbm.timings.tRFC", "1260");
  }

  private static Chip chip(Scenario scenario, int rank) {
    return ScenarioAccess.resolve(scenario).machine().chipOf(rank);
  }

  private static double stream(Scenario scenario, int rank) {
    return chip(scenario, rank).hbm().efficiency().stream();
  }

  @Test
  void thePapersChipHasTheFiguresThatCycleGives() {
    Chip given = chip(READS, 0);
    Chip measured = chip(READS.with("machine.derive", "true"), 0);
    assertThat(measured.hbm())
        .usingRecursiveComparison()
        .ignoringFields("efficiency.random")
        .isEqualTo(given.hbm());
    assertThat(measured.hbm().efficiency().random())
        .isCloseTo(given.hbm().efficiency().random(), withinPercentage(3));
    assertThat(measured.nocEfficiency()).isCloseTo(given.nocEfficiency(), withinPercentage(1));
  }

  @Test
  void aDramTimingMovesBothFidelities() {
    double expected = READS.run().seconds() / LONG_REFRESH;
    Result flow = slowed(READS).run();
    assertThat(flow.notes()).isEmpty();
    assertThat(flow.seconds()).isCloseTo(expected, withinPercentage(4));
    assertThat(slowed(READS).with("fidelity", "cycle").run().seconds())
        .isCloseTo(expected, withinPercentage(4));
  }

  @Test
  void aValueFromAFileMovesInProportionAndOneSetWithTheChangeStands() {
    Scenario own =
        Scenario.parse(
            "{machine: {hbm: {efficiency: {stream: 0.5}}}, workload: {ops: [{id: k, op: delay, time: 0 s}]}}");
    assertThat(stream(slowed(own), 0)).isCloseTo(0.5 * LONG_REFRESH, withinPercentage(4));
    assertThat(stream(slowed(own).with("machine.hbm.efficiency.stream", "0.4"), 0)).isEqualTo(0.4);
  }

  @Test
  void aSavedScenarioIsNotMovedTwiceAndCanBeChangedBack() {
    Scenario saved = Scenario.parse(Documents.yamlLine(slowed(READS).resolved()));
    assertThat(stream(saved, 0)).isEqualTo(stream(slowed(READS), 0));
    assertThat(stream(saved.with("machine.hbm.timings", "{}"), 0))
        .isCloseTo(stream(READS, 0), withinPercentage(0.5));
  }

  @Test
  void onlyTheRanksThatDifferAreMoved() {
    Scenario mixed =
        READS
            .with("machine.ranks", "2")
            .with("machine.unlike", "[{ranks: [1], hbm: {timings: {tRFC: 1260}}}]");
    assertThat(stream(mixed, 0)).isEqualTo(stream(READS, 0));
    assertThat(stream(mixed, 1)).isCloseTo(stream(READS, 0) * LONG_REFRESH, withinPercentage(4));
  }
}
