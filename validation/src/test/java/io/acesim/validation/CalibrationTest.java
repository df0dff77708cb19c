package io.acesim.validation;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.simulator.ScenarioAccess;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CalibrationTest {
  private static final String LAUNCH = "machine.endpoint.launch";
  private static final String STORES = "machine.endpoint.channels.store_efficiency";

  private static Measurements table(String text) {
    return Measurements.parse(text, Origin.named("t.csv"), Testbed.AS_GIVEN, LogHints.NONE);
  }

  /** Eight sizes on two ranks of a host with a launch of 40 us and links at half their rate. */
  private static Measurements slowHost(double lastRowFactor) {
    String header = "machine,ranks,collective,bytes,source,time_us\n";
    List<String> settings =
        LongStream.of(1 << 10, 1 << 12, 1 << 14, 1 << 26, 1 << 27, 1 << 28, 1 << 29, 1 << 30)
            .mapToObj(bytes -> "dgx-a100,2,all_gather," + bytes + ",lab,")
            .toList();
    var truth =
        new Testbed(
            Optional.empty(),
            Map.of(LAUNCH, FitParameter.LAUNCH.node(40e-6), STORES, FitParameter.STORES.node(0.5)),
            FileGuard.ANY_FILE);
    List<RowResult> rows =
        Validation.run(table(header + String.join("\n", settings)), truth, 1).rows();
    var text = new StringBuilder(header);
    for (int i = 0; i < rows.size(); i++) {
      double timeUs =
          requireNonNull(((Prediction.Values) rows.get(i).prediction()).byColumn().get("time_us"))
              .doubleValue();
      text.append(settings.get(i))
          .append(timeUs * (i == rows.size() - 1 ? lastRowFactor : 1))
          .append('\n');
    }
    return table(text.toString());
  }

  @Test
  void recoversTheValuesThatMadeATableDespiteAnOutlier() {
    Calibration fit =
        Calibration.run(
            slowHost(3), Testbed.AS_GIVEN, List.of(LAUNCH, STORES, FitParameter.PROXY.key()), 1);

    Field endpoint = ScenarioAccess.resolve(fit.machine()).root().get("machine").get("endpoint");
    assertThat((double) endpoint.get("launch").picoseconds()).isCloseTo(40e6, withinPercentage(2));
    assertThat(endpoint.get("channels").get("store_efficiency").number(0, 1))
        .isCloseTo(0.5, withinPercentage(2));
    assertThat(fit.unused()).containsExactly(FitParameter.PROXY.key());
    // Left out, the row that is three times too slow is predicted at a third.
    assertThat(fit.leftOut().scores().get(0).worstError()).isCloseTo(2.0 / 3, within(0.01));
  }

  @Test
  void aRowThatIsLeftOutDoesNotReachItsOwnFit() {
    Measurements data =
        table(
            """
        machine,ranks,collective,bytes,source,time_us
        dgx-a100,2,all_gather,1024,quick,20
        dgx-a100,2,all_gather,1024,slow,60
        """);

    List<RowResult> rows = CrossValidation.run(data, CrossValidation.Split.SOURCE, 1).rows();

    assertThat(
            rows.stream()
                .flatMap(row -> row.comparisons().values().stream())
                .map(RowResult.Comparison::predicted)
                .toList())
        .satisfiesExactly(
            quick -> assertThat(quick).isCloseTo(60, withinPercentage(3)),
            slow -> assertThat(slow).isCloseTo(20, withinPercentage(3)));
    assertThat(CrossValidation.run(data, CrossValidation.Split.RANKS, 1).rows()).isEmpty();
  }

  @Test
  void refusesAnUnknownKeyAndSeveralMachines() {
    assertThatThrownBy(
            () ->
                Calibration.run(
                    slowHost(1), Testbed.AS_GIVEN, List.of("machine.endpoint.lanch"), 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(LAUNCH);
    assertThatThrownBy(
            () ->
                Calibration.run(
                    BundledTables.read("measured-gemm"), Testbed.AS_GIVEN, List.of(), 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("--machine");
  }
}
