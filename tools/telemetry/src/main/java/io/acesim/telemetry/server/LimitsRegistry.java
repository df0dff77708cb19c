package io.acesim.telemetry.server;

import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Doublings;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What doubling each resource buys, for the runs that a viewer has asked about. */
final class LimitsRegistry {
  private static final class Job {
    volatile @Nullable Doublings doublings;
    volatile Map<String, Object> answer = Map.of();
    @Nullable Thread thread;
  }

  private final Map<Integer, Job> jobsByRun = new LinkedHashMap<>();
  private final RunRegistry registry;
  private final RunLauncher launcher;
  private final FileAllowlist allowlist;

  LimitsRegistry(RunRegistry registry, RunLauncher launcher, FileAllowlist allowlist) {
    this.registry = registry;
    this.launcher = launcher;
    this.allowlist = allowlist;
  }

  /** Asking again changes nothing, unless the last attempt failed. */
  synchronized Map<String, Object> start(int id) {
    ShownRun run = registry.get(id);
    forgetRemovedRuns();
    Job earlier = jobsByRun.get(id);
    if (earlier == null || earlier.answer.containsKey("message")) {
      var job = new Job();
      job.thread = launcher.inBackground(() -> job.answer = answer(job, run::scenario));
      jobsByRun.put(id, job);
    }
    return find(id).orElseThrow();
  }

  /** Empty unless it has been started. */
  synchronized Optional<Map<String, Object>> find(int id) {
    return Optional.ofNullable(jobsByRun.get(id)).map(LimitsRegistry::status);
  }

  /** Stops their work too. */
  synchronized void forgetRemovedRuns() {
    Map<Integer, ShownRun> shown = registry.all();
    jobsByRun.forEach(
        (id, job) -> {
          if (!shown.containsKey(id)) {
            stop(job);
          }
        });
    jobsByRun.keySet().retainAll(shown.keySet());
  }

  synchronized void stopAll() {
    jobsByRun.values().forEach(LimitsRegistry::stop);
  }

  private static void stop(Job job) {
    Optional.ofNullable(job.thread).ifPresent(Thread::interrupt);
  }

  private static Map<String, Object> status(Job job) {
    Doublings doublings = job.doublings;
    return job.answer.isEmpty()
        ? Documents.map(
            "state", "running", "progress", doublings == null ? 0 : doublings.shareDone())
        : job.answer;
  }

  /** The run as given is repeated, since its files or acesim may have changed since. */
  private Map<String, Object> answer(Job job, Supplier<Scenario> source) {
    try {
      Scenario scenario = ScenarioAccess.guarded(source.get(), allowlist);
      Result asGiven = scenario.run();
      var doublings = new Doublings(scenario, asGiven);
      job.doublings = doublings;
      Map<String, Object> answer = Documents.map("state", "done", "step_s", asGiven.seconds());
      answer.putAll(
          Doublings.toData(doublings.ranked(1).stream().map(this::withoutFolders).toList()));
      return answer;
    } catch (InputException | SimulationException | HttpError | OutOfMemoryError e) {
      return Documents.map(
          "state", "failed", "message", allowlist.relativeIn(String.valueOf(e.getMessage())));
    }
  }

  private Doublings.Doubled withoutFolders(Doublings.Doubled each) {
    return new Doublings.Doubled(
        each.resource(),
        each.settings(),
        each.seconds(),
        each.speedUp(),
        each.refusal().map(allowlist::relativeIn));
  }
}
