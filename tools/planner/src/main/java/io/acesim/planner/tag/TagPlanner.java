package io.acesim.planner.tag;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InfeasibleException;
import io.acesim.core.InputException;
import io.acesim.core.Parallel;
import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.planner.Candidate;
import io.acesim.planner.Plan;
import io.acesim.planner.Planner;
import io.acesim.planner.Search;
import io.acesim.planner.Trial;
import io.acesim.simulator.machine.Machine;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.lower.PeakMemory;
import io.acesim.workloads.passes.Training;
import io.acesim.workloads.transformer.TransformerStep;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * TAG: searches with the simulator's screening, and then simulates the best few strategies, and
 * data parallelism, kernel by kernel. Every time it reports is from those runs.
 */
public final class TagPlanner implements Planner {
  private static final int DEVICE_LIMIT = 256;
  private static final int DEVICE_GROUP_LIMIT = 16;
  private static final int LAYER_LIMIT = 2048;

  /** Finalists are simulated until they have had this many kernel launches in all. */
  private static final int FINALIST_LAUNCHES = 40_000;

  /** Strategies whose screened times are closer mostly differ in nothing that matters. */
  private static final double DISTINCT_SHARE = 1e-3;

  private static final int FEWEST_FINALISTS = 3;
  private static final int MOST_FINALISTS = 24;

  /** The share of the time budget after which screening stops, to leave time for the finalists. */
  private static final double SCREENING_SHARE = 0.7;

  static final Key<Integer> GROUPS =
      Key.count(
          "groups",
          16,
          128,
          "tag: the groups that the operators are cut into",
          "ours; TAG's code uses 40");
  static final Key<Integer> PLAYOUTS =
      Key.count(
          "playouts",
          800,
          100_000,
          "tag: the strategies that the tree search tries",
          "TAG's scripts use 800 to 2,000");
  static final Key<Field> PRIOR =
      new Key<>(
          "prior",
          "trained",
          "tag: trained, uniform, or a file from acesim prior train",
          "the better on held-out cases",
          field -> field);

  /** A strategy, compiled and simulated. */
  private record Finalist(Strategy strategy, Trial trial) {}

  private static final Comparator<Finalist> FASTEST =
      Comparator.comparingDouble(finalist -> finalist.trial().seconds());

  @Override
  public String name() {
    return "tag";
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(GROUPS, PLAYOUTS, PRIOR);
  }

  @Override
  public Plan plan(Search search) {
    Optional<Field> via = search.workload().find("via");
    if (via.isPresent()) {
      throw via.get()
          .error(
              "tag lays out its own communication, on the chip's own endpoint. Set machine.endpoint.kind instead.");
    }
    Prior prior = prior(search.setting(PRIOR));
    Training training =
        search
            .loaded()
            .training()
            .get()
            .orElseThrow(
                () ->
                    search
                        .workload()
                        .error(
                            "tag needs a model whose tensors are known, such as vgg19, resnet101, inception3, transformer-base or bert-large. A trace, a table or a list of ops has only kernels."));
    Problem problem = problem(search, training);
    Optional<InfeasibleException> misfit = search.inputMisfit();
    misfit.ifPresent(refusal -> requireRoom(problem, training, refusal));
    var screener = new Screener(problem);
    BooleanSupplier stop =
        () -> {
          Parallel.stopIfInterrupted("plan");
          return search.outOfTime(SCREENING_SHARE);
        };
    TreeSearch tree =
        new TreeSearch(screener, prior, search.seed()).run(search.setting(PLAYOUTS), stop);
    search.reached(0.3);
    var refinement = new Refinement(screener, stop);
    refinement.vary(refinement.climb(tree.best()));
    search.reached(0.6);

    var plan = new Plan();
    Strategy proportional = problem.dataParallel().exchangedByLayer();
    misfit.ifPresent(
        refusal ->
            plan.inputUnusable(
                "The scenario as given does not fit: its fullest device needs %s. Its time is only what it would take if it did."
                    .formatted(
                        Units.formatBinaryBytes((double) refusal.neededBytes().orElseThrow()))));
    var steps = new Steps(search, problem, plan, misfit.isEmpty());
    if (misfit.isEmpty()) {
      costOf(search, TransformerStep::inOnePass)
          .ifPresent(
              trial ->
                  steps.offer(
                      "the whole batch in one pass, without micro-batches or recomputation",
                      trial));
      costOf(search, step -> step.inOnePass().replayed())
          .ifPresent(trial -> steps.offer("launches replayed as a graph", trial));
    }
    Stream.of(proportional.splitBySpeed(false), proportional)
        .filter(plain -> screener.estimate(plain).fits())
        .map(steps::simulate)
        .min(FASTEST)
        .ifPresent(
            plain ->
                steps.offer(
                    "data parallelism, with "
                        + (plain.strategy().bySpeed() ? "batches by speed" : "equal batches"),
                    plain));
    if (screener.estimate(problem.dataParallel()).fits()) {
      steps.offer(
          "one all-reduce for each group of operators, with batches by speed",
          steps.simulate(problem.dataParallel()));
    }
    List<Estimate> ranked = screener.estimates().stream().sorted(Estimate.BEST_FIRST).toList();
    Predicate<Estimate> summed = estimate -> estimate.strategy().factored().isEmpty();
    finalists(search, problem, ranked.stream().filter(summed).toList())
        .ifPresent(
            finalist ->
                steps.offer("each group of operators on its own devices, as below", finalist));
    // Only those ahead of every strategy without factors owe anything to them.
    Estimate unfactored = ranked.stream().filter(summed).findFirst().orElseThrow();
    finalists(
            search,
            problem,
            ranked.stream()
                .takeWhile(
                    estimate ->
                        estimate.beats(unfactored) && unfactored.reward(estimate) < -DISTINCT_SHARE)
                .toList())
        .ifPresent(
            finalist ->
                steps.offer("sufficient factors broadcast in place of gradients", finalist));
    if (!steps.usable) {
      throw new InfeasibleException(
          String.valueOf(
              search
                  .workload()
                  .error(PlacementReport.shortfall(problem, ranked.get(0)))
                  .getMessage()),
          misfit.orElseThrow().neededBytes().orElseThrow());
    }

    plan.detail("playouts", tree.history().size() - 1)
        .detail("screened", screener.estimates().size());
    if (steps.chosen != null) {
      training.notes().forEach(plan::note);
      new PlacementReport(problem, steps.chosen).addTo(plan);
    }
    return plan;
  }

  /** The steps of a plan, each of which beats the one before. */
  private static final class Steps {
    private final Search search;
    private final Problem problem;
    private final Plan plan;
    private Trial standing;
    boolean usable;
    @Nullable Strategy chosen;

    Steps(Search search, Problem problem, Plan plan, boolean inputFits) {
      this.search = search;
      this.problem = problem;
      this.plan = plan;
      standing = search.baseline();
      usable = inputFits;
    }

    Finalist simulate(Strategy strategy) {
      return new Finalist(strategy, search.cost(graph(search, problem, strategy)));
    }

    void offer(String description, Trial trial) {
      if (trial.beats(standing)) {
        plan.step(description, trial);
        standing = trial;
      }
    }

    void offer(String description, Finalist finalist) {
      if (!usable || finalist.trial().beats(standing)) {
        plan.step(description, finalist.trial());
        standing = finalist.trial();
        chosen = finalist.strategy();
        usable = true;
      }
    }
  }

  /** The fastest of the strategies that screening ranks first, if any of them fits. */
  private static Optional<Finalist> finalists(
      Search search, Problem problem, List<Estimate> ranked) {
    var graphs = new LinkedHashMap<Strategy, Graph>();
    long launches = 0;
    double lastPs = 0;
    for (Estimate estimate : ranked.stream().filter(Estimate::fits).toList()) {
      if (graphs.size() == MOST_FINALISTS
          || (launches > FINALIST_LAUNCHES && graphs.size() >= FEWEST_FINALISTS)) {
        break;
      } else if (estimate.timePs() > lastPs * (1 + DISTINCT_SHARE)) {
        lastPs = estimate.timePs();
        Graph graph = graph(search, problem, estimate.strategy());
        graphs.put(estimate.strategy(), graph);
        launches +=
            graph.ops().stream()
                .mapToLong(op -> ((Scope.Listed) op.scope()).members().size())
                .sum();
      }
    }
    Map<Strategy, Trial> trials =
        new LinkedHashMap<>(
            search.costAll(
                graphs.keySet(), strategy -> new Candidate(requireNonNull(graphs.get(strategy)))));
    graphs.entrySet().stream()
        .findFirst()
        .ifPresent(
            first -> trials.computeIfAbsent(first.getKey(), late -> search.cost(first.getValue())));
    return trials.entrySet().stream()
        .map(entry -> new Finalist(entry.getKey(), entry.getValue()))
        .min(FASTEST);
  }

  /** No placement can help a model that the devices could not hold between them. */
  private static void requireRoom(Problem problem, Training training, InfeasibleException refusal) {
    Cluster cluster = problem.cluster();
    double wholeBytes = PeakMemory.ofTraining(training.step()).bytes();
    double heldBytes =
        IntStream.range(0, cluster.devices()).mapToDouble(cluster::memoryBytes).sum();
    if (wholeBytes > heldBytes) {
      throw new InfeasibleException(
          "%s No placement can help: one copy with its batch takes %s, and all devices together have %s."
              .formatted(
                  refusal.getMessage(),
                  Units.formatBinaryBytes(wholeBytes),
                  Units.formatBinaryBytes(heldBytes)),
          refusal.neededBytes().orElseThrow());
    }
  }

  private static Graph graph(Search search, Problem problem, Strategy strategy) {
    return GraphWriter.withHostStep(
        GraphWriter.write(problem.compile(strategy), problem.layers()),
        search.loaded().transformer().map(TransformerStep::hostStepPs).orElse(0L));
  }

  /** A transformer as given, but without something that no placement has. */
  private static Optional<Trial> costOf(Search search, UnaryOperator<TransformerStep> change) {
    try {
      return search.loaded().transformer().map(step -> search.cost(change.apply(step).graph()));
    } catch (InputException tooLarge) {
      return Optional.empty();
    }
  }

  private static Problem problem(Search search, Training training) {
    Machine machine = search.machine();
    if (machine.ranks() > DEVICE_LIMIT || machine.classes().size() > DEVICE_GROUP_LIMIT) {
      throw search
          .keys()
          .get("machine")
          .error(
              "has %s devices of %s kinds; tag's limit is %s devices of %s kinds."
                  .formatted(
                      machine.ranks(), machine.classes().size(), DEVICE_LIMIT, DEVICE_GROUP_LIMIT));
    } else if (training.forward().parameters().size() > LAYER_LIMIT) {
      throw search
          .workload()
          .error(
              "has %s layers with parameters; tag's limit is %s."
                  .formatted(training.forward().parameters().size(), LAYER_LIMIT));
    }
    try {
      return new Problem(
          new Layers(training), new Cluster(search.scenario()), search.setting(GROUPS));
    } catch (ArithmeticException e) {
      throw search
          .workload()
          .error(
              "its batch is too large for tag: the limit is 2,147,483,647 samples, and 8 EiB in a tensor.");
    }
  }

  private static Prior prior(Field field) {
    if (field.text().equalsIgnoreCase("uniform")) {
      return Prior.UNIFORM;
    } else if (field.text().equalsIgnoreCase("trained")) {
      return LearntPrior.shipped();
    } else if (!Files.exists(field.file())) {
      throw field.error("\"%s\" is not trained, uniform or a file.".formatted(field.text()));
    }
    return LearntPrior.read(field.document().node());
  }
}
