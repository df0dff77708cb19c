package io.acesim.telemetry.recording;

import io.acesim.core.input.Documents;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Operations that have started and not finished, oldest first. Changing it allocates nothing. */
final class InFlightOperations {
  /** Later ones are seen only once they finish. */
  private static final int MOST = 128;

  private final Object[] launches = new Object[MOST];

  /** For each, a bit for every watched rank that takes part. */
  private final int[] members = new int[MOST];

  private int count;

  void add(Object launch, int watchedRanks) {
    if (count < MOST) {
      launches[count] = launch;
      members[count++] = watchedRanks;
    }
  }

  void remove(Object launch) {
    for (int at = count - 1; at >= 0; at--) {
      if (launches[at] == launch) {
        count--;
        // Seldom more than a few follow it, and a call to copy none costs more than this loop.
        for (int next = at; next < count; next++) {
          launches[next] = launches[next + 1];
          members[next] = members[next + 1];
        }
        return;
      }
    }
  }

  void copyFrom(InFlightOperations other) {
    count = other.count;
    System.arraycopy(other.launches, 0, launches, 0, count);
    System.arraycopy(other.members, 0, members, 0, count);
  }

  List<Map<String, Object>> toData(int watchedRank) {
    var operations = new ArrayList<Map<String, Object>>();
    for (int at = 0; at < count; at++) {
      if ((members[at] & (1 << watchedRank)) == 0) {
        continue;
      }
      if (launches[at] instanceof KernelLaunch kernel) {
        operations.add(
            Documents.map(
                "name",
                kernel.step().name(),
                "kind",
                "kernel",
                "stream",
                kernel.work().stream(),
                "start_ps",
                kernel.startPs()));
      } else if (launches[at] instanceof CollectiveLaunch collective) {
        operations.add(
            Documents.map(
                "name",
                collective.step().name(),
                "kind",
                collective.step().kind(),
                "start_ps",
                collective.startPs()));
      }
    }
    return operations;
  }
}
