package io.acesim.validation;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InferenceTableTest {
  private static final String TIME = "time_ms";

  @Test
  void timesAndSpeedUpsAreWithinAPointOfTheirTargets() {
    Measurements table = BundledTables.read("measured-inference");
    Validation result = Validation.run(table, Testbed.AS_GIVEN, 1);
    Map<String, Double> ratios = new HashMap<>();
    for (int index = 0; index < result.rows().size(); index++) {
      Row row = table.table().rows().get(index);
      var predicted = (Prediction.Values) result.rows().get(index).prediction();
      ratios.put(
          row.id(),
          requireNonNull(predicted.byColumn().get(TIME)).doubleValue()
              / row.get(TIME).number(0, 1e9));
    }
    // Each of TokenWeave's prefills, against the same without communication and with it overlapped.
    double speedUpError =
        Stream.of("1 2", "1 3", "4 5", "4 6", "7 8", "7 9")
            .mapToDouble(
                pair ->
                    Math.abs(
                        requireNonNull(ratios.get("in00" + pair.charAt(0)))
                                / requireNonNull(ratios.get("in00" + pair.charAt(2)))
                            - 1))
            .average()
            .orElseThrow();

    assertThat(result.scores().get(0).meanError()).isLessThan(0.11);
    assertThat(speedUpError).isLessThan(0.05);
  }
}
