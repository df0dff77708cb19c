package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.Documents;
import io.acesim.core.output.OutputFiles;
import io.acesim.simulator.Scenario;
import io.acesim.telemetry.Scenarios;
import io.acesim.telemetry.recording.Recording;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Dies, stages, gains and limits. */
class DecisionViewsTest extends InBrowser {
  private static final Scenario COPY =
      Scenario.parse(
          "{machine: {hbm: {bandwidth: 100 GB/s}}, workload: {ops: [{id: k, op: compute, flops: 0, bytes: 10 GB}]}}");
  private static final Map<String, Object> OWN =
      Documents.map("total", 1.2, "software", 1.2, "hardware", 1.0);
  private static final Map<String, Object> RIVAL =
      Documents.map(
          "total",
          1.5,
          "software",
          1.2,
          "hardware",
          1.25,
          "interval",
          List.of(1.1, 1.4),
          "chose",
          Map.of("k", Scenarios.HOSTILE));

  @Test
  void unitsAreDrawnOnTheDiesThatHoldThem() {
    openReport(COPY.with("machine.dies", "{count: 3, units: [1, 0, 1]}"));

    assertThat(browser.count("[data-die='0'], [data-die='2']")).isEqualTo(2);
    assertThat(browser.count("[data-die='1']")).isZero();
    assertThat(browser.count("[data-load='noc.dies']")).isOne();
  }

  /** Rank 0 works for 1 ms of the 4 ms that the others need. */
  @Test
  void ranksThatDifferEachHaveARow() {
    openReport(
        Scenarios.of(
            "{kind: sm}",
            "[{id: a, op: compute, time: 1 ms, ranks: [0]}, {id: b, op: compute, time: 4 ms, ranks: [1, 2, 3]}]"));

    assertThat(browser.find("#stages tbody tr").getText()).contains("Rank 0", "25%", "75%");
  }

  @Test
  void gainsAppearWhenTuningEndsAfterTheRuns() {
    Recording own = dashboard.watch("own", COPY);
    Recording rival = dashboard.watch("rival", COPY);
    Scenarios.inBackground(own, COPY).join();
    Scenarios.inBackground(rival, COPY).join();
    openPage();
    browser.awaitText("#state", "done");

    own.gained(OWN, true);
    rival.gained(RIVAL, false);

    awaitGains();
  }

  @Test
  void aSavedComparisonShowsItsGainsWithoutItsRecordings() {
    Map<String, Object> result = COPY.run().toData();
    OutputFiles.replace(
        folder.resolve("result.json"),
        Documents.json(
            Documents.map(
                "variants",
                Documents.map("own", result, "rival", result),
                "gains",
                Documents.map("own", OWN, "rival", RIVAL))));
    openPage();

    awaitGains();
  }

  /** A copy that only HBM holds back takes half as long with twice the bandwidth. */
  @Test
  void doublingRanksTheScarceResourceFirstAndIsKeptInTheReport() {
    dashboard.run("copy", COPY);
    openPage();

    browser.click("#find-limits");

    browser.awaitText("#limits tbody tr", "HBM bandwidth ×2.000");
    openHtml(new Client(dashboard).get("/report.html").body());
    browser.awaitText("#limits tbody tr", "HBM bandwidth ×2.000");
  }

  private void awaitGains() {
    browser.awaitText("#gains tbody", "rival ×1.500 ×1.200 ×1.250 1.100 to 1.400");
    assertThat(browser.find("#gains").getText())
        .contains("Software alone gives own ×1.200", Scenarios.HOSTILE);
  }
}
