package io.acesim.simulator.power;

import static java.util.Objects.requireNonNull;

import io.acesim.core.compute.ComputeConfig;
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
   * @param busySeconds in which kernels run
   * @param idleShare of its time, in which nothing runs
   * @param clockedShare of its time, what grows in proportion to its kernels' time
   * @param hbmScale the kernels' HBM bytes over those planned
   */
  record Run(
      double seconds,
      double busySeconds,
      double idleShare,
      double clockedShare,
      double hbmScale,
      CommunicationLoad communication) {}

  final PowerConfig power;

  /** With no communication beside the kernels. */
  private final ClassLoads alone;

  private final int hottest;
  private ClassLoads present;
  private double hz;

  ClassGovernor(ClassLoads loads) {
    present = loads;
    power = loads.chip.power();
    hz = power.mostHz();
    hottest =
        planned().entrySet().stream()
            .max(
                Comparator.comparingDouble(
                    each ->
                        model().energy(hz, 0, 0, each.getValue(), CommunicationLoad.NONE).total()))
            .orElseThrow()
            .getKey();
    if (model().matrixHz() < hz && plannedFor(hottest).matrixSeconds() > 0) {
      ComputeConfig compute = loads.chip.compute();
      double mostFlops =
          plannedFor(hottest).matrixSeconds()
              * model().matrixHz()
              * compute.units()
              * compute.matrix().flopsPerCycle()
              * compute.matrix().efficiency();
      present =
          loads.under(new PowerConfig.MatrixLoad(plannedFor(hottest).matrixFlops() / mostFlops, 0));
    }
    alone = present;
  }

  /** At its present clock. */
  Chip chip() {
    return present.chip.at(hz);
  }

  PowerModel model() {
    return present.model;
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
    return present.planned(hz);
  }

  double kernelSeconds() {
    return plannedFor(hottest).seconds();
  }

  /** The mean power of a run at the present clock. */
  double watts(Run run) {
    return watts(run, present, hz);
  }

  /**
   * Sets the highest clock at which a run would draw no more than {@code watts}, with the load on
   * the peak that it shows. Says whether either has changed.
   */
  boolean aimAt(Run run, double watts, double tolerance) {
    ClassLoads loads = peakIsRight(run, tolerance) ? present : besides(run);
    double newHz = power.highestHz(otherHz -> watts(run, loads, otherHz) <= watts);
    boolean changed = newHz != hz || loads != present;
    present = loads;
    hz = newHz;
    return changed;
  }

  /** Whether matrix kernels had the clock that the peak allows under the run's load. */
  boolean peakIsRight(Run run, double tolerance) {
    double dueHz = Math.min(hz, besides(run).model.matrixHz());
    return plannedFor(hottest).matrixSeconds() == 0
        || Math.abs(dueHz / Math.min(hz, model().matrixHz()) - 1) <= tolerance;
  }

  /** The highest clock at which kernels, with no communication, draw no more than {@code watts}. */
  double clockAlone(Run run, double watts) {
    return power.highestHz(otherHz -> watts(run, alone, otherHz) <= watts + model().engineWatts());
  }

  /** How many times as long a rank's kernels would take at such a clock. */
  double stretchAlone(int rank, double aloneHz) {
    return stretch(rank, alone, aloneHz);
  }

  private ClassLoads besides(Run run) {
    double joules = model().communicationJoules(hz, run.communication());
    double watts =
        run.busySeconds() == 0
            ? 0
            : joules * run.communication().overlappedShare() / run.busySeconds();
    return alone.under(
        new PowerConfig.MatrixLoad(
            alone.chip.power().load().busyShare() / run.communication().stretch(),
            watts + model().engineWatts()));
  }

  private double watts(Run run, ClassLoads loads, double otherHz) {
    double seconds =
        run.seconds() * (1 + run.clockedShare() * (stretch(hottest, loads, otherHz) - 1));
    KernelLoad kernels = loads.estimated(hottest, otherHz).withHbmTimes(run.hbmScale());
    return seconds == 0
        ? 0
        : loads
                .model
                .energy(otherHz, seconds, run.idleShare(), kernels, run.communication())
                .total()
            / seconds;
  }

  private double stretch(int rank, ClassLoads loads, double otherHz) {
    double seconds = plannedFor(rank).seconds();
    return seconds == 0 ? 1 : loads.estimated(rank, otherHz).seconds() / seconds;
  }

  private KernelLoad plannedFor(int rank) {
    return requireNonNull(planned().get(rank));
  }
}
