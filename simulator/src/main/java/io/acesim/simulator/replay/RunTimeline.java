package io.acesim.simulator.replay;

import static java.util.Objects.requireNonNull;

import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.workloads.graph.Work;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One rank's part of a run, laid out on streams as a GPU would have run it. */
final class RunTimeline {
  /**
   * A kernel or a collective. A collective starts when this rank reaches it, as NCCL's kernel does.
   *
   * @param number its place in the order of ending
   * @param after the last that it waited for on each stream
   */
  record Event(
      int number,
      Step step,
      Optional<CollectiveLaunch> collective,
      int stream,
      long startPs,
      long endPs,
      List<Event> after) {}

  private record Instance(int step, long number) {}

  /** When something counted as finished, and the events that it stands for, by stream. */
  private record End(long atPs, Map<Integer, Event> events) {}

  private final int rank;
  private final Steps steps;
  private final Placement placement;
  private final List<Event> events = new ArrayList<>();
  private final Map<Integer, Long> finishedByStep = new HashMap<>();
  private final Map<Instance, End> ends = new HashMap<>();
  private final Map<Object, Integer> streams = new HashMap<>();
  private final Map<Integer, Long> freePsByStream = new HashMap<>();

  RunTimeline(int rank, Steps steps, Placement placement) {
    this.rank = rank;
    this.steps = steps;
    this.placement = placement;
  }

  void add(KernelLaunch kernel, long endPs) {
    add(kernel.step(), Optional.empty(), kernel.work().stream(), kernel.startPs(), endPs);
  }

  void add(CollectiveLaunch collective, long endPs) {
    add(collective.step(), Optional.of(collective), collective.team().index(), 0, endPs);
  }

  /** In an order in which a host could have launched them. */
  List<Event> events() {
    return events.stream()
        .sorted(Comparator.comparingLong(Event::startPs).thenComparingInt(Event::number))
        .toList();
  }

  Team.Member seat(CollectiveLaunch collective) {
    return collective.team().members().stream()
        .filter(member -> member.rank() == rank)
        .findFirst()
        .orElseThrow();
  }

  private void add(
      Step step, Optional<CollectiveLaunch> collective, Object queue, long earliestPs, long endPs) {
    var instance =
        new Instance(step.index(), finishedByStep.merge(step.index(), 1L, Long::sum) - 1);
    int stream = streams.computeIfAbsent(queue, unused -> streams.size() + 1);
    resolveDelays(instance);
    End ready = ready(instance);
    long startPs =
        Math.max(Math.max(earliestPs, ready.atPs()), freePsByStream.getOrDefault(stream, 0L));
    var event =
        new Event(
            events.size(),
            step,
            collective,
            stream,
            Math.min(startPs, endPs),
            endPs,
            List.copyOf(ready.events().values()));
    events.add(event);
    freePsByStream.put(stream, endPs);
    ends.put(instance, new End(endPs + step.lagPs(), Map.of(stream, event)));
  }

  /** Delays are not observed, so their ends are worked out from what they follow. */
  private void resolveDelays(Instance instance) {
    var open = new ArrayDeque<>(awaited(instance));
    while (!open.isEmpty()) {
      Instance next = open.getFirst();
      if (ends.containsKey(next)) {
        open.removeFirst();
        continue;
      }
      List<Instance> unknown =
          awaited(next).stream().filter(each -> !ends.containsKey(each)).toList();
      unknown.forEach(open::addFirst);
      if (unknown.isEmpty()) {
        Step step = steps.all().get(next.step());
        End ready = ready(next);
        long durationPs = step.work() instanceof Work.Delay delay ? delay.durationPs() : 0;
        ends.put(next, new End(ready.atPs() + durationPs + step.lagPs(), ready.events()));
      }
    }
  }

  private End ready(Instance instance) {
    long atPs = 0;
    var latest = new TreeMap<Integer, Event>();
    for (Instance other : awaited(instance)) {
      End end = requireNonNull(ends.get(other));
      atPs = Math.max(atPs, end.atPs());
      end.events()
          .forEach(
              (stream, event) ->
                  latest.merge(
                      stream, event, (one, two) -> one.number() > two.number() ? one : two));
    }
    return new End(atPs, latest);
  }

  private List<Instance> awaited(Instance instance) {
    return steps.all().get(instance.step()).needs().stream()
        .filter(need -> placement.runs(rank, steps.all().get(need.step())))
        .map(need -> new Instance(need.step(), need.before(instance.number()) - 1))
        .filter(other -> other.number() >= 0)
        .toList();
  }
}
