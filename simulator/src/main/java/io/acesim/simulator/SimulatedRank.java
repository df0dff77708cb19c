package io.acesim.simulator;

import io.acesim.core.Bound;
import io.acesim.core.Time;
import io.acesim.core.input.Documents;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.run.Ledger;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Where the time of one simulated rank went, in seconds, until the last rank finished.
 *
 * @param rank the lowest of the machine's ranks that it stands for
 * @param ranks how many it stands for
 * @param stage its pipeline stage, if the workload's tensors are known
 * @param computeBounds the breakdown's compute, by what bounds each kernel
 * @param waiting the part of its exposed and idle time in which it waits for other ranks, for a
 *     send or for a link that has a bandwidth of its own, or has finished
 */
public record SimulatedRank(
    int rank,
    int ranks,
    OptionalInt stage,
    Result.Breakdown breakdown,
    Map<Bound, Double> computeBounds,
    double waiting) {

  static SimulatedRank of(int rank, List<Double> ledgerPs, Placement placement, int stages) {
    Result.Breakdown time = Result.Breakdown.ofLedger(ledgerPs::get);
    double kernelsPs = totalPs(ledgerPs, Ledger.KERNEL_BOUNDS);
    var bounds = new EnumMap<Bound, Double>(Bound.class);
    for (Bound bound : Bound.values()) {
      double ps = ledgerPs.get(Ledger.KERNEL_BOUNDS + bound.ordinal());
      if (ps > 0) {
        bounds.put(bound, time.compute() * ps / kernelsPs);
      }
    }
    int first = placement.machineRank(rank);
    double ownSeconds =
        Time.seconds(
            totalPs(ledgerPs, Ledger.WAIT_BOUNDS)
                - ledgerPs.get(Ledger.WAIT_BOUNDS + Bound.LISTED_LINKS.ordinal()));
    return new SimulatedRank(
        first,
        placement.weight(rank),
        stages == 0
            ? OptionalInt.empty()
            : OptionalInt.of((int) ((long) first * stages / placement.machine().ranks())),
        time,
        Collections.unmodifiableMap(bounds),
        Math.max(0, time.exposedCommunication() + time.idle() - ownSeconds));
  }

  private static double totalPs(List<Double> ledgerPs, int first) {
    return ledgerPs.subList(first, first + Bound.values().length).stream()
        .mapToDouble(ps -> ps)
        .sum();
  }

  Map<String, Object> toData() {
    Map<String, Object> data = Documents.map("rank", rank, "ranks", ranks);
    stage.ifPresent(number -> data.put("stage", number));
    data.put("breakdown_s", ResultData.breakdown(breakdown));
    data.put("compute_bounds_s", ResultData.byBound(computeBounds));
    data.put("waiting_s", waiting);
    return data;
  }
}
