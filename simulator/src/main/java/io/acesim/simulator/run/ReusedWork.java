package io.acesim.simulator.run;

import io.acesim.core.probe.Probes;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a run has done without simulating it, to be added to its measurement at the end. */
@SuppressWarnings("ArrayRecordComponent") // Its records are never compared.
final class ReusedWork {
  /**
   * A piece of a round, or one made of {@code parts}.
   *
   * @param gains what it adds to each rank's reading
   */
  private record Stretch(
      int[] ranks, long durationPs, double[][] gains, Tally tally, List<Integer> parts) {}

  /** All that has been counted up to some instant. */
  record Totals(long timePs, double[][] readings, Tally tally, double[] uses) {}

  /** Takes note that ranks have replayed a stretch. */
  interface Counter {
    void count(int stretch, double times);
  }

  private final Placement placement;
  private final List<Stretch> stretches = new ArrayList<>();
  private final Tally tally = new Tally();

  /** By rank, to be added to its reading; empty while there is nothing. */
  private final double[][] gains;

  private double[] uses = new double[16];

  /** The same in rounds that were averaged, and what those rounds' window would make of them. */
  private double[] averagedUses = {};

  private final Tally averaged = new Tally();

  /** By a loop's tally, what was skipped as a multiple of what was counted. */
  private final Map<Tally, Double> scales = new LinkedHashMap<>();

  private long skippedPs;

  ReusedWork(Placement placement) {
    this.placement = placement;
    gains = new double[placement.ranks()][0];
  }

  /** How far the run is ahead of its event loop's clock. */
  long skippedPs() {
    return skippedPs;
  }

  /** Returns the number of a stretch that has been simulated. */
  int define(int[] ranks, long durationPs, double[][] gained, Tally counted) {
    return add(new Stretch(ranks, durationPs, gained, counted, List.of()));
  }

  /** Returns the number of one that is these in turn. */
  int define(List<Integer> parts) {
    return add(new Stretch(new int[0], 0, new double[0][], new Tally(), parts));
  }

  /** Notes that ranks have replayed a stretch, while their ledgers counted them as idle. */
  void count(int stretch, double times) {
    uses[stretch] += times;
  }

  /** Takes over the readings, which are of what has been simulated, as is the tally. */
  Totals totals(long nowPs, double[][] readings, Tally simulated) {
    for (int rank = 0; rank < readings.length; rank++) {
      for (int at = 0; at < gains[rank].length; at++) {
        readings[rank][at] += gains[rank][at];
      }
    }
    var sum = new Tally();
    sum.add(simulated, 1);
    sum.add(tally, 1);
    return new Totals(nowPs + skippedPs, readings, sum, Arrays.copyOf(uses, stretches.size()));
  }

  /** Counts all that happened between two instants so many times more. */
  void repeat(Totals from, Totals to, long times) {
    skippedPs += times * (to.timePs() - from.timePs());
    addWindow(from, to, (double) times, tally, uses);
  }

  /**
   * The same for a window that does not hold whole rounds of every rank, so it gives times alone.
   * Counts and bytes come from {@link #scale}.
   */
  void average(Totals from, Totals to, double times) {
    skippedPs += Math.round(times * (double) (to.timePs() - from.timePs()));
    averagedUses = new double[to.uses().length];
    addWindow(from, to, times, averaged, averagedUses);
  }

  /** At the end, counts all that a loop has done so many times more. */
  void scale(Tally ofLoop, double times) {
    scales.put(ofLoop, times);
  }

  private void addWindow(Totals from, Totals to, double times, Tally into, double[] intoUses) {
    for (int rank = 0; rank < gains.length; rank++) {
      gain(rank, to.readings()[rank], from.readings()[rank], times);
    }
    var period = new Tally();
    period.add(to.tally(), 1);
    period.add(from.tally(), -1);
    into.add(period, times);
    for (int at = 0; at < to.uses().length; at++) {
      intoUses[at] += times * (to.uses()[at] - (at < from.uses().length ? from.uses()[at] : 0));
    }
  }

  /** Adds it all to what was simulated. Once only. */
  Measurement complete(Measurement partial) {
    double[] replayedPs = new double[gains.length];
    double[] moreUses = Arrays.copyOf(averagedUses, stretches.size());
    var skipped = new Tally();
    scales.forEach(skipped::add);
    // A stretch is defined after its parts.
    for (int number = stretches.size() - 1; number >= 0; number--) {
      Stretch stretch = stretches.get(number);
      for (int part : stretch.parts()) {
        uses[part] += uses[number];
        moreUses[part] += moreUses[number];
      }
      double times = uses[number] + moreUses[number];
      if (uses[number] != 0 || moreUses[number] != 0) {
        partial.tally().add(stretch.tally(), uses[number]);
        skipped.add(
            stretch.tally(), uses[number] * scales.getOrDefault(stretch.tally().whole(), 0.0));
        averaged.add(stretch.tally(), moreUses[number]);
        for (int i = 0; i < stretch.ranks().length; i++) {
          double[] gained = stretch.gains()[i];
          gain(stretch.ranks()[i], gained, new double[gained.length], times);
          replayedPs[stretch.ranks()[i]] += times * (double) stretch.durationPs();
        }
      }
    }
    partial.tally().add(tally, 1);
    skipped.slowLike(averaged);
    partial.tally().add(skipped, 1);
    return partial.extended(
        skippedPs,
        (rank, ledgerPs) -> ledger(gains[rank], ledgerPs, replayedPs[rank]),
        loads(partial, replayedPs[partial.lastRank()]));
  }

  private static List<Double> ledger(double[] gained, List<Double> partialPs, double replayedPs) {
    var ledgerPs = new ArrayList<>(partialPs);
    for (int at = 0; at < Math.min(gained.length, Ledger.TOTALS); at++) {
      double countedPs = at == Ledger.IDLE ? replayedPs : 0;
      ledgerPs.set(at, Math.max(0, ledgerPs.get(at) - countedPs + gained[at]));
    }
    return ledgerPs;
  }

  private List<Measurement.Busy> loads(Measurement partial, double replayedPs) {
    double[] gained = gains[partial.lastRank()];
    Chip chip = placement.chip(partial.lastRank());
    var loads = new ArrayList<>(partial.loads());
    for (int i = 0; gained.length > 0 && i < loads.size(); i++) {
      Measurement.Busy busy = loads.get(i);
      // Units that are reserved for good were counted all along.
      double countedPs =
          busy.component().equals(Probes.UNITS)
              ? replayedPs * chip.endpoints().reservedUnits() / chip.compute().units()
              : 0;
      int at = Ledger.TOTALS + 2 * i;
      loads.set(
          i,
          new Measurement.Busy(
              busy.component(),
              busy.computePs() + gained[at],
              Math.max(0, busy.communicationPs() + gained[at + 1] - countedPs)));
    }
    return loads;
  }

  private void gain(int rank, double[] after, double[] before, double times) {
    gains[rank] = gains[rank].length == 0 ? new double[after.length] : gains[rank];
    for (int at = 0; at < after.length; at++) {
      gains[rank][at] += times * (after[at] - before[at]);
    }
  }

  private int add(Stretch stretch) {
    stretches.add(stretch);
    uses = stretches.size() > uses.length ? Arrays.copyOf(uses, 2 * uses.length) : uses;
    return stretches.size() - 1;
  }
}
