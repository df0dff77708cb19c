package io.acesim.simulator.sampled;

import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.run.KernelLaunch;

/** Stands for like kernels on like chips. */
final class LoneKernel {
  final KernelLaunch launch;

  /** At the clocks of its windows. */
  final Placement placement;

  final KernelCase alone;
  final ChipWindow window;
  private final double flowPs;

  /** {@code flowPs} is its time alone at flow, at those clocks. */
  LoneKernel(
      KernelLaunch launch,
      Placement placement,
      KernelCase alone,
      ChipWindow window,
      double flowPs) {
    this.launch = launch;
    this.placement = placement;
    this.alone = alone;
    this.window = window;
    this.flowPs = flowPs;
  }

  /** How many times as fast it is at cycle as at flow; 1 until that is known. */
  double speed() {
    return window.reading().map(timing -> flowPs / timing.ps().value()).orElse(1.0);
  }
}
