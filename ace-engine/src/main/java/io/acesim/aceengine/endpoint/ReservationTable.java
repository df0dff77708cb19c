package io.acesim.aceengine.endpoint;

import java.util.Arrays;

/** When a facility is taken. Later users get only the gaps that earlier ones left. */
final class ReservationTable {

  private double[] startsPs = new double[16];
  private double[] endsPs = new double[16];
  private int size;

  /** The first instant, from {@code fromPs} on, at which it is free, given that time's place. */
  double freePs(int place, double fromPs) {
    return place < size && startsPs[place] <= fromPs ? endsPs[place] : fromPs;
  }

  /**
   * Takes the earliest {@code durationPs} of free time from {@code fromPs} on, and returns its end.
   * Work that is within {@code gracePs} of its end when a gap closes is not kept waiting.
   *
   * @param first the place of {@code fromPs}
   */
  double take(int first, double fromPs, double durationPs, double gracePs) {
    double startPs = first < size ? Math.min(fromPs, startsPs[first]) : fromPs;
    double endPs = fromPs + durationPs;
    double donePs = Double.MAX_VALUE;
    int next = first;
    for (; next < size && startsPs[next] < endPs; next++) {
      if (endPs - startsPs[next] <= gracePs && startsPs[next] > fromPs) {
        donePs = Math.min(donePs, endPs);
      }
      endPs += endsPs[next] - Math.max(fromPs, startsPs[next]);
    }
    double mergedEndPs = next < size && startsPs[next] == endPs ? endsPs[next++] : endPs;
    if (size == startsPs.length) {
      startsPs = Arrays.copyOf(startsPs, 2 * size);
      endsPs = Arrays.copyOf(endsPs, 2 * size);
    }
    if (next != first + 1 && next < size) {
      System.arraycopy(startsPs, next, startsPs, first + 1, size - next);
      System.arraycopy(endsPs, next, endsPs, first + 1, size - next);
    }
    size += first + 1 - next;
    startsPs[first] = startPs;
    endsPs[first] = mergedEndPs;
    return Math.min(donePs, endPs);
  }

  /** The place of a time: the first taken stretch that does not end before it. */
  int placeOf(double ps, int guess) {
    int high = Math.max(0, Math.min(guess, size));
    int low = high;
    // Widens from the guess by doubling steps until the place is from low to high.
    for (int step = 1; low > 0 && endsPs[low - 1] >= ps; step *= 2) {
      high = low - 1;
      low = Math.max(0, low - step);
    }
    for (int step = 1; high < size && endsPs[high] < ps; step *= 2) {
      low = high + 1;
      high = Math.min(size, high + step);
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (endsPs[middle] < ps) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
