package io.acesim.simulator.run;

import io.acesim.core.Bound;
import io.acesim.core.ChipResource;
import io.acesim.core.ContentionCause;
import io.acesim.simulator.placement.Step;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** Divides every instant of one rank among compute, contention, exposed communication and idle. */
public final class Ledger {
  /** Where a reading keeps each total; before these comes one for each {@link ChipResource}. */
  public static final int COMPUTE = ChipResource.values().length;

  public static final int EXPOSED = COMPUTE + 1;
  public static final int IDLE = COMPUTE + 2;

  /** The totals before this sum to the time. Those from it on divide them further. */
  public static final int PARTS = IDLE + 1;

  private static final List<ContentionCause> CAUSES = List.of(ContentionCause.values());

  /** By {@link Bound}, finished kernels' times alone. Kernels that overlap each count in full. */
  public static final int KERNEL_BOUNDS = PARTS + CAUSES.size() - COMPUTE;

  /** By {@link Bound}, the exposed and idle time in running collectives and in delays. */
  public static final int WAIT_BOUNDS = KERNEL_BOUNDS + Bound.values().length;

  /** The same in running sends, which a pipeline may have the slack for. */
  public static final int SEND_BOUNDS = WAIT_BOUNDS + Bound.values().length;

  /** The idle time after the rank's last step. */
  public static final int FINISHED = SEND_BOUNDS + Bound.values().length;

  public static final int TOTALS = FINISHED + 1;

  private final double[] totalsPs = new double[TOTALS];
  private final double[] lostShares = new double[CAUSES.size()];
  private long sincePs;
  private int kernels;
  private final Outstanding communication = new Outstanding();
  private final Outstanding delays = new Outstanding();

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

  /** Counts the time that a finished kernel would have taken alone. */
  public void addBounds(KernelBounds bounds, double soloPs) {
    totalsPs[KERNEL_BOUNDS + bounds.unit().ordinal()] += soloPs * bounds.unitShare();
    totalsPs[KERNEL_BOUNDS + Bound.VECTOR.ordinal()] += soloPs * bounds.vectorShare();
    totalsPs[KERNEL_BOUNDS + bounds.memory().ordinal()] += soloPs * bounds.memoryShare();
    totalsPs[KERNEL_BOUNDS + Bound.LAUNCH.ordinal()] += soloPs * bounds.launchShare();
  }

  /** Communication is outstanding from now on, though it waits for the other members. */
  void posted(long nowPs, int step) {
    advance(nowPs);
    communication.add(step, nowPs, Outstanding.NOWHERE);
  }

  void started(long nowPs, int step, int team) {
    advance(nowPs);
    Outstanding.Entry entry = communication.get(step);
    entry.place = Outstanding.PENDING;
    entry.team = team;
  }

  /** Says what has bound it since it started, and does until it is released. */
  void boundBy(long nowPs, Step step, Bound bound) {
    advance(nowPs);
    Outstanding.Entry entry = communication.get(step.index());
    entry.place = (step.kind().equals("send") ? SEND_BOUNDS : WAIT_BOUNDS) + bound.ordinal();
    totalsPs[entry.place] += communication.takePendingPs(step.index());
  }

  void released(long nowPs, int step) {
    advance(nowPs);
    communication.remove(step);
  }

  void delayBegan(long nowPs, int step, Bound bound) {
    advance(nowPs);
    delays.add(step, nowPs, WAIT_BOUNDS + bound.ordinal());
  }

  void delayEnded(long nowPs, int step) {
    advance(nowPs);
    delays.remove(step);
  }

  /** The rank has nothing more to run after this step. */
  void finished(long nowPs, int step) {
    advance(nowPs);
    delays.add(step, nowPs, FINISHED);
  }

  /**
   * Copies the totals up to now. It leaves them as they are, so that looking changes no rounding.
   */
  void read(long nowPs, double[] intoPs) {
    System.arraycopy(totalsPs, 0, intoPs, 0, TOTALS);
    addElapsed(nowPs, intoPs);
  }

  /** A resource's total, as of the last start or end of a kernel. */
  double lostPs(int resource) {
    return totalsPs[resource];
  }

  private void advance(long nowPs) {
    if (nowPs == sincePs) {
      return;
    }
    Outstanding.Entry awaited = kernels == 0 ? communication.newest() : null;
    if (awaited != null && awaited.place == Outstanding.PENDING) {
      awaited.pendingPs += (double) (nowPs - sincePs);
    }
    addElapsed(nowPs, totalsPs);
    sincePs = nowPs;
  }

  private void addElapsed(long nowPs, double[] totalsPs) {
    double elapsedPs = (double) (nowPs - sincePs);
    if (kernels == 0) {
      boolean exposed = communication.newest() != null;
      totalsPs[exposed ? EXPOSED : IDLE] += elapsedPs;
      Outstanding.Entry awaited = (exposed ? communication : delays).newest();
      if (awaited != null && awaited.place >= 0) {
        totalsPs[awaited.place] += elapsedPs;
      }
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
