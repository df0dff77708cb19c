package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DispatchTableTest {
  @Test
  void measuredExchangesAreWithinTheTarget() {
    var kind = new DispatchTable(Testbed.AS_GIVEN);

    double meanError =
        BundledTables.read("measured-dispatch").table().rows().stream()
            .mapToDouble(
                row -> {
                  var predicted = (Prediction.Values) kind.read(row).get();
                  return Math.abs(
                      predicted.byColumn().get("time_us").doubleValue()
                              / Double.parseDouble(row.text("time_us"))
                          - 1);
                })
            .average()
            .orElseThrow();

    assertThat(meanError).isLessThan(0.15);
  }
}
