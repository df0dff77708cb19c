package io.acesim.aceengine.endpoint;

import io.acesim.aceengine.algorithm.Exchange;
import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Sums;
import io.acesim.aceengine.algorithm.Transfer;
import io.acesim.core.plugin.Control;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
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
    return meanAsOneStep(List.of(up, oneWay(phase.reversed(), member, wire)));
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
    return new PhaseWork(
        all.stream().mapToDouble(PhaseWork::held).max().orElseThrow(),
        all.stream().mapToDouble(PhaseWork::entering).max().orElseThrow(),
        sent,
        received,
        reduced,
        forwarded,
        kept,
        all.stream().mapToInt(PhaseWork::steps).max().orElseThrow(),
        List.of(new StepWork(1, 1, sent, sent - forwarded, received, reduced, kept)),
        all.get(0).wire());
  }

  private static double mean(List<PhaseWork> all, ToDoubleFunction<PhaseWork> share) {
    return all.stream().mapToDouble(share).average().orElseThrow();
  }

  private static PhaseWork oneWay(Phase phase, int member, Wire wire) {
    Exchange exchange = phase.exchange();
    List<Transfer> sends = exchange.sends(phase.placeOf(member));
    List<Transfer> receives = exchange.receives(phase.placeOf(member));
    Sums sums = Sums.of(sends, receives, exchange);
    double sent = size(sends, index -> !sums.replicated().get(index));
    double received = size(receives, index -> !sums.merged().get(index));
    double reduced =
        size(receives, index -> receives.get(index).reduces() && !sums.merged().get(index));
    var steps = new BitSet();
    receives.forEach(receive -> steps.set(receive.step()));
    sends.forEach(send -> steps.set(send.step()));
    double slice = phase.sliceShare();

    // What lands in another slice than it left could overwrite one that is yet to be sent.
    boolean inPlace = receives.stream().allMatch(receive -> receive.slice() == receive.intoSlice());
    boolean onlyGathers = reduced == 0 && inPlace;
    return new PhaseWork(
        inPlace
            ? phase.share()
            : exchange.steps() == 1 ? slice * (sent + received) : 2 * phase.share(),
        onlyGathers ? slice : phase.share(),
        slice * sent,
        slice * received,
        slice * reduced,
        slice * size(sends, sums.forwarded()::get),
        slice * size(receives, sums.kept()::get),
        steps.length() - steps.nextSetBit(0),
        exchange.symmetric() ? runs(sends, receives, sums, slice) : List.of(),
        wire);
  }

  private static double size(List<Transfer> transfers, IntPredicate counted) {
    return size(transfers, 0, transfers.size(), counted);
  }

  private static double size(List<Transfer> transfers, int first, int end, IntPredicate counted) {
    double slices = 0;
    for (int index = first; index < end; index++) {
      slices += counted.test(index) ? transfers.get(index).size() : 0;
    }
    return slices;
  }

  private static List<StepWork> runs(
      List<Transfer> sends, List<Transfer> receives, Sums sums, double slice) {
    var runs = new ArrayList<StepWork>();
    int send = 0;
    int receive = 0;
    for (int step = 0; send < sends.size() || receive < receives.size(); step++) {
      int firstSend = send;
      int firstReceive = receive;
      while (send < sends.size() && sends.get(send).step() == step) {
        send++;
      }
      while (receive < receives.size() && receives.get(receive).step() == step) {
        receive++;
      }
      IntPredicate leaves = index -> !sums.replicated().get(index);
      IntPredicate arrives = index -> !sums.merged().get(index);
      double sent = size(sends, firstSend, send, leaves);
      var work =
          new StepWork(
              1,
              Math.max(1, send - firstSend - sums.replicated().get(firstSend, send).cardinality()),
              slice * sent,
              slice * (sent - size(sends, firstSend, send, sums.forwarded()::get)),
              slice * size(receives, firstReceive, receive, arrives),
              slice
                  * size(
                      receives,
                      firstReceive,
                      receive,
                      arrives.and(index -> receives.get(index).reduces())),
              slice * size(receives, firstReceive, receive, sums.kept()::get));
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
