package io.acesim.cli;

import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.FileGuard;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.RelativePaths;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.telemetry.export.Exports;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.recording.RunControl;
import io.acesim.telemetry.server.Dashboard;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of commands that run named scenarios: threads, a dashboard, and files to share. */
final class Runs {
  static final String RESULT = "result.json";

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Also write result.json, report.html, trace.json, CSV tables and histogram logs in DIR.")
  private @Nullable Path folder;

  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Threads threads = new Threads();
  @Mixin private ServeOption serve = new ServeOption();

  @Option(
      names = "--paused",
      description = "With --serve: start paused, to step from the first operation.")
  private boolean paused;

  Threads threads() {
    return threads;
  }

  /** Sees the inputs, which the results must not replace. */
  FileGuard guard() {
    return overwriting;
  }

  /**
   * Runs them all. {@code answer} gets the results by name, prints them, and returns what goes in
   * {@code result.json}.
   */
  void run(
      Map<String, Scenario> scenarios,
      Output output,
      Function<Map<String, Result>, Supplier<Map<String, Object>>> answer) {
    if (paused && !serve.given()) {
      throw new InputException(
          "--paused needs --serve, since only the dashboard can resume a run.");
    }
    Optional<OutputFiles> files = Optional.ofNullable(folder).map(into -> claim(into, scenarios));
    // A dashboard checks each once it is on show, since that can take long.
    if (scenarios.size() > 1 && !serve.given()) {
      scenarios.values().forEach(Scenario::validate);
    }
    serve.around(
        output.err(),
        dashboard -> {
          var recordings = new ArrayList<Recording>();
          var jobs = new ArrayList<Threads.Job>();
          scenarios.forEach(
              (name, given) -> {
                Scenario scenario = threads.share(given, scenarios.size());
                if (dashboard.isEmpty() && folder == null) {
                  jobs.add(observer -> ScenarioAccess.run(scenario, observer));
                } else {
                  Recording recording = recording(name, scenario, dashboard);
                  recordings.add(recording);
                  jobs.add(progress -> recording.run(scenario, progress));
                }
              });
          Iterator<Result> ran = runJobs(jobs, output.err()).iterator();
          var results = new LinkedHashMap<String, Result>();
          scenarios.keySet().forEach(name -> results.put(name, ran.next()));
          Supplier<Map<String, Object>> data = answer.apply(results);
          if (recordings.size() > 1 && data.get().get("gains") instanceof Map<?, ?> gains) {
            for (Recording each : recordings) {
              if (gains.get(each.name()) instanceof Map<?, ?> gain) {
                each.gained(gain, each.equals(recordings.get(0)));
              }
            }
          }
          if (files.isPresent()) {
            recordings.stream()
                .flatMap(each -> each.notes().stream())
                .distinct()
                .forEach(output::note);
            save(files.get(), data.get(), recordings);
          }
        });
  }

  private OutputFiles claim(Path into, Map<String, Scenario> scenarios) {
    return OutputFiles.results(
        into,
        Stream.concat(Stream.of(RESULT), Exports.NAMES.stream()).toList(),
        overwriting.protection(() -> scenarios.values().forEach(Scenario::validate)));
  }

  private void save(OutputFiles files, Map<String, Object> data, List<Recording> recordings) {
    var contents = new LinkedHashMap<String, Content>();
    contents.put(
        RESULT,
        Content.of(Documents.json(RelativePaths.in(data, files.folder(), overwriting.inputs()))));
    contents.putAll(Exports.files(files.folder(), recordings, overwriting.inputs()));
    files.write(contents);
  }

  /** The state in which a run got stuck is worth a look, so a dashboard outlives the failure. */
  private List<Result> runJobs(List<Threads.Job> jobs, PrintWriter err) {
    try {
      return threads.runJobs(jobs, err);
    } catch (SimulationException e) {
      if (serve.given() && !(e.getCause() instanceof InterruptedException)) {
        Serving.untilInterrupted(
            "The run cannot finish; the dashboard stays up, and says why.", err);
      }
      throw e;
    }
  }

  private Recording recording(String name, Scenario scenario, Optional<Dashboard> dashboard) {
    Recording recording =
        dashboard.isPresent() ? dashboard.get().watch(name, scenario) : new Recording(name);
    if (paused) {
      recording.control(RunControl.PAUSE);
    }
    return recording;
  }
}
