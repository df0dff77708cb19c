package io.acesim.simulator.run;

import io.acesim.core.probe.Probes;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * One iteration, or the whole of a graph that does not repeat.
 *
 * @param endPs the simulated time at which it ends
 * @param periods how many iterations before then it is the mean of
 * @param ledgersPs of each simulated rank, indexed as in {@link Ledger}
 * @param lastRank the simulated rank that finished last
 * @param loads that rank's, one for each instance of each component
 * @param latencies that rank's, over the whole run
 * @param counters that rank's, from a plugin's arbiter
 * @param settled false if the period was still changing, in which case times are means
 */
public record Measurement(
    double timePs,
    long endPs,
    int periods,
    List<List<Double>> ledgersPs,
    int lastRank,
    List<Busy> loads,
    List<Probes.Latency> latencies,
    Map<String, Double> counters,
    Tally tally,
    boolean settled,
    long events) {

  /** The last rank's. */
  public List<Double> ledgerPs() {
    return ledgersPs.get(lastRank);
  }

  /** The last rank's, on all resources together. */
  public double contentionPs() {
    return ledgerPs().subList(0, Ledger.COMPUTE).stream().mapToDouble(ps -> ps).sum();
  }

  /** The same with each ledger changed, given its simulated rank. */
  public Measurement withLedgers(BiFunction<Integer, List<Double>, List<Double>> change) {
    return extended(0, change, loads);
  }

  /** The same, so much longer. */
  Measurement extended(
      long morePs, BiFunction<Integer, List<Double>, List<Double>> change, List<Busy> otherLoads) {
    List<List<Double>> changed =
        IntStream.range(0, ledgersPs.size())
            .mapToObj(rank -> change.apply(rank, ledgersPs.get(rank)))
            .toList();
    return new Measurement(
        timePs + (double) morePs,
        endPs + morePs,
        periods,
        changed,
        lastRank,
        otherLoads,
        latencies,
        counters,
        tally,
        settled,
        events);
  }

  /** The time that one instance of a component was busy for each owner. */
  public record Busy(String component, double computePs, double communicationPs) {}
}
