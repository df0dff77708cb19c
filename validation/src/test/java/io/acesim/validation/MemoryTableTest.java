package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.input.Origin;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryTableTest {
  private static Prediction predict(String row) {
    Table table =
        Table.parse(
            "id,machine,hbm_gbs,test,bytes,units,gbps,latency_ns\nm," + row + ",,\n",
            Origin.named("memory.csv"));
    return Validation.run(new Measurements(table, List.of()), Testbed.AS_GIVEN, 1)
        .rows()
        .get(0)
        .prediction();
  }

  private static double gbps(String row) {
    return ((Prediction.Values) predict(row)).byColumn().get("gbps").doubleValue();
  }

  @Test
  void aLargeReadRunsAtHbmsRateAndAFewUnitsAtTheirPorts() {
    assertThat(gbps("ace-2021,500,read,1000000000,")).isCloseTo(500 * 0.922, withinPercentage(0.1));
    assertThat(gbps("ace-2021,,write,1000000000,2"))
        .isCloseTo(2 * 64 * 1.245, withinPercentage(0.1));
  }

  @Test
  void anUnknownTestIsSkipped() {
    assertThat(predict("ace-2021,,atomics,1024,")).isInstanceOf(Prediction.Skipped.class);
  }

  @Test
  void theBundledRowsMeetTheirTargets() {
    assertThat(Validation.run(BundledTables.read("measured-memory"), Testbed.AS_GIVEN, 1).scores())
        .hasSize(2)
        .allMatch(Score::holds);
  }
}
