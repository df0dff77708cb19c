package io.acesim.telemetry.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.telemetry.Scenarios;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void export() {
    Exports.write(
        folder,
        List.of(
            Scenarios.recorded("a, b", Scenarios.stretched(Scenarios.HOSTILE)),
            Scenarios.recorded("chain", Scenarios.chain(3))));
  }

  @Test
  void nothingButTheFilesIsLeftAndThePageHasNoMarkupFromNames() throws IOException {
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder(
            "report.html",
            "trace.json",
            "telemetry.json",
            "operations.csv",
            "links.csv",
            "latency.hlog",
            ".acesim-files");
    assertThat(Files.readString(folder.resolve("report.html")))
        .contains("id=marker")
        .doesNotContain("<img id=marker");
  }

  @Test
  void theTraceHasSlicesInMicrosecondsAndCounters() throws IOException {
    List<JsonObject> events =
        new JsonObject(Files.readString(folder.resolve("trace.json")))
            .getJsonArray("traceEvents").stream().map(JsonObject.class::cast).toList();

    assertThat(events)
        .filteredOn(event -> event.getString("name").equals(Scenarios.HOSTILE))
        .singleElement()
        .satisfies(event -> assertThat(event.getDouble("dur")).isEqualTo(1250));
    assertThat(events)
        .filteredOn(event -> event.getString("name").equals("k"))
        .extracting(event -> event.getDouble("ts"))
        .containsExactly(0.0, 1.0, 2.0);
    // The 16 reserved units are a fifth of the chip throughout.
    assertThat(events)
        .filteredOn(
            event -> event.getString("ph").equals("C") && event.getString("name").equals("units"))
        .extracting(event -> event.getJsonObject("args").getDouble("communication", -1.0))
        .contains(0.2);
  }

  @Test
  void tablesHaveARowAnOperationAndALinkAndNoFormula() throws IOException {
    assertThat(Files.readAllLines(folder.resolve("operations.csv")))
        .hasSize(1 + 2 + 3)
        .anyMatch(line -> line.startsWith("\"a, b\",0,\"'=</script>"))
        .anyMatch(
            line ->
                line.startsWith("chain,0,k,kernel,0,0,1,0.000002,0.000003,0.000001,0.000001,1.0,"));
    // A direction carries 3 / 4 of 8 MB at 50 GB/s, in 120 us.
    assertThat(Files.readAllLines(folder.resolve("links.csv")))
        .filteredOn(line -> line.matches("\"a, b\",0,fabric,[01],communication,0\\.00012,.*"))
        .hasSize(2);
  }

  @Test
  void hdrHistogramReadsTheLog() throws IOException {
    try (var log = new HistogramLogReader(folder.resolve("latency.hlog").toFile())) {
      var interval = (Histogram) log.nextIntervalHistogram();

      assertThat(interval.getTag()).isEqualTo("a%2C+b/0/collective/communication");
      assertThat(interval.getTotalCount()).isEqualTo(1);
      assertThat(interval.getMaxValue()).isBetween(120_000_000L, 1_250_000_000L);
      assertThat(log.nextIntervalHistogram()).isNull();
    }
  }

  /** Each step is a kernel of 1 ms on the whole chip, and the first is the warm-up. */
  @Test
  void aWarmUpIsMarkedAndLeftOutOfTheLoads(@TempDir Path own) throws IOException {
    Exports.write(
        own,
        List.of(
            Scenarios.recorded(
                "steps",
                Scenarios.of(
                        "{kind: ideal}", "[{id: k, op: compute, time: 1 ms, after_previous: [k]}]")
                    .with("workload.steady_state", "true"))));

    assertThat(Files.readAllLines(own.resolve("operations.csv")))
        .filteredOn(line -> line.endsWith(",true"))
        .hasSize(1);
    assertThat(Files.readAllLines(own.resolve("links.csv")))
        .anyMatch(line -> line.startsWith("steps,0,units,0,compute,0.001,"));
    assertThat(
            new JsonObject(Files.readString(own.resolve("trace.json")))
                .getJsonArray("traceEvents").stream().map(JsonObject.class::cast))
        .filteredOn(event -> event.getString("name").equals("measured"))
        .singleElement()
        .satisfies(event -> assertThat(event.getDouble("dur")).isEqualTo(1000));
  }
}
