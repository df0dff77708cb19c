package io.acesim.telemetry.recording;

import io.acesim.core.Names;
import io.acesim.core.Traffic;
import io.acesim.core.input.Documents;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Placement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  /** Every launch of each kernel so far, by step. */
  private final @Nullable Span[] kernels;

  RankHistory(WatchedRank watched, Placement placement, int steps) {
    standsFor = placement.weight(watched.simulated);
    chip = chip(placement, watched.simulated);
    rank = placement.machineRank(watched.simulated);
    counters = new RankCounters(watched);
    kernels = new Span[steps];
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

  void add(int step, Span span) {
    if (span.track.computes()) {
      Span before = kernels[step];
      kernels[step] = before == null ? span : new Span(before, span);
    } else {
      collectives.add(span.endPs, span.busyPs, 1);
    }
  }

  void takeInterval(long endPs, WatchedRank watched) {
    for (int i = 0; i < probed.size(); i++) {
      probed.get(i).add(endPs, watched.latencies[i].takeInterval());
    }
  }

  Map<String, Object> toData() {
    return Documents.map(
        "rank",
        rank,
        "stands_for",
        standsFor,
        "chip",
        chip,
        "loads",
        loads(),
        "queues",
        fullestQueues(),
        "series",
        counters.series().toData(),
        "latencies",
        latencies().stream().map(LatencyLog::toData).toList(),
        "suffered",
        suffered(),
        "under_way",
        underWay);
  }

  private static Map<String, Object> chip(Placement placement, int simulated) {
    Chip chip = placement.chip(simulated);
    return Documents.map(
        "units",
        chip.compute().units(),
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

  /** By component, then {@code recent} or {@code whole}, then owner: a share for each instance. */
  private Map<String, ?> loads() {
    var shares = new LinkedHashMap<String, Map<String, Map<String, List<Double>>>>();
    double timePs = (double) Math.max(1, counters.timePs());
    for (RankCounters.Load load : counters.loads()) {
      var windows = shares.computeIfAbsent(load.component(), unused -> new LinkedHashMap<>());
      append(windows, "recent", Names.of(load.owner()), load.recent());
      append(windows, "whole", Names.of(load.owner()), load.busyPs() / timePs);
    }
    for (RankCounters.Queue queue : counters.queues()) {
      var windows = shares.computeIfAbsent(queue.component(), unused -> new LinkedHashMap<>());
      append(windows, "recent", "fill", queue.now());
      append(windows, "whole", "fill", queue.mean());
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
  private List<Map<String, Object>> fullestQueues() {
    var listed = new HashSet<String>();
    var queues = new ArrayList<>(counters.queues());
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

  private List<List<Object>> suffered() {
    Comparator<Span> byLoss = Comparator.comparingLong(Span::lostPs);
    var worst = new PriorityQueue<>(byLoss);
    for (Span kernel : kernels) {
      if (kernel != null
          && kernel.lostPs() > (worst.size() < LISTED ? 0 : worst.element().lostPs())) {
        worst.add(kernel);
        if (worst.size() > LISTED) {
          worst.remove();
        }
      }
    }
    return worst.stream().sorted(byLoss.reversed()).map(Span::row).toList();
  }
}
