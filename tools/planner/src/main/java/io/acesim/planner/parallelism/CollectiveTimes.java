package io.acesim.planner.parallelism;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.Time;
import io.acesim.core.input.Origin;
import io.acesim.simulator.flow.FlowStopwatch;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Membership;
import io.acesim.simulator.placement.Steps;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The time of a collective alone on the machine, interpolated between a few sizes that {@code flow}
 * times. Safe to use from many threads.
 */
final class CollectiveTimes {
  private static final long[] BYTES = {1L << 12, 1L << 18, 1L << 22, 1L << 26, 1L << 30};

  private record Request(Work.Collective work, Scope.Strided groups) {}

  private final Machine machine;
  private final CollectivePolicy policy;
  private final Map<Request, double[]> timesPs = new ConcurrentHashMap<>();

  CollectiveTimes(Machine machine, CollectivePolicy policy) {
    this.machine = machine;
    this.policy = policy;
  }

  double ps(CollectiveKind kind, double bytes, Scope groups) {
    var work = new Work.Collective(kind, 0, DataType.FP16, 0, Optional.empty());
    return ps(work, bytes, groups);
  }

  double ps(Work.Collective work, double bytes, Scope groups) {
    Scope.Strided strided =
        groups instanceof Scope.Span span ? span.within() : (Scope.Strided) groups;
    if (strided.size() == 1 || bytes == 0) {
      return 0;
    }
    double[] ps = timesPs.computeIfAbsent(new Request(sized(work, 0), strided), this::measure);
    int upper = 1;
    while (upper < BYTES.length - 1 && bytes > (double) BYTES[upper]) {
      upper++;
    }
    double along = (bytes - (double) BYTES[upper - 1]) / (double) (BYTES[upper] - BYTES[upper - 1]);
    return ps[upper - 1] + Math.max(0, along) * (ps[upper] - ps[upper - 1]);
  }

  /** In one of the groups, as if the others took none of its links. */
  private double[] measure(Request request) {
    var widest = new Scope.Listed(widest(request.groups()));
    Origin origin = Origin.named("plan");
    List<Op> ops =
        Arrays.stream(BYTES)
            .mapToObj(
                bytes ->
                    new Op("of" + bytes, sized(request.work(), bytes), widest, List.of(), origin))
            .toList();
    var steps = new Steps(new Graph(ops, false, List.of()));
    Machine with = machine.withEndpoints(request.work().via().stream().toList());
    var stopwatch = new FlowStopwatch(with, policy);
    Group group = new Membership(steps, with, policy, stopwatch).groups().iterator().next();
    return steps.all().stream()
        .limit(BYTES.length)
        .map(Group.Use::of)
        .mapToDouble(
            use ->
                stopwatch.soloPs(
                    group, group.execution(use), use.bytes(), Double.POSITIVE_INFINITY))
        .map(ps -> Math.min(ps, Time.PS_PER_SECOND * 1e3))
        .toArray();
  }

  /** The group on the most nodes, and of those the one with the fewest members on any. */
  private List<Integer> widest(Scope.Strided groups) {
    int nodeSize = machine.fabric().topology().sizes().get(0);
    return groups.groups(machine.ranks()).stream()
        .filter(ranks -> ranks.get(ranks.size() - 1) < machine.ranks())
        .map(
            ranks ->
                Map.entry(
                    ranks,
                    ranks.stream()
                        .collect(
                            Collectors.groupingBy(rank -> rank / nodeSize, Collectors.counting()))
                        .values()))
        .max(
            Map.Entry.comparingByValue(
                Comparator.<Collection<Long>>comparingInt(Collection::size)
                    .thenComparingLong(members -> -Collections.min(members))))
        .orElseThrow()
        .getKey();
  }

  private static Work.Collective sized(Work.Collective work, long bytes) {
    return new Work.Collective(
        work.kind(),
        bytes,
        DataType.FP16,
        0,
        Optional.empty(),
        work.skew(),
        work.via(),
        Optional.empty(),
        work.routing());
  }
}
