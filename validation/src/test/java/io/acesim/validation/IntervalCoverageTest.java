package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.Origin;
import io.acesim.simulator.uncertainty.Draws;
import org.junit.jupiter.api.Test;

class IntervalCoverageTest {
  @Test
  void aMeasuredSpeedUpIsHeldAndOneTwiceAsLargeIsNot() {
    Table pairs =
        Table.parse(
            """
            id,change,id_a,id_b,speedup
            measured,communication-removed,in004,in005,1.219
            invented,communication-removed,in004,in005,1.438
            """,
            Origin.named("pairs"));

    var coverage = IntervalCoverage.run(pairs.rows(), new Draws(Draws.LEAST_COUNT, 1), 1, id -> {});

    assertThat(coverage.pairs())
        .extracting(IntervalCoverage.Pair::held)
        .containsExactly(true, false);
  }
}
