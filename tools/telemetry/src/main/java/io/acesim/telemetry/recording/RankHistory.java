package io.acesim.telemetry.recording;

import io.acesim.core.Names;
import io.acesim.core.Traffic;
import io.acesim.core.input.Documents;
import io.acesim.memory.Dies;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Placement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All that is known of one watched rank. */
public final class RankHistory {
  private static final int LISTED = 8;

  /** The machine's number for it. */
  public final int rank;

  public final RankCounters counters;

  List<Map<String, Object>> underWay = List.of();

  private final long standsFor;
  private final Map<String, Object> chip;
  private final List<LatencyLog> probed = new ArrayList<>();
  private final LatencyLog collectives = new LatencyLog("collective", Traffic.COMMUNICATION);

  private final KernelLosses kernels = new KernelLosses();

  RankHistory(WatchedRank watched, Placement placement) {
    standsFor = placement.weight(watched.simulated);
    chip = chip(placement, watched.simulated);
    rank = placement.machineRank(watched.simulated);
    counters = new RankCounters(watched);

    for (LatencySampler sampler : watched.latencies) {
      probed.add(new LatencyLog(sampler.probe.component(), sampler.probe.owner()));
    }
  }

  /** Those that have a value: the probes', then the time each collective took. */
  public List<LatencyLog> latencies() {
    return Stream.concat(probed.stream(), Stream.of(collectives))
        .filter(log -> log.count() > 0)
        .toList();
  }

  void add(int iteration, Span span) {
    if (span.track.computes()) {
      kernels.add(iteration, span);
    } else {
      collectives.add(span.endPs, span.busyPs, 1);
    }
  }

  void takeInterval(long endPs, WatchedRank watched) {
    for (int i = 0; i < probed.size(); i++) {
      probed.get(i).add(endPs, watched.latencies[i].takeInterval());
    }
  }

  Map<String, Object> toData(IterationWindow window) {
    return Documents.map(
        "rank",
        rank,
        "stands_for",
        standsFor,
        "chip",
        chip,
        "loads",
        loads(window),
        "queues",
        fullestQueues(window),
        "series",
        counters.series().toData(),
        "latencies",
        latencies().stream().map(LatencyLog::toData).toList(),
        "suffered",
        kernels.worst(window, LISTED).stream().map(Span::row).toList(),
        "under_way",
        underWay);
  }

  private static Map<String, Object> chip(Placement placement, int simulated) {
    Chip chip = placement.chip(simulated);
    return Documents.map(
        "units",
        chip.compute().units(),
        "unit_dies",
        IntStream.of(Dies.assign(chip.cache().dies().units(), chip.compute().units()))
            .boxed()
            .toList(),
        "dies",
        chip.cache().dies().count(),
        "slices",
        chip.layout().slices(),
        "noc",
        Names.of(chip.layout().config().topology()),
        "fabric",
        placement.machine().fabric().topology().dimensions().stream()
            .map(
                each ->
                    Documents.map(
                        "topology",
                        Names.of(each.wiring()),
                        "size",
                        each.size(),
                        "ports",
                        Fabric.ports(each)))
            .toList());
  }

  /** By component, then period, then owner: a share for each instance. */
  private Map<String, ?> loads(IterationWindow window) {
    var shares = new LinkedHashMap<String, Map<String, Map<String, List<Double>>>>();
    Function<String, Map<String, Map<String, List<Double>>>> of =
        component -> shares.computeIfAbsent(component, unused -> new LinkedHashMap<>());
    for (RankCounters.Load load : counters.loads(IterationWindow.WHOLE)) {
      append(of.apply(load.component()), "recent", Names.of(load.owner()), load.recent());
      append(of.apply(load.component()), "whole", Names.of(load.owner()), load.share());
    }
    for (RankCounters.Load load : counters.loads(window)) {
      append(of.apply(load.component()), "measured", Names.of(load.owner()), load.share());
    }
    for (RankCounters.Queue queue : counters.queues(IterationWindow.WHOLE)) {
      append(of.apply(queue.component()), "recent", "fill", queue.now());
      append(of.apply(queue.component()), "whole", "fill", queue.mean());
    }
    for (RankCounters.Queue queue : counters.queues(window)) {
      append(of.apply(queue.component()), "measured", "fill", queue.mean());
    }
    return shares;
  }

  private static void append(
      Map<String, Map<String, List<Double>>> windows, String window, String part, double share) {
    windows
        .computeIfAbsent(window, unused -> new LinkedHashMap<>())
        .computeIfAbsent(part, unused -> new ArrayList<>())
        .add(Series.rounded(share));
  }

  /** The fullest instance of each component, so that one kind of queue cannot fill the list. */
  private List<Map<String, Object>> fullestQueues(IterationWindow window) {
    var listed = new HashSet<String>();
    var queues = new ArrayList<>(counters.queues(window));
    queues.sort(Comparator.comparingDouble(RankCounters.Queue::mean).reversed());
    queues.removeIf(queue -> !listed.add(queue.component()));
    return queues.stream()
        .limit(LISTED)
        .map(
            queue ->
                Documents.map(
                    "component", queue.component(),
                    "instance", queue.instance(),
                    "capacity", queue.capacity(),
                    "now", Series.rounded(queue.now()),
                    "mean", Series.rounded(queue.mean()),
                    "peak", Series.rounded(queue.peak())))
        .toList();
  }
}
