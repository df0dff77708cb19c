package io.acesim.cli;

import io.acesim.core.InputException;
import io.acesim.core.Parallel;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import io.acesim.simulator.tuning.Tuned;
import io.acesim.simulator.tuning.Tuner;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** The {@code --threads} option. */
final class Threads {
  /** One simulation, which tells {@code progress} how it goes. */
  interface Job {
    Result run(RunObserver progress);
  }

  @Option(
      names = "--threads",
      paramLabel = "N",
      description =
          "Threads to simulate on (default: one for each core). Scenarios run side by side, and so do the ranks of an unfolded cycle run. Results do not depend on it.")
  private int count = Runtime.getRuntime().availableProcessors();

  int count() {
    if (count < 1 || count > 4096) {
      throw new InputException("--threads: must be from 1 to 4096, found " + count + ".");
    }
    return count;
  }

  /** Gives a scenario its share of the threads, as one of so many that run side by side. */
  Scenario share(Scenario scenario, int scenarios) {
    return scenario.onThreads(Math.max(1, count() / scenarios));
  }

  /** Checks every scenario, then runs them all. The results are in the same order. */
  List<Result> run(List<Scenario> scenarios, PrintWriter err) {
    if (scenarios.size() > 1) {
      scenarios.forEach(Scenario::validate);
    }
    return runJobs(
        scenarios.stream()
            .<Job>map(
                scenario ->
                    observer -> ScenarioAccess.run(share(scenario, scenarios.size()), observer))
            .toList(),
        err);
  }

  /** Gives each its best software. The answers are in the same order. */
  List<Tuned> tune(List<Tuned> asGiven, PrintWriter err) {
    List<Tuner> tuners =
        asGiven.stream()
            .map(each -> new Tuner(share(each.scenario(), asGiven.size()), each.result()))
            .toList();
    var progress =
        new Progress(
            "tuning", err, () -> tuners.stream().mapToDouble(Tuner::shareDone).average().orElse(1));
    try (progress) {
      return Parallel.map(tuners, count(), "result", Tuner::tune);
    }
  }

  List<Result> runJobs(List<Job> jobs, PrintWriter err) {
    int threads = count();
    List<RunProgress> watchers = jobs.stream().map(unused -> new RunProgress(err)).toList();
    var progress =
        new Progress(
            "simulating",
            err,
            () -> watchers.stream().mapToDouble(RunProgress::shareDone).average().orElse(1));
    try (progress) {
      return Parallel.map(
          IntStream.range(0, jobs.size()).boxed().toList(),
          threads,
          "result",
          job -> jobs.get(job).run(watchers.get(job)));
    }
  }
}
