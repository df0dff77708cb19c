package io.acesim.planner;

import io.acesim.core.InfeasibleException;
import io.acesim.core.Parallel;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Key;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.replay.Retiming;
import io.acesim.simulator.run.RunObserver;
import io.acesim.workloads.Workload;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.GraphCheck;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A planner's view of the problem: the input, the simulator, a seed and the time that is left. */
public final class Search {
  /** Under a minute with the last trial, the replay and the report. */
  static final Key<Long> BUDGET =
      new Key<>(
          "budget",
          "40 s",
          "the time after which no more candidates are tried",
          "default",
          Search::budgetPs);

  static final Key<Long> SEED =
      new Key<>(
          "seed",
          "1",
          "seeds every random choice",
          "default",
          field -> field.whole(Long.MIN_VALUE, Long.MAX_VALUE));

  static final Key<Boolean> TUNE_UNITS =
      new Key<>(
          "tune_units",
          "true",
          "whether to choose how many compute units communication gets",
          "default",
          Field::bool);

  /** The keys under {@code plan} that every planner takes. */
  public static final List<Key<?>> KEYS = List.of(BUDGET, SEED, TUNE_UNITS);

  private static final double PS_PER_NANO = 1e3;

  private final long startNanos = System.nanoTime();
  private final Scenario scenario;
  private final Field root;
  private final Field settings;
  private final Machine machine;
  private final Waves waves;
  private final int threads;
  private final double budgetNanos;
  private final AtomicInteger trials = new AtomicInteger();
  private volatile double shareReported;
  private volatile boolean cutShort;
  private @Nullable Workload loaded;
  private @Nullable Trial baseline;

  /** The usual advice for a missing or unknown unit would be nanoseconds. */
  private static long budgetPs(Field field) {
    if (!field.text().strip().endsWith("s")) {
      throw field.error(
          "\"" + field.text() + "\" is not a time in seconds. Write, for example, \"90 s\".");
    }
    return field.picoseconds();
  }

  /**
   * Reads the machine and the {@code plan} keys; up to {@code threads} trials may run at once.
   *
   * @param planners those whose keys the scenario may give
   */
  public Search(Scenario scenario, int threads, List<Planner> planners) {
    this.scenario = scenario;
    this.threads = threads;
    root = ScenarioAccess.resolve(scenario).root();
    machine = ScenarioAccess.resolve(scenario).machine();
    waves = new Waves(machine);
    settings =
        root.find("plan")
            .orElseGet(() -> new Field("plan", new Node.Mapping(Map.of(), root.node().origin())));
    List<Key<?>> keys = new ArrayList<>(KEYS);
    planners.forEach(planner -> keys.addAll(planner.keys()));
    settings.allowOnly(keys.stream().map(Key::outerName).distinct().toList());
    keys.forEach(key -> key.given(settings).ifPresent(given -> setting(key)));
    budgetNanos = setting(BUDGET) / PS_PER_NANO;
  }

  public Scenario scenario() {
    return scenario;
  }

  /** The whole scenario, with its preset and defaults filled in. */
  public Field keys() {
    return root;
  }

  public Field workload() {
    return root.get("workload");
  }

  public Machine machine() {
    return machine;
  }

  public int threads() {
    return threads;
  }

  public Waves waves() {
    return waves;
  }

  /** What executes collectives, as {@code machine.endpoint.kind} names it. */
  public String endpointKind() {
    return root.get("machine").get("endpoint").get("kind").text().toLowerCase(Locale.ROOT);
  }

  /** The value under the scenario's {@code plan}, or else the default. */
  public <T> T setting(Key<T> key) {
    return key.in(settings);
  }

  /** The field under the scenario's {@code plan}, if the user wrote it. */
  public Optional<Field> given(Key<?> key) {
    return key.given(settings);
  }

  public long seed() {
    return setting(SEED);
  }

  /** The scenario as it is. It is simulated when first asked for. */
  public synchronized Trial baseline() {
    if (baseline == null) {
      baseline = cost(input());
    }
    return baseline;
  }

  /** The scenario's workload, which is read once. */
  public synchronized Workload loaded() {
    if (loaded == null) {
      Workload read = Workloads.load(workload(), machine.fabric().topology().sizes());
      // A plan is saved as a graph, which must hold the times that were planned with.
      loaded =
          new Workload(
              Retiming.applied(read.graph(), ScenarioAccess.resolve(scenario)),
              read.program(),
              read.transformer(),
              read.training());
    }
    return loaded;
  }

  /** The scenario's own graph. */
  public Graph input() {
    return loaded().graph();
  }

  /**
   * For a planner that can place a model which does not fit as given: why it does not. The baseline
   * is then timed as if it did, and no gain over it may be claimed.
   */
  public synchronized Optional<InfeasibleException> inputMisfit() {
    try {
      baseline();
      return Optional.empty();
    } catch (InfeasibleException misfit) {
      if (misfit.neededBytes().isEmpty()) {
        throw misfit;
      }
      baseline = cost(new Graph(input().ops(), input().steadyState(), input().notes()));
      return Optional.of(misfit);
    }
  }

  public Trial cost(Graph graph) {
    return cost(new Candidate(graph));
  }

  /** Checks and simulates a candidate, whatever time is left. Safe to call from many threads. */
  public Trial cost(Candidate candidate) {
    GraphCheck.require(candidate.graph(), machine.ranks(), workload().node().origin());
    trials.incrementAndGet();
    return new Trial(
        candidate,
        ScenarioAccess.run(candidate.applyTo(scenario), candidate.graph(), RunObserver.NONE));
  }

  /**
   * Builds and costs each of {@code choices}, on all threads. The answer keeps their order, and
   * leaves out those that do not fit, or whose turn came after the time was up.
   */
  public <T> Map<T, Trial> costAll(Collection<T> choices, Function<T, Candidate> build) {
    List<T> distinct = List.copyOf(new LinkedHashSet<>(choices));
    List<Optional<Trial>> answers =
        Parallel.map(
            distinct,
            threads,
            "plan",
            choice -> outOfTime() ? Optional.empty() : costIfItFits(build.apply(choice)));
    var costed = new LinkedHashMap<T, Trial>();
    for (int i = 0; i < distinct.size(); i++) {
      T choice = distinct.get(i);
      answers.get(i).ifPresent(trial -> costed.put(choice, trial));
    }
    return costed;
  }

  private Optional<Trial> costIfItFits(Candidate candidate) {
    try {
      return Optional.of(cost(candidate));
    } catch (InfeasibleException tooLarge) {
      return Optional.empty();
    }
  }

  /** Ask only with work left to do, since a yes is reported as a search cut short. */
  public boolean outOfTime() {
    return outOfTime(1);
  }

  /** The same for a stage of the search that may use only this share of the budget. */
  public boolean outOfTime(double share) {
    boolean late = System.nanoTime() - startNanos >= share * budgetNanos;
    if (late) {
      cutShort = true;
    }
    return late;
  }

  /** Tells the progress display how much of the planner's own work is done, from 0 to 1. */
  public void reached(double share) {
    shareReported = Math.max(shareReported, share);
  }

  /** By the planner's work or by the budget, whichever is further. Safe to call from any thread. */
  public double shareDone() {
    return Math.min(
        1, Math.max(shareReported, (System.nanoTime() - startNanos) / Math.max(1, budgetNanos)));
  }

  /** Counts candidates that a planner has simulated by itself. */
  public void count(int simulated) {
    trials.addAndGet(simulated);
  }

  /** How many candidates have been simulated. */
  public int trials() {
    return trials.get();
  }

  /** Whether any candidate has been passed over for lack of time. */
  public boolean cutShort() {
    return cutShort;
  }

  double elapsedSeconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
