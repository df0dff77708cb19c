package io.acesim.simulator.run;

import io.acesim.core.ChipResource;
import io.acesim.core.ContentionCause;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** Divides every instant of one rank among compute, contention, exposed communication and idle. */
public final class Ledger {
  /** Where a reading keeps each total; before these comes one for each {@link ChipResource}. */
  public static final int COMPUTE = ChipResource.values().length;

  public static final int EXPOSED = COMPUTE + 1;
  public static final int IDLE = COMPUTE + 2;

  /** The totals before this sum to the time. Those from it on are parts of a resource's. */
  public static final int PARTS = IDLE + 1;

  private static final List<ContentionCause> CAUSES = List.of(ContentionCause.values());

  public static final int TOTALS = PARTS + CAUSES.size() - COMPUTE;

  private final double[] totalsPs = new double[TOTALS];
  private final double[] lostShares = new double[CAUSES.size()];
  private long sincePs;
  private int kernels;
  private int collectives;

  /** What a reading, given by place, has for a cause. */
  public static double causePs(IntToDoubleFunction totalPs, ContentionCause cause) {
    if (cause.ordinal() >= COMPUTE) {
      return totalPs.applyAsDouble(placeOf(cause));
    }
    double ps = totalPs.applyAsDouble(cause.resource().ordinal());
    for (ContentionCause finer : CAUSES.subList(COMPUTE, CAUSES.size())) {
      ps -= finer.resource() == cause.resource() ? totalPs.applyAsDouble(placeOf(finer)) : 0;
    }
    return Math.max(0, ps);
  }

  /** In a reading, moves time from compute to a cause; or back, if it is negative. */
  public static void reassign(double[] totalsPs, ContentionCause cause, double ps) {
    totalsPs[COMPUTE] -= ps;
    charge(totalsPs, cause, ps);
  }

  /**
   * From now on, running kernels lose these shares of their time, by {@link ContentionCause}. The
   * array may stop short of the last causes.
   */
  public void setLostShares(long nowPs, double[] shares) {
    advance(nowPs);
    System.arraycopy(shares, 0, lostShares, 0, shares.length);
  }

  /** Moves time already counted as compute to contention for a resource. */
  public void reassign(ChipResource resource, double ps) {
    totalsPs[COMPUTE] -= ps;
    totalsPs[resource.ordinal()] += ps;
  }

  /** The same for a cause. */
  public void reassign(ContentionCause cause, double ps) {
    reassign(totalsPs, cause, ps);
  }

  void addKernels(long nowPs, int count) {
    advance(nowPs);
    kernels += count;
  }

  void addCollectives(long nowPs, int count) {
    advance(nowPs);
    collectives += count;
  }

  /**
   * Copies the totals up to now. It leaves them as they are, so that looking changes no rounding.
   */
  void read(long nowPs, double[] intoPs) {
    System.arraycopy(totalsPs, 0, intoPs, 0, TOTALS);
    addElapsed(nowPs, intoPs);
  }

  private void advance(long nowPs) {
    addElapsed(nowPs, totalsPs);
    sincePs = nowPs;
  }

  private void addElapsed(long nowPs, double[] totalsPs) {
    double elapsedPs = (double) (nowPs - sincePs);
    if (kernels == 0) {
      totalsPs[collectives > 0 ? EXPOSED : IDLE] += elapsedPs;
      return;
    }
    double keptShare = 1;
    for (int cause = 0; cause < lostShares.length; cause++) {
      if (lostShares[cause] != 0) {
        charge(totalsPs, CAUSES.get(cause), elapsedPs * lostShares[cause]);
        keptShare -= lostShares[cause];
      }
    }
    totalsPs[COMPUTE] += elapsedPs * Math.max(0, keptShare);
  }

  private static void charge(double[] totalsPs, ContentionCause cause, double ps) {
    totalsPs[cause.resource().ordinal()] += ps;
    if (cause.ordinal() >= COMPUTE) {
      totalsPs[placeOf(cause)] += ps;
    }
  }

  private static int placeOf(ContentionCause finer) {
    return PARTS + finer.ordinal() - COMPUTE;
  }
}
