package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.acesim.core.output.OutputFiles;
import io.acesim.simulator.Scenario;
import io.acesim.telemetry.Scenarios;
import io.acesim.telemetry.export.Exports;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A dashboard that serves a folder, and the one browser that all such tests share. */
abstract class InBrowser {
  private static final Optional<Browser> INSTALLED = Browser.start();

  static {
    INSTALLED.ifPresent(
        each -> Runtime.getRuntime().addShutdownHook(new Thread(each.driver()::quit)));
  }

  @TempDir Path folder;
  Browser browser;
  Dashboard dashboard;

  @BeforeEach
  void serve() {
    assumeTrue(INSTALLED.isPresent(), "chromium and chromedriver are not both on the PATH");
    browser = INSTALLED.orElseThrow();
    dashboard = new Dashboard(ServerOptions.local(Optional.of(folder), 2), Client.PATIENT);
  }

  @AfterEach
  void noScriptFailed() {
    if (dashboard != null) {
      List<String> errors = browser.scriptErrors();
      browser.driver().get("about:blank");
      dashboard.close();
      assertThat(errors).isEmpty();
    }
  }

  void openPage() {
    browser.driver().get(dashboard.address());
  }

  void openReport(Scenario scenario) {
    Exports.write(folder, List.of(Scenarios.recorded(Scenarios.HOSTILE, scenario)));
    browser.driver().get(folder.resolve("report.html").toUri().toString());
    browser.awaitText("#range", "in view");
  }

  void openHtml(String html) {
    OutputFiles.replace(folder.resolve("page.html"), html);
    browser.driver().get(folder.resolve("page.html").toUri().toString());
  }
}
