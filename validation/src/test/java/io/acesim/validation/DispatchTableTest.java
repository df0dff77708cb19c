package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DispatchTableTest {
  @Test
  void measuredExchangesAreWithinTheTarget() {
    Validation result =
        Validation.run(BundledTables.read("measured-dispatch"), Testbed.AS_GIVEN, 1);

    assertThat(result.rows()).allMatch(row -> row.prediction() instanceof Prediction.Values);
    assertThat(result.scores()).isNotEmpty().allMatch(Score::holds);
  }
}
