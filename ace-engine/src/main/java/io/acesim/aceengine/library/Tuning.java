package io.acesim.aceengine.library;

import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.core.Names;
import io.acesim.core.plugin.EndpointDesign;

/**
 * One way for a library to run a collective. It has no time: the fidelities find that.
 *
 * @param design the path and the control costs of its channels, which are the units it holds
 * @param chunkBytes what all channels take on together, and pass through the steps in step
 * @param chunks how many of those the buffer is cut into
 */
public record Tuning(
    Schedule schedule, Protocol protocol, EndpointDesign design, long chunkBytes, long chunks) {

  public int channels() {
    return design.heldUnits().count();
  }

  /** Such as {@code ring/ll128}. */
  public String name() {
    return schedule.algorithm() + "/" + Names.of(protocol);
  }
}
