package io.acesim.simulator.run;

import io.acesim.core.probe.Probes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * One iteration, or the whole of a graph that does not repeat.
 *
 * @param endPs the simulated time at which it ends
 * @param periods how many iterations before then it is the mean of
 * @param ledgerPs of the rank that finished last, indexed as in {@link Ledger}
 * @param lastRank that rank's number among those simulated
 * @param loads that rank's, one for each instance of each component
 * @param latencies that rank's, over the whole run
 * @param counters that rank's, from a plugin's arbiter
 * @param busiest a rank that is much less idle than the last, as another pipeline stage may be
 * @param settled false if the period was still changing, in which case times are means
 */
public record Measurement(
    double timePs,
    long endPs,
    int periods,
    List<Double> ledgerPs,
    int lastRank,
    List<Busy> loads,
    List<Probes.Latency> latencies,
    Map<String, Double> counters,
    Tally tally,
    Optional<RankTime> busiest,
    boolean settled,
    long events) {
  /** A simulated rank's ledger. */
  public record RankTime(int rank, List<Double> ledgerPs) {}

  Measurement with(List<Double> otherLedgerPs, List<Busy> otherLoads) {
    return new Measurement(
        timePs,
        endPs,
        periods,
        otherLedgerPs,
        lastRank,
        otherLoads,
        latencies,
        counters,
        tally,
        busiest,
        settled,
        events);
  }

  /** The last rank's, on all resources together. */
  public double contentionPs() {
    return ledgerPs.subList(0, Ledger.COMPUTE).stream().mapToDouble(ps -> ps).sum();
  }

  /** The same with each ledger that it holds changed, given its simulated rank. */
  public Measurement withLedgers(BiFunction<Integer, List<Double>, List<Double>> change) {
    return new Measurement(
        timePs,
        endPs,
        periods,
        change.apply(lastRank, ledgerPs),
        lastRank,
        loads,
        latencies,
        counters,
        tally,
        busiest.map(each -> new RankTime(each.rank(), change.apply(each.rank(), each.ledgerPs()))),
        settled,
        events);
  }

  /** The same with the least idle of these, if it is idle for a tenth of the run less. */
  Measurement among(Stream<RankTime> ranks) {
    ToDoubleFunction<List<Double>> idle =
        ledger -> Math.rint(1e4 * ledger.get(Ledger.IDLE) / timePs) / 1e4;
    Optional<RankTime> least =
        ranks
            .min(Comparator.comparingDouble(each -> idle.applyAsDouble(each.ledgerPs())))
            .filter(
                each -> idle.applyAsDouble(each.ledgerPs()) < idle.applyAsDouble(ledgerPs) - 0.1);
    return new Measurement(
        timePs, endPs, periods, ledgerPs, lastRank, loads, latencies, counters, tally, least,
        settled, events);
  }

  /** The time that one instance of a component was busy for each owner. */
  public record Busy(String component, double computePs, double communicationPs) {}
}
