package io.acesim.simulator.run;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Traffic;
import io.acesim.core.probe.Probes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Marks where iterations end, and decides when enough of them have been seen. */
final class Iterations {
  /** Periods that differ by less than this share count as equal. */
  private static final double SETTLED = 1e-4;

  /** An unsettled run is averaged over at most this many. */
  private static final int AVERAGED = 12;

  private record Mark(long timePs, int lastRank, Map<Integer, double[]> readings) {}

  private final List<Ledger> ledgers;
  private final IntFunction<Probes> probes;
  private final boolean steadyState;
  private final boolean awaitsSettling;

  /** What is measured unless it awaits settling. */
  private MeasuredIterations fixed;

  private final List<Tally> tallies = new ArrayList<>();
  private final List<Mark> marks = new ArrayList<>();
  private final int[] ranksEnded;
  private final long[] latestPs;
  private final int[] latestRank;

  /** Without {@code awaitsSettling}, the first period after the warm-up is taken as it is. */
  Iterations(
      List<Ledger> ledgers,
      IntFunction<Probes> probes,
      boolean steadyState,
      boolean awaitsSettling) {
    this.probes = probes;
    this.ledgers = ledgers;
    this.awaitsSettling = steadyState && awaitsSettling;
    this.steadyState = steadyState;
    fixed = new MeasuredIterations(steadyState ? 1 : 0, 1, true);
    // Two more than are measured, since the next iterations overlap the last one's tail.
    int limit = steadyState ? 2 * AVERAGED + 2 : 1;
    ranksEnded = new int[limit];
    latestPs = new long[limit];
    latestRank = new int[limit];
    Arrays.fill(latestPs, -1);
    marks.add(new Mark(0, 0, Map.of()));
  }

  /** The most iterations that may start. */
  int limit() {
    return ranksEnded.length;
  }

  /** The fewest iterations that will be run to their end. */
  int expected() {
    return fixed.warmUp() + (awaitsSettling ? 2 : fixed.periods());
  }

  int warmUp() {
    return fixed.warmUp();
  }

  void measure(MeasuredIterations which) {
    fixed = which;
  }

  /** The fewest iterations that would have given the time that this run has found. */
  MeasuredIterations fewest() {
    return awaitsSettling
        ? MeasuredIterations.fewest(
            marks.stream().mapToLong(Mark::timePs).toArray(), meanPs(), AVERAGED)
        : fixed;
  }

  private int periods() {
    if (!awaitsSettling) {
      return fixed.periods();
    } else if (settled()) {
      return 1;
    }
    // Periods that repeat are averaged over whole cycles.
    int last = marks.size() - 1;
    return IntStream.range(2, AVERAGED)
        .filter(
            cycle ->
                IntStream.range(0, AVERAGED)
                    .allMatch(back -> agree(last - back, last - back - cycle)))
        .map(cycle -> AVERAGED / cycle * cycle)
        .findFirst()
        .orElse(AVERAGED);
  }

  private boolean agree(int mark, int earlier) {
    return Math.abs(periodPs(mark) - periodPs(earlier)) <= SETTLED * periodPs(mark);
  }

  private double meanPs() {
    int ended = marks.size() - 1;
    return (double) (marks.get(ended).timePs() - marks.get(ended - periods()).timePs()) / periods();
  }

  Tally tally(int iteration) {
    while (tallies.size() <= iteration) {
      tallies.add(new Tally());
    }
    return tallies.get(iteration);
  }

  /** Returns whether this rank was the last to end an iteration that counts. */
  boolean ended(int rank, int iteration, long nowPs) {
    if (nowPs > latestPs[iteration] || rank < latestRank[iteration]) {
      latestPs[iteration] = nowPs;
      latestRank[iteration] = rank;
    }
    if (++ranksEnded[iteration] == ledgers.size() && !enough()) {
      marks.add(mark(nowPs, latestRank[iteration]));
      return true;
    }
    return false;
  }

  boolean enough() {
    int ended = marks.size() - 1;
    return ended >= expected() && (settled() || ended == 2 * AVERAGED);
  }

  Measurement measurement(long events) {
    int ended = marks.size() - 1;
    int periods = periods();
    Mark from = marks.get(ended - periods);
    Mark to = marks.get(ended);
    double[] spent = spent(to.lastRank(), from, to, periods);
    Probes last = probes.apply(to.lastRank());
    var loads = new ArrayList<Measurement.Busy>();
    for (Probes.Load load : last.loads()) {
      int at = Ledger.TOTALS + 2 * loads.size();
      loads.add(new Measurement.Busy(load.component(), spent[at], spent[at + 1]));
    }
    var counters = new TreeMap<String, Double>();
    last.counters()
        .forEach(
            counter ->
                counters.put(
                    counter.name(), spent[Ledger.TOTALS + 2 * loads.size() + counters.size()]));
    return new Measurement(
        meanPs(),
        to.timePs(),
        periods,
        IntStream.range(0, ledgers.size())
            .mapToObj(
                rank ->
                    Arrays.stream(spent(rank, from, to, periods), 0, Ledger.TOTALS)
                        .boxed()
                        .toList())
            .toList(),
        to.lastRank(),
        loads,
        last.latencies(),
        counters,
        tally(ended - 1),
        awaitsSettling ? settled() : fixed.settled(),
        events);
  }

  private static double[] spent(int rank, Mark from, Mark to, int periods) {
    double[] spent = requireNonNull(to.readings().get(rank)).clone();
    double[] before = from.readings().getOrDefault(rank, new double[spent.length]);
    Arrays.setAll(spent, i -> (spent[i] - before[i]) / periods);
    return spent;
  }

  private boolean settled() {
    int last = marks.size() - 1;
    return !awaitsSettling || agree(last, last - 1);
  }

  private long periodPs(int mark) {
    return marks.get(mark).timePs() - marks.get(mark - 1).timePs();
  }

  private Mark mark(long nowPs, int lastRank) {
    var readings = new HashMap<Integer, double[]>();
    for (int rank = 0; rank < ledgers.size(); rank++) {
      // Any rank may be the last of a later iteration.
      if (steadyState || rank == lastRank) {
        readings.put(rank, reading(nowPs, rank));
      } else {
        double[] ledgerPs = new double[Ledger.TOTALS];
        ledgers.get(rank).read(nowPs, ledgerPs);
        readings.put(rank, ledgerPs);
      }
    }
    return new Mark(nowPs, lastRank, readings);
  }

  /** A rank's ledger, and each load's time for compute and for communication, and its counters. */
  double[] reading(long nowPs, int rank) {
    List<Probes.Load> loads = probes.apply(rank).loads();
    List<Probes.Counter> counters = probes.apply(rank).counters();
    double[] reading = new double[Ledger.TOTALS + 2 * loads.size() + counters.size()];
    for (int i = 0; i < counters.size(); i++) {
      reading[Ledger.TOTALS + 2 * loads.size() + i] = counters.get(i).value().getAsDouble();
    }
    ledgers.get(rank).read(nowPs, reading);
    for (int i = 0; i < loads.size(); i++) {
      reading[Ledger.TOTALS + 2 * i] = loads.get(i).busyPs().applyAsDouble(Traffic.COMPUTE);
      reading[Ledger.TOTALS + 2 * i + 1] =
          loads.get(i).busyPs().applyAsDouble(Traffic.COMMUNICATION);
    }
    return reading;
  }
}
