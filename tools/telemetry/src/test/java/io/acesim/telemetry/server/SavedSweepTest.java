package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.output.OutputFiles;
import io.acesim.core.plugin.Stage;
import io.acesim.sweep.Row;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import io.acesim.telemetry.Scenarios;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sweep's folder opens alone, and its points run as they were recorded. */
class SavedSweepTest {
  private static final String SCENARIO =
      """
      workload: {ops: [{id: sum, op: all-reduce, size: 4 MiB}]}
      compare: {slow: {machine.endpoint.fsms: 4}, quick: {machine.endpoint.sram: 8 MiB}}
      """;

  @TempDir Path folder;
  private Dashboard dashboard;
  private Client client;

  @AfterEach
  void stop() {
    dashboard.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "vary: {machine.fabric.dimensions.1.bandwidth: [25 GB/s, 400 Gb/s]}\nconstraints: {machine.fabric.dimensions.1.bandwidth: {max: 30 GB/s}}",
        "vary:\n  machine.fabric.dimensions.1.bandwidth, machine.fabric.dimensions.2.bandwidth: [10 GB/s, 50 GB/s]",
        "vary: {engine: {1 MiB: {machine.endpoint.sram: 1 MiB}, '=few': {machine.endpoint.fsms: 4}}}",
        "vary: {machine.endpoint.fsms: {from: 4, to: 64}, machine.fabric.dimensions.0.latency: {from: 1 ns, to: 1 us}}\nsample: {points: 3}\nseed: 7",
        "vary: {machine.endpoint.fsms: [4, 8, 16]}\nexclude: [{machine.endpoint.fsms: 8}]",
        "vary: {machine: [{preset: dgx-h100, ranks: 8}, {ranks: 8}]}",
        "variants: all\nvary: {collectives.chunk: [32 KiB, 64 KiB]}",
        "variants: {'1': {machine.endpoint.kind: sm}, '-b': {machine.endpoint.fsms: 8}}",
        "variants: {ideal: {machine.endpoint.kind: ideal}, ace: {}}\nseek: {least: machine.endpoint.sram, among: {from: 1 MiB, to: 8 MiB, times: 2}, until: {speedup: {min: 0.3}}}",
        "variants: [slow, quick]\nsensitivity: {machine.fabric.dimensions.1.bandwidth: [10 GB/s], collectives.order: [fifo], machine.fabric.dimensions.0.latency: [1.5 us]}",
        "sensitivity: {all: 25%}",
        "scenario: {workload: {model: transformer, layers: 2, hidden: 512, heads: 4, seq: 64, batch: 2}, machine: {preset: dgx-h100}, plan: {simulations: 2, hold: [recompute, cp]}}\nvary: {machine.ranks: [2]}\nbest_layout: true",
        "scenario: s.yaml\nvary: {machine.endpoint.fsms: [4, 16]}\nsize: {within: 5%}",
        "scenario: ace-dlrm\nvariants: [sm, ace]\nplots: [{bars: breakdown, x: variant}]",
        "scenario: {workload: {ops: [{id: sum, op: all-reduce, size: 64 KiB}]}}\nvary: {machine.endpoint.alus: [1, 4]}\nobjectives: {time_s: min}\nrefine: cycle",
      })
  void everyPointRunsAsRecordedOnceTheFolderHasMovedAndItsSourcesAreGone(String body)
      throws IOException {
    List<Row> rows = ran(SCENARIO, body);
    Files.delete(folder.resolve("sweep.yaml"));
    Files.writeString(folder.resolve("s.yaml"), SCENARIO.replace("4 MiB", "9 MiB"));
    serve(
        Files.move(
            folder.resolve("out"), Files.createDirectory(folder.resolve("far")).resolve("moved")),
        "sweep.json");

    List<JsonObject> shown = shownRows();
    assertThat(shown).hasSameSizeAs(rows);
    for (Row row : rows) {
      JsonObject run = client.finished("/api/sweeps/1/points/" + row.point());
      assertThat(run.getDouble("step_s")).as("%s", row.settings()).isEqualTo(row.number(Row.TIME));
      if (body.startsWith("vary")) {
        assertThat(shown.get(row.point()).getJsonArray("settings"))
            .containsAll(row.settings().values());
      }
    }
  }

  @Test
  void aPointWhoseWorkloadFileHasChangedIsRefusedByName() throws IOException {
    Path graph =
        Files.writeString(folder.resolve("g.yaml"), "ops: [{id: k, op: compute, time: 1 ms}]");
    ran("workload: {file: g.yaml}", "vary: {machine.slowdown: [1, 2]}");
    serve(folder, "out/sweep.json");
    assertThat(client.finished("/api/sweeps/1/points/0").getDouble("step_s")).isEqualTo(1e-3);

    Files.writeString(graph, "ops: [{id: k, op: compute, time: 10 ms}]");

    assertThat(client.post("/api/sweeps/1/points/1").body()).contains("needs g.yaml as it was");
  }

  @Test
  void aMachineFileIsNotNeededAgain() throws IOException {
    Files.writeString(folder.resolve("chip.yaml"), "endpoint: {fsms: 4}");
    List<Row> rows =
        ran(
            SCENARIO + "machine: {preset: chip.yaml}",
            "vary: {machine.endpoint.sram: [1 MiB, 2 MiB]}");
    serve(folder.resolve("out"), "sweep.json");

    assertThat(client.finished("/api/sweeps/1/points/1").getDouble("step_s"))
        .isEqualTo(rows.get(1).number(Row.TIME));
  }

  @Test
  void aFolderOfTheFirstReleaseOpensAlone() throws IOException {
    for (String name : List.of("sweep.json", "results.csv")) {
      try (InputStream in = getClass().getResourceAsStream("released-sweep/" + name)) {
        Files.copy(in, folder.resolve(name));
      }
    }
    serve(folder, "sweep.json");

    assertThat(shownRows().get(3).getJsonArray("settings")).containsExactly("8 MiB", "50 GB/s");
    JsonObject settings = client.finished("/api/sweeps/1/points/3").getJsonObject("settings");
    assertThat(settings.getString("machine.endpoint.sram")).isEqualTo("8 MiB");
    assertThat(settings.getString("machine.fabric.dimensions.1.bandwidth")).isEqualTo("50 GB/s");
  }

  @Test
  void onlyWhatOpensIsOffered() throws IOException {
    ran(SCENARIO, "variants: all");
    Files.writeString(folder.resolve("chip.yaml"), "endpoint: {fsms: 4}");
    Files.writeString(
        folder.resolve("result.json"), "{\"schema\": 1, \"rows\": [{\"variants\": 1}]}");
    OutputFiles.replace(
        Files.createDirectory(folder.resolve("run")).resolve("result.json"),
        Scenarios.chain(1).run().toJson());
    serve(folder, "out/sweep.json");

    assertThat(client.get("/api/catalog").json().getJsonArray("files"))
        .extracting(entry -> ((JsonObject) entry).getString("path"))
        .containsExactlyInAnyOrder("s.yaml", "out/sweep.json", "run/result.json");
  }

  private List<Row> ran(String scenario, String body) throws IOException {
    Files.writeString(folder.resolve("s.yaml"), scenario);
    Path file =
        Files.writeString(
            folder.resolve("sweep.yaml"),
            (body.startsWith("scenario") ? "" : "scenario: s.yaml\n") + body);
    var rows = new ArrayList<Row>();
    SweepFixture.run(
        Sweep.load(file),
        folder,
        new SweepListener() {
          @Override
          public void finished(Stage stage, Row row) {
            if (stage != Stage.REFINING) {
              rows.add(row);
            }
          }
        });
    rows.sort(Comparator.comparingInt(Row::point));
    return rows;
  }

  private void serve(Path served, String record) {
    dashboard = new Dashboard(ServerOptions.local(Optional.of(served), 1), Client.PATIENT);
    client = new Client(dashboard);
    client.post("/api/sweeps", "path", record).json();
  }

  private List<JsonObject> shownRows() {
    return client.get("/api/sweeps/1").json().getJsonArray("rows").stream()
        .map(JsonObject.class::cast)
        .toList();
  }
}
