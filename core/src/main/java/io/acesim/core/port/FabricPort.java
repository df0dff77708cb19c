package io.acesim.core.port;

/** The links between chips, as endpoints use them. Ranks are the machine's. */
public interface FabricPort {
  /**
   * Numbers the way from one rank to another.
   *
   * @param downward which way to go round a ring when both are equally long
   */
  int route(int from, int to, boolean downward);

  /** The time that a signal takes along a route. */
  long latencyPs(int route);

  /** Whether two ranks lie in different lines of the first dimension. */
  boolean leavesNode(int from, int to);

  /** Where one rank lies as seen from another: alike for pairs that differ only by a shift. */
  int displacement(int from, int to);

  /**
   * Queues a message. Links serve the least {@code grant} first, and within it the least {@code
   * order}. The receiver must have room for it.
   *
   * @param left scheduled when its last byte has left the sender
   * @param arrived scheduled when its last byte has reached the receiver
   */
  void send(int route, long bytes, long grant, long order, int left, int arrived, long payload);
}
