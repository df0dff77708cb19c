package io.acesim.core.port;

import io.acesim.core.Time;

/**
 * The clock of something that does one thing at a time. Each ends on a whole picosecond, and one
 * that follows at once gets the rounding back, so none accumulates.
 */
public final class SerialResource {
  private long freePs;
  private double roundedUpPs;
  private double totalPs;

  public boolean isFree(long nowPs) {
    return freePs <= nowPs;
  }

  /** Starts something now, which must be when it is free, and returns its end. */
  public long occupy(long nowPs, double durationPs) {
    double leftPs = durationPs - (nowPs == freePs ? roundedUpPs : 0);
    long wholePs = Math.max(0, Time.ceilPs(leftPs - 1e-6));
    roundedUpPs = wholePs - leftPs;
    totalPs += durationPs;
    freePs = Math.min(Time.LIMIT_PS, nowPs + wholePs);
    return freePs;
  }

  /** How long it has been occupied up to now. */
  public double busyPs(long nowPs) {
    return isFree(nowPs) ? totalPs : Math.max(0, totalPs - (freePs - nowPs - roundedUpPs));
  }
}
