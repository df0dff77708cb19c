package io.acesim.aceengine.algorithm;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * What becomes of the sums that one member makes in a phase. The last sum in each slice leaves in
 * the first send of that slice after it, and need not be stored if it is still partial.
 *
 * @param forwarded the sends that carry a sum without reading it back
 * @param kept the receives whose sum must be stored
 * @param merged the receives that a switch adds into another, so that the endpoint never sees them
 * @param replicated the sends that a switch copies from another
 */
public record Sums(BitSet forwarded, BitSet kept, BitSet merged, BitSet replicated) {
  /** Both lists are in order of step, and the result numbers transfers by their place in them. */
  public static Sums of(List<Transfer> sends, List<Transfer> receives, Exchange exchange) {
    Sums sums = of(sends, receives, exchange.slices());
    if (exchange instanceof SwitchExchange) {
      for (int i = 0; i + 1 < receives.size(); i++) {
        sums.merged.set(i, receives.get(i).reduces() && receives.get(i + 1).reduces());
      }
      for (int i = 1; i < sends.size(); i++) {
        sums.replicated.set(i, !sends.get(i).reduces() && !sends.get(i - 1).reduces());
      }
      sums.kept.andNot(sums.merged);
    }
    return sums;
  }

  /** The same where no switch takes part. */
  static Sums of(List<Transfer> sends, List<Transfer> receives, int slices) {
    var sums = new Sums(new BitSet(), new BitSet(), new BitSet(), new BitSet());
    int[] lastSum = new int[slices];
    Arrays.fill(lastSum, -1);
    for (int i = 0; i < receives.size(); i++) {
      if (receives.get(i).reduces()) {
        sums.kept.set(i);
        lastSum[receives.get(i).intoSlice()] = i;
      }
    }
    for (int i = 0; i < sends.size(); i++) {
      Transfer send = sends.get(i);
      int sum = send.slice() < slices ? lastSum[send.slice()] : -1;
      if (sum >= 0 && receives.get(sum).step() < send.step()) {
        lastSum[send.slice()] = -1;
        sums.forwarded.set(i);
        sums.kept.set(sum, !send.reduces());
      }
    }
    return sums;
  }
}
