package io.acesim.telemetry.recording;

import io.acesim.core.Traffic;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.run.Ledger;
import io.acesim.simulator.run.RunObserver;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** One simulated rank's probes. A reading is its ledger, two values a load, and one a level. */
final class WatchedRank {
  private static final int MOST = 8;

  /** Its number among the simulated ranks. */
  final int simulated;

  final Probes.Load[] loads;
  final Probes.Level[] levels;
  final LatencySampler[] latencies;
  private final double[] ledgerPs = new double[Ledger.TOTALS];

  private WatchedRank(int simulated, Probes probes) {
    this.simulated = simulated;
    loads = probes.loads().toArray(Probes.Load[]::new);
    levels = probes.levels().toArray(Probes.Level[]::new);
    latencies = probes.latencies().stream().map(LatencySampler::new).toArray(LatencySampler[]::new);
  }

  /** Every simulated rank, or a few spread evenly from the first to the last. */
  static List<WatchedRank> choose(RunObserver.View run) {
    int simulated = run.placement().ranks();
    int count = Math.min(MOST, simulated);
    return IntStream.range(0, count)
        .map(i -> i * (simulated - 1) / Math.max(1, count - 1))
        .mapToObj(rank -> new WatchedRank(rank, run.probes(rank)))
        .toList();
  }

  int width() {
    return levelAt(levels.length);
  }

  static int loadAt(int load, Traffic owner) {
    return Ledger.PARTS + 2 * load + owner.ordinal();
  }

  int levelAt(int level) {
    return loadAt(loads.length, Traffic.COMPUTE) + level;
  }

  void read(RunObserver.View run, double[] into) {
    run.readLedger(simulated, ledgerPs);
    System.arraycopy(ledgerPs, 0, into, 0, Ledger.PARTS);
    for (int i = 0; i < loads.length; i++) {
      ToDoubleFunction<Traffic> busyPs = loads[i].busyPs();
      into[loadAt(i, Traffic.COMPUTE)] = busyPs.applyAsDouble(Traffic.COMPUTE);
      into[loadAt(i, Traffic.COMMUNICATION)] = busyPs.applyAsDouble(Traffic.COMMUNICATION);
    }
    for (int i = 0; i < levels.length; i++) {
      into[levelAt(i)] = levels[i].value().getAsDouble();
    }
  }
}
