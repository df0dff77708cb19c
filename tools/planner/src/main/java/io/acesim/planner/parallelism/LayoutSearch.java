package io.acesim.planner.parallelism;

import io.acesim.core.InfeasibleException;
import io.acesim.core.InputException;
import io.acesim.core.Parallel;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.report.TextTable;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.transformer.TransformerJob;
import io.acesim.workloads.transformer.TransformerStep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Finds the fastest layout of a transformer's job that fits. Estimates say what to simulate next,
 * and only simulations rank. The answer is the same on any number of threads.
 *
 * <pre>{@code
 * Scenario best = new LayoutSearch(scenario, key -> false).run(2).best().applyTo(scenario);
 * }</pre>
 */
public final class LayoutSearch {
  static final Key<List<LayoutKey>> HOLD =
      new Key<>(
          "hold",
          "[]",
          "with parallelism, the workload's keys that keep their values, as in [tp, zero]",
          "default",
          Types.list(Types.of("a key of the layout", LayoutKey::named)));
  static final Key<Map<LayoutKey, List<String>>> AMONG =
      new Key<>(
          "among",
          "{}",
          "with parallelism, the values to try for some keys, as in {tp: [4, 8]}",
          "default",
          Types.of("lists by key", LayoutSearch::among));
  static final Key<Integer> SIMULATIONS =
      Key.count(
          "simulations", 40, 1000, "with parallelism, the most layouts to simulate", "default");

  private static final Comparator<LayoutChoice.Simulated> FASTEST_FIRST =
      Comparator.comparingDouble(LayoutChoice.Simulated::seconds);

  /** Of its time, the most that goes to estimates before the first simulation. */
  private static final double ESTIMATING_SHARE = 0.5;

  private static final String WORKLOAD = "workload";

  /** The limit of a workload's global_batch. */
  private static final int MOST_SEQUENCES = 1 << 20;

  private final Scenario atFlow;
  private final Field workload;
  private final LayoutSpace space;
  private final Estimator estimator;
  private final ParallelLayout given;
  private final int mostSimulations;

  /**
   * Reads the job, and the scenario's {@code plan} keys.
   *
   * @param held whether a dotted key must keep its value, as one that a variant sets must
   * @throws InputException if the workload is not a transformer
   */
  public LayoutSearch(Scenario scenario, Predicate<String> held) {
    atFlow = scenario.with("fidelity", "flow");
    Resolved resolved = ScenarioAccess.resolve(atFlow);
    Field root = resolved.root();
    workload = root.get(WORKLOAD);
    Machine machine = resolved.machine();
    var job =
        new TransformerJob(
            undivided(resolved)
                .orElseThrow(
                    () ->
                        workload.error(
                            "only a transformer has a parallel layout to choose. To place another model, use plan --with tag.")));
    ParallelLayout written = ParallelLayout.in(workload);
    int ranks = machine.ranks();
    int groups =
        written.count(LayoutKey.TP) * written.count(LayoutKey.PP) * written.count(LayoutKey.CP);
    given =
        groups > 0 && ranks % groups == 0
            ? written.with(LayoutKey.DP, Integer.toString(ranks / groups))
            : written;
    Field plan =
        root.find("plan")
            .orElse(new Field("plan", new Node.Mapping(Map.of(), root.node().origin())));
    var limits = new HashMap<>(AMONG.in(plan));
    for (LayoutKey key : LayoutKey.ALL) {
      if (HOLD.in(plan).contains(key) || held.test(WORKLOAD + "." + key.key)) {
        limits.put(key, List.of(given.get(key)));
      }
    }
    space = new LayoutSpace(job, ranks, globalBatch(job, written), limits);
    estimator = new Estimator(space, resolved);
    mostSimulations = SIMULATIONS.in(plan);
  }

  /** Whether the scenario's workload is a transformer. */
  public static boolean appliesTo(Scenario scenario) {
    return undivided(ScenarioAccess.resolve(scenario)).isPresent();
  }

  /** The dotted keys that a layout sets. */
  public static List<String> keys() {
    return LayoutKey.keys().stream().map(key -> WORKLOAD + "." + key).toList();
  }

  /** The scenario's job under a layout that a search once chose, given as its text. */
  public static Scenario replay(Scenario scenario, String layout) {
    return LayoutChoice.with(
        scenario, new LayoutSearch(scenario, key -> false).settings(ParallelLayout.parse(layout)));
  }

  /** Whether the layout that the scenario has is one that the search may choose. */
  boolean allowsGiven() {
    return space.allows(given);
  }

  /**
   * Searches to the end. The scenario's own layout is among those simulated.
   *
   * @throws InfeasibleException if no layout fits
   */
  public LayoutChoice run(int threads) {
    return run(threads, this::runAsGiven, share -> false, share -> {});
  }

  /**
   * Stops early once it has an answer and is {@code outOfTime}, which says whether a share of its
   * time has passed. Reports the share that is done.
   *
   * @param asGiven the run of the scenario's own layout, if it can run
   */
  LayoutChoice run(
      int threads,
      Supplier<Optional<Result>> asGiven,
      DoublePredicate outOfTime,
      DoubleConsumer progress) {
    Optional<Result> own = allowsGiven() ? asGiven.get() : Optional.empty();
    var shortlist = new Shortlist(space, estimator, threads);
    shortlist.fill(
        given,
        () ->
            shortlist.estimates().stream().anyMatch(LayoutEstimate::fits)
                && outOfTime.test(ESTIMATING_SHARE));
    var selection = new Selection(shortlist, mostSimulations);
    var ranked = new ArrayList<LayoutChoice.Simulated>();
    Optional<InputException> refusal = Optional.empty();
    while (selection.mayContinue() && (ranked.isEmpty() || !outOfTime.test(1))) {
      for (Attempt<LayoutChoice.Simulated> run :
          Parallel.map(selection.nextRound(), threads, "plan", this::simulate)) {
        selection.learn(run.value().map(LayoutChoice.Simulated::result));
        run.value().ifPresent(ranked::add);
        refusal = refusal.or(run::refusal);
      }
      ranked.sort(FASTEST_FIRST);
      ranked.stream().limit(2).forEach(each -> shortlist.follow(each.layout()));
      progress.accept((double) ranked.size() / mostSimulations);
    }
    // The search may have met it already, with a number in place of auto.
    own.filter(result -> ranked.stream().noneMatch(each -> each.seconds() == result.seconds()))
        .ifPresent(
            result -> ranked.add(new LayoutChoice.Simulated(given, settings(given), result)));
    ranked.sort(FASTEST_FIRST);
    if (ranked.isEmpty()) {
      throw refusal.orElseGet(() -> noLayout(shortlist));
    }
    List<LayoutEstimate> fitting =
        shortlist.estimates().stream().filter(LayoutEstimate::fits).toList();
    return new LayoutChoice(
        List.copyOf(ranked),
        shortlist.estimates().size(),
        shortlist.estimates().size() - fitting.size(),
        (int)
            fitting.stream().filter(each -> each.leastSeconds() > ranked.get(0).seconds()).count(),
        selection.settled());
  }

  /** At flow; empty if it cannot run. */
  Optional<Result> runAsGiven() {
    return simulate(given).value().map(LayoutChoice.Simulated::result);
  }

  LayoutEstimate estimate(ParallelLayout layout) {
    return estimator.of(layout);
  }

  /** The number of replicas is left to follow from the other keys. */
  private Map<String, String> settings(ParallelLayout layout) {
    var settings = new LinkedHashMap<String, String>();
    space
        .keys(layout.with(LayoutKey.DP, LayoutKey.DP.plain))
        .forEach((key, value) -> settings.put(WORKLOAD + "." + key, value));
    return Collections.unmodifiableMap(settings);
  }

  private Attempt<LayoutChoice.Simulated> simulate(ParallelLayout layout) {
    Map<String, String> settings = settings(layout);
    return Attempt.of(
        () ->
            new LayoutChoice.Simulated(
                layout, settings, LayoutChoice.with(atFlow, settings).run()));
  }

  private InfeasibleException noLayout(Shortlist shortlist) {
    String limited = space.limits().isEmpty() ? "" : " with the keys that are held";
    Optional<LayoutEstimate> least =
        shortlist.estimates().stream().min(Comparator.comparingDouble(LayoutEstimate::memoryShare));
    if (least.isPresent()) {
      String cause =
          "no layout fits%s. The smallest found (%s) needs %s times a rank's memory. Use more ranks or memory, or a smaller model, batch or seq."
              .formatted(
                  limited,
                  least.get().layout().text(),
                  TextTable.fixed(least.get().memoryShare(), 2));
      return new InfeasibleException(
          String.valueOf(workload.error(cause).getMessage()), least.get().memoryBytes());
    }
    String cause =
        "no layout divides the model and its %s sequences among %s ranks%s.%s"
            .formatted(
                space.globalBatch(),
                space.ranks(),
                limited,
                shortlist
                    .refusal()
                    .map(first -> " The first was refused so: " + first.getMessage())
                    .orElse(""));
    return new InfeasibleException(String.valueOf(workload.error(cause).getMessage()));
  }

  /** The job under plain data parallelism, which any machine can be divided for. */
  private static Optional<TransformerStep> undivided(Resolved scenario) {
    Field workload = scenario.root().get(WORKLOAD);
    Node.Mapping keys = workload.mapping().without("global_batch").without("batch");
    for (LayoutKey key : LayoutKey.ALL) {
      keys = keys.without(key.key);
    }
    return Workloads.load(
            new Field(WORKLOAD, keys, workload.guard()),
            scenario.machine().fabric().topology().sizes())
        .transformer();
  }

  /** As it is written, or as the written layout implies. */
  private int globalBatch(TransformerJob job, ParallelLayout written) {
    Optional<Field> global =
        workload.find("global_batch").filter(field -> !ParallelLayout.value(field).equals("auto"));
    Map<String, String> keys = written.keys();
    keys.put("batch", workload.find("batch").map(Field::text).orElse("auto"));
    long sequences =
        global.isPresent() ? global.get().integer(1, MOST_SEQUENCES) : job.sequences(keys);
    if (sequences > MOST_SEQUENCES) {
      throw workload.error(
          "a search takes up to %s sequences in a step, and this has %s."
              .formatted(MOST_SEQUENCES, sequences));
    }
    return (int) sequences;
  }

  private static Map<LayoutKey, List<String>> among(Field field) {
    var limits = new HashMap<LayoutKey, List<String>>();
    field
        .allowOnly(LayoutKey.keys())
        .entries()
        .forEach(
            (name, values) -> {
              List<Field> items =
                  values.node() instanceof Node.Sequence ? values.items() : List.of(values);
              if (items.isEmpty()) {
                throw values.error("lists no value.");
              }
              items.forEach(item -> TransformerJob.check(name, item));
              limits.put(
                  LayoutKey.named(values.part(name)),
                  items.stream().map(ParallelLayout::value).distinct().toList());
            });
    return limits;
  }
}
