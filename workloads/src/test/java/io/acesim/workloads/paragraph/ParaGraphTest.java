package io.acesim.workloads.paragraph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.workloads.Fixtures;
import io.acesim.workloads.graph.DeviceCounts;
import io.acesim.workloads.graph.Graph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParaGraphTest {
  /** A loop round a branch of 1 s or, a quarter of the time, 100 s; then a call. */
  private static final String BRANCHING =
      """
      name: "caf\\303\\251"  # processor 0
      entry_subroutine: {
        subroutine_root_id: 2
        instructions { name: "loop" opcode: "while" instruction_id: 1 seconds: 7
          inner_subroutines { subroutine_root_id: 3 execution_count: COUNT
            instructions { opcode: "conditional" instruction_id: 3
              inner_subroutines { subroutine_root_id: 4 execution_probability: 0.75 instructions { opcode: "delay" instruction_id: 4 seconds: 1 } }
              inner_subroutines { subroutine_root_id: 5 execution_probability: 0.25 instructions { opcode: "delay" instruction_id: 5 seconds: 1e2 } } } }
          inner_subroutines { subroutine_root_id: 6 execution_count: COUNT instructions { opcode: "null" instruction_id: 6 } } }
        instructions { name: "last", opcode: "call", instruction_id: 2, operand_ids: [1]
          inner_subroutines { subroutine_root_id: 7 instructions { opcode: "delay" instruction_id: 7 seconds: 0.5 } } }
      }
      """;

  @TempDir Path folder;

  private Path file(String text) {
    return Fixtures.written(folder.resolve("g.textproto"), text.replace("COUNT", "2000"));
  }

  private static double driven(ParaGraph graph, long seed, Consumer<Scheduler.Run> log) {
    var scheduler = new Scheduler(graph, seed, 0, log);
    double now = 0;
    while (!scheduler.isDone()) {
      for (Instruction each : scheduler.takeReady()) {
        scheduler.started(each, now);
        now += each.cost().seconds();
        scheduler.finished(each, now);
      }
    }
    return now;
  }

  @Test
  void branchesFollowTheirProbabilitiesAndTheSeedInBothSchedulerAndSimulator() {
    Path file = file(BRANCHING);
    ParaGraph graph = ParaGraph.read(file, warning -> {});
    double seconds = driven(graph, 5, run -> {});
    // Four standard deviations of the binomial count.
    assertThat((seconds - 2000.5) / 99).isCloseTo(500, within(4 * Math.sqrt(2000 * 0.25 * 0.75)));
    assertThat(driven(graph, 6, run -> {})).isNotEqualTo(seconds);
    assertThat(new DeviceCounts(Fixtures.read(Fixtures.naming(file, "seed: 5"), 1), 0).timedPs())
        .isCloseTo(seconds * 1e12, within(1e6));
  }

  @Test
  void aLongLoopStaysALoop() {
    Graph graph =
        Fixtures.read(Fixtures.naming(file(BRANCHING.replace("COUNT", "1000000000")), ""), 1);
    assertThat(graph.ops()).hasSize(3);
    assertThat(new DeviceCounts(graph, 0).ops()).isEqualTo(1e9 + 1);
  }

  @Test
  void theLogHasParentsToo() {
    var lines = new ArrayList<String>();
    driven(
        ParaGraph.read(file(BRANCHING.replace("COUNT", "1").replace("1e2", "1")), warning -> {}),
        1,
        run -> lines.add(run.toCsv()));
    assertThat(lines)
        .last()
        .isEqualTo(
            "0,last,call,1.000000000000,1.000000000000,1.500000000000,0.500000000000,0.500000000000");
  }

  @Test
  void aDriverThatSkipsAStepIsTold() {
    var scheduler = new Scheduler(ParaGraph.read(file(BRANCHING), warning -> {}), 1, 10);
    Instruction first = scheduler.takeReady().get(0);
    assertThat(scheduler.takeReady()).isEmpty();
    assertThatThrownBy(() -> scheduler.finished(first, 11))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> scheduler.started(first, 9))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void bothEncodingsHoldTheSame() throws IOException {
    ParaGraph.read(file(BRANCHING), warning -> {}).write(folder.resolve("a.pb"));
    ParaGraph binary = ParaGraph.read(folder.resolve("a.pb"), warning -> {});
    binary.write(folder.resolve("b.textproto"));
    ParaGraph.read(folder.resolve("b.textproto"), warning -> {}).write(folder.resolve("c.pb"));
    assertThat(binary.name()).isEqualTo("café");
    assertThat(folder.resolve("c.pb")).hasSameBinaryContentAs(folder.resolve("a.pb"));
    byte[] bytes = Files.readAllBytes(folder.resolve("a.pb"));
    Fixtures.assertRefused(
        Files.write(folder.resolve("cut.pb"), Arrays.copyOf(bytes, bytes.length - 9)),
        "",
        1,
        "cut short");
  }

  @Test
  void aBinarySampleIsWrittenBackByteForByte() {
    Path sample = Fixtures.sample("paragraph/ring8/graph.3.pb");
    ParaGraph.read(sample, warning -> {}).write(folder.resolve("again.pb"));
    assertThat(folder.resolve("again.pb")).hasSameBinaryContentAs(sample);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "operand_ids: [1] | operand_ids: 4 | :10: call \"last\" (id 2) has operand 4",
        "operand_ids: [1] | operand_ids: 2 | cycle",
        "0.75 | 0.7 | sums to 1",
        "seconds: 7 | second: 7 | :4: unknown field \"second\". Did you mean",
        "seconds: 7 | seconds: soon | :4: not valid protobuf text",
        "operand_ids: [1] | communication_groups: [{}, {group_ids: -2}] | :10: processor -2",
        "COUNT | 0 | execution_count",
        "instruction_id: 7 | instruction_id: 4 | earlier instruction",
        "0.5 | -1 | cost"
      })
  void aBrokenRuleIsNamed(String good, String bad, String cause) {
    Fixtures.assertRefused(file(BRANCHING.replace(good, bad)), "", 1, cause);
  }
}
