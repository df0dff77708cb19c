package io.acesim.simulator.placement;

import static io.acesim.simulator.placement.Placed.LINK_LATENCY_PS;
import static io.acesim.simulator.placement.Placed.LINK_PS_PER_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.Scenario;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FootprintTest {
  private static final String ALL_REDUCE = "{id: c, op: all-reduce, size: 1 MiB}";
  private static final String ALL_TO_ALL = "{id: c, op: all-to-all, size: 1 MiB}";

  /** The buffers that each link of the fabric carries, over all groups. */
  private static double[] buffersByLink(Scenario scenario) {
    Placed placed = Placed.of(scenario);
    Fabric fabric = placed.machine().fabric();
    double[] buffers = new double[placed.machine().ranks() * fabric.ports()];
    for (Group group : placed.membership().groups()) {
      for (int member = 0; member < group.ranks().size(); member++) {
        for (Footprint.Charge charge : only(group).charges(member)) {
          buffers[charge.link()] += charge.psPerByte() / fabric.psPerByte(charge.link());
        }
      }
    }
    return buffers;
  }

  private static Footprint only(Group group) {
    assertThat(group.footprints()).hasSize(1);
    return group.footprints().iterator().next();
  }

  private static Footprint first(Scenario scenario) {
    return only(Placed.of(scenario).membership().groups().iterator().next());
  }

  private static void assertEach(double[] buffers, int links, double each) {
    assertThat(Arrays.stream(buffers).filter(load -> load > 0).boxed())
        .hasSize(links)
        .allSatisfy(load -> assertThat(load).isCloseTo(each, within(1e-12)));
  }

  /**
   * A member sends 2(n-1)/n, half each way. With members {@code stride} apart, each transfer
   * crosses that many links, and so each link carries that many groups' transfers.
   */
  @Property(seed = "1", tries = 20)
  void interleavedRingsShareEveryLink(
      @ForAll @IntRange(min = 3, max = 9) int n, @ForAll @IntRange(min = 1, max = 4) int stride) {
    Scenario scenario =
        Placed.scenario(
            "ring",
            List.of(n * stride),
            "{id: c, op: all-reduce, size: 1 MiB, groups: {size: %s, stride: %s}}"
                .formatted(n, stride));

    assertEach(buffersByLink(scenario), 2 * n * stride, stride * (n - 1.0) / n);
  }

  @Property(seed = "2", tries = 20)
  void aRingTakesEachOfItsStepsWhole(
      @ForAll @IntRange(min = 2, max = 12) int n,
      @ForAll @IntRange(min = 1, max = 3) int stride,
      @ForAll @IntRange(min = 1, max = 1 << 30) int bytes) {
    Footprint footprint =
        first(
            Placed.scenario(
                "ring",
                List.of(n * stride),
                "{id: c, op: all-reduce, size: 1 MiB, groups: {size: %s, stride: %s}}"
                    .formatted(n, stride)));

    assertThat(footprint.stepwisePs(bytes))
        .isCloseTo(
            2 * (n - 1) * (stride * LINK_LATENCY_PS + LINK_PS_PER_BYTE * bytes / n),
            withinPercentage(1e-9));
  }

  /** The distances round a ring sum to floor(n²/4), and each pair exchanges 1/n. */
  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5, 8, 11})
  void anAllToAllOnARingIsChargedForTransit(int n) {
    Scenario scenario = Placed.scenario("ring", List.of(n), ALL_TO_ALL);
    double distances = Math.floor(n * n / 4.0);
    Footprint footprint = first(scenario);

    assertEach(buffersByLink(scenario), 2 * n, distances / n / 2);
    assertThat(footprint.meanHops(footprint.schedule().phases().get(0)))
        .isCloseTo(distances / (n - 1), within(1e-12));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 8})
  void anAllToAllGivesEachDirectLinkOneSlice(int n) {
    assertEach(
        buffersByLink(Placed.scenario("full", List.of(n), ALL_TO_ALL)), n * (n - 1), 1.0 / n);
  }

  /** The link after k of n ranks carries 1/n for each of the k(n-k) pairs that it separates. */
  @ParameterizedTest
  @ValueSource(ints = {3, 4, 7})
  void anAllToAllOnAMeshLoadsTheMiddleMost(int n) {
    double[] expected =
        IntStream.range(2, 2 * n)
            .map(link -> link / 2)
            .mapToDouble(k -> k * (n - k) / (double) n)
            .sorted()
            .toArray();

    double[] buffers = buffersByLink(Placed.scenario("mesh", List.of(n), ALL_TO_ALL));

    assertThat(Arrays.stream(buffers).filter(load -> load > 0).sorted().toArray())
        .containsExactly(expected, within(1e-12));
  }

  /** The outer ring reduces only the 1/inner that the inner one has scattered. */
  @Property(seed = "3", tries = 12)
  void anOuterDimensionCarriesOnlyAShard(
      @ForAll @IntRange(min = 3, max = 6) int inner,
      @ForAll @IntRange(min = 3, max = 6) int outer) {
    Scenario scenario = Placed.scenario("ring", List.of(inner, outer), ALL_REDUCE);
    Fabric fabric = Placed.of(scenario).machine().fabric();

    double[] buffers = buffersByLink(scenario);

    for (int link = 0; link < buffers.length; link++) {
      assertThat(buffers[link])
          .isCloseTo(
              fabric.dimensionOf(link) == 0 ? 1 - 1.0 / inner : (1 - 1.0 / outer) / inner,
              within(1e-12));
    }
  }

  @Property(seed = "4", tries = 12)
  void oneSlowLinkCarriesNoLessAndPacesEveryStep(
      @ForAll @IntRange(min = 3, max = 9) int n, @ForAll @IntRange(max = 8) int from) {
    Scenario scenario =
        Placed.scenario("ring", List.of(n), ALL_REDUCE)
            .with(
                "machine.fabric.links",
                "[{from: %s, to: %s, bandwidth: 10 GB/s}]".formatted(from % n, (from + 1) % n));

    assertEach(buffersByLink(scenario), 2 * n, (n - 1.0) / n);
    assertThat(first(scenario).stepwisePs(1e6))
        .isCloseTo(2 * (n - 1) * (LINK_LATENCY_PS + 100 * 1e6 / n), withinPercentage(1e-9));
  }
}
