package io.acesim.cli;

import io.acesim.sweep.LocalWorkers;
import io.acesim.sweep.Summary;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import io.acesim.sweep.SweepRun;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that take a sweep file have in common. */
final class SweepArguments {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A sweep file; docs/sweeps.md describes them.")
  private Path file = Path.of("");

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder for results.csv, report.html, sweep.json and the journal.")
  private Path folder = Path.of("");

  @Mixin private Overrides overrides = new Overrides();
  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Threads threads = new Threads();

  Sweep load() {
    return Sweep.load(new Sweep.Source(file.toString(), overrides.parsed()));
  }

  SweepRun prepare(Sweep sweep, SweepListener listener) {
    return new SweepRun(
        sweep, folder, new LocalWorkers(threads.count()), listener, overwriting.force());
  }

  /** Prints the answer, and then fails if not one point could be run. */
  static void print(Summary summary, Output output) {
    summary.findings().notes().forEach(output::note);
    output.print(summary::toData, summary::toText);
    summary.requireAnyResult();
  }
}
