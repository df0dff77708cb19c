package io.acesim.workloads.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.workloads.graph.StepPhase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimetableTest {
  /** Any lags will do: the dependencies are derived, not written for one schedule. */
  private record Lagged(int chunks, int group, int lag) implements PipelineSchedule {
    @Override
    public List<PassSequence> sequences(int stage, int stages) {
      List<PassSequence> plain = new OneForwardOneBackward(chunks, group).sequences(stage, stages);
      return List.of(
          plain.get(0), new PassSequence(StepPhase.BACKWARD, plain.get(1).chunks(), lag));
    }
  }

  @Test
  void aStageWarmsUpWithAForwardPassForEachLaterStage() {
    var timetable = new Timetable(new OneForwardOneBackward(1, 1), 4, 5, true);

    assertThat(run(timetable, 0, 5)).isEqualTo("F0 F0 F0 F0 B0 F0 B0 B0 B0 B0");
    assertThat(run(timetable, 3, 5)).isEqualTo("F3 B3 F3 B3 F3 B3 F3 B3 F3 B3");
  }

  /**
   * Narayanan et al. (2021): groups of p micro-batches, and a warm-up of 2(p - s - 1) + (v - 1)p.
   */
  @Test
  void interleavedChunksTakeTurnsByGroups() {
    assertThat(run(new Timetable(new OneForwardOneBackward(2, 2), 2, 4, true), 1, 4))
        .isEqualTo("F1 F1 F3 B3 F3 B3 F1 B1 F1 B1 F3 B3 F3 B3 B1 B1");
  }

  @Property(seed = "15", tries = 200)
  void dependenciesAllowOnlyTheOrderOfTheRounds(
      @ForAll @IntRange(min = 1, max = 3) int chunks,
      @ForAll @IntRange(min = 1, max = 4) int group,
      @ForAll @IntRange(min = 1, max = 3) int groups,
      @ForAll @IntRange(max = 40) int lag) {
    int passes = chunks * group * groups;
    var rounds = new ArrayList<String>();
    for (int round = 0; round < passes + lag; round++) {
      if (round < passes) {
        rounds.add("F" + 2 * (round / group % chunks));
      }
      if (round >= lag) {
        rounds.add("B" + 2 * (chunks - 1 - (round - lag) / group % chunks));
      }
    }

    var timetable = new Timetable(new Lagged(chunks, group, lag), 2, group * groups, true);

    assertThat(run(timetable, 0, group * groups)).isEqualTo(String.join(" ", rounds));
  }

  /** Korthikanti et al. (2022): p - s micro-batches, and pv + p - 1 chunks first if interleaved. */
  @ParameterizedTest
  @CsvSource({"1, 0, 16, 4", "1, 2, 16, 2", "1, 0, 3, 3", "3, 0, 16, 15"})
  void aStageHoldsThePassesThatAreUnderWay(int chunks, int stage, int microBatches, double held) {
    var timetable = new Timetable(new OneForwardOneBackward(chunks, 4), 4, microBatches, true);

    assertThat(timetable.peakBytes(stage, TimetableTest::keptByForward)).isEqualTo(10 * held);
  }

  /** The eight steps of DeepSeek's description, for the second of eight stages. */
  @Test
  void dualPipeWarmsUpPairsAndDrains() {
    assertThat(run(new Timetable(new DualPipe(16), 8, 16, true), 1, 8))
        .isEqualTo(
            String.join(
                " ",
                "F1 F1 F1 F1",
                "F1 F6 F1 F6",
                "B6 W6 F6 B6 W6 F6",
                "F1 B6 W6 F6 B1 W1 F1 B6 W6 F6 B1 W1",
                "B6 W6 F6 B1 W1 B6 W6 F6 B1 W1",
                "B6 W6 B1 W1 B6 B1",
                "W6 B1 W1 B1",
                "W1 W1"));
  }

  /** DeepSeek-V3's report, table 2: pp for ZB1P, and pp + 1 for DualPipe. */
  @ParameterizedTest
  @CsvSource({"2", "4", "8"})
  void splitSchedulesHoldThePublishedActivations(int stages) {
    var zeroBubble =
        new Timetable(new ZeroBubble(new OneForwardOneBackward(1, 1)), stages, 40, true);
    var dual = new Timetable(new DualPipe(40), stages, 40, true);

    assertThat(zeroBubble.peakBytes(0, TimetableTest::keptByForward)).isEqualTo(10.0 * stages);
    for (int stage = 0; stage < stages; stage++) {
      assertThat(dual.peakBytes(stage, TimetableTest::keptByForward))
          .isEqualTo(10.0 * (stages + 1));
    }
  }

  /** A pair takes two micro-batches, and each later stage holds a pair too. */
  @ParameterizedTest
  @CsvSource({"0, 8", "2, 4", "3, 2"})
  void overlappedPassesHoldTwiceAsMany(int stage, double held) {
    var paired = new ExpertOverlap(new OneForwardOneBackward(1, 1), true);

    assertThat(new Timetable(paired, 4, 16, true).peakBytes(stage, TimetableTest::keptByForward))
        .isEqualTo(10 * held);
  }

  private static double keptByForward(Timetable.ChunkPasses passes) {
    return passes.phase() == StepPhase.FORWARD
        ? 10
        : passes.phase() == StepPhase.BACKWARD ? -10 : 0;
  }

  /** Runs one stage by its dependencies, which must leave exactly one pass ready at a time. */
  private static String run(Timetable timetable, int stage, int microBatches) {
    Function<Timetable.ChunkPasses, String> id =
        each -> each.phase().name().substring(0, 1) + each.chunk();
    var done = new HashMap<String, Long>();
    var order = new ArrayList<String>();
    while (order.size() < timetable.on(stage).size() * microBatches) {
      var ready = new ArrayList<String>();
      for (Timetable.ChunkPasses passes : timetable.on(stage)) {
        long next = done.getOrDefault(id.apply(passes), 0L);
        if (next < microBatches
            && timetable.predecessors(passes, id.andThen(Optional::of)).runs().stream()
                .allMatch(on -> done.getOrDefault(on.id(), 0L) >= on.awaited(next, microBatches))) {
          ready.add(id.apply(passes));
        }
      }
      assertThat(ready).as("after %s", order).hasSize(1);
      done.merge(ready.get(0), 1L, Long::sum);
      order.add(ready.get(0));
    }
    return String.join(" ", order);
  }
}
