package io.acesim.simulator.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.simulator.Scenario;
import io.acesim.simulator.run.FixedTimeHardware.Hold;
import io.acesim.simulator.run.FixedTimeHardware.Started;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A collective takes 1 us a megabyte, and is large enough to use every channel that it may. */
class CommunicatorsTest {
  private static final long US = 1_000_000;
  private static final int CHANNELS = 8;

  private static Scenario node(String... ops) {
    return Scenario.parse(
        "{machine: {preset: dgx-a100, ranks: 8, endpoint: {kind: sm, sms: %s, channels: {units_each: 1}}}, collectives: {algorithm: ring}, workload: {ops: %s}}"
            .formatted(CHANNELS, List.of(ops)));
  }

  private static String allReduce(String id, int megabytes, String more) {
    return "{id: %s, op: all-reduce, size: %s MB%s}".formatted(id, megabytes, more);
  }

  private static FixedTimeHardware run(Scenario scenario) {
    var hardware = new FixedTimeHardware(1);
    hardware.endPs(scenario);
    return hardware;
  }

  /** What the first simulated rank holds at a time. */
  private static int heldAt(FixedTimeHardware hardware, long atPs) {
    return hardware.holds.stream()
        .filter(hold -> hold.rank() == 0 && hold.atPs() <= atPs)
        .mapToInt(Hold::units)
        .reduce(0, (earlier, later) -> later);
  }

  @Property(seed = "1", tries = 15)
  void aGroupsCollectivesRunOneAfterAnotherOnTheSameUnits(
      @ForAll @Size(min = 1, max = 5) List<@IntRange(min = 64, max = 999) Integer> megabytes) {
    var hardware = new FixedTimeHardware(1);

    long endPs =
        hardware.endPs(
            node(
                IntStream.range(0, megabytes.size())
                    .mapToObj(index -> allReduce("c" + index, megabytes.get(index), ""))
                    .toArray(String[]::new)));

    assertThat(endPs).isEqualTo(US * megabytes.stream().mapToInt(each -> each).sum());
    assertThat(hardware.holds)
        .allSatisfy(hold -> assertThat(hold.units()).isEqualTo(hold.atPs() < endPs ? CHANNELS : 0));
    assertThat(heldAt(hardware, 0)).isEqualTo(CHANNELS);
    assertThat(heldAt(hardware, endPs)).isZero();
  }

  @Test
  void anUrgentCollectiveGoesNextButDoesNotInterrupt() {
    FixedTimeHardware hardware =
        run(
            node(
                    allReduce("a", 100, ""),
                    allReduce("b", 100, ""),
                    "{id: wait, op: delay, time: 50 us}",
                    allReduce("urgent", 100, ", priority: 1, after: [wait]"))
                .with("collectives.order", "fifo"));

    assertThat(hardware.collectives)
        .containsExactly(
            new Started("a", 0, 100_000_000),
            new Started("urgent", 100 * US, 100_000_000),
            new Started("b", 200 * US, 100_000_000));
  }

  /** Two groups want 16 units, of which a chip of 12 can spare 11. */
  @ParameterizedTest
  @CsvSource({"108, 16", "12, 11"})
  void groupsRunAtOnceAndTheirUnitsAddUpToAllButOne(int units, int held) {
    FixedTimeHardware hardware =
        run(
            node(allReduce("all", 300, ""), allReduce("half", 100, ", groups: {size: 4}"))
                .with("machine.compute.units", Integer.toString(units)));

    assertThat(hardware.collectives).extracting(Started::atPs).containsExactly(0L, 0L);
    assertThat(heldAt(hardware, 0)).isEqualTo(held);
    assertThat(heldAt(hardware, 100 * US)).isEqualTo(CHANNELS);
    assertThat(heldAt(hardware, 300 * US)).isZero();
  }

  @Test
  void aRankHoldsItsUnitsWhileItWaitsForAPeer() {
    FixedTimeHardware hardware =
        run(
            node(
                "{id: late, op: compute, time: 40 us, ranks: [7]}",
                allReduce("c", 100, ", after: [late]")));

    assertThat(hardware.collectives).extracting(Started::atPs).containsExactly(40 * US);
    assertThat(heldAt(hardware, 0)).isEqualTo(CHANNELS);
    assertThat(heldAt(hardware, 140 * US - 1)).isEqualTo(CHANNELS);
    assertThat(heldAt(hardware, 140 * US)).isZero();
  }

  /** The chunks run from 300 to 400 us and from 600 to 700 us. */
  @ParameterizedTest
  @CsvSource({"each, 0", "once, 8"})
  void chunksThatShareALaunchKeepTheirUnitsBetweenThem(String launch, int heldBetween) {
    FixedTimeHardware hardware =
        run(
            node(
                "{id: k, op: compute, time: 600 us, chunks: 2}",
                allReduce("c", 200, ", chunks: 2, after_each: [k], launch: " + launch)));

    assertThat(heldAt(hardware, 500 * US)).isEqualTo(heldBetween);
    assertThat(heldAt(hardware, 650 * US)).isEqualTo(CHANNELS);
    assertThat(heldAt(hardware, 700 * US)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"each", "once"})
  void chunksThatAreReadyTogetherHoldTheUnitsUntilTheLastEnds(String launch) {
    FixedTimeHardware hardware = run(node(allReduce("c", 300, ", chunks: 3, launch: " + launch)));

    assertThat(LongStream.of(0, 150, 250, 300).mapToObj(us -> heldAt(hardware, us * US)))
        .containsExactly(CHANNELS, CHANNELS, CHANNELS, 0);
  }

  @Test
  void withoutALibraryTheHardwareGetsEveryCollectiveAtOnce() {
    FixedTimeHardware hardware =
        run(
            node(allReduce("a", 100, ""), allReduce("b", 100, ""))
                .with("machine.endpoint.library", "none"));

    assertThat(hardware.collectives).extracting(Started::atPs).containsExactly(0L, 0L);
    assertThat(hardware.holds).isEmpty();
  }
}
