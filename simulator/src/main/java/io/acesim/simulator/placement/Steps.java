package io.acesim.simulator.placement;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.QueueOrder;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.RunDependency;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A graph flattened into steps. The last step ends an iteration: it waits for all the others. */
public final class Steps {
  private static final Work NOTHING = new Work.Delay(0);
  private static final Channel EVERY_RANK =
      new Channel(new Scope.All(), Channel.COLLECTIVES, Optional.empty());

  /**
   * Ranks, and which of their queues is meant. Sends have one each way, apart from the
   * collectives'.
   *
   * @param sender the rank that sends, or {@link #COLLECTIVES}
   * @param via the endpoint that is named, which has queues of its own
   */
  public record Channel(Scope scope, int sender, Optional<String> via) {
    static final int COLLECTIVES = -1;
  }

  /**
   * A loop whose body runs more than once. That is the steps between the two that are named.
   *
   * @param number its place in {@link #loops}
   * @param innermost whether it has no other loop inside
   */
  public record Loop(int number, int opening, int closing, long count, boolean innermost) {
    public boolean contains(int step) {
      return step > opening && step < closing;
    }
  }

  /** All that a kernel's plan depends on. */
  private record Launched(
      Kernel kernel,
      int maxUnits,
      int chunks,
      Launch launch,
      @Nullable Kernel producer,
      int producerUnits) {}

  private record Waiting(Op op, Step step) {}

  private final List<Waiting> waitingForRuns = new ArrayList<>();
  private final Map<String, Integer> awaitedByRuns = new HashMap<>();
  private final List<Step> steps = new ArrayList<>();
  private final Map<Channel, Integer> scopeNumbers = new LinkedHashMap<>();
  private final Map<String, Origin> vias = new LinkedHashMap<>();
  private final BitSet pairScopes = new BitSet();

  private final List<Loop> loops = new ArrayList<>();
  private final List<@Nullable Loop> innermostByStep = new ArrayList<>();

  private final List<List<Step>> stepsByScope = new ArrayList<>();
  private final int[] placesInScope;
  private final int[] scopes;

  private final Map<Integer, Step> producers = new HashMap<>();
  private final int[] firstAlike;
  private final boolean steadyState;
  private final int[][] successors;

  public Steps(Graph graph) {
    steadyState = graph.steadyState();
    findAwaitedByRuns(graph.ops());
    List<Step> outermost = add(graph.ops(), 1);
    waitingForRuns.forEach(
        waiting -> waiting.op().afterRuns().forEach(on -> needRuns(waiting.step(), on)));
    findProducers();
    firstAlike = findAlikeKernels();
    Step end = marker("the end", EVERY_RANK, 0, 1);
    for (Step step : outermost) {
      end.needs().add(new Step.RoundNeed(step.index(), 1, step.chunks(), 1, false));
      if (steadyState) {
        // Two iterations may overlap, but work that nothing waits for must not fall ever further
        // behind.
        step.needs().add(new Step.RoundNeed(end.index(), step.chunks(), 1, -1, false));
      }
    }
    scopeNumbers.forEach((scope, number) -> stepsByScope.add(new ArrayList<>()));
    placesInScope = new int[steps.size()];
    scopes = new int[steps.size()];
    for (Step step : steps) {
      placesInScope[step.index()] = inScope(step.scope()).size();
      inScope(step.scope()).add(step);
      scopes[step.index()] = step.scope();
    }
    int[] counts = new int[steps.size()];
    steps.forEach(step -> step.needs().forEach(need -> counts[need.step()]++));
    successors = new int[steps.size()][];
    Arrays.setAll(successors, step -> new int[counts[step]]);
    steps.forEach(
        step ->
            step.needs()
                .forEach(need -> successors[need.step()][--counts[need.step()]] = step.index()));
  }

  public List<Step> all() {
    return steps;
  }

  public Step end() {
    return steps.get(steps.size() - 1);
  }

  public int[] successors(Step step) {
    return successors[step.index()];
  }

  /** The steps of one scope, in order. */
  public List<Step> inScope(int scope) {
    return stepsByScope.get(scope);
  }

  /** A step's place among them. */
  public int placeInScope(int step) {
    return placesInScope[step];
  }

  public int scopeOf(int step) {
    return scopes[step];
  }

  List<Channel> scopes() {
    return List.copyOf(scopeNumbers.keySet());
  }

  /** Each endpoint that an operation names, with where that is first done. */
  Map<String, Origin> vias() {
    return vias;
  }

  /** Whether it joins two pipeline stages, where waiting for the peer is a bubble and so idle. */
  public boolean joinsStages(Step step) {
    return pairScopes.get(step.scope());
  }

  /**
   * The kernel whose output a kernel is taken to read: the last before it, if it waits for that.
   */
  public Optional<Step> producerOf(Step step) {
    return Optional.ofNullable(producers.get(step.index()));
  }

  /** The first kernel that runs just as this one does, given the same chip. */
  public Step firstLike(Step kernel) {
    return steps.get(firstAlike[kernel.index()]);
  }

  public boolean steadyState() {
    return steadyState;
  }

  /** Whether any loop's body runs more than once. */
  public boolean repeats() {
    return !loops.isEmpty();
  }

  public List<Loop> loops() {
    return loops;
  }

  /** The loop around a step, if that has no other inside. */
  public @Nullable Loop innermostLoopOf(Step step) {
    return innermostByStep.get(step.index());
  }

  private void findProducers() {
    var lastKernels = new HashMap<Integer, Step>();
    for (Step step : steps) {
      Step last = step.work() instanceof Work.Compute ? lastKernels.put(step.scope(), step) : null;
      if (last != null
          && isWholeKernel(last)
          && isWholeKernel(step)
          && step.needs().contains(new Step.RoundNeed(last.index(), 1, 1, 1, false))) {
        producers.put(step.index(), last);
      }
    }
  }

  private int[] findAlikeKernels() {
    var first = new HashMap<Launched, Integer>();
    int[] alike = new int[steps.size()];
    for (Step step : steps) {
      if (step.work() instanceof Work.Compute work) {
        Step producer = producers.get(step.index());
        var made = producer == null ? null : (Work.Compute) producer.work();
        var key =
            new Launched(
                work.kernel(),
                work.maxUnits(),
                step.chunks(),
                step.launch(),
                made == null ? null : made.kernel(),
                made == null ? 0 : made.maxUnits());
        Integer earlier = first.putIfAbsent(key, step.index());
        alike[step.index()] = earlier == null ? step.index() : earlier;
      }
    }
    return alike;
  }

  private static boolean isWholeKernel(Step step) {
    return step.chunks() == 1
        && step.launch() == Launch.EACH
        && step.work() instanceof Work.Compute compute
        && !(compute.kernel() instanceof Kernel.Timed);
  }

  /** Adds one list of operations, which runs {@code rounds} times, and returns its own steps. */
  private List<Step> add(List<Op> ops, long rounds) {
    var own = new ArrayList<Step>();
    var openings = new ArrayList<Step>();
    var lastSteps = new HashMap<String, Step>();
    for (Op op : ops) {
      Step first =
          op.work() instanceof Work.Loop
              ? marker(op.id(), channel(op), 0, rounds)
              : plain(op, rounds);
      Step last = op.work() instanceof Work.Loop loop ? loop(op, loop, first) : first;
      own.add(first);
      if (last.index() != first.index()) {
        own.add(last);
      }
      openings.add(first);
      lastSteps.put(op.id(), last);
      if (awaitedByRuns.containsKey(op.id())) {
        awaitedByRuns.put(op.id(), last.index());
      }
      if (!op.afterRuns().isEmpty()) {
        waitingForRuns.add(new Waiting(op, first));
      }
    }
    for (int i = 0; i < ops.size(); i++) {
      Step step = openings.get(i);
      for (Dependency dependency : ops.get(i).after()) {
        Step other = requireNonNull(lastSteps.get(dependency.id()));
        // A ring's steps deliver nothing before the last.
        Dependency.Kind kind =
            dependency.kind() == Dependency.Kind.EACH_CHUNK && other.launch() == Launch.RING
                ? Dependency.Kind.WHOLE
                : dependency.kind();
        int lead = kind == Dependency.Kind.WHOLE ? 1 : 0;
        step.needs()
            .add(
                new Step.RoundNeed(
                    other.index(),
                    step.chunks(),
                    other.chunks(),
                    lead,
                    kind == Dependency.Kind.EACH_CHUNK));
      }
    }
    return own;
  }

  /** Adds a loop's body, and returns the step that closes it. */
  private Step loop(Op op, Work.Loop loop, Step opening) {
    List<Step> body = add(loop.body(), opening.instances() * loop.count());
    Step closing = marker(op.id(), channel(op), op.lagPs(), opening.instances());
    for (Step step : body) {
      long instances = loop.count() * step.chunks();
      step.needs().add(new Step.RoundNeed(opening.index(), instances, 1, 1, false));
      closing.needs().add(new Step.RoundNeed(step.index(), 1, instances, 1, false));
    }
    opening.needs().add(new Step.RoundNeed(closing.index(), 1, 1, 0, false));
    if (opening.instances() * loop.count() > 1) {
      boolean innermost = body.size() == loop.body().size();
      var added = new Loop(loops.size(), opening.index(), closing.index(), loop.count(), innermost);
      loops.add(added);
      body.forEach(step -> innermostByStep.set(step.index(), innermost ? added : null));
    }
    return closing;
  }

  private Step plain(Op op, long rounds) {
    Work work = op.work();
    work.via().ifPresent(via -> vias.putIfAbsent(via, op.origin()));
    String kind = "";
    if (work instanceof Work.Collective collective) {
      kind = Names.of(collective.kind());
    } else if (work instanceof Work.Send send) {
      kind = "send";
      int root = send.from() < send.to() ? 0 : 1;
      work =
          new Work.Collective(
              CollectiveKind.BROADCAST,
              send.bytes(),
              DataType.FP16,
              root,
              Optional.of(QueueOrder.FIFO));
    }
    return append(
        new Step(
            steps.size(),
            op.id(),
            work,
            kind,
            number(channel(op)),
            op.priority(),
            op.chunks(),
            op.launch(),
            op.lagPs(),
            rounds * op.chunks(),
            new ArrayList<>(2)));
  }

  private static Channel channel(Op op) {
    return new Channel(
        op.scope(),
        op.work() instanceof Work.Send send ? send.from() : Channel.COLLECTIVES,
        op.work().via());
  }

  private void findAwaitedByRuns(List<Op> ops) {
    for (Op op : ops) {
      op.afterRuns().forEach(on -> awaitedByRuns.put(on.id(), -1));
      if (op.work() instanceof Work.Loop loop) {
        findAwaitedByRuns(loop.body());
      }
    }
  }

  private void needRuns(Step step, RunDependency on) {
    Step other = steps.get(requireNonNull(awaitedByRuns.get(on.id())));
    step.needs()
        .add(
            new Step.RunNeed(
                other.index(),
                new Step.RunNeed.Counts(step.instances(), step.chunks()),
                new Step.RunNeed.Counts(other.instances(), other.chunks()),
                on));
  }

  private Step marker(String name, Channel channel, long lagPs, long rounds) {
    return append(
        new Step(
            steps.size(),
            name,
            NOTHING,
            "",
            number(channel),
            0,
            1,
            Launch.EACH,
            lagPs,
            rounds,
            new ArrayList<>()));
  }

  private Step append(Step step) {
    steps.add(step);
    innermostByStep.add(null);
    return step;
  }

  private int number(Channel scope) {
    int number = scopeNumbers.computeIfAbsent(scope, unused -> scopeNumbers.size());
    pairScopes.set(number, scope.scope() instanceof Scope.Pairs);
    return number;
  }
}
