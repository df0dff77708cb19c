package io.acesim.cli;

import io.acesim.telemetry.server.Dashboard;
import io.acesim.telemetry.server.ServerOptions;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say who may reach a dashboard, and its life on the command line. */
final class Serving {
  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "Serve on this address rather than 127.0.0.1.")
  private String bind = ServerOptions.LOOPBACK;

  @Option(
      names = "--token",
      paramLabel = "TEXT",
      description =
          "What every request must carry (default: a random one, printed in the address). ACESIM_TOKEN does the same, unseen by other users.")
  private @Nullable String token;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "A name that browsers may call this machine by. Repeatable.")
  private List<String> hostNames = new ArrayList<>();

  @Option(
      names = "--max-runs",
      paramLabel = "N",
      description = "How many runs started from the page may go on at once (default: 2).")
  private int maxRuns = 2;

  Dashboard start(int port, Optional<Path> folder, PrintWriter err) {
    String secret =
        Optional.ofNullable(token)
            .or(
                () ->
                    Optional.ofNullable(System.getenv("ACESIM_TOKEN"))
                        .filter(text -> !text.isEmpty()))
            .orElseGet(ServerOptions::newToken);
    var dashboard =
        new Dashboard(new ServerOptions(bind, port, secret, hostNames, folder, maxRuns));
    err.println("Dashboard: " + dashboard.address());
    return dashboard;
  }

  /** Returns at Ctrl-C, which interrupts this thread. */
  static void untilInterrupted(String message, PrintWriter err) {
    err.println(message + " Press Ctrl-C to stop.");
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      err.println("Stopped serving.");
    }
  }
}
