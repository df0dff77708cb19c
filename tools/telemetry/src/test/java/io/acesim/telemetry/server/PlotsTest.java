package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.output.OutputFiles;
import io.acesim.report.Figure;
import io.acesim.report.Report;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import io.acesim.telemetry.Scenarios;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Charts as they would go on a slide. */
class PlotsTest extends InBrowser {
  private static final String ORANGE = "#e2701b";

  @Test
  void closeValuesGetDigitsAndLookAlike() {
    var series = new LinkedHashMap<String, List<Double>>();
    series.put("a", List.of(0.020071, 0.020061));
    series.put("b", List.of(0.020071, 0.020061));
    series.put("c", List.of(0.020068, 0.020062));
    show(figure(Figure.Kind.LINE, "size", series), figure(Figure.Kind.HEAT, "size", series));

    List<String> line = texts("figure:nth-child(1) svg text");
    assertThat(line)
        .contains("a = b", "20.062 ms", "20.07 ms")
        .doesNotContain("0 s")
        .doesNotHaveDuplicates();
    assertThat(browser.find("figure .remark").getText()).isEqualTo("time varies by only 0.05%.");
    // The scale runs to 5% above the least.
    assertThat(texts("figure:nth-child(2) svg text")).contains("20.0710 ms", "20.0680 ms");
    assertThat(texts("figure:nth-child(2) svg text")).anyMatch(text -> text.startsWith("21.064"));
    assertThat(browser.find("main").getDomProperty("innerHTML")).doesNotContain(ORANGE);
  }

  @Test
  void orangeIsCommunicationWhateverItsPlaceInTheFigure() {
    for (String name :
        List.of("exposed_communication_s", "exposed communication", "units, communication")) {
      show(figure(Figure.Kind.STACKED_BARS, "", Map.of(name, List.of(1.0, 2.0))));
      assertThat(browser.count("svg [fill='" + ORANGE + "']")).as(name).isEqualTo(2);
    }
  }

  @Test
  void aSavedChartHasItsTitleAndSubjectAndNoSlider() {
    show();
    browser
        .driver()
        .executeScript(
            """
        acesim.chart(acesim.main, "A <title>", () => ({
          xAxis: {}, yAxis: {}, series: { type: "line", data: [[0, 0], [1, 1]] },
          dataZoom: [{ type: "slider", fillerColor: "#123456" }],
        }));
        """);

    assertThat(savedSvg("figure button"))
        .contains(">A &lt;title&gt;</text>", ">A model on a machine</text>")
        .doesNotContain("#123456");
    assertThat(browser.count("svg [fill='#123456']")).as("the page keeps its slider").isPositive();
  }

  @Test
  void aSweepLabelsItsFrontMarksWhatIsOutsideAndIsInItsSavedReport() {
    OutputFiles.replace(
        folder.resolve("s.yaml"),
        Scenarios.yaml("{kind: sm, reserve_sms: true}", "[{id: k, op: compute, time: 1 ms}]"));
    OutputFiles.replace(
        folder.resolve("units.yaml"),
        """
        scenario: s.yaml
        vary: {machine.endpoint.sms: [16, 40, 60], machine.endpoint.staging: [4 MiB]}
        objectives: {time_s: min, machine.endpoint.sms: max}
        constraints: {time_s: {max: 3 ms}}
        """);
    SweepFixture.run(Sweep.load(folder.resolve("units.yaml")), folder, new SweepListener() {});
    browser.driver().get(folder.resolve("out/report.html").toUri().toString());
    assertThat(texts("svg text")).contains("16, 4 MiB", "40, 4 MiB", "outside the constraints");
    assertThat(browser.find("main").getText()).contains("on ace-2021", "Hollow points are outside");

    openPage();
    browser.awaitText("#points tbody tr:nth-child(3)", "outside the constraints");
    browser.find("#points th button").sendKeys(Keys.ENTER);
    assertThat(browser.driver().switchTo().activeElement())
        .isEqualTo(browser.find("#points th button"));
    assertThat(savedSvg("#sweep figure button"))
        .contains("time_s against machine.endpoint.sms", "on ace-2021")
        .doesNotContain(ORANGE);
    openHtml(
        new Client(dashboard)
            .get("/" + browser.find("header a.button").getDomAttribute("href"))
            .body());

    browser.awaitText("#sweep-count", "3 of 3 points");
    assertThat(texts("svg text")).contains("16, 4 MiB", "40, 4 MiB");
  }

  private static Figure figure(
      Figure.Kind kind, String seriesName, Map<String, List<Double>> series) {
    var axis = new Figure.Axis(new Figure.Label("x", ""), List.of("1", "2"), List.of(1.0, 2.0));
    return new Figure(kind, "title", axis, new Figure.Label("time", "s"), seriesName, series);
  }

  private void show(Figure... figures) {
    var section = new Report.Section("", List.of(), List.of(figures), List.of());
    openHtml(
        Report.page("plots", List.of(section), Map.of("subject", "A model on a machine")).html());
  }

  private List<String> texts(String selector) {
    browser.find(selector);
    return ((List<?>)
            browser
                .driver()
                .executeScript(
                    "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)",
                    selector))
        .stream().map(String::valueOf).toList();
  }

  /** What the button would download. */
  private String savedSvg(String button) {
    return String.valueOf(
        browser
            .driver()
            .executeAsyncScript(
                """
        const [button, done] = arguments;
        HTMLAnchorElement.prototype.click = () => {};
        URL.createObjectURL = (blob) => blob.text().then(done);
        button.click();
        """,
                browser.find(button)));
  }
}
