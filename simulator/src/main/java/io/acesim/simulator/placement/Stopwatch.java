package io.acesim.simulator.placement;

/** Times a collective alone on an idle machine, to choose among an algorithm's candidates. */
public interface Stopwatch {
  /**
   * Infinite if an endpoint is too small for it, or if it is plain that it takes over {@code
   * limitPs}.
   */
  double soloPs(Group group, Execution execution, long bytes, double limitPs);
}
