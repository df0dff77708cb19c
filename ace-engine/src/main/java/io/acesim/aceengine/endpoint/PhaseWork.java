package io.acesim.aceengine.endpoint;

import io.acesim.aceengine.algorithm.Exchange;
import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Sums;
import io.acesim.aceengine.algorithm.Transfer;
import io.acesim.core.plugin.Control;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What one member does in one phase, counted from its transfers. Sizes are shares of the buffer.
 *
 * @param held the room that the phase works in
 * @param entering the part the member has when the phase starts
 * @param reduced the part of what it receives that is added to its own data
 * @param forwardedSums the part of what it reduces that it also sends on, without reading it back
 * @param keptSums the part of what it reduces that must be stored
 * @param steps from the first step it takes part in to the last
 * @param runs its steps in order; as one, in an exchange where members take turns
 */
public record PhaseWork(
    double held,
    double entering,
    double sent,
    double received,
    double reduced,
    double forwardedSums,
    double keptSums,
    int steps,
    List<StepWork> runs,
    Wire wire) {
  /**
   * A phase on an idle fabric, from the first step to the last.
   *
   * @param latencyPs the links' latencies along the longest chain of transfers
   * @param psPerByte time on the links along that chain, per byte of a chunk that is alone
   * @param pairedPsPerByte the same beside a chunk that goes the other way round
   * @param linkBytesPerSecond the rate of the slowest link it uses
   * @param peers those that the busiest member of each step sends to, summed over the steps
   * @param networkPeers the same for peers in other nodes
   */
  public record Wire(
      int steps,
      double latencyPs,
      double psPerByte,
      double pairedPsPerByte,
      double linkBytesPerSecond,
      double peers,
      double networkPeers) {
    /** What control adds to the time of all the steps. */
    public double delayPs(Control control) {
      return control.delayPs(steps, peers, networkPeers, latencyPs);
    }
  }

  /** Counts {@code member}'s transfers: the mean of a chunk that goes each way round. */
  public static PhaseWork of(Phase phase, int member, Wire wire) {
    PhaseWork up = oneWay(phase, member, wire);
    if (phase.exchange().symmetric()) {
      return up;
    }
    Phase reversed = phase.reversed();
    return meanAsOneStep(
        reversed.equals(phase) ? List.of(up) : List.of(up, oneWay(reversed, member, wire)));
  }

  /** What these members do on average in one phase. */
  static PhaseWork mean(List<PhaseWork> members) {
    PhaseWork first = members.get(0);
    return members.stream().allMatch(first::equals) ? first : meanAsOneStep(members);
  }

  private static PhaseWork meanAsOneStep(List<PhaseWork> all) {
    double sent = mean(all, PhaseWork::sent);
    double received = mean(all, PhaseWork::received);
    double reduced = mean(all, PhaseWork::reduced);
    double forwarded = mean(all, PhaseWork::forwardedSums);
    double kept = mean(all, PhaseWork::keptSums);
    double held = 0;
    double entering = 0;
    int steps = 0;
    for (PhaseWork each : all) {
      held = Math.max(held, each.held);
      entering = Math.max(entering, each.entering);
      steps = Math.max(steps, each.steps);
    }
    return new PhaseWork(
        held,
        entering,
        sent,
        received,
        reduced,
        forwarded,
        kept,
        steps,
        List.of(new StepWork(1, 1, sent, sent - forwarded, received, reduced, kept)),
        all.get(0).wire());
  }

  private static double mean(List<PhaseWork> all, ToDoubleFunction<PhaseWork> share) {
    var statistics = new DoubleSummaryStatistics();
    all.forEach(each -> statistics.accept(share.applyAsDouble(each)));
    return statistics.getAverage();
  }

  private static PhaseWork oneWay(Phase phase, int member, Wire wire) {
    Exchange exchange = phase.exchange();
    List<Transfer> sends = exchange.sends(phase.placeOf(member));
    List<Transfer> receives = exchange.receives(phase.placeOf(member));
    Sums sums = Sums.of(sends, receives, exchange);
    var all = new SliceCounts(sends, receives, sums);
    all.countUpTo(Integer.MAX_VALUE);
    double slice = phase.sliceShare();
    boolean onlyGathers = all.reduced == 0 && all.inPlace;
    return new PhaseWork(
        all.inPlace
            ? phase.share()
            : exchange.steps() == 1 ? slice * (all.sent + all.received) : 2 * phase.share(),
        onlyGathers ? slice : phase.share(),
        slice * all.sent,
        slice * all.received,
        slice * all.reduced,
        slice * all.forwarded,
        slice * all.kept,
        all.steps(),
        exchange.symmetric() ? runs(new SliceCounts(sends, receives, sums), slice) : List.of(),
        wire);
  }

  private static List<StepWork> runs(SliceCounts slices, double slice) {
    var runs = new ArrayList<StepWork>();
    for (int step = 0; slices.remain(); step++) {
      slices.countUpTo(step);
      var work =
          new StepWork(
              1,
              Math.max(1, slices.messages),
              slice * slices.sent,
              slice * (slices.sent - slices.forwarded),
              slice * slices.received,
              slice * slices.reduced,
              slice * slices.kept);
      int last = runs.size() - 1;
      if (last >= 0 && runs.get(last).repeated(1).equals(work)) {
        runs.set(last, work.repeated(runs.get(last).repeats() + 1));
      } else {
        runs.add(work);
      }
    }
    return runs;
  }

  /** The time a lone chunk's transfers keep this member in the phase. */
  double wirePs(double chunkBytes, Control control) {
    return (wire.latencyPs() + wire.delayPs(control) + chunkBytes * wire.psPerByte())
        * steps
        / wire.steps();
  }
}
