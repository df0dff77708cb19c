package io.acesim.memory.cycle;

import io.acesim.core.Traffic;
import io.acesim.core.probe.Probes;
import java.util.stream.IntStream;

/**
 * How long each instance of a resource has served each owner, and how long computation queued for
 * it.
 */
public final class Usage {
  private static final int OWNERS = Traffic.values().length;

  /** By instance and then owner. */
  private final double[] busyPs;

  private double computeWaitedPs;

  public Usage(int instances) {
    busyPs = new double[instances * OWNERS];
  }

  public void serve(Traffic owner, int instance, double ps) {
    busyPs[instance * OWNERS + owner.ordinal()] += ps;
  }

  void waited(Traffic owner, double ps) {
    computeWaitedPs += owner == Traffic.COMPUTE ? ps : 0;
  }

  public double busyPs(Traffic owner) {
    return IntStream.range(0, busyPs.length / OWNERS)
        .mapToDouble(instance -> busyPs(owner, instance))
        .sum();
  }

  /** Summed over requests. */
  public double computeWaitedPs() {
    return computeWaitedPs;
  }

  public void offer(String component, Probes probes) {
    offer(component, probes, 0, busyPs.length / OWNERS);
  }

  /** Offers some of the instances, numbered from 0. */
  void offer(String component, Probes probes, int from, int to) {
    for (int index = from; index < to; index++) {
      int instance = index;
      probes
          .loads()
          .add(new Probes.Load(component, instance - from, owner -> busyPs(owner, instance)));
    }
  }

  private double busyPs(Traffic owner, int instance) {
    return busyPs[instance * OWNERS + owner.ordinal()];
  }
}
