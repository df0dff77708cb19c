package io.acesim.simulator.power;

import io.acesim.simulator.cost.Cost;
import io.acesim.simulator.cost.EngineCost;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.Costs;
import io.acesim.simulator.machine.PowerConfig;

/** One kind of chip's energy: idle power, and each part's activity times its energy. */
final class PowerModel {
  private static final double JOULES_PER_PJ = 1e-12;

  private final PowerConfig power;
  private final double matrixHz;
  private final double engineWatts;

  PowerModel(Chip chip) {
    power = chip.power();
    matrixHz = power.matrixHz(chip.compute());
    engineWatts = EngineCost.of(chip, power.costs().engineWatts());
  }

  double engineWatts() {
    return engineWatts;
  }

  /** The highest clock that the peak allows matrix kernels. */
  double matrixHz() {
    return matrixHz;
  }

  /** Apart from its engine's. */
  double communicationJoules(double hz, CommunicationLoad communication) {
    return energy(hz, 0, 0, KernelLoad.NONE, communication).total();
  }

  /**
   * Over {@code seconds}, of which nothing runs for {@code idleShare}, with the governor's clock at
   * {@code hz}.
   */
  Cost.Energy energy(
      double hz,
      double seconds,
      double idleShare,
      KernelLoad kernels,
      CommunicationLoad communication) {
    Costs costs = power.costs();
    double activeSeconds = seconds * (1 - idleShare);
    double lowerHz = Math.min(hz, matrixHz);
    double lowerSeconds =
        Math.min(activeSeconds, kernels.matrixSeconds() * communication.stretch());
    double otherUnitSeconds =
        kernels.unitSeconds() - kernels.matrixUnitSeconds() + communication.unitSeconds();
    return new Cost.Energy(
        // Watts are linear in rates, so totals in their place give joules.
        power.unitsWatts(lowerHz, kernels.matrixUnitSeconds(), kernels.matrixFlops(), 0)
            + power.unitsWatts(hz, otherUnitSeconds, 0, kernels.vectorFlops())
            + power.activeWatts(lowerHz) * lowerSeconds
            + power.activeWatts(hz) * (activeSeconds - lowerSeconds),
        engineWatts * seconds,
        (kernels.hbmBytes() + communication.memoryBytes()) * costs.hbmPjPerByte() * JOULES_PER_PJ,
        (kernels.cacheBytes() + communication.memoryBytes()) * costs.nocPjPerByte() * JOULES_PER_PJ,
        communication.fabricJoules(),
        power.idleWatts(lowerHz) * lowerSeconds + power.idleWatts(hz) * (seconds - lowerSeconds));
  }

  /** The units' clock as a mean over time, with matrix kernels held to the peak. */
  double meanHz(double hz, double seconds, KernelLoad kernels, CommunicationLoad communication) {
    double lowerShare =
        seconds == 0 ? 0 : Math.min(1, kernels.matrixSeconds() * communication.stretch() / seconds);
    return hz - lowerShare * Math.max(0, hz - matrixHz);
  }
}
