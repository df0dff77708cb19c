package io.acesim.telemetry.recording;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Bottleneck;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.Subject;
import io.acesim.simulator.run.RunObserver;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run, watched. A background thread takes what the simulation sends; any thread may ask for
 * what is known, and none of them can hold the simulation up.
 *
 * <pre>{@code
 * var recording = new Recording("baseline");
 * Result result = recording.run(scenario, RunObserver.NONE);
 * }</pre>
 */
public final class Recording {
  /** The version of every document that describes a recording. */
  public static final int SCHEMA = 1;

  private static final long DRAIN_MILLIS = 25;
  private static final int DRAINS_BETWEEN_LOOKS = 8;

  private final String name;
  private final History history = new History();

  /** Dropped at the end, with its buffers. */
  private volatile @Nullable RunSampler sampler = new RunSampler();

  private volatile Status status =
      new Status(
          Status.State.WAITING,
          0,
          ProgressSample.START,
          0,
          OptionalDouble.empty(),
          history.breakdown(),
          "");
  private Map<String, String> settings = Map.of();
  private volatile String subject = "";
  private final Set<String> caveats = new LinkedHashSet<>();
  private @Nullable Result result;
  private Map<String, Object> gain = Map.of();
  private int drains;
  private double expectedSeconds = Double.NaN;

  public Recording(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  public Status status() {
    return status;
  }

  /** Says what is about to run, so that viewers know before the result does. */
  public void describe(Scenario scenario) {
    // Resolving may take seconds, and viewers wait for the lock.
    subject = Subject.of(scenario).text();
    Map<String, String> resolved = FlatSettings.of(scenario.resolved());
    synchronized (this) {
      settings = resolved;
      publish(status.state(), status.stepSeconds(), status.breakdown(), status.message());
    }
  }

  /** Adds something that undermines the run's figures. */
  public synchronized void caution(String caveat) {
    caveats.add(caveat);
  }

  /**
   * Says what this took when it ran before, so that a note can tell if it has not been repeated.
   */
  public synchronized void expect(double seconds) {
    expectedSeconds = seconds;
  }

  /**
   * Its entry in a comparison's {@code gains}, and whether it is the variant that they are over.
   */
  public synchronized void gained(Map<?, ?> figures, boolean first) {
    gain = Documents.map("first", first);
    figures.forEach((key, value) -> gain.put(String.valueOf(key), value));
    publish(status.state(), status.stepSeconds(), status.breakdown(), status.message());
  }

  /** Has no effect on a run that has ended. */
  public void control(RunControl control) {
    RunSampler live = sampler;
    if (live != null) {
      live.control(control);
    }
  }

  /** Runs the scenario on this thread, once, while {@code other} watches too. */
  public Result run(Scenario scenario, RunObserver other) {
    return record(
        observer -> {
          subject = Subject.of(scenario).text();
          return ScenarioAccess.run(scenario, RunObserver.both(observer, other));
        });
  }

  /** The same where making the scenario may take long, or fail. */
  public Result run(Supplier<Scenario> source, RunObserver other) {
    return record(
        observer -> {
          Scenario scenario = source.get();
          describe(scenario);
          return ScenarioAccess.run(scenario, RunObserver.both(observer, other));
        });
  }

  /** Looks at the history, which holds still meanwhile. Keep nothing of a run still going. */
  public synchronized <T> T read(Function<History, T> reader) {
    return reader.apply(history);
  }

  /** Everything but the timeline. */
  public synchronized Map<String, Object> toData() {
    Map<String, Object> data = Documents.map("name", name);
    data.putAll(status.toData());
    data.put("subject", subject);
    data.put("settings", settings);
    data.put("warming_up", history.warmingUp());
    data.put("measured_from_ps", history.windowStartPs());
    data.put("notes", notes());
    if (!gain.isEmpty()) {
      data.put("gain", gain);
    }
    data.put("span_columns", Span.COLUMNS);
    data.put("ranks", history.ranks().stream().map(rank -> rank.toData(history.window())).toList());
    if (result != null) {
      Map<String, Object> figures = result.toData();
      figures.remove("scenario");
      data.put("result", figures);
      data.put("step_ps", List.of(history.windowStartPs(), history.windowEndPs()));
      data.put("measured_steps", history.window().steps());
    }
    return data;
  }

  /**
   * At most {@code limit} spans, from {@code from} on if the {@code generation} is still current.
   */
  public synchronized Map<String, Object> timeline(int generation, int from, int limit) {
    return history.timeline().toData(generation, from, limit, status.ended());
  }

  /** What undermines its figures, and where the recording holds less than all that happened. */
  public synchronized List<String> notes() {
    var notes = new ArrayList<>(caveats);
    if (result != null && Math.abs(result.seconds() - expectedSeconds) > 1e-9 * expectedSeconds) {
      notes.add(
          "This is not the run in the sweep's table, which took %s: its files or acesim have changed since."
              .formatted(Units.formatSeconds(expectedSeconds)));
    }
    long dropped = history.sample().droppedOperations();
    if (dropped > 0) {
      notes.add(
          "The timeline lacks %s operations that finished faster than they could be recorded."
              .formatted(dropped));
    }
    int spans = history.timeline().spans().size();
    if (spans < history.timeline().operations()) {
      notes.add(
          "The timeline merges short neighbours: %s operations are in %s spans."
              .formatted(history.timeline().operations(), spans));
    }
    if (result != null && result.simulatedRanks() > history.ranks().size()) {
      notes.add(
          "The timeline and the series cover %s of the %s simulated ranks."
              .formatted(history.ranks().size(), result.simulatedRanks()));
    }
    return notes;
  }

  Result record(Function<RunObserver, Result> simulation) {
    RunSampler live = requireNonNull(sampler, "a recording runs once");
    ScheduledExecutorService reader =
        Executors.newSingleThreadScheduledExecutor(
            work -> {
              var thread = new Thread(work, "acesim-telemetry");
              thread.setDaemon(true);
              return thread;
            });
    ScheduledFuture<?> reading =
        reader.scheduleWithFixedDelay(
            this::drain, DRAIN_MILLIS, DRAIN_MILLIS, TimeUnit.MILLISECONDS);
    try {
      Result outcome = simulation.apply(live);
      end(live, outcome, outcome.bottleneck());
      return outcome;
    } catch (InputException | SimulationException e) {
      end(live, null, String.valueOf(e.getMessage()));
      throw e;
    } catch (RuntimeException | OutOfMemoryError e) {
      end(live, null, "The run failed: " + e);
      throw e;
    } finally {
      reading.cancel(false);
      reader.shutdown();
    }
  }

  private synchronized void drain() {
    RunSampler live = sampler;
    RunSampler.Started run = live == null ? null : live.begun();
    if (live == null || run == null) {
      return;
    }
    history.drain(run);
    ProgressSample sample = history.sample();
    Status.State state = history.paused() ? Status.State.PAUSED : Status.State.RUNNING;
    if (state != status.state() || !sample.equals(status.sample())) {
      Result.Breakdown time = history.breakdown();
      double seconds = Time.seconds((double) (history.windowEndPs() - history.windowStartPs()));
      String sentence =
          seconds == 0 || history.warmingUp()
              ? ""
              : Bottleneck.sentence(seconds, time, /* clockSeconds= */ 0);
      publish(state, OptionalDouble.empty(), time, sentence);
    }
    if (++drains % DRAINS_BETWEEN_LOOKS == 0) {
      live.ask();
    }
  }

  private synchronized void end(RunSampler live, @Nullable Result outcome, String message) {
    RunSampler.Started run = live.begun();
    Reading last = live.last();
    if (run != null && last != null) {
      history.drain(run);
      history.add(last, run.counters().ranks);
      history.setUnderWay(run.counters().operations.underWay);
    }
    sampler = null;
    result = outcome;
    if (outcome == null) {
      publish(Status.State.FAILED, OptionalDouble.empty(), history.breakdown(), message);
    } else {
      history.measured(outcome.measurement().periods());
      settings = FlatSettings.of((Map<?, ?>) requireNonNull(outcome.toData().get("scenario")));
      publish(
          Status.State.DONE, OptionalDouble.of(outcome.seconds()), outcome.breakdown(), message);
    }
  }

  private void publish(
      Status.State state, OptionalDouble stepSeconds, Result.Breakdown time, String message) {
    status =
        new Status(
            state,
            status.version() + 1,
            history.sample(),
            history.timeline().operations(),
            stepSeconds,
            time,
            message);
  }
}
