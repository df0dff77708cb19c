package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import io.acesim.simulator.Scenario;
import io.acesim.telemetry.Scenarios;
import io.vertx.core.json.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuardsTest {
  private static final String TOKEN = "a-token-for-this-test";
  private static final String NO_TOKEN = "Authorization: none";
  private static final String OPS = "ops: [{id: k, op: compute, time: 1 ms}]\n";

  @TempDir static Path parent;
  private static Dashboard dashboard;
  private static Client client;

  @BeforeAll
  static void serve() throws IOException {
    Path served = Files.createDirectory(parent.resolve(".served"));
    Files.writeString(parent.resolve("outside.yaml"), "private-key: private-value\n");
    Files.writeString(served.resolve("ops.yaml"), OPS);
    Files.writeString(served.resolve("machine.yaml"), "preset: ../outside.yaml\n");
    Files.createSymbolicLink(served.resolve("link.yaml"), parent.resolve("outside.yaml"));
    Files.createSymbolicLink(served.resolve("up"), parent);
    Files.writeString(served.resolve(".env"), "private-key: private-value\n");
    Files.copy(
        served.resolve(".env"), Files.createDirectory(served.resolve(".ssh")).resolve("config"));
    Files.createSymbolicLink(served.resolve("env.yaml"), served.resolve(".env"));
    Files.createSymbolicLink(served.resolve("ssh"), served.resolve(".ssh"));
    Files.createSymbolicLink(served.resolve(".ops.yaml"), served.resolve("ops.yaml"));
    dashboard = new Dashboard(ServerOptions.local(Optional.of(served), 1), Client.PATIENT);
    client = new Client(dashboard);
  }

  @AfterAll
  static void stop() {
    dashboard.close();
  }

  @ParameterizedTest
  @CsvSource({
    "Host: localhost:9, 200",
    "Host: 127.0.0.1, 200",
    "Host: [::1]:8080, 200",
    "Host: elsewhere.example, 403",
    "Host: localhost.elsewhere.example, 403",
    "Origin: http://elsewhere.example, 403",
    "Origin: http://localhost:9, 403",
    "Origin: null, 403"
  })
  void onlyItsOwnHostAndOriginAreServed(String header, int status) {
    for (String path : List.of("/", "/api/snapshot", "/metrics")) {
      assertThat(client.get(path, header).status()).isEqualTo(status);
    }
  }

  @Test
  void aPostThatAnyFormCouldMakeIsRefused() {
    assertThat(
            client
                .call(
                    "POST /api/runs", "{\"example\": \"ace-resnet50\"}", "Content-Type: text/plain")
                .status())
        .isEqualTo(415);
  }

  @Test
  void aLargeRequestIsRefusedUnread() throws IOException {
    try (Socket socket =
        client.send(
            "POST /api/runs",
            "",
            "Content-Type: application/json",
            "Content-Length: " + (Api.LONGEST_BODY_BYTES + 1))) {
      assertThat(
              new BufferedReader(
                      new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
                  .readLine())
          .contains(" 413 ");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../outside.yaml",
        "../missing.yaml",
        "link.yaml",
        "up/outside.yaml",
        "up/.served/../outside.yaml",
        "ABSOLUTE"
      })
  void noRequestReadsAFileOutsideTheFolder(String named) {
    String path = named.replace("ABSOLUTE", parent.resolve("outside.yaml").toString());

    assertThat(
            List.of(
                client.post("/api/open", "path", path),
                client.post("/api/sweeps", "path", path),
                client.post("/api/runs", "file", path),
                client.post("/api/runs", "scenario", "workload: {file: " + path + "}"),
                client.post("/api/runs", "scenario", Map.of("workload", Map.of("file", path))),
                client.post(
                    "/api/runs", "example", "ace-resnet50", "set", Map.of("machine.preset", path)),
                client.post(
                    "/api/runs",
                    "example",
                    "ace-resnet50",
                    "set",
                    Map.of("machine.preset", "machine.yaml"))))
        .allSatisfy(
            reply -> {
              assertThat(reply.status()).isEqualTo(400);
              assertThat(reply.body()).contains("outside the folder").doesNotContain("private");
            });
    assertThat(client.get("/" + path).body()).doesNotContain("private");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".env",
        "./.env",
        ".missing",
        ".ssh/config",
        "env.yaml",
        "ssh/config",
        ".ops.yaml",
        "up/.served/.env"
      })
  void noRequestReadsAHiddenFile(String path) throws IOException {
    Files.writeString(parent.resolve(".served/names.yaml"), "workload: {file: " + path + "}");

    assertThat(
            List.of(
                client.post("/api/open", "path", path),
                client.post("/api/sweeps", "path", path),
                client.post("/api/runs", "file", path),
                client.post("/api/runs", "file", "names.yaml"),
                client.post(
                    "/api/runs", "example", "ace-resnet50", "set", Map.of("machine.preset", path)),
                client.post(
                    "/api/runs",
                    "example",
                    "ace-resnet50",
                    "set",
                    Map.of("collectives.msccl", List.of(path)))))
        .allSatisfy(
            reply -> {
              assertThat(reply.status()).isEqualTo(400);
              assertThat(reply.body()).contains("is hidden").doesNotContain("private");
            });
  }

  @Test
  void noReplyHoldsAnAbsolutePath() throws IOException {
    Path sub = Files.createDirectory(parent.resolve(".served/sub"));
    Files.writeString(sub.resolve("typo.yaml"), "\nfidelty: flow\n");
    Files.writeString(sub.resolve("good.yaml"), "workload: {file: ../ops.yaml}");
    // As the first release saved it, in a folder that has gone since.
    Files.writeString(
        sub.resolve("result.json"),
        Scenario.load(sub.resolve("good.yaml"))
            .run()
            .toJson()
            .replace("ops.yaml", "gone/ops.yaml"));
    int saved =
        client
            .post("/api/open", "path", "sub/result.json")
            .json()
            .getJsonArray("ids")
            .getInteger(0);
    JsonObject ran = client.finished("/api/runs", "file", "sub/good.yaml");

    assertThat(client.post("/api/runs", "file", "sub/typo.yaml").body())
        .startsWith("{\"error\":\"sub/typo.yaml:2: ");
    assertThat(ran.getJsonObject("settings").getString("workload.file")).isEqualTo("ops.yaml");
    assertThat(
            client
                .get("/api/runs/" + saved)
                .json()
                .getJsonObject("settings")
                .getString("workload.file"))
        .isEqualTo("gone/ops.yaml");
    assertThat(
            List.of(
                client.post("/api/runs", "run", saved),
                client.post("/api/runs", "file", "missing.yaml"),
                client.post("/api/runs", "file", ""),
                client.post("/api/runs", "scenario", "workload: {file: sub}"),
                client.post("/api/open", "path", "sub"),
                client.post("/api/sweeps", "path", "sub/good.yaml"),
                client.get("/api/snapshot"),
                client.get("/report.html")))
        .allSatisfy(reply -> assertThat(reply.body()).doesNotContain(parent.toString()));
  }

  @Test
  void aCommandLinesFilesAreNamedFromTheWorkingFolder() throws IOException {
    Path graph =
        Files.writeString(Files.createDirectory(parent.resolve("graphs")).resolve("g.yaml"), OPS);
    Path file =
        Files.writeString(
            Files.createDirectory(parent.resolve("jobs")).resolve("s.yaml"),
            "machine: {endpoint: {kind: sm, sms: 60}}\nworkload: {file: ../graphs/g.yaml}");
    try (var alone = new Dashboard(ServerOptions.local(Optional.empty(), 1), Client.PATIENT)) {
      alone.run("own", Scenario.load(file));
      var viewer = new Client(alone);

      assertThat(
              viewer.get("/api/runs/1").json().getJsonObject("settings").getString("workload.file"))
          .isEqualTo(Path.of("").toAbsolutePath().relativize(graph).toString());
      assertThat(
              viewer.post("/api/runs", "run", 1, "set", Map.of("machine.compute.units", 8)).body())
          .contains("jobs/s.yaml:1")
          .doesNotContain("\"/");
    }
  }

  @Test
  void filesInsideAreReadAndLinksAreNotListed() throws IOException {
    Path own = Files.writeString(parent.resolve(".served/own.yaml"), "workload: {file: ops.yaml}");
    Files.createSymbolicLink(parent.resolve(".served/alias.yaml"), own);

    assertThat(
            client
                .finished("/api/runs", "scenario", "workload: {file: ops.yaml}")
                .getDouble("step_s"))
        .isCloseTo(1e-3, within(1e-9));
    assertThat(client.get("/api/catalog").body())
        .contains("own.yaml")
        .doesNotContain("alias.yaml", "link.yaml", "outside.yaml");
  }

  @Test
  void aCommandLinesRunMayReadItsOwnFilesAgainAndNoOthers() throws IOException {
    Path own = Files.writeString(parent.resolve("own.yaml"), OPS);
    try (var alone = new Dashboard(ServerOptions.local(Optional.empty(), 1), Client.PATIENT)) {
      alone.watch("own", Scenario.parse("workload: {file: " + own + "}"));
      var viewer = new Client(alone);

      assertThat(
              viewer
                  .finished("/api/runs", "run", 1, "set", Map.of("overlap", false))
                  .getString("name"))
          .isEqualTo("overlap = false");
      assertThat(
              viewer
                  .post(
                      "/api/runs",
                      "run",
                      1,
                      "set",
                      Map.of("workload.file", parent.resolve(".served/ops.yaml").toString()))
                  .body())
          .contains("reads only the files");
    }
  }

  @Test
  void runsAtOnceAreCappedAndStoppingOneMakesRoom() {
    String scenario = Scenarios.yaml("{kind: ideal}", "[{id: k, op: compute, time: 1 ms}]");
    int held =
        client.post("/api/runs", "scenario", scenario, "paused", true).json().getInteger("id");

    assertThat(client.post("/api/runs", "scenario", scenario).status()).isEqualTo(429);
    client.call("DELETE /api/runs/" + held, "").json();
    Scenarios.await("room", () -> client.post("/api/runs", "scenario", "typo: 1").status() == 400);
    assertThat(client.finished("/api/runs", "scenario", scenario).getDouble("step_s")).isPositive();
  }

  @Test
  void aTokenIsTakenAsAHeaderOrTradedForACookie() {
    var options =
        new ServerOptions(
            ServerOptions.LOOPBACK, 0, TOKEN, List.of("Lab.example"), Optional.empty(), 1);
    try (var guarded = new Dashboard(options)) {
      var viewer = new Client(guarded);
      String cookie = "acesim-" + guarded.port() + "=";

      for (String path : List.of("/", "/metrics", "/api/events", "/?token=wrong")) {
        assertThat(
                viewer
                    .get(path, "Authorization: Bearer wrong", "Cookie: " + cookie + "wrong")
                    .status())
            .isEqualTo(401);
      }
      assertThat(
              viewer
                  .get("/metrics", "Authorization: Bearer " + TOKEN, "Host: lab.example")
                  .status())
          .isEqualTo(200);
      assertThat(viewer.get("/?token=" + TOKEN, NO_TOKEN).head())
          .containsIgnoringCase(cookie + TOKEN)
          .containsIgnoringCase("HttpOnly");
      assertThat(viewer.get("/api/snapshot", NO_TOKEN, "Cookie: " + cookie + TOKEN).status())
          .isEqualTo(200);
    }
  }

  @Test
  void everyServerHasAGoodTokenOfItsOwn() {
    for (String path : List.of("/", "/api/catalog", "/metrics", "/grafana.json", "/report.html")) {
      assertThat(client.get(path, NO_TOKEN).status()).isEqualTo(401);
    }
    assertThat(dashboard.address()).endsWith("/?token=" + dashboard.token());
    assertThat(ServerOptions.local(Optional.empty(), 1).token()).isNotEqualTo(dashboard.token());
    assertThatThrownBy(
            () ->
                new ServerOptions(
                    ServerOptions.LOOPBACK, 0, "short", List.of(), Optional.empty(), 1))
        .hasMessageContaining("16 to 256");
  }

  @Test
  void aPortInUseIsNamed() {
    var options =
        new ServerOptions(
            ServerOptions.LOOPBACK, dashboard.port(), TOKEN, List.of(), Optional.empty(), 1);

    assertThatThrownBy(() -> new Dashboard(options).close())
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("port " + dashboard.port(), "Choose another");
  }
}
