package io.acesim.workloads;

import static io.acesim.workloads.Fixtures.read;
import static io.acesim.workloads.Fixtures.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WorkloadsTest {
  static Set<String> models() {
    var models = new TreeSet<>(Workloads.models().keySet());
    models.remove("transformer");
    models.add("transformer\nlayers: 2\nhidden: 64\nheads: 4");
    return models;
  }

  @ParameterizedTest
  @MethodSource("models")
  void everyModelCanBeWrittenAsAGraph(String model) {
    Fixtures.assertRoundTrips(read("model: " + model, 4), 4);
  }

  @ParameterizedTest
  @MethodSource("models")
  void theListedSettingsRebuildTheSameGraph(String model) {
    var keys = new HashMap<String, Object>();
    var nested = new HashMap<String, Map<String, String>>();
    for (Setting setting : Workloads.settings(workload("model: " + model))) {
      assertThat(List.of(setting.meaning(), setting.source())).noneMatch(String::isBlank);
      String[] path = setting.key().split("\\.", 2);
      if (path.length == 2) {
        nested.computeIfAbsent(path[0], outer -> new HashMap<>()).put(path[1], setting.value());
      } else {
        keys.put(
            setting.key(), YamlReader.parseValue(setting.value(), Origin.named("setting")).plain());
      }
    }

    keys.putAll(nested);

    assertThat(read(Documents.jsonLine(keys), 4)).isEqualTo(read("model: " + model, 4));
  }

  @Test
  void aGivenValueNamesItsLine() {
    assertThat(Workloads.settings(workload("model: resnet50\nbatch: 8")))
        .extracting(setting -> setting.key() + "=" + setting.value() + " " + setting.source())
        .contains("model=resnet50 test.yaml:1", "batch=8 test.yaml:2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {model: resnet-50}                         | Did you mean "resnet50"?
          {model: resnet50, batch: 0}                | workload.batch: must be at least 1
          {model: resnet50, seq: 5}                  | workload.seq: unknown key
          {model: dlrm, loop: optimized}             | Did you mean "optimised"?
          {model: resnet50-table, compute_time: 1.1} | has no unit
          {model: gnmt, layers: 1}                   | must be at least 2
          """)
  void refusesAModel(String yaml, String cause) {
    assertThatThrownBy(() -> read(yaml, 8))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("test.yaml:1", cause);
  }
}
