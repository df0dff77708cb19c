package io.acesim.simulator.run;

import io.acesim.core.Bound;
import io.acesim.core.QueueOrder;
import io.acesim.core.SimulationException;
import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.event.EventLoop;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.placement.Team;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs steps on hardware of either fidelity. Each instant has two parts: its events run, and only
 * then is new work started, in an order set by the graph. So nothing depends on which event came
 * first, and a folded run matches an unfolded one.
 */
public final class GraphRunner implements Hardware.Listener, RunObserver.View {
  /** A collective that every member of a team has posted. */
  private record Posted(Team team, Step step) {}

  private final Steps steps;
  private final Placement placement;
  private final CollectivePolicy policy;
  private final EventLoop loop = new EventLoop();
  private final List<Ledger> ledgers = new ArrayList<>();
  private final List<RankProgress> ranks = new ArrayList<>();
  private final Iterations iterations;
  private final int lagEnded = loop.register(this::lagEnded);

  /** Steps that may have become ready, each as a rank and then its index. */
  private int[] candidates = new int[64];

  private int candidateCount;

  private final BitSet ranksWithNews = new BitSet();
  private final Map<Long, Integer> membersPosted = new HashMap<>();
  private final List<Posted> posted = new ArrayList<>();

  /** Those that wait, within this instant, for a member to catch up. */
  private final List<Posted> deferred = new ArrayList<>();

  private final @Nullable Probes[] probes;
  private final RunObserver observer;
  private final Hardware hardware;
  private final Communicators communicators;
  private final SharedLinks links;
  private final Comparator<Posted> oldestFirst =
      Comparator.comparingInt((Posted each) -> firstMember(each).iteration(each.step()))
          .thenComparingInt(each -> each.step().index())
          .thenComparingInt(each -> each.team().index());
  private final Hardware.Bench bench;
  private final IntPredicate computes = this::computes;
  private @Nullable Reuse reuse;
  private long simulatedOperations;
  private boolean skipsHostGaps;
  private long turns;
  private long expectedStartPs;
  private long expectedEndPs;

  /**
   * Wires the hardware that {@code fidelity} builds.
   *
   * @param awaitsSettling whether a repeating graph runs until two periods agree
   */
  public GraphRunner(
      Steps steps,
      Placement placement,
      CollectivePolicy policy,
      Function<Hardware.Bench, Hardware> fidelity,
      boolean awaitsSettling,
      RunObserver observer) {
    this.observer = observer;
    this.steps = steps;
    this.placement = placement;
    this.policy = policy;
    for (int rank = 0; rank < placement.ranks(); rank++) {
      ledgers.add(new Ledger());
      ranks.add(new RankProgress(steps, placement.scopesOf(rank)));
    }
    probes = new Probes[placement.ranks()];
    iterations = new Iterations(ledgers, this::probes, steps.steadyState(), awaitsSettling);
    bench = new Hardware.Bench(steps, placement, policy, loop, ledgers, this);
    hardware =
        policy
            .splitting()
            .<Hardware>map(splitting -> new SplitQueues(splitting, bench, fidelity))
            .orElseGet(() -> fidelity.apply(bench));
    links = new SharedLinks(placement);
    communicators = new Communicators(bench, hardware);
  }

  /**
   * Runs to the end, once.
   *
   * @throws SimulationException at a deadlock or the time limit, or if the thread is interrupted
   */
  public Measurement run() {
    observer.started(this);
    try {
      return runInstants();
    } finally {
      hardware.close();
      observer.ended(loop.nowPs());
    }
  }

  /** Ends the run, by throwing, if its thread has been interrupted. */
  public static void stopIfInterrupted(long nowPs) {
    if (Thread.currentThread().isInterrupted()) {
      throw new SimulationException(
          "Stopped at "
              + Units.formatSeconds(Time.seconds((double) nowPs))
              + " of simulated time.");
    }
  }

  /**
   * Lets {@link #shareDone} go by simulated time, where a quicker model has foretold when the work
   * begins and ends.
   */
  public GraphRunner expectingWork(long startPs, long endPs) {
    expectedStartPs = startPs;
    expectedEndPs = endPs;
    return this;
  }

  /** Runs as if the host took no time. */
  public GraphRunner withoutHostGaps() {
    skipsHostGaps = true;
    return this;
  }

  /** Measures these iterations, for a run that does not await settling. */
  public GraphRunner measuring(MeasuredIterations which) {
    iterations.measure(which);
    return this;
  }

  /** After the run, the fewest iterations that would have given its time. */
  public MeasuredIterations fewestIterations() {
    return iterations.fewest();
  }

  /**
   * Lets it reuse the rounds of loops, for a graph that runs once on hardware that keeps no state
   * between operations. The observer is not told of what is reused.
   */
  public GraphRunner reusingRounds() {
    return reusingRounds(null);
  }

  /** The same, and where rounds do not repeat, lets it take their mean time to this accuracy. */
  public GraphRunner reusingRounds(@Nullable Averaging averaging) {
    var hooks =
        new Reuse.Runner() {
          @Override
          public double[] reading(int rank) {
            return iterations.reading(loop.nowPs(), rank);
          }

          @Override
          public boolean isQuiet(int rank) {
            return !ranks.get(rank).busy() && !communicators.holdsUnits(rank);
          }

          @Override
          public void consider(int rank, int step) {
            GraphRunner.this.consider(rank, step);
          }

          @Override
          public void settle() {
            GraphRunner.this.settle();
          }
        };
    reuse = new Reuse(bench, ranks, hooks, iterations.tally(0), averaging);
    return this;
  }

  /** The simulated ranks' kernels and collectives that were not reused. */
  public long simulatedOperations() {
    return simulatedOperations;
  }

  /** The rounds that were given a mean time. */
  public Averaging.Extent averaged() {
    return reuse == null ? Averaging.Extent.NONE : reuse.averaged();
  }

  @Override
  public Steps steps() {
    return steps;
  }

  @Override
  public Placement placement() {
    return placement;
  }

  @Override
  public Probes probes(int rank) {
    Probes offered = probes[rank];
    if (offered == null) {
      offered = new Probes();
      hardware.offer(rank, offered);
      probes[rank] = offered;
    }
    return offered;
  }

  @Override
  public void readLedger(int rank, double[] intoPs) {
    ledgers.get(rank).read(loop.nowPs(), intoPs);
  }

  @Override
  public double lostPs(int rank, int resource) {
    return ledgers.get(rank).lostPs(resource);
  }

  @Override
  public long events() {
    return loop.handled() + hardware.events();
  }

  @Override
  public double shareDone() {
    return expectedEndPs > expectedStartPs
        ? Math.min(
            1,
            Math.max(0.0, (double) (loop.nowPs() - expectedStartPs))
                / (expectedEndPs - expectedStartPs))
        : ranks.get(0).shareDone(iterations.expected());
  }

  @Override
  public int warmUpIterations() {
    return iterations.warmUp();
  }

  private Measurement runInstants() {
    for (int rank = 0; rank < ranks.size(); rank++) {
      for (Step step : ranks.get(rank).own()) {
        begin(rank, step);
      }
    }
    while (true) {
      // Also at the last instant: until then, probes count a new kernel's work wrongly.
      settle();
      if (reuse != null) {
        settleReuse(reuse);
      }
      if (iterations.enough()) {
        Measurement measurement = iterations.measurement(events());
        return reuse == null ? measurement : reuse.complete(measurement);
      }
      observer.reached(loop.nowPs());
      if (!loop.runInstant()) {
        throw Deadlock.explain(elapsedPs(), steps, placement, ranks);
      } else if (elapsedPs() >= Time.LIMIT_PS) {
        throw new SimulationException("The run passed the limit of 26 days of simulated time.");
      }
      stopIfInterrupted(elapsedPs());
    }
  }

  private boolean computes(int rank) {
    return ranks.get(rank).kernelsUnderWay > 0;
  }

  private long elapsedPs() {
    return loop.nowPs() + (reuse == null ? 0 : reuse.skippedPs());
  }

  private void settle() {
    startReadyWork();
    communicators.settle(computes);
    hardware.settle();
  }

  private void settleReuse(Reuse reusing) {
    while (!deferred.isEmpty()) {
      reusing.replay.catchUp();
      if (loop.nextPs() == loop.nowPs()) {
        loop.runInstant();
      }
      deferred.forEach(this::admit);
      deferred.clear();
      settle();
    }
    reusing.settled();
  }

  @Override
  public void finished(KernelLaunch kernel, double soloPs, double hbmBytes) {
    tally(kernel.rank(), kernel.step(), kernel.iteration())
        .addKernel(kernel, placement.weight(kernel.rank()), soloPs, hbmBytes);
    ledgers.get(kernel.rank()).addKernels(loop.nowPs(), -1);
    observer.finished(kernel, loop.nowPs(), soloPs);
    ranks.get(kernel.rank()).stream(kernel.step()).busy = false;
    ranksWithNews.set(kernel.rank());
    finishAfter(0, kernel.rank(), kernel.step());
  }

  @Override
  public void finished(CollectiveLaunch collective, double soloPs, Limit limit) {
    int weight = 0;
    for (Team.Member member : collective.team().members()) {
      weight += placement.weight(member.rank());
    }
    collective
        .tally()
        .addCollective(
            collective, weight, loop.nowPs(), soloPs, limit, communicators.finished(collective));
    if (policy.withPlugins()) {
      PluginCounts.add(collective, placement, collective.tally().counters());
    }
    observer.finished(collective, loop.nowPs(), soloPs);
    Bound pacing = links.pacing(collective, loop.nowPs(), soloPs, limit);
    for (Team.Member member : collective.team().members()) {
      ledgers.get(member.rank()).boundBy(loop.nowPs(), collective.step(), pacing);
      ranks.get(member.rank()).collectivesUnderWay--;
      ranksWithNews.set(member.rank());
      finishAfter(0, member.rank(), collective.step());
    }
  }

  private void startReadyWork() {
    do {
      while (candidateCount > 0) {
        candidateCount -= 2;
        begin(candidates[candidateCount], steps.all().get(candidates[candidateCount + 1]));
      }
    } while (reuse != null && reuse.replay.decide());

    for (int rank = ranksWithNews.nextSetBit(0);
        rank >= 0;
        rank = ranksWithNews.nextSetBit(rank + 1)) {
      startKernels(rank);
    }
    ranksWithNews.clear();
    if (!posted.isEmpty()) {
      startCollectives();
    }
  }

  private void begin(int rank, Step step) {
    RankProgress progress = ranks.get(rank);
    if (progress.underWay(step)
        || progress.unmet(step) != null
        || progress.instance(step) == iterations.limit() * step.instances()
        || (reuse != null && reuse.replay.holds(rank, step))) {
      return;
    }
    ranksWithNews.set(rank);
    if (step.work() instanceof Work.Compute) {
      progress.begin(step, loop.nowPs());
      simulatedOperations++;
      progress.stream(step).ready.add(step);
    } else if (step.work() instanceof Work.Delay delay) {
      progress.begin(step, loop.nowPs());
      if (delay.isTimedCommunication()) {
        ledgers.get(rank).posted(loop.nowPs(), step.index());
        ledgers.get(rank).boundBy(loop.nowPs(), step, Bound.TIMED);
      }
      boolean skipped = skipsHostGaps && delay.cause() == Work.Delay.Cause.HOST;
      finishAfter(skipped ? 0 : delay.durationPs(), rank, step);
    } else {
      progress.post(step);
      simulatedOperations++;
      if (!steps.joinsStages(step)) {
        ledgers.get(rank).posted(loop.nowPs(), step.index());
      }
      Team team = placement.team(step, rank);
      communicators.posted(rank, team, step);
      long key = key(team.index(), step.index());
      if (team.members().size() == 1) {
        allPosted(new Posted(team, step));
      } else if (membersPosted.merge(key, 1, Integer::sum) == team.members().size()) {
        membersPosted.remove(key);
        allPosted(new Posted(team, step));
      }
    }
  }

  private void allPosted(Posted collective) {
    for (Team.Member member : collective.team().members()) {
      ranks.get(member.rank()).begin(collective.step(), loop.nowPs());
    }
    if (reuse != null && reuse.replay.interrupts(collective.team(), collective.step())) {
      deferred.add(collective);
    } else {
      admit(collective);
    }
  }

  private void admit(Posted collective) {
    posted.add(collective);
    if (steps.joinsStages(collective.step())) {
      for (Team.Member member : collective.team().members()) {
        ledgers.get(member.rank()).posted(loop.nowPs(), collective.step().index());
      }
    }
  }

  private void startKernels(int rank) {
    RankProgress progress = ranks.get(rank);
    if (!policy.overlap() && progress.collectivesUnderWay > 0) {
      return;
    }
    for (RankProgress.Stream stream : progress.streams()) {
      if (!stream.busy && !stream.ready.isEmpty()) {
        Step step = stream.ready.remove();
        stream.busy = true;
        progress.kernelsUnderWay++;
        ledgers.get(rank).addKernels(loop.nowPs(), 1);
        var launch =
            new KernelLaunch(
                rank, step, (Work.Compute) step.work(), progress.iteration(step), loop.nowPs());
        observer.started(launch);
        hardware.start(launch);
      }
    }
  }

  private void startCollectives() {
    posted.sort(oldestFirst);
    posted.removeIf(
        each -> {
          // Without overlap, a collective waits until its members have nothing more to compute.
          if (!policy.overlap()
              && each.team().members().stream()
                  .anyMatch(member -> ranks.get(member.rank()).kernelsUnderWay > 0)) {
            return false;
          }
          for (Team.Member member : each.team().members()) {
            ranks.get(member.rank()).collectivesUnderWay++;
            ledgers
                .get(member.rank())
                .started(loop.nowPs(), each.step().index(), each.team().index());
          }
          CollectiveLaunch launch = launch(each);
          observer.started(launch);
          communicators.start(launch);
          return true;
        });
  }

  private CollectiveLaunch launch(Posted collective) {
    Step step = collective.step();
    var work = (Work.Collective) step.work();
    RankProgress progress = firstMember(collective);
    turns++;
    long turn = work.order().orElse(policy.order()) == QueueOrder.LIFO ? turns : -turns;
    return new CollectiveLaunch(
        collective.team(),
        step,
        work,
        step.pieceOf(work.bytes(), progress.instance(step)),
        turn,
        progress.iteration(step),
        loop.nowPs(),
        tally(collective.team().members().get(0).rank(), step, progress.iteration(step)),
        Group.Use.WHOLE);
  }

  private Tally tally(int rank, Step step, int iteration) {
    return reuse == null
        ? iterations.tally(iteration)
        : reuse.tally(rank, step, iterations.tally(iteration));
  }

  private RankProgress firstMember(Posted collective) {
    return ranks.get(collective.team().members().get(0).rank());
  }

  /**
   * Counts a step as finished after {@code delayPs}, and after its lag if this is its last chunk.
   */
  private void finishAfter(long delayPs, int rank, Step step) {
    boolean lags = step.lagPs() > 0 && (ranks.get(rank).instance(step) + 1) % step.chunks() == 0;
    long waitPs = delayPs + (lags ? step.lagPs() : 0);
    if (waitPs == 0) {
      finish(rank, step);
    } else {
      boolean host =
          step.work() instanceof Work.Delay delay && delay.cause() == Work.Delay.Cause.HOST;
      ledgers.get(rank).delayBegan(loop.nowPs(), step.index(), host ? Bound.HOST : Bound.TIMED);
      loop.schedule(
          Math.min(Time.LIMIT_PS, loop.nowPs() + waitPs), lagEnded, key(rank, step.index()));
    }
  }

  private void lagEnded(long nowPs, long key) {
    int rank = (int) (key / steps.all().size());
    int step = (int) (key % steps.all().size());
    ledgers.get(rank).delayEnded(nowPs, step);
    finish(rank, steps.all().get(step));
  }

  private void finish(int rank, Step step) {
    RankProgress progress = ranks.get(rank);
    if (step.work() instanceof Work.Compute) {
      progress.kernelsUnderWay--;
    } else if (step.work() instanceof Work.Collective || step.work().isTimedCommunication()) {
      ledgers.get(rank).released(loop.nowPs(), step.index());
    } else if (step.index() == steps.end().index()) {
      if (!steps.steadyState()) {
        ledgers.get(rank).finished(loop.nowPs(), step.index());
      }
      if (iterations.ended(rank, progress.iteration(step), loop.nowPs())) {
        observer.iterationEnded(loop.nowPs());
      }
    }
    progress.finish(step);
    if (reuse != null) {
      reuse.finished(rank, step);
    }
    consider(rank, step.index());
    for (int successor : progress.successors(step)) {
      consider(rank, successor);
    }
  }

  private void consider(int rank, int step) {
    if (!ranks.get(rank).mayBegin(step)) {
      return;
    } else if (candidateCount == candidates.length) {
      candidates = Arrays.copyOf(candidates, 2 * candidateCount);
    }
    candidates[candidateCount++] = rank;
    candidates[candidateCount++] = step;
  }

  private long key(int owner, int step) {
    return (long) owner * steps.all().size() + step;
  }
}
