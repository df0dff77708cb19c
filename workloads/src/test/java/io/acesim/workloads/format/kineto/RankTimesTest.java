package io.acesim.workloads.format.kineto;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class RankTimesTest {
  /** Each number holds an interval's start and its length. */
  @Property(seed = "1", tries = 200)
  void intervalsCoverTheInstantsThatAreInAny(@ForAll List<@IntRange(max = 999) Integer> intervals) {
    var instants = new BitSet();
    intervals.forEach(each -> instants.set(each / 10, each / 10 + each % 10));
    assertThat(
            RankTimes.coveredNs(
                intervals.stream().mapToLong(each -> each / 10),
                intervals.stream().mapToLong(each -> each / 10 + each % 10)))
        .isEqualTo(instants.cardinality());
  }
}
