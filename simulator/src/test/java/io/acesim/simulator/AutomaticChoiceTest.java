package io.acesim.simulator;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.algorithm.ScheduleChecker;
import io.acesim.core.CollectiveKind;
import io.acesim.core.topology.GroupShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class AutomaticChoiceTest {
  private static final List<String> KINDS =
      List.of("all-reduce", "reduce-scatter", "all-gather", "all-to-all");

  private static Scenario torus(List<Integer> sizes, String endpoint, String ops) {
    String dimensions =
        sizes.stream()
            .map("{topology: ring, size: %s, bandwidth: 50 GB/s, latency: 10 ns}"::formatted)
            .collect(joining(", "));
    return Scenario.parse(
        "{machine: {endpoint: {kind: %s}, fabric: {efficiency: 1, dimensions: [%s]}}, workload: {ops: [%s]}}"
            .formatted(endpoint, dimensions, ops));
  }

  private static void assertIdealIsQuickest(Scenario scenario) {
    double idealSeconds = scenario.with("machine.endpoint.kind", "ideal").run().seconds();
    scenario
        .variants()
        .forEach(
            (name, rival) ->
                assertThat(idealSeconds)
                    .as(name)
                    .isLessThanOrEqualTo(1.001 * rival.run().seconds()));
  }

  @Test
  void theShortAxisScattersFirstWhereverItIsListed() {
    for (List<Integer> sizes : List.of(List.of(2, 8), List.of(8, 2))) {
      // On the axis of 2, a rank sends half the buffer twice, over two links of 50 GB/s.
      assertThat(torus(sizes, "ideal", "{id: c, op: all-reduce, size: 100 MB}").run().seconds())
          .isCloseTo(100e6 / (2 * 50e9), withinPercentage(0.5));
    }
  }

  @Property(tries = 30, seed = "16", shrinking = ShrinkingMode.OFF)
  void aTorusIsAsQuickHoweverItsAxesAreListed(
      @ForAll @Size(min = 2, max = 3) List<@IntRange(min = 2, max = 6) Integer> sizes,
      @ForAll long seed) {
    var random = new Random(seed);
    String op =
        "{id: c, op: %s, size: %s}"
            .formatted(KINDS.get(random.nextInt(4)), 1L << (12 + random.nextInt(16)));
    String endpoint = List.of("ideal", "ace", "sm", "dma").get(random.nextInt(4));
    var others = new ArrayList<>(sizes);
    Collections.rotate(others, 1);

    assertThat(torus(others, endpoint, op).run().seconds())
        .as("%s on %s", op, endpoint)
        .isCloseTo(torus(sizes, endpoint, op).run().seconds(), withinPercentage(0.1));
  }

  @Property(tries = 10, seed = "16")
  void schedulesAreRightInEveryOrder(
      @ForAll @Size(3) List<@IntRange(min = 2, max = 4) Integer> sizes) {
    GroupShape shape =
        ScenarioAccess.resolve(torus(sizes, "ideal", ""))
            .machine()
            .fabric()
            .topology()
            .shapeOf(
                IntStream.range(0, sizes.get(0) * sizes.get(1) * sizes.get(2)).boxed().toList());
    for (CollectiveKind kind :
        List.of(
            CollectiveKind.ALL_REDUCE, CollectiveKind.REDUCE_SCATTER, CollectiveKind.ALL_GATHER)) {
      assertThat(Algorithms.byName().get("auto").candidates(kind, shape, 0, 1 << 20))
          .allSatisfy(schedule -> assertThat(ScheduleChecker.findFault(schedule)).isEmpty());
    }
  }

  @Test
  void idealIsABoundWhereGradientsCrowdTheLinks() {
    assertIdealIsQuickest(
        Scenario.parse(
            "{machine: {preset: tpu-v4, ranks: 64}, workload: {model: resnet50-table}}"));
  }

  @Property(tries = 25, seed = "16", shrinking = ShrinkingMode.OFF)
  void idealIsABoundOnAnyMixOfCollectives(@ForAll long seed) {
    var random = new Random(seed);
    String machine =
        List.of("tpu-v4, ranks: 64", "tpu-v3, ranks: 16", "dgx-h100, ranks: 16", "ace-2021")
            .get(random.nextInt(4));
    String ops =
        IntStream.range(0, 2 + random.nextInt(20))
            .mapToObj(
                i ->
                    "{id: c%s, op: %s, size: %s%s}"
                        .formatted(
                            i,
                            KINDS.get(random.nextInt(3)),
                            1L << (15 + random.nextInt(8)),
                            i > 0 && random.nextInt(4) == 0
                                ? ", after: c" + random.nextInt(i)
                                : ""))
            .collect(joining(", "));

    assertIdealIsQuickest(
        Scenario.parse("{machine: {preset: %s}, workload: {ops: [%s]}}".formatted(machine, ops)));
  }
}
