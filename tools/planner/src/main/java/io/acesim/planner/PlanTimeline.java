package io.acesim.planner;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.input.Documents;
import io.acesim.report.Report;
import io.acesim.simulator.Result;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.RunObserver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What ran when, on a few simulated ranks, through the time that a result covers. */
final class PlanTimeline implements RunObserver {
  private static final int MOST_RANKS = 8;

  /** Operations shorter than this share of the time are merged with their neighbours. */
  private static final double RESOLUTION = 1 / 1500.0;

  /**
   * {@code count} operations, named for the first, and the time that they fill between the two
   * ends.
   */
  record Span(String name, double startPs, double endPs, double busyPs, int count) {
    Span plus(Span later) {
      double addedPs = later.endPs - Math.max(endPs, later.startPs);
      return new Span(
          name, Math.min(startPs, later.startPs), later.endPs, busyPs + addedPs, count + 1);
    }

    List<Object> toData() {
      return List.of(
          Report.cell(Time.seconds(startPs)), Report.cell(Time.seconds(endPs)), name, count);
    }

    double density() {
      return endPs > startPs ? busyPs / (endPs - startPs) : 0;
    }
  }

  /** The kernels of a rank, or its collectives of one kind. */
  record Lane(int rank, String kind) {
    static final String COMPUTE = "compute";
  }

  private final Map<Lane, List<Span>> lanes =
      new TreeMap<>(
          Comparator.comparingInt(Lane::rank)
              .thenComparing(lane -> !lane.kind().equals(Lane.COMPUTE))
              .thenComparing(Lane::kind));
  private final Map<Integer, Integer> machineRanks = new HashMap<>();
  private final Measurement measured;
  private final double fromPs;

  /** For a run that will repeat the one that gave {@code result}. */
  PlanTimeline(Result result) {
    measured = result.measurement();
    fromPs = measured.endPs() - measured.timePs();
  }

  @Override
  public void started(View run) {
    int ranks = run.placement().ranks();
    int shown = Math.min(ranks, MOST_RANKS - 1);
    IntStream.concat(
            IntStream.range(0, shown).map(i -> (int) ((long) i * ranks / shown)),
            IntStream.of(measured.lastRank()))
        .forEach(rank -> machineRanks.put(rank, run.placement().machineRank(rank)));
  }

  @Override
  public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
    add(kernel.rank(), Lane.COMPUTE, kernel.step().name(), kernel.startPs(), nowPs);
  }

  @Override
  public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
    for (Team.Member member : collective.team().members()) {
      add(
          member.rank(),
          collective.step().kind(),
          collective.step().name(),
          collective.startPs(),
          nowPs);
    }
  }

  /** The rank that finishes last, by its number in the machine. */
  int lastRank() {
    return requireNonNull(machineRanks.get(measured.lastRank()));
  }

  /** The last rank's lanes, a character for each {@code psPerColumn}: # mostly busy, + partly. */
  Map<String, String> toText(double psPerColumn) {
    int columns = (int) Math.ceil(measured.timePs() / psPerColumn - 1e-9);
    var rows = new LinkedHashMap<String, String>();
    lanes.forEach(
        (lane, spans) -> {
          if (lane.rank() == lastRank()) {
            var row = new StringBuilder();
            for (int column = 0; column < columns; column++) {
              double share =
                  busyPs(spans, column * psPerColumn, (column + 1) * psPerColumn) / psPerColumn;
              row.append(share > 0.75 ? '#' : share > 0.1 ? '+' : '.');
            }
            rows.put(lane.kind(), row.toString());
          }
        });
    return rows;
  }

  /** A rank that does just what a lower one does is left out. */
  Map<String, Object> toData(String title) {
    var byRank = new TreeMap<Integer, Map<String, List<Span>>>();
    lanes.forEach(
        (lane, spans) ->
            byRank
                .computeIfAbsent(lane.rank(), rank -> new LinkedHashMap<>())
                .put(lane.kind(), spans));
    var data = new ArrayList<Object>();
    var seen = new HashSet<Map<String, List<Span>>>();
    byRank.forEach(
        (rank, own) -> {
          if (seen.add(own)) {
            own.forEach(
                (kind, spans) ->
                    data.add(
                        Documents.map(
                            "rank",
                            rank,
                            "kind",
                            kind,
                            "spans",
                            spans.stream().map(Span::toData).toList())));
          }
        });
    return Documents.map("title", title, "seconds", Time.seconds(measured.timePs()), "lanes", data);
  }

  /** Spans are in the order they ended, and may overlap. */
  private static double busyPs(List<Span> spans, double fromPs, double toPs) {
    double busyPs = 0;
    for (int i = spans.size() - 1; i >= 0 && toPs > fromPs; i--) {
      Span span = spans.get(i);
      busyPs +=
          span.density()
              * Math.max(0, Math.min(toPs, span.endPs()) - Math.max(fromPs, span.startPs()));
      toPs = Math.min(toPs, span.startPs());
    }
    return busyPs;
  }

  private void add(int rank, String kind, String name, long startPs, long endPs) {
    Integer machineRank = machineRanks.get(rank);
    if (machineRank == null || endPs <= fromPs) {
      return;
    }
    double shownFromPs = Math.max((double) startPs, fromPs);
    var span = new Span(name, shownFromPs - fromPs, endPs - fromPs, endPs - shownFromPs, 1);
    List<Span> spans =
        lanes.computeIfAbsent(new Lane(machineRank, kind), lane -> new ArrayList<>());
    Span last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
    if (last != null && span.endPs() - last.startPs() < RESOLUTION * measured.timePs()) {
      spans.set(spans.size() - 1, last.plus(span));
    } else {
      spans.add(span);
    }
  }
}
