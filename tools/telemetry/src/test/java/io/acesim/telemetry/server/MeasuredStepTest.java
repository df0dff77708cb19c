package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.report.TextTable;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.scenario.Fidelity;
import io.acesim.telemetry.Scenarios;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.recording.RunControl;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The page says what the result says. */
class MeasuredStepTest extends InBrowser {
  @ParameterizedTest
  @EnumSource(Fidelity.class)
  void loadsAndLossesAreThoseOfTheResult(Fidelity fidelity) {
    Result result = dashboard.run("steps", Scenarios.repeating(Names.of(fidelity)));
    JsonObject run = new Client(dashboard).get("/api/runs/1").json();
    JsonObject rank = run.getJsonArray("ranks").getJsonObject(0);
    openPage();

    browser.awaitText("#chip .scope", "measured step");
    assertThat(browser.find("#sentence").getText()).isEqualTo(result.bottleneck());
    assertThat(browser.find(".figures").getText())
        .contains(Units.formatSeconds(result.seconds()).replace("us", "µs"));
    for (String component : List.of("units", "hbm", "noc")) {
      double share = result.utilisation().get(component).compute();
      assertThat(browser.find("[data-load=" + component + "]").getText())
          .startsWith(TextTable.percent(share).replace(".0%", "%"));
      JsonArray cells =
          rank.getJsonObject("loads")
              .getJsonObject(component)
              .getJsonObject("measured")
              .getJsonArray("compute");
      assertThat(
              cells.stream()
                  .mapToDouble(each -> ((Number) each).doubleValue())
                  .average()
                  .orElseThrow())
          .isCloseTo(share, within(1e-4));
    }
    List<?> columns = run.getJsonArray("span_columns").getList();
    double lostPs = 0;
    for (Object row : rank.getJsonArray("suffered")) {
      assertThat(((JsonArray) row).getInteger(columns.indexOf("count")))
          .isEqualTo(run.getInteger("measured_steps"));
      for (int at = columns.indexOf("lost_sm_ps"); at < columns.size(); at++) {
        lostPs += ((JsonArray) row).getLong(at) / (double) run.getInteger("measured_steps");
      }
    }
    assertThat(lostPs)
        .isPositive()
        .isCloseTo(1e12 * result.breakdown().totalContention(), within(100.0));
  }

  @Test
  void aWarmUpIsLabelledAndGivesNoVerdict() {
    Scenario scenario = Scenarios.repeating("flow");
    Recording recording = dashboard.watch("steps", scenario);
    recording.control(RunControl.STEP);
    CompletableFuture<Result> run = Scenarios.inBackground(recording, scenario);
    openPage();

    browser.awaitText("#sentence", "warm-up");
    browser.awaitText("#suffered", "once the warm-up is over");
    assertThat(browser.find("main").getText()).doesNotContain("No kernel");
    assertThat(browser.find("#timeline canvas").getDomAttribute("aria-description"))
        .startsWith("warm-up");
    browser.click("#resume");
    run.join();
  }

  @Test
  void anAssumptionStandsBesideTheFiguresThatRestOnIt() {
    openReport(Scenarios.stretched("k"));

    assertThat(browser.find("#headline .caveats").getText())
        .contains("known only by their duration");
    assertThat(browser.find("#headline .subject").getText())
        .contains("ace-2021", "ranks: 4", "endpoint: sm");
  }

  /** Each of three launches of 1 ms has 64 of 80 units, and so loses 250 us. */
  @Test
  void aKernelThatSufferedShowsItsTotalAndLeadsToItsPlace() {
    openReport(
        Scenarios.of(
            "{kind: sm, sms: 16, reserve_sms: true}",
            "[{id: wait, op: delay, time: 100 ms}, {id: all, op: loop, count: 3, after: [wait], ops: [{id: k, op: compute, time: 1 ms}]}]"));

    assertThat(browser.find("#suffered tbody").getText()).contains("×1.25", "750 µs");
    browser.click("#suffered tbody button");
    browser.awaitText("#range", "6.25 ms in view");
    assertThat(browser.driver().switchTo().activeElement())
        .isEqualTo(browser.find("#timeline canvas"));
  }
}
