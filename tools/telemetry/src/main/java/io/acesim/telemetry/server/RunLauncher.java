package io.acesim.telemetry.server;

import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import io.acesim.telemetry.recording.Control;
import io.acesim.telemetry.recording.Recording;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Starts the runs that viewers ask for, each on its own thread and under the allowlist. */
final class RunLauncher {
  private static final List<String> BASES = List.of("run", "example", "file", "scenario");
  private static final int LONGEST_NAME = 120;

  private record Named(String name, Scenario scenario) {}

  private final RunRegistry registry;
  private final FileAllowlist allowlist;
  private final int maxRuns;
  private final Semaphore places;

  RunLauncher(RunRegistry registry, FileAllowlist allowlist, int maxRuns) {
    this.registry = registry;
    this.allowlist = allowlist;
    this.maxRuns = maxRuns;
    places = new Semaphore(maxRuns);
  }

  /** Returns the new run's number once its scenario has been found sound. */
  int submit(Field request) {
    request.allowOnly(Stream.concat(BASES.stream(), Stream.of("set", "name", "paused")).toList());
    boolean paused = request.find("paused").map(Field::bool).orElse(false);
    return start(() -> allowlist.inside(() -> changed(base(request), request)), paused);
  }

  /** Runs a scenario that the server already has. */
  int start(String name, Supplier<Scenario> scenario) {
    return start(() -> new Named(allowlist.relativeIn(name), scenario.get()), false);
  }

  private int start(Supplier<Named> source, boolean paused) {
    if (!places.tryAcquire()) {
      throw new HttpError(
          HttpError.TOO_MANY,
          "No more than %s may run at once. Wait, stop one, or raise --max-runs."
              .formatted(maxRuns));
    }
    boolean started = false;
    try {
      Named named = source.get();
      LiveRun run = allowlist.inside(() -> checked(named));
      if (paused) {
        run.recording.control(Control.PAUSE);
      }
      var thread = new Thread(() -> simulate(run), "acesim-run");
      thread.setDaemon(true);
      run.startOn(thread);
      started = true;
      return registry.add(run);
    } finally {
      if (!started) {
        places.release();
      }
    }
  }

  private LiveRun checked(Named named) {
    named.scenario().validate();
    String name = named.name();
    var recording =
        new Recording(name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + "…" : name);
    recording.describe(named.scenario());
    return new LiveRun(recording, named.scenario(), allowlist);
  }

  private void simulate(LiveRun run) {
    // The place is free before the run shows as done, so whoever waits for that finds it so.
    var leaving =
        new RunObserver() {
          boolean left;

          @Override
          public void ended(long nowPs) {
            if (!left) {
              left = true;
              places.release();
            }
          }
        };
    try {
      allowlist.inside(() -> run.recording.run(run.scenario(), leaving));
    } catch (InputException | SimulationException | OutOfMemoryError e) {
      // The recording has the message, for the page.
    } finally {
      leaving.ended(0);
    }
  }

  private Named base(Field request) {
    List<String> given = BASES.stream().filter(key -> request.find(key).isPresent()).toList();
    if (given.size() != 1) {
      throw request.error("give exactly one of " + String.join(", ", BASES) + ".");
    }
    Field value = request.get(given.get(0));
    return switch (given.get(0)) {
      case "run" -> {
        ShownRun run = registry.get(value.integer(1, Integer.MAX_VALUE));
        yield new Named(String.valueOf(run.summary().get("name")), run.scenario());
      }
      case "example" ->
          new Named(value.text(), parsed(Catalog.exampleText(value.text()), value.text()));
      case "file" -> new Named(allowlist.relativeIn(value.text()), Scenario.load(value.file()));
      default ->
          new Named(
              "scenario",
              value.node() instanceof Node.Mapping keys
                  ? ScenarioAccess.of(keys)
                  : parsed(value.text(), "scenario"));
    };
  }

  private Scenario parsed(String yaml, String source) {
    return ScenarioAccess.of(YamlReader.parse(yaml, allowlist.origin(source)));
  }

  /** Unless it is given a name, a changed run is called by its changes. */
  private Named changed(Named base, Field request) {
    Scenario scenario = base.scenario();
    var changes = new StringJoiner(", ").setEmptyValue(base.name());
    for (Map.Entry<String, Field> change :
        request.find("set").map(Field::entries).orElse(Map.of()).entrySet()) {
      String key = change.getKey();
      Node value = change.getValue().node();
      if (value instanceof Node.Scalar text) {
        value = YamlReader.parseValue(text.text(), allowlist.origin("set " + key));
      }
      scenario = ScenarioAccess.with(scenario, key, value);
      changes.add(
          key.substring(key.lastIndexOf('.') + 1) + " = " + Documents.yamlLine(value.plain()));
    }
    return new Named(
        request.find("name").map(Field::text).orElse(allowlist.relativeIn(changes.toString())),
        scenario);
  }
}
