package io.acesim.workloads.format;

import io.acesim.core.input.Heap;
import io.acesim.core.input.Origin;
import java.util.Locale;

/** Counts what a workload's files hold against what the heap can hold. For one thread. */
public final class OperationBudget {
  /** Every reader needs less than this for an operation at its peak. */
  private static final int BYTES_PER_OPERATION = 700;

  /** The limit for all of a workload's files together. */
  static final long OPERATIONS = Heap.holds(BYTES_PER_OPERATION, 100_000_000);

  /** What an entry in a list of numbers, such as an edge, counts for. */
  public static final double NUMBER = 1.0 / 32;

  private double taken;

  /** Counts so many operations, or smaller things by their share of one. */
  public void take(double operations, Origin where) {
    taken += operations;
    require(taken, where);
  }

  public static void require(double operations, Origin where) {
    if (operations > (double) OPERATIONS) {
      throw where.error(
          String.format(
              Locale.ROOT,
              "the workload is over the limit of %,d operations. %s",
              OPERATIONS,
              Heap.ADVICE));
    }
  }
}
