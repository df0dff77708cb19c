package io.acesim.cli;

import static java.util.Objects.requireNonNull;

import io.acesim.report.TextTable;
import io.acesim.telemetry.server.Dashboard;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Open saved results in the dashboard, and start new runs from it.",
    footer = {"", "Example: acesim serve results --port 8080"})
final class ServeCommand implements Runnable {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description =
          "Where results and scenarios are (default: the working folder). No hidden file, and none outside it, is read.")
  private Path folder = Path.of(".");

  @Option(
      names = {"--port", "--serve"},
      paramLabel = "PORT",
      description = "0 for any that is free (default: 8080).")
  private int port = 8080;

  @Mixin private Serving serving = new Serving();
  @Spec private @Nullable CommandSpec command;

  @Override
  public void run() {
    PrintWriter err = requireNonNull(command).commandLine().getErr();
    Dashboard dashboard = serving.start(port, Optional.of(folder), err);
    try (dashboard) {
      Serving.untilInterrupted("Serving " + TextTable.printable(folder.toString()) + ".", err);
    }
  }
}
