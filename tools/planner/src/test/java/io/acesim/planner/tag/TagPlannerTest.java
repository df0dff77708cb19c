package io.acesim.planner.tag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.planner.PlanResult;
import io.acesim.planner.Trial;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TagPlannerTest {
  /** Two large tables around little work, so that data parallelism is bound by its links. */
  private static final Scenario SMALL =
      Scenario.parse(Cases.THREE_DEVICES)
          .with(
              "workload",
              "{model: transformer, layers: 1, hidden: 512, heads: 8, seq: 64, vocab: 8000, dtype: fp32, batch: 4, micro_batch: 4}")
          .with("plan.groups", "3")
          .with("plan.playouts", "40");

  @Test
  void thePlanBeatsBothDataParallelismsAndReplays() {
    PlanResult outcome = plan(SMALL);
    Problem problem = Cases.problem(SMALL, 3);

    for (boolean bySpeed : List.of(false, true)) {
      assertThat(outcome.planned().seconds())
          .isLessThan(
              Cases.seconds(
                  SMALL, problem, problem.dataParallel().splitBySpeed(bySpeed).exchangedByLayer()));
    }
    assertThat(Scenario.parse(outcome.toYaml()).run().seconds())
        .isEqualTo(outcome.planned().seconds());
    assertThat(outcome.report().toText())
        .contains("1 x fast", "2 x slow", "embedding", "Peak memory of a device");
  }

  @Test
  void isWithinTwoPerCentOfEveryStrategySimulated() {
    Problem problem = Cases.problem(SMALL, 1);
    double optimum =
        Cases.everyStrategy(problem).stream()
            .mapToDouble(strategy -> Cases.seconds(SMALL, problem, strategy))
            .min()
            .orElseThrow();

    assertThat(plan(SMALL.with("plan.groups", "1")).planned().seconds()).isLessThan(1.02 * optimum);
  }

  @Test
  void theTreeAloneEndsAtTheBestOfAllStrategies() {
    var screener = new Screener(Cases.problem(SMALL, 2));

    Estimate found = new TreeSearch(screener, Prior.UNIFORM, 1).run(1000, () -> false).best();

    // Nine actions: one on the single device, and four modes on each of two other subsets.
    assertThat(screener.estimates()).hasSize(9 * 9).noneMatch(other -> other.beats(found));
  }

  @Test
  void aPriorThatKnowsTheAnswerFindsItAtOnce() {
    var screener = new Screener(Cases.problem(SMALL, 1));
    Estimate best = new TreeSearch(screener, Prior.UNIFORM, 1).run(100, () -> false).best();
    Prior knowing =
        problem ->
            decision ->
                problem.actions().stream()
                    .mapToDouble(action -> decision.taking(action).equals(best.strategy()) ? 1 : 0)
                    .toArray();

    assertThat(new TreeSearch(screener, knowing, 2).run(1, () -> false).best().strategy())
        .isEqualTo(best.strategy())
        .isNotEqualTo(screener.problem().dataParallel());
  }

  @Test
  void aModelTooLargeForAnyOneDeviceIsDivided() {
    // 11.3 million parameters at 16 bytes are 173 MiB.
    PlanResult outcome = plan(withMemory("130 MiB"));

    assertThat(outcome.notes()).anyMatch(note -> note.contains("as given does not fit"));
    assertThat(
            new Field("", YamlReader.parse(Documents.json(outcome.toData()), Origin.named("plan")))
                .get("details")
                .get("devices")
                .items())
        .hasSize(3)
        .allMatch(device -> device.get("peak_bytes").whole(0, Long.MAX_VALUE) <= 130 << 20);
  }

  @Test
  void aModelThatFitsNowhereSaysWhatIsMissing() {
    assertThatThrownBy(() -> plan(withMemory("32 MiB")))
        .isInstanceOf(InputException.class)
        .hasMessageMatching("(?s).*machine.hbm.capacity.*all devices together have 96 MiB.*");
  }

  @Test
  void thePlanRunsOnAChipAsDeratedAsItsBaseline() {
    Scenario derated =
        SMALL.with("machine.compute.efficiency", "0.1").with("workload.micro_batch", "1");
    PlanResult outcome = plan(derated);

    assertThat(outcome.steps().get(0).description()).contains("without micro-batches");
    assertThat(outcome.steps().get(0).trial().seconds())
        .isEqualTo(derated.with("workload.micro_batch", "4").run().seconds());
  }

  @Test
  void refusesAWorkloadWithoutTensors() {
    assertThatThrownBy(
            () -> plan(SMALL.with("workload", "{ops: [{id: a, op: compute, time: 1 ms}]}")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("tensors are known");
  }

  /** Built for one batch and resized to another, it lacks only the norm of the gradients. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "dropout: true, bias: all",
        "experts: 4, gated: true, rotary: true",
        "attention: unfused, kv_heads: 2"
      })
  void aTransformerTakesTheTimeOfItsOwnGraph(String keys) {
    Scenario alone =
        SMALL
            .with("machine.groups", "[{name: one, count: 1, bandwidth: 1 GB/s}]")
            .with("machine.group_links", "[]")
            // Layers are priced one by one, so none finds another's output in the cache.
            .with("machine.cache.write", "through");
    String model =
        "{model: transformer, layers: 2, hidden: 512, heads: 8, seq: 256, vocab: 8000, batch: %s, micro_batch: %<s, graph_replay: true, %s}";
    Problem problem = Cases.problem(alone.with("workload", model.formatted(8, keys)), 1);
    LayerBlock whole = problem.block(problem.groups().get(0));

    double secondsOfThree =
        (whole.timePs(problem.cluster(), 0, 3) + whole.update().timePs(problem.cluster(), 0, 3))
            / 1e12;

    Trial own = Planners.search(alone.with("workload", model.formatted(3, keys)), 1).baseline();
    List<Work> norm =
        own.candidate().graph().ops().stream()
            .filter(op -> op.id().endsWith("gradient-norm"))
            .map(Op::work)
            .toList();
    // Its six layers are updated one by one, which is five more launches of about 4 us in 2 ms.
    assertThat(secondsOfThree + problem.cluster().prices().kernels(0, norm).soloPs() / 1e12)
        .isCloseTo(own.seconds(), withinPercentage(1.5));
  }

  @Test
  void aPlacementKeepsTheHostsTimeBetweenSteps() {
    assertThat(plan(SMALL.with("workload.host_step", "900 ms")).planned().seconds())
        .isBetween(0.9, 1.0);
  }

  @Test
  void whatReplayingLaunchesGainsIsNotCreditedToThePlacement() {
    assertThat(plan(SMALL.with("workload.host_launch", "10 ms")).report().toText())
        .contains("launches replayed as a graph");
  }

  private static Scenario withMemory(String size) {
    return SMALL.with("machine.groups.0.memory", size).with("machine.groups.1.memory", size);
  }

  private static PlanResult plan(Scenario scenario) {
    return PlanResult.of(new TagPlanner(), Planners.search(scenario, 1));
  }
}
