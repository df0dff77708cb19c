package io.acesim.simulator.power;

import static java.util.Objects.requireNonNull;

import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.PowerConfig;
import java.util.Comparator;
import java.util.Map;

/** The clock of the ranks that have one kind of chip, which the one with the most work sets. */
final class ClassGovernor {
  /** Real governors hold about this much of their limit: 397 to 399 W of an A100's 400. */
  static final double AIM = 0.995;

  /**
   * How long a run takes at the present clock, and what it holds beside the kernels' plans.
   *
   * @param clockedShare of its time, what grows in proportion to its kernels' time
   * @param hbmScale the kernels' HBM bytes over those planned
   */
  record Run(
      double seconds, double clockedShare, double hbmScale, CommunicationLoad communication) {}

  final Chip chip;
  final PowerModel model;
  private final PowerConfig power;
  private final ClassLoads loads;
  private final int hottest;
  private double hz;

  ClassGovernor(Chip chip, ClassLoads loads) {
    this.chip = chip;
    this.loads = loads;
    power = chip.power();
    model = new PowerModel(chip);
    hz = power.mostHz();
    hottest =
        planned().entrySet().stream()
            .max(
                Comparator.comparingDouble(
                    each -> model.energy(hz, 0, each.getValue(), CommunicationLoad.NONE).total()))
            .orElseThrow()
            .getKey();
  }

  double hz() {
    return hz;
  }

  void setHz(double clockHz) {
    hz = clockHz;
  }

  boolean throttled() {
    return hz < power.mostHz();
  }

  /** Each rank's kernels at the present clock. */
  Map<Integer, KernelLoad> planned() {
    return loads.planned(hz);
  }

  double kernelSeconds() {
    return requireNonNull(planned().get(hottest)).seconds();
  }

  /** How many times as long a rank's kernels would take at another clock. */
  double stretch(int rank, double otherHz) {
    double seconds = requireNonNull(planned().get(rank)).seconds();
    return seconds == 0 ? 1 : loads.estimated(rank, otherHz).seconds() / seconds;
  }

  /** The mean power of a run, had it been at {@code otherHz}. */
  double watts(Run run, double otherHz) {
    double seconds = run.seconds() * (1 + run.clockedShare() * (stretch(hottest, otherHz) - 1));
    KernelLoad kernels = loads.estimated(hottest, otherHz).withHbmTimes(run.hbmScale());
    return seconds == 0
        ? 0
        : model.energy(otherHz, seconds, kernels, run.communication()).total() / seconds;
  }

  /** The highest clock at which a run would draw no more than {@code watts}. */
  double clockFor(Run run, double watts) {
    return power.highestHz(otherHz -> watts(run, otherHz) <= watts);
  }

  /** The same for the limit, if communication and its endpoint drew nothing. */
  double clockWithoutCommunication(double seconds, double clockedShare, double hbmScale) {
    return clockFor(
        new Run(seconds, clockedShare, hbmScale, CommunicationLoad.NONE),
        AIM * power.limitWatts() + model.engineWatts());
  }
}
