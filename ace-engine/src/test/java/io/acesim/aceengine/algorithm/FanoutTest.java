package io.acesim.aceengine.algorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.TokenRouting;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FanoutTest {
  private static Fanout of(int experts, int perToken, int limit, int nodes, int width) {
    return Fanout.of(
        new TokenRouting(
            TokenRouting.Phase.DISPATCH, TokenRouting.Form.BULK, experts, perToken, limit),
        nodes,
        width);
  }

  /** The hypergeometric expectation of how many of so many equal groups are drawn from. */
  private static double groupsHit(int experts, int perToken, int groups) {
    double missed = 1;
    for (int drawn = 0; drawn < perToken; drawn++) {
      missed *= Math.max(0, experts - experts / groups - drawn) / (double) (experts - drawn);
    }
    return groups * (1 - missed);
  }

  @Property(tries = 100, seed = "18")
  void withoutALimitItIsHypergeometric(
      @ForAll @IntRange(min = 1, max = 9) int nodes,
      @ForAll @IntRange(min = 1, max = 8) int width,
      @ForAll @IntRange(min = 1, max = 5) int perRank,
      @ForAll @IntRange(min = 1, max = 12) int wanted) {
    int experts = nodes * width * perRank;
    int perToken = Math.min(wanted, experts);

    Fanout fanout = of(experts, perToken, 0, nodes, width);

    assertThat(fanout.nodes()).isCloseTo(groupsHit(experts, perToken, nodes), within(1e-9));
    assertThat(fanout.ranks()).isCloseTo(groupsHit(experts, perToken, nodes * width), within(1e-9));
  }

  /** DeepEP's test routing, with 4 of 8 nodes ranked by their best expert. */
  @Test
  void limitGivesDeepEpsCount() {
    assertThat(of(256, 8, 4, 8, 8).nodes()).isCloseTo(3.98, within(0.01));
  }

  @Test
  void limitThatLeavesTooFewExpertsGivesWay() {
    assertThat(of(16, 8, 1, 4, 2))
        .satisfies(
            fanout -> assertThat(fanout.nodes()).isCloseTo(2, within(1e-9)),
            fanout -> assertThat(fanout.ranks()).isCloseTo(4, within(1e-9)));
  }
}
