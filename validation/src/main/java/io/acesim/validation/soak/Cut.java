package io.acesim.validation.soak;

import io.acesim.core.Skew;
import io.acesim.core.TokenRouting;
import io.acesim.workloads.graph.Work;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/** Some ranks, and the rate of all the links that lead out of them and into them. */
record Cut(BitSet inside, double outBytesPerPs, double inBytesPerPs) {
  /** The least time that a collective keeps those links busy, outwards or inwards. */
  double leastPs(Work.Collective work, List<Integer> group, long bytes, boolean outwards) {
    return bytes
        * leaving(work, group, rank -> inside.get(rank) == outwards)
        / (outwards ? outBytesPerPs : inBytesPerPs);
  }

  /** The buffers that must leave the members on one side for the others, under any algorithm. */
  static double leaving(Work.Collective work, List<Integer> group, IntPredicate onSide) {
    int members = group.size();
    int here = (int) group.stream().filter(onSide::test).count();
    if (here == 0 || here == members) {
      return 0;
    }
    return switch (work.kind()) {
      case ALL_REDUCE -> 1;
      case REDUCE_SCATTER -> (members - here) / (double) members;
      case ALL_GATHER -> here / (double) members;
      case BROADCAST -> onSide.test(group.get(work.root())) ? 1 : 0;
      case REDUCE -> onSide.test(group.get(work.root())) ? 0 : 1;
      case ALL_TO_ALL ->
          work.skew()
                  .map(skew -> unevenParts(skew, group, onSide))
                  .orElse((double) here * (members - here))
              / members
              // A token's copies may cross as one.
              / work.routing().map(TokenRouting::perToken).orElse(1);
    };
  }

  private static double unevenParts(Skew skew, List<Integer> group, IntPredicate onSide) {
    double parts = 0;
    for (int from = 0; from < group.size(); from++) {
      for (int to = 0; to < group.size(); to++) {
        parts +=
            onSide.test(group.get(from)) && !onSide.test(group.get(to)) ? skew.factor(from, to) : 0;
      }
    }
    return parts;
  }
}
