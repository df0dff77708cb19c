package io.acesim.aceengine.endpoint;

import java.util.List;

/**
 * How one step of one chunk gets over the fabric.
 *
 * @param axis phases on the same axis share links
 * @param twoWays whether chunks that go opposite ways round have links of their own
 * @param busyPs on the busiest link
 * @param flightPs from leaving that link to the end of the step
 * @param leastPs the least that the step takes, however early that link is done
 * @param relays along a chain or a tree, each time that a member passes on what it has got
 * @param endToEnd whether chunks cross from alternate ends and do not come back
 */
public record Crossing(
    int axis,
    boolean twoWays,
    double busyPs,
    double flightPs,
    double leastPs,
    List<Relay> relays,
    boolean endToEnd) {
  /** The {@code share} of a chunk that a member passes on, and its time on the links after that. */
  public record Relay(double share, double linkPs) {}

  public Crossing(int axis, boolean twoWays, double busyPs, double flightPs, double leastPs) {
    this(axis, twoWays, busyPs, flightPs, leastPs, List.of(), false);
  }

  /** The same where the receiver learns of the data so much later. */
  public Crossing delayedBy(double ps) {
    return new Crossing(
        axis, twoWays, busyPs, flightPs + ps, leastPs == 0 ? 0 : leastPs + ps, relays, endToEnd);
  }
}
