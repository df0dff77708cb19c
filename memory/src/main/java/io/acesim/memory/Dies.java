package io.acesim.memory;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The dies of a chip, or the partitions of one die's cache. Each has an equal part of the cache's
 * slices, and one link to the others. Addresses are interleaved over all HBM channels.
 *
 * @param units each die's share of the compute units; shares sum to 1
 * @param memory its share of the HBM channels
 * @param engine its share of the fabric interface's ports, and so of the engines' requests
 * @param linkBytesPerSecond of one die's link, each way
 * @param linkLatencyPs from one die to another, one way
 */
public record Dies(
    List<Double> units,
    List<Double> memory,
    List<Double> engine,
    double linkBytesPerSecond,
    long linkLatencyPs) {
  public static final Dies ONE = alike(1, Double.POSITIVE_INFINITY, 0);

  public static Dies alike(int count, double linkBytesPerSecond, long linkLatencyPs) {
    List<Double> even = Collections.nCopies(count, 1.0 / count);
    return new Dies(even, even, even, linkBytesPerSecond, linkLatencyPs);
  }

  public int count() {
    return units.size();
  }

  /** The share of requests, made from the dies in these shares, whose memory is on another die. */
  public double farShare(List<Double> from) {
    return IntStream.range(0, count())
        .mapToDouble(die -> from.get(die) * (1 - memory.get(die)))
        .sum();
  }

  /** One die for each set of dies that hold the same shares. */
  public int[] distinct() {
    List<List<Double>> held =
        IntStream.range(0, count())
            .mapToObj(die -> List.of(units.get(die), memory.get(die), engine.get(die)))
            .toList();
    return IntStream.range(0, count()).filter(die -> held.indexOf(held.get(die)) == die).toArray();
  }

  /** The die of each of {@code items}, such that any first few are also spread in these shares. */
  public static int[] assign(List<Double> shares, int items) {
    int[] dies = new int[items];
    double[] owed = new double[shares.size()];
    for (int item = 0; item < items; item++) {
      int most = 0;
      for (int die = 0; die < owed.length; die++) {
        owed[die] += shares.get(die);
        most = owed[die] > owed[most] + 1e-9 ? die : most;
      }
      owed[most]--;
      dies[item] = most;
    }
    return dies;
  }
}
