package io.acesim.planner.parallelism;

import java.util.List;

/**
 * What is known of a layout before it is simulated.
 *
 * @param seconds a rough time, which only orders the simulations
 * @param leastSeconds a time that its simulation cannot beat
 * @param memoryShare what its fullest rank needs, over what that rank has
 * @param memoryBytes the most that any rank needs
 * @param shares of the rough time, the parts that it is least sure of
 */
record LayoutEstimate(
    ParallelLayout layout,
    double seconds,
    double leastSeconds,
    double memoryShare,
    long memoryBytes,
    List<Double> shares) {
  boolean fits() {
    return memoryShare <= 1;
  }
}
