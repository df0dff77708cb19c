package io.acesim.simulator.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.simulator.Scenario;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected classes are the orbits of each scenario's symmetries. */
class ColouringTest {
  private static final String ALL_REDUCE = "{id: c, op: all-reduce, size: 1 MiB}";

  private static Collection<Set<Integer>> classes(int ranks, IntFunction<Object> colour) {
    return IntStream.range(0, ranks)
        .boxed()
        .collect(
            Collectors.groupingBy(colour::apply, Collectors.toCollection(HashSet<Integer>::new)))
        .values()
        .stream()
        .map(Set::copyOf)
        .toList();
  }

  private static void assertClasses(Scenario scenario, IntFunction<Object> orbit) {
    Placed placed = Placed.of(scenario);
    int ranks = placed.machine().ranks();
    Colouring colouring = Colouring.refined(placed.machine(), placed.membership());

    assertThat(classes(ranks, colouring::ofRank))
        .containsExactlyInAnyOrderElementsOf(classes(ranks, orbit));
  }

  private static String kernelOn(int rank) {
    return "{id: k, op: compute, time: 1 us, ranks: [%s]}".formatted(rank);
  }

  @Property(seed = "1", tries = 15)
  void aTorusLooksTheSameFromEveryRank(
      @ForAll @Size(min = 1, max = 3) List<@IntRange(min = 2, max = 5) Integer> sizes) {
    assertClasses(
        Placed.scenario("ring", sizes, ALL_REDUCE, "{id: a, op: all-to-all, size: 1 MiB}"),
        rank -> 0);
  }

  /**
   * Each dimension has its own all-reduce, and one rank has a kernel besides. All that tells the
   * others apart is which coordinates they share with it, which takes a round for each dimension.
   */
  @Property(seed = "2", tries = 20)
  void oneOddRankIsFeltAlongEachDimension(
      @ForAll @Size(min = 1, max = 3) List<@IntRange(min = 2, max = 4) Integer> sizes,
      @ForAll @IntRange(max = 63) int any) {
    var ops = new ArrayList<String>();
    var strides = new ArrayList<Integer>();
    int ranks = 1;
    for (int size : sizes) {
      ops.add(
          "{id: c%s, op: all-reduce, size: 1 MiB, groups: {size: %s, stride: %s}}"
              .formatted(ops.size(), size, ranks));
      strides.add(ranks);
      ranks *= size;
    }
    int odd = any % ranks;
    ops.add(kernelOn(odd));

    assertClasses(
        Placed.scenario("full", sizes, ops.toArray(String[]::new))
            .with("collectives.algorithm", "direct"),
        rank ->
            IntStream.range(0, sizes.size())
                .mapToObj(d -> (rank / strides.get(d) - odd / strides.get(d)) % sizes.get(d) == 0)
                .toList());
  }

  @Test
  void whatSharesNothingWithAnOddRankStaysFolded() {
    assertClasses(
        Placed.scenario(
            "full",
            List.of(8),
            "{id: c, op: all-reduce, size: 1 MiB, groups: {size: 2}}",
            kernelOn(4)),
        rank -> rank == 4 || rank == 5 ? rank : -1);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 6})
  void aMeshFoldsOnlyOntoItsMirrorImage(int n) {
    assertClasses(
        Placed.scenario("mesh", List.of(n), "{id: c, op: all-to-all, size: 1 MiB}"),
        rank -> Math.min(rank, n - 1 - rank));
  }

  @Test
  void aSlowLinkSetsItsSenderAndItsGroupApart() {
    assertClasses(
        Placed.scenario(
                "full", List.of(4, 3), "{id: c, op: all-to-all, size: 1 MiB, groups: {size: 4}}")
            .with("machine.fabric.links", "[{from: 5, to: 6, bandwidth: 10 GB/s}]"),
        rank -> rank == 5 ? "sender" : rank / 4 == 1 ? "its group" : "others");
  }

  @Test
  void withoutFoldingEveryRankStandsForItself() {
    Placed placed = Placed.of(Placed.scenario("ring", List.of(3, 4), ALL_REDUCE));

    assertThat(classes(12, Colouring.distinct(placed.machine(), placed.membership())::ofRank))
        .hasSize(12);
    assertThat(placed.placement(true).weight(0)).isEqualTo(12);
  }
}
