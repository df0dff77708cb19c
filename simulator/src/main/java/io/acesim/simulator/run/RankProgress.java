package io.acesim.simulator.run;

import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How far one simulated rank has come through the steps, and what its streams have waiting. */
final class RankProgress {
  private static final long NOT_BEGUN = -1;
  private static final long POSTED = -2;

  /** Up to so many links are not worth sorting out. */
  private static final int FEW = 32;

  /** Kernels that run one at a time: by priority, then oldest iteration, then as listed. */
  final class Stream {
    final PriorityQueue<Step> ready = new PriorityQueue<>(RankProgress.this::compareReady);
    boolean busy;
  }

  /** A step's links to the rank's own steps. With uneven experts, most are to other ranks'. */
  private final class Links {
    final List<Step.Need> needs;
    final int[] successors;

    Links(Step step) {
      needs = step.needs().stream().filter(need -> slot(need.step()) >= 0).toList();
      successors =
          Arrays.stream(steps.successors(step)).filter(other -> slot(other) >= 0).toArray();
    }
  }

  /** Kernels that have started and not yet finished, their lag included. */
  int kernelsUnderWay;

  int collectivesUnderWay;

  /** Only the rank's own steps have a slot, scope by scope. Negative for a scope of other ranks. */
  private final int[] firstSlots;

  private final List<Step> own = new ArrayList<>();
  private final long[] finished;

  /** When each began to run, or else {@link #NOT_BEGUN} or {@link #POSTED}. */
  private final long[] sincePs;

  private final int[] needsMet;

  /** The slot that each was last found to wait for, and the instances of it; 0 if none. */
  private final int[] awaitedSlots;

  private final long[] awaitedInstances;

  private final Steps steps;
  private final double launchesPerIteration;
  private long launchesFinished;
  private int stepsUnderWay;
  private final Map<String, Stream> streamsByName = new TreeMap<>();
  private final @Nullable Stream[] streamsBySlot;
  private final @Nullable Links[] linksBySlot;
  private List<Stream> streams = List.of();

  RankProgress(Steps steps, boolean[] runsScope) {
    this.steps = steps;
    firstSlots = new int[runsScope.length];
    for (int scope = 0; scope < runsScope.length; scope++) {
      firstSlots[scope] = runsScope[scope] ? own.size() : -1;
      if (runsScope[scope]) {
        own.addAll(steps.inScope(scope));
      }
    }

    finished = new long[own.size()];
    sincePs = new long[finished.length];
    Arrays.fill(sincePs, NOT_BEGUN);
    needsMet = new int[finished.length];
    awaitedSlots = new int[finished.length];
    awaitedInstances = new long[finished.length];
    streamsBySlot = new Stream[finished.length];
    linksBySlot = new Links[finished.length];
    launchesPerIteration = own.stream().mapToDouble(step -> (double) step.instances()).sum();
  }

  /** The steps that it runs, scope by scope. */
  List<Step> own() {
    return own;
  }

  boolean runs(Step step) {
    return firstSlots[step.scope()] >= 0;
  }

  /** The instance that is under way, or that comes next. */
  long instance(Step step) {
    return runs(step) ? finished[slot(step)] : 0;
  }

  /** Those of all its own steps. */
  long[] instances() {
    return finished.clone();
  }

  /** The same for {@link #agePs}, with room for one more. */
  long[] agesPs(long nowPs) {
    long[] agesPs = Arrays.copyOf(sincePs, sincePs.length + 1);
    for (int slot = 0; slot < sincePs.length; slot++) {
      agesPs[slot] = sincePs[slot] < 0 ? sincePs[slot] : nowPs - sincePs[slot];
    }
    return agesPs;
  }

  int iteration(Step step) {
    long instance = instance(step);
    return instance < step.instances() ? 0 : (int) (instance / step.instances());
  }

  boolean underWay(Step step) {
    return runs(step) && sincePs[slot(step)] != NOT_BEGUN;
  }

  /** How long one of its own steps has run; negative, and telling why, if it does not. */
  long agePs(Step step, long nowPs) {
    long since = sincePs[slot(step)];
    return since < 0 ? since : nowPs - since;
  }

  /**
   * The first step that this one's next instance still waits for. Met needs are not asked again.
   */
  @Nullable Step awaited(Step step) {
    Step.Need need = unmet(step);
    return need == null ? null : steps.all().get(need.step());
  }

  Step.@Nullable Need unmet(Step step) {
    int slot = slot(step);
    List<Step.Need> needs = step.needs().size() <= FEW ? step.needs() : links(step).needs;
    if (stillWaits(slot)) {
      return needs.get(needsMet[slot]);
    }
    for (int at = needsMet[slot]; at < needs.size(); at++) {
      Step.Need need = needs.get(at);
      int other = slot(need.step());
      long instances = other < 0 ? 0 : need.before(finished[slot]);
      if (other >= 0 && finished[other] < instances) {
        needsMet[slot] = at;
        awaitedSlots[slot] = other;
        awaitedInstances[slot] = instances;
        return need;
      }
    }
    needsMet[slot] = needs.size();
    return null;
  }

  /** The steps that wait for one of its own. Most of those that it does not run are left out. */
  int[] successors(Step step) {
    int[] all = steps.successors(step);
    return all.length <= FEW ? all : links(step).successors;
  }

  private Links links(Step step) {
    Links links = linksBySlot[slot(step)];
    if (links == null) {
      links = new Links(step);
      linksBySlot[slot(step)] = links;
    }
    return links;
  }

  /** Says quickly whether a step is the rank's own, and not known to be under way or waiting. */
  boolean mayBegin(int step) {
    int slot = slot(step);
    return slot >= 0 && sincePs[slot] == NOT_BEGUN && !stillWaits(slot);
  }

  private boolean stillWaits(int slot) {
    return finished[awaitedSlots[slot]] < awaitedInstances[slot];
  }

  /** Whether any step is under way, but for those that wait for another stage to post them too. */
  boolean busy() {
    return stepsUnderWay > 0;
  }

  /** A collective waits for its other members. */
  void post(Step step) {
    sincePs[slot(step)] = POSTED;
    stepsUnderWay += steps.joinsStages(step) ? 0 : 1;
  }

  void begin(Step step, long nowPs) {
    stepsUnderWay += underWay(step) && !steps.joinsStages(step) ? 0 : 1;
    sincePs[slot(step)] = nowPs;
  }

  void finish(Step step) {
    sincePs[slot(step)] = NOT_BEGUN;
    stepsUnderWay--;
    pass(step, 1);
  }

  /** Counts so many more instances as finished. */
  void pass(Step step, long instances) {
    int slot = slot(step);
    needsMet[slot] = 0;
    awaitedInstances[slot] = 0;
    finished[slot] += instances;
    launchesFinished += instances;
  }

  /** By the count of operations finished, out of those in so many iterations. */
  double shareDone(int iterations) {
    return Math.min(1, launchesFinished / (iterations * launchesPerIteration));
  }

  Stream stream(Step kernel) {
    Stream stream = streamsBySlot[slot(kernel)];
    if (stream == null) {
      stream =
          streamsByName.computeIfAbsent(
              ((Work.Compute) kernel.work()).stream(), name -> new Stream());
      streamsBySlot[slot(kernel)] = stream;
      streams =
          streams.size() == streamsByName.size()
              ? streams
              : new ArrayList<>(streamsByName.values());
    }
    return stream;
  }

  List<Stream> streams() {
    return streams;
  }

  /**
   * Oldest iteration first, then as listed: an order that does not depend on how events arrived.
   */
  int compareAge(Step one, Step other) {
    int byIteration = Integer.compare(iteration(one), iteration(other));
    return byIteration != 0 ? byIteration : Integer.compare(one.index(), other.index());
  }

  private int slot(Step step) {
    return firstSlots[step.scope()] + steps.placeInScope(step.index());
  }

  /** Negative for a step of other ranks. */
  private int slot(int step) {
    int first = firstSlots[steps.scopeOf(step)];
    return first < 0 ? first : first + steps.placeInScope(step);
  }

  private int compareReady(Step one, Step other) {
    int byPriority = Integer.compare(other.priority(), one.priority());
    return byPriority != 0 ? byPriority : compareAge(one, other);
  }
}
