package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.extension.Context;
import io.acesim.simulator.run.Ledger;
import io.acesim.simulator.run.RunObserver;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transformers' steps with reuse, against {@code fold: false}, which simulates all of them. */
class ReuseAccuracyTest {
  private static Scenario step(String machine, int ranks, String keys) {
    return Scenario.parse(
        "{machine: {preset: %s, ranks: %s}, workload: {model: transformer, hidden: 2048, heads: 16, vocab: 32000, seq: 1024, bucket: 80 MB, %s}}"
            .formatted(machine, ranks, keys));
  }

  private static <T> T any(SplittableRandom random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Property(tries = 12, seed = "20", shrinking = ShrinkingMode.OFF)
  void anyLayoutIsWithinTheStatedBounds(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    int tp = any(random, List.of(1, 2));
    int pp = any(random, List.of(1, 2, 4));
    int dp = pp == 4 ? 2 / tp : 2;
    String schedule =
        any(random, pp == 1 ? List.of("1f1b") : List.of("1f1b", "1f1b", "zero-bubble", "dualpipe"));
    int chunks = pp > 1 && schedule.equals("1f1b") ? random.nextInt(1, 3) : 1;
    String keys =
        "tp: %s, pp: %s, pipeline_schedule: %s, virtual_stages: %s, layers: %s, batch: %s, zero: %s, recompute: %s, pp_overlap: %s, experts: %s"
            .formatted(
                tp,
                pp,
                schedule,
                chunks,
                pp * chunks * random.nextInt(1, pp == 1 ? 12 : 4),
                2 * Math.max(2, pp) * random.nextInt(1, 5),
                random.nextInt(4),
                any(random, List.of("none", "full")),
                random.nextInt(4) > 0 || !schedule.equals("1f1b"),
                any(random, List.of(0, 0, 0, 4)));
    Scenario scenario = step(any(random, List.of("dgx-a100", "dgx-h100")), tp * pp * dp, keys);

    Result reused = scenario.run();
    Result whole = scenario.with("fold", "false").run();

    Statistics.collect(reused.folding().reusedShare() > 0.3);
    Statistics.coverage(seen -> seen.check(true).percentage(share -> share > 50));
    Scenarios.assertBreakdownSums(reused);
    assertThat(reused.seconds()).as(keys).isCloseTo(whole.seconds(), withinPercentage(0.2));
    double contentionPs = whole.measurement().contentionPs();
    assertThat(reused.measurement().contentionPs())
        .as(keys)
        .isCloseTo(contentionPs, within(0.02 * contentionPs + 1));
    assertThat(reused.measurement().tally().sentBytes())
        .as(keys)
        .isCloseTo(whole.measurement().tally().sentBytes(), withinPercentage(1e-6));
  }

  /** Beside sends that overlap, beside gradient buckets, and beside prefetched weights. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "pp: 4, virtual_stages: 2, zero: 1",
        "pp: 4, tp: 2",
        "zero: 3",
        "pp: 2, zero: 2",
        "pp: 4, pipeline_schedule: zero-bubble"
      })
  void theCostDoesNotGrowWithTheBatch(String keys) {
    Result few = step("dgx-h100", 8, keys + ", layers: 16, batch: 64").run();
    Result many = step("dgx-h100", 8, keys + ", layers: 16, batch: 6400").run();

    assertThat(many.seconds()).isGreaterThan(50 * few.seconds());
    assertThat(many.measurement().events()).isLessThan(2 * few.measurement().events());
  }

  /** Each send meets other kernels than the one before, so no two rounds are alike. */
  @Test
  void unevenExpertsRoundsAreAveragedWithinTheSameBounds() {
    Scenario scenario =
        Scenario.parse(
            """
        machine: {preset: dgx-a100, ranks: 80}
        workload: {model: transformer, hidden: 2048, heads: 16, vocab: 1000, seq: 4096, layers: 9,
          experts: 16, ep: 16, routing_skew: 0.3, pp: 5, zero: 1, micro_batch: 1, batch: 48}
        """);

    Result averaged = scenario.run();
    Result whole = scenario.with("fold", "false").run();

    assertThat(averaged.folding().loops()).contains("were given the mean time");
    Scenarios.assertBreakdownSums(averaged);
    assertThat(averaged.seconds()).isCloseTo(whole.seconds(), withinPercentage(0.2));
    assertThat(averaged.measurement().contentionPs())
        .isCloseTo(whole.measurement().contentionPs(), withinPercentage(2));
    assertThat(averaged.measurement().tally().sentBytes())
        .isCloseTo(whole.measurement().tally().sentBytes(), withinPercentage(1e-6));
    for (int rank = 0; rank < 80; rank++) {
      for (int part = 0; part < Ledger.PARTS; part++) {
        assertThat(averaged.measurement().ledgersPs().get(rank).get(part))
            .isCloseTo(
                whole.measurement().ledgersPs().get(rank).get(part),
                within(0.002 * whole.measurement().timePs()));
      }
    }
  }

  /** Other batches and recomputation leave the groups as they are, so those are shared. */
  @Test
  void whatRanBeforeChangesNoDigit() {
    var context = new Context();
    Scenario scenario = step("dgx-h100", 16, "tp: 2, pp: 2, layers: 8, zero: 1, batch: 32");
    in(context, scenario.with("workload.batch", "64").with("workload.recompute", "full")).run();

    assertThat(Scenarios.withoutHost(in(context, scenario).run()))
        .isEqualTo(Scenarios.withoutHost(in(new Context(), scenario).run()));
  }

  private static Scenario in(Context context, Scenario scenario) {
    return scenario.changedTo(scenario.document.in(context));
  }

  @Test
  void anObserverThatRestartsCostsNoFurtherRun() {
    Scenario scenario =
        step("dgx-h100", 2, "layers: 2, batch: 16, micro_batch: 8")
            .with("machine.power.limit", "400 W");
    var progress = new RunCounter(false);
    var everything = new RunCounter(true);

    Result plain = ScenarioAccess.run(scenario, progress);
    Result watched = ScenarioAccess.run(scenario, everything);

    assertThat(everything.runs).isGreaterThan(1).isEqualTo(progress.runs);
    assertThat(Scenarios.withoutHost(watched)).isEqualTo(Scenarios.withoutHost(plain));
  }

  private static final class RunCounter implements RunObserver {
    private final boolean seesEverything;
    int runs;

    RunCounter(boolean seesEverything) {
      this.seesEverything = seesEverything;
    }

    @Override
    public boolean seesEverything() {
      return seesEverything;
    }

    @Override
    public boolean restarts() {
      return true;
    }

    @Override
    public void started(View run) {
      runs++;
    }
  }
}
