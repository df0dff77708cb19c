package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.Bound;
import java.util.List;
import org.junit.jupiter.api.Test;

class DoublingsTest {
  private static List<Doublings.Doubled> ranked(Scenario scenario) {
    return new Doublings(scenario, scenario.run()).ranked(2);
  }

  /** 1 ms of compute, then 150 MB each way round at 50 GB/s: 4 ms fall to 2.5. */
  @Test
  void aSpeedUpFollowsAmdahlsLaw() {
    List<Doublings.Doubled> ranked =
        ranked(
            Scenarios.onLine(
                "ring",
                4,
                "ideal",
                "{id: k, op: compute, time: 1 ms}",
                "{id: sums, op: all-reduce, size: 200 MB, after: [k]}"));

    assertThat(ranked.get(0).resource()).isEqualTo(Bound.FABRIC);
    assertThat(ranked.get(0).speedUp()).isCloseTo(4 / 2.5, within(0.005));
    assertThat(ranked.get(0).settings())
        .containsEntry("machine.fabric.dimensions.0.bandwidth", "100 GB/s");
    assertThat(ranked.get(1).speedUp()).isCloseTo(1, within(0.005));
    assertThat(ranked)
        .extracting(Doublings.Doubled::resource)
        .contains(Bound.HBM, Bound.NOC)
        .doesNotContain(Bound.NETWORK, Bound.ENDPOINT, Bound.DIE_LINKS, Bound.POWER, Bound.HOST);
  }

  @Test
  void chipsAndLinksOfTheirOwnAreDoubledToo() {
    Scenario scenario =
        Scenario.parse(
            """
            machine:
              groups:
                - {name: new, count: 2, preset: dgx-a100, bandwidth: 200 GB/s}
                - {name: old, count: 2, hbm: {bandwidth: 100 GB/s}, bandwidth: 100 GB/s}
              group_links: [{bandwidth: 1 GB/s}]
            workload:
              ops:
                - {id: k, op: compute, bytes: 10 GB}
                - {id: sums, op: all-reduce, size: 1 MB, after: [k]}""");
    List<Doublings.Doubled> ranked = ranked(scenario);

    assertThat(ranked).allMatch(each -> each.refusal().isEmpty());
    assertThat(ranked.get(0).resource()).isEqualTo(Bound.HBM);
    assertThat(ranked.get(0).speedUp()).isGreaterThan(1.9);
    assertThat(ranked.get(1).settings()).containsEntry("machine.group_links.0.bandwidth", "2 GB/s");
  }

  @Test
  void theHostIsHalved() {
    Scenario scenario =
        Scenario.parse(
            """
            machine: {preset: dgx-a100, ranks: 1, power: {limit: none}}
            workload: {model: llama3-8b, layers: 1, seq: 128, vocab: 1024, host_step: 1 s}""");
    Result result = scenario.run();
    Doublings.Doubled best = new Doublings(scenario, result).ranked(1).get(0);

    assertThat(result.criticalPath().limit()).hasValue(Bound.HOST);
    assertThat(best.resource()).isEqualTo(Bound.HOST);
    assertThat(best.seconds()).isCloseTo(result.seconds() - 0.5, within(0.005));
  }

  @Test
  void aDoublingOutOfRangeIsReportedAndTheRestGoOn() {
    Scenario scenario =
        Scenarios.of("ace", "{id: sums, op: all-reduce, size: 1 MB}")
            .with("machine.endpoint.fsms", "65536");
    List<Doublings.Doubled> ranked = ranked(scenario);
    Doublings.Doubled last = ranked.get(ranked.size() - 1);

    assertThat(last.resource()).isEqualTo(Bound.ENDPOINT);
    assertThat(last.refusal().orElseThrow()).contains("fsms");
    assertThat(Doublings.toData(ranked).get("doubled").toString())
        .contains("hbm")
        .doesNotContain("endpoint");
  }
}
