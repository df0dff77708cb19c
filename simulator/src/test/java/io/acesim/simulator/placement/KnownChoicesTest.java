package io.acesim.simulator.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;

class KnownChoicesTest {
  private final Context context = new Context();

  private KnownChoices on(int ranks, String collectives) {
    String yaml = "{machine: {ranks: %s}, collectives: {%s}}".formatted(ranks, collectives);
    return KnownChoices.of(
        new Field("", YamlReader.parse(yaml, Origin.named("test")), FileGuard.ANY_FILE), context);
  }

  @Test
  void choicesAreSharedOnlyOnTheSameMachineAndPolicyAndNeverForFiles() {
    KnownChoices first = on(8, "msccl: []");

    assertThat(on(8, "msccl: []")).isSameAs(first);
    assertThat(on(16, "msccl: []")).isNotSameAs(first);
    assertThat(on(8, "msccl: [], protocol: ll")).isNotSameAs(first);
    assertThat(on(8, "msccl: [a.xml]")).isNotSameAs(on(8, "msccl: [a.xml]"));
  }

  @Test
  void aWorkloadIsNotGivenTheChoiceOfAnEarlierOneOfAnotherSize() {
    var machine = Scenario.parse("machine: {preset: dgx-a100, ranks: 8}");
    // Flags take half of LL's bytes, so it wins only where latency is all.
    for (String size : List.of("1 KiB", "1 GiB", "1 KiB")) {
      String json =
          machine
              .with("workload", "{ops: [{id: a, op: all-gather, size: %s}]}".formatted(size))
              .run()
              .toJson();

      assertThat(json).contains(size.equals("1 KiB") ? "\"ring/ll\"" : "\"ring/simple\"");
    }
  }
}
