package io.acesim.simulator.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TuningTest {
  private static final String LIBRARY = "machine.endpoint.library";
  private static final String UNITS = "machine.endpoint.sms";
  private static final String SMALL = "{id: c, op: all-reduce, size: 64 KiB}";

  /** A long product, and beside it a gather that has time to spare on any endpoint. */
  private static final String HIDDEN =
      "{id: c, op: all-gather, size: 256 MiB}, {id: g, op: gemm, m: 32768, n: 32768, k: 4096}";

  private static Scenario h100(String ops) {
    return Scenario.parse(
        "{machine: {preset: dgx-h100, ranks: 8}, workload: {ops: [%s]}}".formatted(ops));
  }

  private static Tuned tune(Scenario scenario) {
    return new Tuner(scenario, scenario.run()).tune();
  }

  private static Comparison compare(Scenario base) {
    var tuned = new LinkedHashMap<String, Tuned>();
    base.variants().forEach((name, each) -> tuned.put(name, tune(each)));
    return new Comparison(base, tuned);
  }

  @Test
  void smallAllReducesTakeSymmetricKernelsAndTheChoiceRunsAgain() {
    Tuned tuned = tune(h100(SMALL));
    Scenario again = h100(SMALL);
    for (Map.Entry<String, String> each : tuned.chosen().entrySet()) {
      again = again.with(each.getKey(), each.getValue());
    }

    assertThat(tuned.chosen()).containsEntry(LIBRARY, "nccl-symmetric");
    assertThat(tuned.runs()).isBetween(1, Tuner.RUN_LIMIT);
    assertThat(again.run().seconds())
        .isEqualTo(tuned.result().seconds())
        .isLessThan(tuned.asGivenSeconds());
  }

  @Test
  void expertsAcrossNodesTakeDeepEp() {
    Scenario experts =
        Scenario.parse(
            "{machine: {preset: dgx-h100, ranks: 16}, workload: {model: deepseek-v3, layers: 4, mode: prefill, ep: 16}}");

    assertThat(tune(experts).chosen()).containsEntry("workload.via.ep", "deepep");
  }

  @Test
  void keysThatWereSetStayEvenAtThePresetsValue() {
    Scenario fixed = h100(SMALL).with(LIBRARY, "nccl");

    assertThat(tune(fixed).chosen()).doesNotContainKey(LIBRARY);
    assertThat(tune(Scenario.parse(fixed.run().toJson())).chosen()).doesNotContainKey(LIBRARY);
    assertThat(tune(Scenario.parse(h100(SMALL).run().toJson())).chosen()).containsKey(LIBRARY);
    assertThat(
            compare(h100(SMALL).with("compare", "{a: {machine: {endpoint: {library: nccl}}}}"))
                .variants()
                .get("a")
                .chosen())
        .doesNotContainKey(LIBRARY);
  }

  @Test
  void itTunesForTheStepAndNotForTheCollective() {
    Scenario greedy =
        h100("{id: c, op: all-gather, size: 1 GiB}, {id: g, op: gemm, m: 32768, n: 32768, k: 4096}")
            .with(LIBRARY, "nccl")
            .with("machine.fabric.dimensions.0.bandwidth", "100 GB/s");
    Tuned tuned = tune(greedy);

    // Links this slow need fewer than the preset's 24 channels.
    assertThat(Integer.parseInt(tuned.chosen().get(UNITS))).isLessThan(24);
    assertThat(tune(greedy.with(UNITS, "24")).chosen()).doesNotContainKey(UNITS);
  }

  @Test
  void atCycleTheTimeIsCyclesOwn() {
    Tuned tuned = tune(h100(SMALL).with("fidelity", "cycle"));

    assertThat(tuned.chosen()).containsKey(LIBRARY);
    assertThat(tuned.scenario().resolved().get("fidelity")).isEqualTo("cycle");
    assertThat(tuned.result().seconds()).isEqualTo(tuned.scenario().run().seconds());
  }

  @Test
  void aStepWithoutCommunicationTakesNoSearch() {
    assertThat(tune(h100("{id: g, op: gemm, m: 512, n: 512, k: 512}")).runs()).isZero();
  }

  @Test
  void aLibraryReducesInTheSwitchOnlyWithSimpleAndPaysToStart() {
    Scenario given =
        h100("{id: c, op: all-reduce, size: 1 GiB}").with("collectives.algorithm", "hierarchical");
    Result large = given.run();
    Result free = given.with("machine.endpoint.channels.switch_start", "0 us").run();

    assertThat(
            given
                .with("workload.ops.0.size", "256 KiB")
                .run()
                .collectives()
                .get("all-reduce")
                .algorithms())
        .noneMatch(name -> name.startsWith("nvls"));
    assertThat(large.collectives().get("all-reduce").algorithms()).containsExactly("nvls/simple");
    assertThat(large.seconds()).isGreaterThan(free.seconds());
  }

  @Test
  void gainsAreOverTheFirstAsGivenAndSplitAtItsTunedTime() {
    Comparison comparison = compare(h100(SMALL));
    Tuned first = comparison.variants().get("sm");
    double aceSeconds = comparison.variants().get("ace").result().seconds();
    Comparison.Gain gain = comparison.gain("ace").orElseThrow();

    assertThat(gain.total()).isCloseTo(h100(SMALL).run().seconds() / aceSeconds, within(1e-12));
    assertThat(gain.hardware()).isEqualTo(first.result().seconds() / aceSeconds);
    assertThat(comparison.gain("sm").orElseThrow().hardware()).isOne();
  }

  @Test
  void theVerdictPrefersWhatTheChipHasAndLeavesIdealOut() {
    Comparison.Verdict verdict = compare(h100(HIDDEN)).verdict().orElseThrow();

    assertThat(verdict.close()).contains("dma", "ace").doesNotContain("ideal");
    assertThat(verdict.cheapest().orElseThrow().added().kind())
        .isEqualTo(AddedHardware.Kind.NOTHING);
  }

  @Test
  void theSmallerEngineIsCheaperAndOtherChangesHaveNoPrice() {
    Scenario engines = h100(HIDDEN).with("machine.endpoint.kind", "ace");
    Scenario sizes = engines.with("compare", "{large: {machine.endpoint.sram: 32 MiB}, small: {}}");
    Scenario links =
        engines.with("compare", "{a: {}, b: {machine.fabric.dimensions.0.bandwidth: 900 GB/s}}");

    assertThat(compare(sizes).verdict().orElseThrow().cheapest().orElseThrow().name())
        .isEqualTo("small");
    assertThat(compare(links).verdict().orElseThrow().cheapest()).isEmpty();
  }
}
