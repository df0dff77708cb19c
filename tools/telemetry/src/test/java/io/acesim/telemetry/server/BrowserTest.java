package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.output.OutputFiles;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.run.RunObserver;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import io.acesim.telemetry.Scenarios;
import io.acesim.telemetry.export.Exports;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.recording.RunControl;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

class BrowserTest extends InBrowser {
  @Test
  void aRunIsSteppedResumedAndRunAgainBesideItself() {
    Scenario scenario = Scenarios.stretched(Scenarios.HOSTILE);
    Recording recording = dashboard.watch(Scenarios.HOSTILE, scenario);
    recording.control(RunControl.PAUSE);
    CompletableFuture<Result> run = Scenarios.inBackground(recording, scenario);
    browser.driver().get(dashboard.address());

    browser.awaitText("#state", "paused");
    browser.click("#step");
    browser.find("#timeline[data-spans='1']");
    browser.awaitText("#range", "µs in view");
    hoverOnKernelsUntil("Under way for");
    browser.click("#resume");
    run.join();
    browser.awaitText("#sentence", "contention for compute units");
    browser.awaitText("#suffered", "×1.25");

    browser.find("[name=key]").sendKeys("machine.endpoint.sms");
    browser.find("[name=value]").sendKeys("16 units\n");
    browser.awaitText("#problem", "machine.endpoint.sms");
    browser.find("[name=value]").clear();
    browser.find("[name=value]").sendKeys("40\n");
    // 1.25 ms over 2 ms.
    browser.awaitText("#comparison", "×0.625");
    browser.awaitText("#comparison", "endpoint.sms: 40");
    browser.awaitText("#comparison", Scenarios.HOSTILE);
    assertThat(browser.count("#marker")).isZero();
  }

  @Test
  void aReportFromDiskShowsAKernelsCauseOnHover() {
    openReport(Scenarios.stretched(Scenarios.HOSTILE));

    hoverOnKernelsUntil(Scenarios.HOSTILE, "×1.25", "Contention: compute units", "250 µs");
    assertThat(browser.count("#marker")).isZero();
    assertThat(
            browser
                .driver()
                .executeScript("return performance.getEntriesByType('resource').length"))
        .isEqualTo(0L);
  }

  @Test
  void theCycleFidelityAddsQueuesAndLatenciesAndFitsAPhone() {
    browser
        .driver()
        .executeCdpCommand(
            "Emulation.setDeviceMetricsOverride",
            Map.of("width", 390, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    try {
      openReport(Scenarios.overlapped("cycle"));

      assertThat(browser.find("#series").getText())
          .contains("ACE occupancy", "HBM latency", "Chunk latency");
      assertThat(browser.find("#queues").getText()).contains("HBM queue", "SRAM");
      assertThat(browser.count("#chip [data-cell]")).isGreaterThan(80 + 32 + 32);
      assertThat(
              (Long) browser.driver().executeScript("return document.documentElement.scrollWidth"))
          .isLessThanOrEqualTo(390);
    } finally {
      browser.driver().executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }

  @Test
  void aHundredThousandOperationsArePaintedByThePixelAndZoom() {
    Scenario scenario = Scenarios.chain(100_000);
    dashboard.watch("chain", scenario).run(scenario, RunObserver.NONE);
    browser.driver().get(dashboard.address());
    browser.find("#timeline[data-spans='100000']");
    browser.awaitText("#range", "100 ms in view");

    browser
        .driver()
        .executeScript(
            """
        const pens = CanvasRenderingContext2D.prototype, fill = pens.fillRect;
        let inThisPaint = 0;
        window.fills = 0;
        pens.fillRect = function (...box) {
          if (inThisPaint++ === 0) queueMicrotask(() => (inThisPaint = 0));
          fills = Math.max(fills, inThisPaint);
          fill.apply(this, box);
        };
        """);
    browser.find("#timeline canvas").sendKeys("+");
    browser.awaitText("#range", "50 ms in view");

    assertThat((Long) browser.driver().executeScript("return fills")).isBetween(300L, 2 * 1400L);
  }

  @Test
  void aSweepFillsInAndAPointOpensItsRun() {
    Sweep sweep = SweepFixture.written(folder);
    SweepListener listener = dashboard.watch(sweep);
    browser.driver().get(dashboard.address());
    browser.awaitText("#sweep-count", "0 of 4 points");

    SweepFixture.run(sweep, folder, listener);
    browser.awaitText("#sweep-count", "4 of 4 points");
    assertThat(browser.count("#points .key")).isEqualTo(2);
    browser.click("#points tbody tr:nth-child(2) button");

    browser.awaitText("#name", "point 2: 40, 4 MiB");
    browser.awaitText("#suffered", "×2.00");
  }

  @Test
  void aServedFolderOpensItsResult() {
    var recording = new Recording("saved");
    OutputFiles.replace(
        folder.resolve("result.json"),
        recording.run(Scenarios.stretched("k"), RunObserver.NONE).toJson());
    Exports.write(folder, List.of(recording));

    browser.driver().get(dashboard.address());

    browser.awaitText("#suffered", "×1.25");
  }

  @Test
  void aCommandShowsItsOwnProgressAboveItsRuns() {
    dashboard.showProgress("Search", 0.25, Scenarios.HOSTILE);
    browser.driver().get(dashboard.address());
    browser.awaitText("#task", "25%");
    browser.awaitText("#task", Scenarios.HOSTILE);

    dashboard.run("best", Scenarios.stretched("k"));

    browser.awaitText("#name", "best");
  }

  /** Points again each time, since the page may have moved under the pointer. */
  private void hoverOnKernelsUntil(String... texts) {
    browser.await(
        "a tip with " + List.of(texts),
        () -> {
          WebElement canvas = browser.find("#timeline canvas");
          new Actions(browser.driver())
              .moveToElement(canvas, 0, 55 - canvas.getSize().getHeight() / 2)
              .perform();
          return Stream.of(texts).allMatch(browser.find("#tip").getText()::contains);
        });
  }
}
