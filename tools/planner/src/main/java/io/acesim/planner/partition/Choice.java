package io.acesim.planner.partition;

import io.acesim.workloads.graph.Launch;

/**
 * How one collective or send is partitioned.
 *
 * @param axis the place, among the dataflow's axes, of the one along which it is cut
 * @param before how many kernels deep the cut reaches into what it waits for
 * @param after the same for what waits for it
 * @param launch whether the pieces are launched one by one
 */
public record Choice(
    Decomposition decomposition, int pieces, int axis, int before, int after, Launch launch) {
  static final Choice UNTOUCHED = new Choice(Decomposition.AS_GIVEN, 1, 0, 0, 0, Launch.EACH);

  Choice reaching(int kernelsBefore, int kernelsAfter) {
    return new Choice(decomposition, pieces, axis, kernelsBefore, kernelsAfter, launch);
  }

  boolean cutsKernels() {
    return before + after > 0;
  }
}
