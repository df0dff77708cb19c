package io.acesim.telemetry.server;

import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.recording.RunControl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Starts the runs that viewers ask for, each on its own thread and under the allowlist. */
final class RunLauncher {
  private static final List<String> BASES = List.of("run", "example", "file", "scenario");
  private static final int LONGEST_NAME = 120;

  /** {@code base} is the run on show that it changes, if there is one. */
  private record Named(String name, Scenario scenario, Optional<ShownRun> base) {
    Named(String name, Scenario scenario) {
      this(name, scenario, Optional.empty());
    }
  }

  private final RunRegistry registry;
  private final FileAllowlist allowlist;
  private final int maxRuns;
  private final Duration setUpWait;
  private final Semaphore places;

  RunLauncher(RunRegistry registry, FileAllowlist allowlist, int maxRuns, Duration setUpWait) {
    this.setUpWait = setUpWait;
    this.registry = registry;
    this.allowlist = allowlist;
    this.maxRuns = maxRuns;
    places = new Semaphore(maxRuns);
  }

  /** Returns the new run's number. */
  int submit(Field request) {
    request.allowOnly(Stream.concat(BASES.stream(), Stream.of("set", "name", "paused")).toList());
    Named named = changed(base(request), request);
    Recording recording = recording(named.name());
    if (request.find("paused").map(Field::bool).orElse(false)) {
      recording.control(RunControl.PAUSE);
    }
    String changes =
        request.find("set").map(set -> Documents.jsonLine(set.node().plain())).orElse("");
    return start(
        recording,
        named.base().map(ShownRun::comparison).orElse(Comparison.SINGLE_RUNS),
        named::scenario,
        file ->
            named
                .base()
                .filter(unused -> !changes.contains(String.valueOf(file.getFileName())))
                .ifPresent(base -> requireUnchanged(file, base, recording)));
  }

  /** Runs a scenario that the server already has, and that took {@code seconds} before. */
  int repeat(String name, Comparison comparison, Supplier<Scenario> scenario, double seconds) {
    Recording recording = recording(allowlist.relativeIn(name));
    recording.expect(seconds);
    return start(recording, comparison, scenario, file -> {});
  }

  private static Recording recording(String name) {
    return new Recording(
        name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + "…" : name);
  }

  /** A changed run must differ from its base by its changes alone. */
  private void requireUnchanged(Path file, ShownRun base, Recording recording) {
    var editedAt = Instant.ofEpochMilli(file.toFile().lastModified());
    if (!Files.isRegularFile(file) || editedAt.isAfter(Instant.now())) {
      return;
    }
    if (editedAt.isAfter(base.since())) {
      throw new InputException(
          allowlist.relative(file)
              + " has changed since the run on show. Run the scenario afresh, and change that run.");
    } else if (editedAt.isAfter(base.ranAt())) {
      recording.caution(
          allowlist.relative(file)
              + " is newer than the saved result, so this run may differ from that by more than its changes.");
    }
  }

  /**
   * A scenario that is soon found wrong is refused. One that takes longer is listed, and may fail
   * later.
   */
  private int start(
      Recording recording, Comparison comparison, Supplier<Scenario> source, FileGuard guard) {
    takePlace();
    var run = new LiveRun(recording, comparison, allowlist);
    var place = new Place();
    var thread = new Thread(() -> simulate(run, source, guard, place), "acesim-run");
    thread.setDaemon(true);
    run.stoppedBy(
        () -> {
          thread.interrupt();
          place.leave();
        });
    thread.start();
    Optional<InputException> refusal =
        place
            .setUp
            .completeOnTimeout(Optional.empty(), setUpWait.toMillis(), TimeUnit.MILLISECONDS)
            .join();
    if (refusal.isPresent()) {
      throw refusal.get();
    }
    return registry.add(run);
  }

  /** Starts other work that simulates, which counts as a run. */
  Thread inBackground(Runnable work) {
    takePlace();
    var thread =
        new Thread(
            () -> {
              try {
                work.run();
              } finally {
                places.release();
              }
            },
            "acesim-run");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private void takePlace() {
    if (!places.tryAcquire()) {
      throw new HttpError(
          HttpError.TOO_MANY,
          "No more than %s may run at once. Wait, stop one, or raise --max-runs."
              .formatted(maxRuns));
    }
  }

  private void simulate(LiveRun run, Supplier<Scenario> source, FileGuard guard, Place place) {
    Optional<InputException> refusal = Optional.empty();
    try {
      run.recording.run(
          () -> {
            Scenario scenario = source.get();
            run.scenario = scenario;
            return ScenarioAccess.guarded(scenario, allowlist.and(guard));
          },
          place);
    } catch (InputException e) {
      refusal = Optional.of(e);
    } catch (SimulationException | OutOfMemoryError e) {
      // The recording has the message, for the page.
    } finally {
      place.leave();
      place.setUp.complete(refusal);
    }
  }

  /** One of the runs that may go on at once. */
  private final class Place implements RunObserver {
    final CompletableFuture<Optional<InputException>> setUp = new CompletableFuture<>();
    private final AtomicBoolean left = new AtomicBoolean();

    @Override
    public void started(View run) {
      setUp.complete(Optional.empty());
    }

    /** The place is free before the run shows as done, so whoever waits for that finds it so. */
    @Override
    public void ended(long nowPs) {
      leave();
    }

    void leave() {
      if (!left.getAndSet(true)) {
        places.release();
      }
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
        yield new Named(
            String.valueOf(run.summary().get("name")),
            ScenarioAccess.guarded(run.scenario(), allowlist),
            Optional.of(run));
      }
      case "example" ->
          new Named(value.text(), parsed(Catalog.exampleText(value.text()), value.text()));
      case "file" ->
          new Named(allowlist.relativeIn(value.text()), ScenarioAccess.of(value.document()));
      default ->
          new Named(
              "scenario",
              value.node() instanceof Node.Mapping
                  ? ScenarioAccess.of(value)
                  : parsed(value.text(), "scenario"));
    };
  }

  private Scenario parsed(String yaml, String source) {
    return ScenarioAccess.of(YamlReader.parse(yaml, allowlist.origin(source)), allowlist);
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
      changes.add(key.strip() + " = " + Documents.yamlLine(value.plain()));
    }
    return new Named(
        request.find("name").map(Field::text).orElse(allowlist.relativeIn(changes.toString())),
        scenario,
        base.base());
  }
}
