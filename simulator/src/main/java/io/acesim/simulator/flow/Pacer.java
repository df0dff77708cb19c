package io.acesim.simulator.flow;

import io.acesim.core.compute.KernelPlan;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Sees the rates that flow has solved, and may multiply them. Each {@code rate} is a share of the
 * operation's rate alone, and each {@code speed} takes a factor that holds until the next call.
 */
public interface Pacer {
  /**
   * A running kernel, whose work is its time alone.
   *
   * @param cap its highest rate on the units that it has
   */
  record KernelPace(
      KernelLaunch launch,
      KernelPlan plan,
      double soloPs,
      double donePs,
      double cap,
      double rate,
      DoubleConsumer speed) {}

  /** A collective that flows or drains. Of one team's, that which flows comes first. */
  record CollectivePace(CollectiveLaunch launch, double rate, DoubleConsumer speed) {}

  /**
   * Called whenever anything on a rank may have changed.
   *
   * @param lostShares as the rank's ledger has just been told, if it runs a kernel
   */
  void pace(
      int rank,
      int heldUnits,
      List<KernelPace> kernels,
      List<CollectivePace> collectives,
      double[] lostShares);
}
