package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.core.output.OutputFiles;
import io.acesim.simulator.Scenario;
import io.acesim.telemetry.Scenarios;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.recording.RunControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** Starting, changing and comparing runs from the page. */
class WhatIfTest extends InBrowser {
  @Test
  void correctingAKeyKeepsItsValueAndADoubleClickRunsOnce() {
    show(Scenarios.stretched("k"));

    browser.find("[name=key]").sendKeys("machine.endpoint.sm");
    browser.find("[name=value]").sendKeys("40");
    browser.find("[name=key]").sendKeys("s");
    assertThat(browser.find("[name=value]").getDomProperty("placeholder")).isEqualTo("now 16");
    new Actions(browser.driver()).doubleClick(browser.find("#editor .primary")).perform();

    // 1.25 ms over 2 ms.
    browser.awaitText("#comparison", "×0.625");
    assertThat(new Client(dashboard).get("/api/snapshot").json().getJsonArray("runs")).hasSize(2);
  }

  @Test
  void aSizeNeedsItsUnit() {
    show(Scenarios.stretched("k"));

    change("machine.endpoint.staging", "100");

    browser.awaitText("#problem", "\"100\" has no unit. Write \"100 MiB\"");
    assertThat(new Client(dashboard).get("/api/snapshot").json().getJsonArray("runs")).hasSize(1);
  }

  @Test
  void aKeyInAListIsNamedInFullAndAReloadKeepsItsRun() {
    show(Scenarios.stretched("k"));

    change("machine.fabric.dimensions.0.bandwidth", "25 GB/s");
    browser.awaitText("#comparison", "machine.fabric.dimensions.0.bandwidth: 25 GB/s");
    browser.driver().navigate().refresh();

    browser.awaitText("#name", "machine.fabric.dimensions.0.bandwidth = 25 GB/s");
  }

  @Test
  void aSavedRunIsChangedAsItIsOnShow() {
    OutputFiles.replace(folder.resolve("result.json"), Scenarios.stretched("k").run().toJson());
    openPage();
    browser.awaitText("#state", "done");
    OutputFiles.replace(folder.resolve("result.json"), Scenarios.chain(3).run().toJson());

    change("machine.endpoint.sms", "40");

    browser.awaitText("#comparison", "×0.625");
  }

  @Test
  void aRunIsNotChangedOnceItsWorkloadHasBeenEdited() throws IOException {
    Path graph =
        Files.writeString(folder.resolve("g.yaml"), "ops: [{id: k, op: compute, time: 1 ms}]");
    show(Scenario.parse("workload: {file: " + graph + "}"));
    Files.writeString(graph, "ops: [{id: k, op: compute, time: 2 ms}]");

    change("overlap", "false");

    browser.awaitText("#problem", "g.yaml has changed since the run on show");
  }

  @Test
  void aSavedComparisonKeepsItsBaselineAndOpensOnce() {
    OutputFiles.replace(
        folder.resolve("result.json"),
        Documents.json(
            Map.of(
                "variants",
                Documents.map(
                    "four",
                    Scenarios.chain(4).run().toData(),
                    "two",
                    Scenarios.chain(2).run().toData()))));
    dashboard.run("other", Scenarios.chain(100));
    var client = new Client(dashboard);
    assertThat(client.post("/api/open", "path", "result.json").json())
        .isEqualTo(client.post("/api/open", "path", "./result.json").json());
    openPage();

    browser.awaitText("#comparison", "×2.000");
    assertThat(browser.count("#comparison .run")).isEqualTo(3);
    browser.click(".comparison:nth-child(2) .run .close");
    browser.await("a row to go", () -> browser.count("#comparison .run") == 2);
    assertThat(browser.find("#comparison").getText()).contains("speed-up over four", "×2.000");
  }

  @Test
  void aRunIsSeenAndStoppedWhileItIsSetUp() {
    dashboard.close();
    dashboard = new Dashboard(ServerOptions.local(Optional.of(folder), 1), Duration.ZERO);
    var client = new Client(dashboard);
    openPage();
    browser.awaitText("#empty", "Nothing is open");

    var stopped = new CompletableFuture<Boolean>();
    dashboard.api.launcher.repeat(
        "slow",
        Comparison.SINGLE_RUNS,
        () -> {
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
          stopped.complete(true);
          throw new SimulationException("Stopped.");
        },
        Double.NaN);
    browser.awaitText("#sentence", "Setting up");
    browser.click("#stop");

    browser.awaitText("#empty", "Nothing is open");
    assertThat(
            client
                .finished("/api/runs", "scenario", Scenarios.chain(2).resolved())
                .getDouble("step_s"))
        .isCloseTo(2e-6, within(1e-10));
    assertThat(stopped.join()).isTrue();
  }

  @Test
  void theKeyboardStaysOnTheControlsWhenResumeGoes() {
    Scenario scenario = Scenarios.stretched("k");
    Recording recording = dashboard.watch("held", scenario);
    recording.control(RunControl.PAUSE);
    var run = Scenarios.inBackground(recording, scenario);
    openPage();
    browser.awaitText("#state", "paused");

    browser.find("#resume").sendKeys(Keys.ENTER);
    run.join();

    browser.awaitText("#state", "done");
    assertThat(browser.driver().switchTo().activeElement().getText()).isEqualTo("Perfetto trace");
  }

  @Test
  void aPageWhoseServerWasRestartedSaysWhatToOpen() {
    show(Scenarios.stretched("k"));
    var sameAddress =
        new ServerOptions(
            ServerOptions.LOOPBACK,
            dashboard.port(),
            ServerOptions.newToken(),
            List.of(),
            Optional.empty(),
            1);
    dashboard.close();
    dashboard = new Dashboard(sameAddress);

    browser.awaitText("#connection", "Open the address that it printed");
    change("overlap", "false");
    browser.awaitText("#problem", "Open the address that it printed");
  }

  private void show(Scenario scenario) {
    dashboard.run("base", scenario);
    openPage();
    browser.awaitText("#state", "done");
  }

  private void change(String key, String value) {
    browser.find("[name=key]").sendKeys(key);
    browser.find("[name=value]").sendKeys(value + "\n");
  }
}
