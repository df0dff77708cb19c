package io.acesim.simulator.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.compute.KernelTraffic;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.machine.MemoryRates;
import io.acesim.simulator.placement.Placed;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a chip of round numbers: HBM's peak is a byte a picosecond, and every clock is 1 GHz. */
class ChipModelTest {
  private static final Percentage ROUNDING = withinPercentage(1e-9);
  private static final Scenario CHIP =
      Placed.scenario("ring", List.of(2), "{id: k, op: compute, time: 1 us}")
          .with("machine.compute.units", "64")
          .with("machine.compute.clock", "1 GHz")
          .with("machine.cache.slices", "32")
          .with("machine.cache.slice_width", "64 B")
          .with("machine.noc.clock", "1 GHz")
          .with("machine.noc.flit", "256 B")
          .with("machine.noc.efficiency", "0.5")
          .with("machine.hbm.bandwidth", "1000 GB/s")
          .with("machine.hbm.efficiency", "{stream: 0.8, mixed: 0.5, random: 0.25}");

  private final ChipModel plain = model(CHIP);

  private static ChipModel model(Scenario scenario) {
    return new ChipModel(Placed.of(scenario).machine().chipOf(0));
  }

  private static KernelTraffic uncached(double readBytes, double writeBytes) {
    return new KernelTraffic(readBytes, readBytes, writeBytes, 0);
  }

  /** Reads and writes that can be paired go at the mixed rate, and the rest as a stream. */
  @Property(seed = "1", tries = 50)
  void hbmServesEachPatternAtItsOwnEfficiency(
      @ForAll @IntRange(min = 1) int reads,
      @ForAll @IntRange(min = 0) int writes,
      @ForAll @IntRange(max = 100) int randomPercent) {
    double random = randomPercent / 100.0;
    double sequentialPs = 2.0 * Math.min(reads, writes) / 0.5 + Math.abs(reads - writes) / 0.8;
    double scatteredPs = ((double) reads + writes) / 0.25;

    assertThat(
            new MemoryRates(plain.chip()).busyPs(new KernelTraffic(reads, reads, writes, random)))
        .isCloseTo((1 - random) * sequentialPs + random * scatteredPs, ROUNDING);
  }

  /** The slices together serve 2,048 bytes a nanosecond, and HBM streams 800. */
  @Property(seed = "2", tries = 30)
  void enoughReuseMovesTheLimitFromHbmToTheCache(@ForAll @IntRange(min = 1, max = 6) int reuse) {
    assertThat(new MemoryRates(plain.chip()).busyPs(new KernelTraffic(reuse * 1e6, 1e6, 0, 0)))
        .isCloseTo(Math.max(1e6 / 0.8, reuse * 1e6 / 2.048), ROUNDING);
  }

  /** On a crossbar, replies leave by the slices' links and arrive by the units'; the fewer bind. */
  @ParameterizedTest
  @CsvSource({"64, 32", "32, 32", "8, 8"})
  void aSlowNetworkIsLimitedByItsBusiestLink(int units, int links) {
    ChipModel slow =
        model(
            CHIP.with("machine.noc.clock", "100 MHz")
                .with("machine.compute.units", Integer.toString(units)));
    double linkBytesPerPs = 256 * 100e6 * 0.5 / 1e12;

    assertThat(new MemoryRates(slow.chip()).busyPs(new KernelTraffic(1e6, 0, 0, 0)))
        .isCloseTo(1e6 / links / linkBytesPerPs, ROUNDING);
  }

  @ParameterizedTest
  @CsvSource({"false, 64", "true, 58"})
  void onlyReservedUnitsAreTakenFromKernelsInAdvance(String reserved, int usable) {
    ChipModel chip =
        model(
            CHIP.with(
                "machine.endpoint", "{kind: sm, sms: 6, reserve_sms: %s}".formatted(reserved)));

    assertThat(chip.planner().usableUnits()).isEqualTo(usable);
  }

  /** 200 of the 800 GB/s that streams attain; an ideal endpoint reserves nothing. */
  @ParameterizedTest
  @CsvSource({"ace, partitioned, 0.75", "ace, shared, 1", "ideal, partitioned, 1"})
  void aPartitionComesOutOfWhatHbmAttains(String endpoint, String arbitration, double left) {
    ChipModel chip =
        model(
            CHIP.with(
                    "machine.endpoint",
                    "{kind: %s%s}"
                        .formatted(
                            endpoint,
                            arbitration.equals("shared") ? "" : ", hbm_bandwidth: 200 GB/s"))
                .with("machine.hbm.arbitration", arbitration));

    assertThat(chip.capacity(ChipModel.HBM)).isCloseTo(left, within(1e-12));
  }

  /** By Little's law a byte in flight buys a rate of one over its stay, and stays add linearly. */
  @Test
  void aReaderGetsLessForItsBytesInFlightThanAWriter() {
    double readStay = 1 / plain.weight(uncached(1, 0));
    double writeStay = 1 / plain.weight(uncached(0, 1));

    assertThat(plain.weight(uncached(5, 5))).isCloseTo(1, ROUNDING);
    assertThat(readStay).isGreaterThan(writeStay);
    assertThat(1 / plain.weight(uncached(3, 1)))
        .isCloseTo((3 * readStay + writeStay) / 4, ROUNDING);
  }

  @ParameterizedTest
  @CsvSource({
    "shared, compute, false, false",
    "partitioned, compute, false, true",
    "priority, compute, true, false",
    "priority, communication, false, true"
  })
  void arbitrationSaysWhoseRequestsOvertake(
      String arbitration, String first, boolean compute, boolean communication) {
    ChipModel chip =
        model(
            (arbitration.equals("priority") ? CHIP.with("machine.hbm.priority", first) : CHIP)
                .with("machine.hbm.arbitration", arbitration));

    assertThat(chip.computeGoesFirst()).isEqualTo(compute);
    assertThat(chip.readsOvertake()).isEqualTo(communication);
  }
}
