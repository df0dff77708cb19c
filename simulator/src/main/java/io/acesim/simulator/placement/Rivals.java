package io.acesim.simulator.placement;

import java.util.List;

/**
 * The ways to run a collective that were weighed against each other.
 *
 * @param estimates the chosen one first
 * @param share of the preferred one's time that another must take less than, to be chosen
 */
public record Rivals(List<Estimate> estimates, double share) {
  /**
   * One way's time alone on nominal chips; infinite if the endpoint is too small for it.
   *
   * @param channels of a library, or 0
   */
  public record Estimate(String algorithm, int channels, double seconds, boolean chosen) {}
}
