package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import io.acesim.simulator.flow.CollectiveArithmetic;
import io.acesim.simulator.placement.Rivals;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

class ExplainedCollectiveTest {
  private static ExplainedCollective explained(Scenario scenario) {
    return ExplainedCollective.of(scenario, 1).get(0);
  }

  private static String pick(SplittableRandom random, String choices) {
    String[] all = choices.split(" ", -1);
    return all[random.nextInt(all.length)];
  }

  @Example
  void aRingHasTheTextbooksTerms() {
    ExplainedCollective ring =
        explained(Scenarios.onLine("ring", 6, "ideal", "{id: sums, op: all-reduce, size: 600 MB}"));
    CollectiveArithmetic sum = ring.arithmetic();

    assertThat(sum.phases().stream().mapToInt(CollectiveArithmetic.PhaseTimes::steps).sum())
        .isEqualTo(10);
    assertThat(sum.linkLatency()).isCloseTo(10 * Scenarios.LINK_LATENCY, within(1e-12));
    assertThat(sum.onLinks())
        .isCloseTo(10 * sum.chunkBytes() / 6 / Scenarios.LINK_RATE, within(1e-12));
    // Each way round carries half of the 10 steps of 100 MB.
    assertThat(sum.rates().get(0).bytes()).isCloseTo(500e6, within(1.0));
    assertThat(sum.rates().get(0).bytesPerSecond()).isCloseTo(Scenarios.LINK_RATE, within(1.0));
    assertThat(sum.start() + sum.control()).isZero();
    assertThat(ring.rivals().estimates()).hasSize(1);
  }

  /** On 16 ranks a ring takes 30 latencies, and a direct exchange 2. */
  @Example
  void theRivalsShowWhyAnAlgorithmWon() {
    Scenario scenario =
        Scenarios.onLine("switch", 16, "ideal", "{id: sums, op: all-reduce, size: 64 B}");
    List<Rivals.Estimate> rivals =
        explained(scenario.with("collectives.algorithm", "auto")).rivals().estimates();

    assertThat(rivals.get(0).algorithm()).isEqualTo("direct");
    assertThat(rivals.get(0).seconds()).isCloseTo(2 * Scenarios.LINK_LATENCY, withinPercentage(1));
    assertThat(rivals)
        .filteredOn(each -> each.algorithm().equals("ring"))
        .first()
        .satisfies(
            ring ->
                assertThat(ring.seconds())
                    .isCloseTo(30 * Scenarios.LINK_LATENCY, withinPercentage(1)));
  }

  @Example
  void likeCollectivesAreCountedTogetherAndTheLongestComeFirst() {
    Scenario scenario =
        Scenarios.of(
            "ace",
            "{id: once, op: all-gather, size: 2 MB}",
            "{id: layers, op: loop, count: 5, ops: [{id: a, op: all-reduce, size: 1 MB}, {id: b, op: all-reduce, size: 1 MB}]}");

    assertThat(ExplainedCollective.of(scenario, 9))
        .extracting(each -> each.name() + " x " + each.count())
        .containsExactly("a x 10.0", "once x 1.0");
    assertThatThrownBy(() -> explained(scenario.with("collectives.splits", "4")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("splits");
  }

  @Property(seed = "21", tries = 80, shrinking = ShrinkingMode.OFF)
  void theTermsAddUpToTheSimulatedTime(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    String endpoint =
        pick(random, "nccl nccl nccl-symmetric none dma reducing-dma near-memory ace ideal");
    Scenario scenario =
        Scenario.parse(
            """
            machine: {preset: %s, ranks: %s, power: {limit: none}, endpoint: {%s}}
            collectives: {algorithm: %s}
            workload: {ops: [{id: c, op: %s, size: %s}]}"""
                .formatted(
                    pick(random, "dgx-a100 dgx-h100 mi300x"),
                    pick(random, "2 6 8 16 24"),
                    endpoint.matches("nccl.*|none") ? "library: " + endpoint : "kind: " + endpoint,
                    pick(
                        random,
                        "auto auto ring direct halving-doubling double-tree hierarchical tree"),
                    pick(
                        random,
                        "all-reduce all-reduce reduce-scatter all-gather all-to-all broadcast reduce"),
                    1L << random.nextInt(8, 31)));
    Result run = scenario.run();
    ExplainedCollective collective = explained(scenario);
    CollectiveArithmetic sum = collective.arithmetic();

    assertThat(sum.seconds()).isCloseTo(run.seconds(), within(1e-11 + 1e-6 * run.seconds()));
    // The one term that cannot be worked out by hand must not carry the sum.
    assertThat(sum.overlap() / run.seconds()).isBetween(-0.5, 0.1);
    Statistics.collect(Math.abs(sum.overlap()) <= 0.02 * run.seconds());
    Statistics.coverage(seen -> seen.check(true).percentage(share -> share > 75));
    assertThat(run.collectives().get(collective.kind()).algorithms())
        .containsExactly(collective.algorithm());
    List<Rivals.Estimate> rivals = collective.rivals().estimates();
    assertThat(rivals)
        .allMatch(
            rival -> rival.seconds() >= collective.rivals().share() * rivals.get(0).seconds());
  }
}
