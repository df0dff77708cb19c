package io.acesim.planner.parallelism;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.InfeasibleException;
import io.acesim.core.InputException;
import io.acesim.planner.PlanResult;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutSearchTest {
  private static final Scenario SMALL =
      Scenario.parse(
          """
          machine: {preset: dgx-h100, ranks: 4, power: {limit: 10000 W}}
          workload: {model: transformer, layers: 4, hidden: 2048, heads: 16, vocab: 4096, seq: 1024, global_batch: 8}
          plan: {tune_units: false, simulations: 4}
          """);

  private static LayoutSearch search(Scenario scenario) {
    return new LayoutSearch(scenario, key -> false);
  }

  private static PlanResult plan(Scenario scenario) {
    return PlanResult.of(Planners.named("parallelism"), Planners.search(scenario, 2));
  }

  @Test
  void itIsWithinAPercentOfAnEnumerationWhoseMemoryAndBoundsItKnows() {
    Scenario scenario =
        SMALL
            .with("machine.hbm.capacity", "2 GB")
            .with(
                "plan",
                "{simulations: 8, among: {cp: 1, zero: 1, tp_chunks: 1, micro_batch: [1, 2], recompute: [none, full], virtual_stages: 1, pipeline_schedule: [1f1b, zero-bubble]}}");
    LayoutSearch search = search(scenario);
    var seconds = new ArrayList<Double>();
    for (String mesh : List.of("tp 1", "tp 2", "tp 4", "pp 2", "pp 4", "tp 2, pp 2")) {
      for (String rest : List.of("1", "2", "1, recompute full", "2, recompute full")) {
        for (String schedule :
            mesh.contains("pp") ? List.of("1f1b", "zero-bubble") : List.of("1f1b")) {
          ParallelLayout layout =
              ParallelLayout.parse(
                  "%s, zero 1, pipeline_schedule %s, micro_batch %s"
                      .formatted(mesh, schedule, rest));
          LayoutEstimate estimate = search.estimate(layout);
          Scenario laidOut = LayoutSearch.replay(scenario, layout.text());
          if (estimate.fits()) {
            Result result = laidOut.run();
            assertThat(result.memoryBytes()).hasValue(estimate.memoryBytes());
            assertThat(estimate.leastSeconds()).isPositive().isLessThan(result.seconds());
            seconds.add(result.seconds());
          } else {
            assertThatThrownBy(laidOut::run).isInstanceOf(InfeasibleException.class);
          }
        }
      }
    }

    LayoutChoice choice = search.run(2);

    assertThat(seconds).hasSizeBetween(20, 35);
    assertThat(choice.estimated()).isEqualTo(36);
    assertThat(choice.best().result().seconds())
        .isBetween(Collections.min(seconds), 1.01 * Collections.min(seconds));
  }

  @Test
  void threadsChangeNothingAndNoLayoutChangesTheJob() {
    Scenario scenario = SMALL.with("workload.global_batch", "auto").with("workload.batch", "3");

    LayoutChoice choice = search(scenario).run(1);

    assertThat(search(scenario).run(3).ranked().stream().map(LayoutChoice.Simulated::toData))
        .containsExactlyElementsOf(
            choice.ranked().stream().map(LayoutChoice.Simulated::toData).toList());
    assertThat(choice.ranked())
        .allSatisfy(each -> assertThat(each.model().facts().tokens()).isEqualTo(4 * 3 * 1024));
  }

  @ParameterizedTest
  @CsvSource({"machine.hbm.capacity, 2 GB", "workload.global_batch, 2"})
  void anInputThatCannotRunIsPlannedWithoutAGainAndReplays(String key, String value) {
    PlanResult plan = plan(SMALL.with(key, value).with("plan.among", "{cp: 1, tp_chunks: 1}"));

    Result replay = Scenario.parse(plan.toYaml()).run();

    assertThat(plan.toData())
        .containsEntry("baseline_fits", false)
        .containsEntry("planned_s", replay.seconds())
        .doesNotContainKeys("gain", "baseline_s");
    assertThat(replay.model().orElseThrow().fits()).isTrue();
    assertThat(plan.report().toText()).contains("runners-up").doesNotContain("as given");
  }

  @Test
  void heldKeysStayEvenIfTheInputIsFaster() {
    PlanResult plan =
        plan(
            SMALL
                .with("workload.tp", "2")
                .with("plan.hold", "[tp, zero, cp]")
                .with("plan.among", "{recompute: full, pp: 2}"));

    assertThat(plan.planned().candidate().settings())
        .containsAllEntriesOf(
            Map.of(
                "workload.tp",
                "2",
                "workload.zero",
                "0",
                "workload.pp",
                "2",
                "workload.recompute",
                "full"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"train", "decode", "generate"})
  void expertsThatNoRankCanHoldAreDivided(String mode) {
    // 32 experts of 2 x 512 x 2048 weights in each of 2 layers take 268 MB, or 2.4 GB in training.
    Scenario scenario =
        SMALL
            .with(
                "workload",
                "{model: transformer, layers: 2, hidden: 512, heads: 4, vocab: 512, seq: 64, experts: 32, experts_per_token: 2, expert_ffn: 2048, global_batch: 4, output_tokens: 2}")
            .with("workload.mode", mode)
            .with("machine.hbm.capacity", mode.equals("train") ? "1 GB" : "100 MB")
            .with("plan", "{simulations: 2, hold: [tp, pp, cp, zero, recompute]}");

    assertThat(search(scenario).run(2).best().settings()).containsEntry("workload.ep", "4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          workload | {model: dlrm} | only a transformer
          machine.hbm.capacity | 1 MB | no layout fits
          plan.among | {tp: 3} | no layout divides
          plan.among | {zero: 7} | plan.among.zero
          plan.among | {tp: []} | lists no value
          plan.hold | [seq] | plan.hold
          """)
  void whatCannotBeSearchedIsRefused(String key, String value, String cause) {
    assertThatThrownBy(
            () -> plan(SMALL.with("plan.among", "{cp: 1, pp: 1, tp_chunks: 1}").with(key, value)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }
}
