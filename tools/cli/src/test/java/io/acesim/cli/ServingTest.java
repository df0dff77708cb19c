package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServingTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void aRunPrintsItsResultAndServesUntilInterrupted() throws InterruptedException {
    var status = new CompletableFuture<Integer>();
    var command =
        new Thread(() -> status.complete(execute("run", "ace-resnet50", "--serve", "0", "--json")));
    command.start();
    while (command.isAlive() && !err.toString().contains("Ctrl-C")) {
      command.join(20);
    }

    assertThat(err.toString())
        .containsPattern("Dashboard: http://127\\.0\\.0\\.1:[1-9]\\d*/\\?token=[\\w.~-]{16,}");
    assertThat(out.toString()).contains("\"time_s\"");
    assertThat(status).isNotDone();
    command.interrupt();
    assertThat(status.join()).isZero();
  }

  @Test
  void aRunThatCannotFinishStaysOnShowAndThenFails() throws InterruptedException {
    String endless =
        "workload={ops: [{id: all, op: loop, count: 100, ops: [{id: k, op: compute, time: 80000 s}]}]}";
    var status = new CompletableFuture<Integer>();
    var command =
        new Thread(
            () ->
                status.complete(execute("run", "ace-resnet50", "--serve", "0", "--set", endless)));
    command.start();
    while (command.isAlive() && !err.toString().contains("Ctrl-C")) {
      command.join(20);
    }

    assertThat(status).as(err.toString()).isNotDone();
    command.interrupt();
    assertThat(status.join()).isEqualTo(3);
    assertThat(err.toString()).contains("26 days");
  }

  @Test
  void aPortInUseIsWrongInput() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(execute("run", "ace-resnet50", "--serve", "" + taken.getLocalPort())).isEqualTo(2);
      assertThat(err.toString()).contains("port " + taken.getLocalPort()).doesNotContain("\tat ");
    }
  }

  @Test
  void aRunThatNothingCouldResumeIsRefused() {
    assertThat(execute("run", "ace-resnet50", "--paused")).isEqualTo(2);
    assertThat(err.toString()).contains("--paused needs --serve");
  }

  @Test
  void writingFilesLoadsNothingOfTheServer(@TempDir Path folder)
      throws IOException, InterruptedException {
    String loaded = inOwnJvm("-verbose:class", "run", "ace-resnet50", "--out", folder.toString());

    assertThat(loaded.lines())
        .anyMatch(line -> line.contains(" io.acesim.telemetry."))
        .noneMatch(line -> line.matches(".* io\\.(vertx|netty|prometheus)\\..*"));
    assertThat(folder.toFile().list()).contains("result.json", "report.html", "trace.json");
  }

  @Test
  void exportsLargerThanTheHeapAreWritten(@TempDir Path folder)
      throws IOException, InterruptedException {
    String loop =
        "workload={ops: [{id: all, op: loop, count: 10000, ops: [{id: %s, op: compute, time: 1 us}]}]}"
            .formatted("k".repeat(4000));

    inOwnJvm("-Xmx32m", "run", "ace-resnet50", "--set", loop, "--out", folder.toString());

    assertThat(List.of("telemetry.json", "report.html", "trace.json", "operations.csv"))
        .allSatisfy(
            name -> assertThat(Files.size(folder.resolve(name))).isGreaterThan(10_000L * 4000));
  }

  /** What a command that succeeds prints. */
  private static String inOwnJvm(String option, String... args)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var command =
        new ArrayList<>(
            List.of(
                java, option, "-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(args));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(printed).isZero();
    return printed;
  }

  private int execute(String... args) {
    return Main.execute(new PrintWriter(out, true), new PrintWriter(err, true), args);
  }
}
