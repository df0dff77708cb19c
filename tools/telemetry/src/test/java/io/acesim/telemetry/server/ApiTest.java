package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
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
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiTest {
  @TempDir Path folder;
  private Dashboard dashboard;
  private Client client;

  @BeforeEach
  void serve() {
    dashboard = new Dashboard(ServerOptions.local(Optional.of(folder), 2), Client.PATIENT);
    client = new Client(dashboard);
  }

  @AfterEach
  void stop() {
    dashboard.close();
  }

  @Test
  void aLateViewerGetsTheWholeTimelineInPages() {
    Scenario scenario = Scenarios.chain(25_000);
    dashboard.watch("chain", scenario).run(scenario, RunObserver.NONE);

    JsonObject first = client.get("/api/runs/1/timeline").json();
    JsonObject last = client.get("/api/runs/1/timeline?generation=0&from=20000").json();

    int start = first.getJsonArray("columns").getList().indexOf("start_ps");
    assertThat(first.getInteger("total")).isEqualTo(25_000);
    assertThat(first.getJsonArray("spans").getJsonArray(0).getLong(start)).isZero();
    assertThat(last.getJsonArray("spans").getJsonArray(4999).getLong(start))
        .isEqualTo(24_999_000_000L);
    assertThat(client.get("/api/runs/1/timeline?generation=7&from=20000").json().getInteger("from"))
        .isZero();
    assertThat(client.get("/api/snapshot").json().getDouble("time_s")).isEqualTo(0.025);
  }

  @Test
  void aViewerThatNeverReadsMissesEventsWhileFortyNineKeepUp() throws IOException {
    // A long name makes each event large, so the idle viewer's buffers soon fill.
    Scenario scenario = Scenarios.chain(1000);
    Recording recording = dashboard.watch("n".repeat(30_000), scenario);
    recording.control(RunControl.PAUSE);
    CompletableFuture<Result> run = Scenarios.inBackground(recording, scenario);
    client.awaitState(1, "paused");
    var sockets = new ArrayList<Socket>();
    var readers = new ArrayList<BufferedReader>();
    for (int viewer = 0; viewer < 50; viewer++) {
      sockets.add(client.send("GET /api/events", ""));
      readers.add(
          new BufferedReader(
              new InputStreamReader(sockets.get(viewer).getInputStream(), StandardCharsets.UTF_8)));
    }

    for (int step = 1; metric("acesim_skipped_events_total") == 0; step++) {
      assertThat(step).as("events before one is skipped").isLessThan(30);
      client.post("/api/runs/1/step").json();
      String awaited = "\"operations\":" + step + ",";
      readers.stream()
          .skip(1)
          .forEach(
              reader ->
                  assertThat(reader.lines().anyMatch(line -> line.contains(awaited))).isTrue());
    }
    assertThat(metric("acesim_viewers")).isEqualTo(50);
    client.post("/api/runs/1/resume").json();
    run.join();

    assertThat(readers.get(0).lines().anyMatch(line -> line.contains("\"state\":\"done\"")))
        .as("it catches up")
        .isTrue();
    for (Socket socket : sockets) {
      socket.close();
    }
    Scenarios.await("viewers to leave", () -> metric("acesim_viewers") == 0);
  }

  @Test
  void metricsEscapeNamesAndHaveAllThatGrafanaAsksFor() {
    Scenario scenario = Scenarios.overlapped("cycle");
    Result result = dashboard.watch("a \"b\"\n", scenario).run(scenario, RunObserver.NONE);

    String text = client.get("/metrics").body();
    assertThat(metric("acesim_step_seconds{name=\"a \\\"b\\\"\\n\",run=\"1\"}"))
        .isEqualTo(result.seconds());
    assertThat(
            Pattern.compile("acesim_\\w+")
                .matcher(client.get("/grafana.json").json().encode())
                .results())
        .isNotEmpty()
        .allSatisfy(name -> assertThat(text).contains("# TYPE " + name.group() + " "));
  }

  @Test
  void everyGrafanaQueryIsOfOneProcess() {
    String queries = client.get("/grafana.json").body();

    assertThat(
            Pattern.compile("acesim_\\w+[^,]*").matcher(queries).results().map(MatchResult::group))
        .filteredOn(
            selector ->
                !selector.endsWith("{instance=\\\"$instance\\\"")
                    && !selector.endsWith("{instance=\\\"$instance\\\"}"))
        .as("all but the one that lists the processes")
        .containsExactly("acesim_simulated_seconds");
    assertThat(queries).contains("label_values(acesim_simulated_seconds, instance)");
  }

  @Test
  void aSavedResultOpensWithItsTimelineAndRunsAgainWithAChange() {
    var recording = new Recording("saved");
    Result result = recording.run(Scenarios.stretched("k"), RunObserver.NONE);
    OutputFiles.replace(folder.resolve("result.json"), result.toJson());
    Exports.write(folder, List.of(recording));

    client.post("/api/open", "path", "result.json").json();
    JsonObject again =
        client.finished("/api/runs", "run", 1, "set", Map.of("machine.endpoint.sms", "40"));

    assertThat(client.get("/api/runs/1/timeline").json().getJsonArray("spans")).hasSize(2);
    assertThat(again.getDouble("step_s")).isCloseTo(2e-3, within(1e-9));
    assertThat(client.get("/report.html").body()).contains("sms = 40");
    assertThat(client.get("/api/runs/2/trace.json").json().getJsonArray("traceEvents"))
        .isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000, 12_001})
  void aSavedTimelineComesBackRowForRow(int kernels) {
    var recording = new Recording("saved");
    OutputFiles.replace(
        folder.resolve("result.json"),
        recording.run(Scenarios.chain(kernels), RunObserver.NONE).toJson());
    Exports.write(folder, List.of(recording));
    client.post("/api/open", "path", "result.json").json();

    var startsPs = new ArrayList<Long>();
    for (int from = 0; from < kernels; from += 10_000) {
      JsonObject page = client.get("/api/runs/1/timeline?from=" + from).json();
      int start = page.getJsonArray("columns").getList().indexOf("start_ps");
      page.getJsonArray("spans").forEach(row -> startsPs.add(((JsonArray) row).getLong(start)));
    }

    assertThat(startsPs)
        .isEqualTo(LongStream.range(0, kernels).mapToObj(k -> k * 1_000_000).toList());
    assertThat(client.get("/report.html").body().split("\"k\",\"kernel\"", -1))
        .hasSize(kernels + 1);
  }

  @Test
  void aRecordingThatIsCutShortIsNamed() throws IOException {
    OutputFiles.replace(folder.resolve("result.json"), Scenarios.chain(3).run().toJson());
    Exports.write(folder, List.of(Scenarios.recorded("cut", Scenarios.chain(3))));
    String whole = Files.readString(folder.resolve(Exports.TELEMETRY));

    for (int length : List.of(0, 1, whole.length() / 2, whole.length() - 6, whole.length() - 20)) {
      Files.writeString(folder.resolve(Exports.TELEMETRY), whole.substring(0, length));
      assertThat(client.post("/api/open", "path", "result.json").body())
          .contains("\"telemetry.json: is cut short");
    }
  }

  @Test
  void theRecordingOfAnotherRunIsNotShownWithAResult() {
    Exports.write(folder, List.of(Scenarios.recorded("older", Scenarios.chain(3))));
    OutputFiles.replace(
        folder.resolve("result.json"),
        Documents.json(Map.of("variants", Map.of("newer", Scenarios.chain(4).run().toData()))));

    client.post("/api/open", "path", "result.json").json();

    assertThat(client.get("/api/runs/1").json().getJsonArray("ranks")).isEmpty();
    assertThat(client.finished("/api/runs", "run", 1).getDouble("step_s"))
        .isCloseTo(4e-6, within(1e-10));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"schema\": 2} | newer acesim",
        "{\"time_s\": 1} | not the result",
        "[1 | not a result",
        "{\"variants\": 3} | not a result"
      })
  void aFileThatIsNoResultIsRefused(String text, String cause) {
    OutputFiles.replace(folder.resolve("result.json"), text);

    Client.Reply reply = client.post("/api/open", "path", "result.json");

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.body()).contains(cause);
  }

  @Test
  void wrongRequestsSayWhatIsWrong() {
    assertThat(
            client
                .post(
                    "/api/runs",
                    "example",
                    "ace-resnet50",
                    "set",
                    Map.of("machine.endpoint.srams", "1 MiB"))
                .body())
        .contains("unknown key");
    assertThat(client.post("/api/runs").body()).contains("exactly one of");
    assertThat(client.get("/api/runs/9").status()).isEqualTo(404);
    assertThat(client.get("/api/runs/x").status()).isEqualTo(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"live", "saved"})
  void aSweepHasItsFrontAndAPointOpensItsRun(String how) throws IOException {
    Sweep sweep = SweepFixture.written(folder);
    SweepFixture.run(
        sweep, folder, how.equals("live") ? dashboard.watch(sweep) : new SweepListener() {});

    if (!how.equals("live")) {
      client.post("/api/sweeps", "path", "out/sweep.json").json();
    }

    assertThat(
            client.get("/api/sweeps/1").json().getJsonArray("rows").stream()
                .map(JsonObject.class::cast))
        .hasSize(4)
        .filteredOn(row -> row.getBoolean("front"))
        .extracting(row -> row.getJsonArray("settings").encode())
        .containsExactly("[\"16\",\"4 MiB\"]", "[\"40\",\"4 MiB\"]");
    JsonObject point = client.finished("/api/sweeps/1/points/3");
    assertThat(point.getDouble("step_s")).isCloseTo(2e-3, within(1e-9));
    assertThat(point.getJsonObject("settings").getString("machine.endpoint.staging"))
        .isEqualTo("8 MiB");
    assertThat(point.getJsonArray("notes")).isEmpty();
  }

  @Test
  void aSavedSweepOfAModelShowsWhatDoesNotFit() {
    Path file = folder.resolve("model.yaml");
    OutputFiles.replace(
        file,
        """
        scenario:
          machine: {preset: dgx-h100, ranks: 8}
          workload: {model: llama3-8b, layers: 1, global_batch: 8, seq: 512}
        vary: {machine.hbm.capacity: [1 GB, 80 GB]}
        objectives: {machine.hbm.capacity: min}
        constraints: {fits: true}
        """);
    SweepFixture.run(Sweep.load(file), folder, new SweepListener() {});
    client.post("/api/sweeps", "path", "out/sweep.json").json();

    assertThat(client.get("/api/sweeps/1").json().getJsonArray("rows").stream())
        .extracting(row -> ((JsonObject) row).getBoolean("front"))
        .containsExactly(false, true);
  }

  private double metric(String name) {
    return client
        .get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void settingUpAMachineEndsWhenItsThreadIsInterrupted() {
    Scenario scenario = Scenario.parse("workload: {ops: [{id: a, op: all-to-all, size: 1 MB}]}");

    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(scenario::validate).isInstanceOf(SimulationException.class);
    } finally {
      Thread.interrupted();
    }
  }
}
