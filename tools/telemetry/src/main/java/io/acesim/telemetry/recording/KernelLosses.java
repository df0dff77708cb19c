package io.acesim.telemetry.recording;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The launches of each of a rank's kernels, summed for each iteration in which they ended. */
final class KernelLosses {
  /** Of an iteration that is over, only so many kernels are kept: those that lost most. */
  private static final int MOST_KEPT = 4096;

  private static final Comparator<Span> WORST_FIRST =
      Comparator.<Span>comparingLong(Span::lostPs)
          .reversed()
          .thenComparingInt(span -> span.step.index());

  /** By iteration, and then by step. */
  private final List<Map<Integer, Span>> launches = new ArrayList<>(List.of(new HashMap<>()));

  void add(int iteration, Span launch) {
    while (launches.size() <= iteration) {
      var kept = new HashMap<Integer, Span>();
      launches.remove(launches.size() - 1).values().stream()
          .sorted(WORST_FIRST)
          .limit(MOST_KEPT)
          .forEach(span -> kept.put(span.step.index(), span));
      launches.addAll(List.of(kept, new HashMap<>()));
    }
    launches.get(iteration).merge(launch.step.index(), launch, Span::new);
  }

  /** At most {@code limit} kernels that lost time in the window, the worst first. */
  List<Span> worst(IterationWindow window, int limit) {
    var sums = new HashMap<Integer, Span>();
    launches.stream()
        .limit(window.end())
        .skip(window.first())
        .forEach(some -> some.forEach((step, span) -> sums.merge(step, span, Span::new)));
    return sums.values().stream()
        .filter(span -> span.lostPs() > 0)
        .sorted(WORST_FIRST)
        .limit(limit)
        .toList();
  }
}
