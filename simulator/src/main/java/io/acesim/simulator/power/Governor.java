package io.acesim.simulator.power;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Field;
import io.acesim.simulator.cost.Cost;
import io.acesim.simulator.cost.EngineCost;
import io.acesim.simulator.machine.Costs;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.machine.PowerConfig;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.Ledger;
import io.acesim.simulator.run.Measurement;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the clocks at which a run, repeated without end, meets its chips' power limits. It guesses
 * them from the kernels' plans, and corrects the guess from each run that it is shown.
 */
public final class Governor {
  /** How far a run's power may be from the governor's aim, as a share of the limit. */
  private static final double TOLERANCE = 1 - ClassGovernor.AIM;

  /** The first guess stands only if it is all but exact, so that results vary smoothly. */
  private static final double FIRST_TOLERANCE = TOLERANCE / 10;

  /** The same for runs that take minutes. */
  private static final double COARSE_TOLERANCE = 0.03;

  /**
   * Waiting for communication usually gives back this much clock, so the top one is tried first.
   */
  private static final double NEAR_TOP = 0.93;

  /** After so many runs, time is taken to jump at the limit, and any clock within it will do. */
  private static final int PATIENCE = 5;

  private final Placement placement;
  private final Field limit;
  private final List<ClassGovernor> classes = new ArrayList<>();
  private final boolean timed;
  private int runs;
  private double earlierSeconds;
  private double earlierKernelSeconds;

  /** {@code limit} is the key to blame for one that cannot be met. */
  public Governor(Steps steps, Placement placement, Field limit) {
    this.placement = placement;
    this.limit = limit;
    Machine machine = placement.machine();
    var ranksByClass = new ArrayList<List<Integer>>();
    machine.classes().forEach(each -> ranksByClass.add(new ArrayList<>()));
    IntStream.range(0, placement.ranks())
        .forEach(rank -> ranksByClass.get(machine.classOf(placement.machineRank(rank))).add(rank));
    timed =
        steps.all().stream()
            .anyMatch(
                step ->
                    step.work() instanceof Work.Compute work
                        && work.kernel() instanceof Kernel.Timed kernel
                        && !kernel.idle());
    boolean communicates =
        steps.all().stream().anyMatch(step -> step.work() instanceof Work.Collective);
    for (List<Integer> ranks : ranksByClass) {
      var chip = machine.classes().get(classes.size()).chip();
      var governor = new ClassGovernor(new ClassLoads(chip, ranks, steps, placement));
      classes.add(governor);
      if (chip.power().limited()) {
        double seconds = governor.kernelSeconds();
        double hz =
            governor.clockAlone(
                new ClassGovernor.Run(seconds, seconds, 0, 1, 1, CommunicationLoad.NONE),
                ClassGovernor.AIM * chip.power().limitWatts());
        if (!communicates || hz < NEAR_TOP * chip.power().mostHz()) {
          governor.setHz(hz);
        }
      }
    }
  }

  /** Whether any chip has a limit, so that a run must be shown to {@link #corrects}. */
  public boolean governs() {
    return classes.stream().anyMatch(each -> each.power.limited());
  }

  /** Whether some kernels' flops should be charged, but are known only by their duration. */
  public boolean omitsArithmetic() {
    return timed && classes.stream().anyMatch(each -> each.power.costs().matrixPjPerFlop() > 0);
  }

  /** Whether any chip is below its top clock. */
  public boolean throttles() {
    return classes.stream().anyMatch(ClassGovernor::throttled);
  }

  /** The placement with its chips at their present clocks. */
  public Placement placement() {
    return placement.on(
        placement.machine().with(classes.stream().map(ClassGovernor::chip).toList()));
  }

  /** Looks at a run at the present clocks, and says whether it has changed them. */
  public boolean corrects(Measurement run) {
    return corrects(run, runs == 0 ? FIRST_TOLERANCE : TOLERANCE);
  }

  /**
   * Takes a first run whose time is only roughly known. It is passed over if the mean power comes
   * near a limit, since the clock would then be as far off.
   */
  public void correctPeak(Measurement rough) {
    ClassGovernor.Run seen = seen(rough, clockedShare(rough));
    if (classes.stream()
        .allMatch(each -> each.watts(seen) < (1 - COARSE_TOLERANCE) * each.power.limitWatts())) {
      corrects(rough);
    }
  }

  /**
   * The same as {@link #corrects} at another fidelity, whose runs are too slow to repeat for a few
   * percent.
   */
  public boolean correctsCoarsely(Measurement run) {
    return corrects(run, COARSE_TOLERANCE);
  }

  /** Forgets the runs so far, before those of another fidelity. */
  public void restart() {
    runs = 0;
  }

  /** The run with the clock's part in its contention. */
  public Measurement attributed(Measurement run) {
    ClassGovernor last = classOf(run.lastRank());
    if (!last.power.limited() || last.chip().endpoints().allIdeal()) {
      return run;
    }
    double alonePs = run.timePs() - run.contentionPs();
    if (alonePs == 0
        || (CommunicationLoad.of(run, placement).equals(CommunicationLoad.NONE)
            && last.model().engineWatts() == 0)) {
      return run;
    }
    // Without communication, the governor would have come as near to its aim as it has now.
    ClassGovernor.Run seen = seen(run, clockedShare(run));
    double watts =
        last.throttled()
            ? last.watts(seen)
            : Math.max(last.watts(seen), ClassGovernor.AIM * last.power.limitWatts());
    double aloneHz =
        last.clockAlone(
            new ClassGovernor.Run(
                Time.seconds(alonePs),
                Time.seconds(run.ledgerPs().get(Ledger.COMPUTE)),
                run.ledgerPs().get(Ledger.IDLE) / alonePs,
                1 - unclockedPs(run) / alonePs,
                seen.hbmScale(),
                CommunicationLoad.NONE),
            watts);
    return run.withLedgers(
        (rank, ledgerPs) ->
            classOf(rank) == last
                ? ClockContention.charged(ledgerPs, last.stretchAlone(rank, aloneHz))
                : ledgerPs);
  }

  /** Of the rank that finished last. Every figure is NaN if its chip's are not known. */
  public Cost cost(Measurement run) {
    ClassGovernor last = classOf(run.lastRank());
    Costs costs = last.power.costs();
    return costs.known()
        ? new Cost(
            costs.basis(),
            EngineCost.of(last.chip(), costs.engineMm2()),
            last.model().engineWatts(),
            last.chip().compute().units() * costs.unitMm2(),
            last.model()
                .energy(
                    last.hz(),
                    Time.seconds(run.timePs()),
                    idleShare(run),
                    lastKernels(run).withHbmTimes(hbmScale(run)),
                    CommunicationLoad.of(run, placement)))
        : Cost.UNKNOWN;
  }

  /** The mean clock of that rank's units. */
  public double meanHz(Measurement run) {
    ClassGovernor last = classOf(run.lastRank());
    return last.model()
        .meanHz(
            last.hz(),
            Time.seconds(run.timePs()),
            lastKernels(run),
            CommunicationLoad.of(run, placement));
  }

  private boolean corrects(Measurement run, double tolerance) {
    double kernelSeconds = classOf(run.lastRank()).kernelSeconds();
    double seconds = Time.seconds(run.timePs());
    double stretch = earlierKernelSeconds / kernelSeconds - 1;
    double clockedShare =
        runs > 0 && Math.abs(stretch) > TOLERANCE
            ? Math.max(0, Math.min(1, (earlierSeconds / seconds - 1) / stretch))
            : clockedShare(run);
    ClassGovernor.Run seen = seen(run, clockedShare);
    earlierSeconds = seconds;
    earlierKernelSeconds = kernelSeconds;
    runs++;
    boolean changed = false;
    for (ClassGovernor each : classes) {
      changed |= each.power.limited() && corrects(each, seen, tolerance);
    }
    return changed;
  }

  private boolean corrects(ClassGovernor governor, ClassGovernor.Run run, double tolerance) {
    PowerConfig power = governor.power;
    double share = governor.watts(run) / power.limitWatts();
    boolean over = share > ClassGovernor.AIM + tolerance;
    boolean under = share < ClassGovernor.AIM - tolerance && runs <= PATIENCE;
    if (over && governor.hz() <= power.leastHz()) {
      if (share <= 1) {
        return false;
      }
      throw limit.error(
          "cannot be met: at its lowest clock, a chip still draws %s on this workload. Memory, links and kernels known by their duration do not slow with the clock."
              .formatted(Units.formatWatts(share * power.limitWatts())));
    }
    // A clock within half a percent of the peak's is not worth another run.
    double peakTolerance = runs <= PATIENCE ? Math.max(tolerance, TOLERANCE) : 1;
    if (!over && !(under && governor.throttled()) && governor.peakIsRight(run, peakTolerance)) {
      return false;
    }
    double aim = ClassGovernor.AIM * Math.pow(1 - tolerance, Math.max(0, runs - PATIENCE));
    return governor.aimAt(run, aim * power.limitWatts(), runs == 1 ? 0 : peakTolerance);
  }

  private ClassGovernor.Run seen(Measurement run, double clockedShare) {
    double busyPs = run.ledgerPs().get(Ledger.COMPUTE) + run.contentionPs();
    return new ClassGovernor.Run(
        Time.seconds(run.timePs()),
        Time.seconds(busyPs),
        idleShare(run),
        clockedShare,
        hbmScale(run),
        CommunicationLoad.of(run, placement));
  }

  private static double idleShare(Measurement run) {
    return run.timePs() == 0 ? 0 : run.ledgerPs().get(Ledger.IDLE) / run.timePs();
  }

  private double clockedShare(Measurement run) {
    return run.timePs() == 0 ? 0 : 1 - unclockedPs(run) / run.timePs();
  }

  /** Where ranks differ, one is idle while another computes; otherwise it waits for the host. */
  private double unclockedPs(Measurement run) {
    return run.ledgerPs().get(Ledger.EXPOSED)
        + (placement.programs() == 1 ? run.ledgerPs().get(Ledger.IDLE) : 0);
  }

  private double hbmScale(Measurement run) {
    double plannedBytes = 0;
    for (ClassGovernor each : classes) {
      for (Map.Entry<Integer, KernelLoad> rank : each.planned().entrySet()) {
        plannedBytes += placement.weight(rank.getKey()) * rank.getValue().hbmBytes();
      }
    }
    return plannedBytes == 0 ? 1 : run.tally().computeBytes() / plannedBytes;
  }

  private KernelLoad lastKernels(Measurement run) {
    return requireNonNull(classOf(run.lastRank()).planned().get(run.lastRank()));
  }

  private ClassGovernor classOf(int rank) {
    return classes.get(placement.machine().classOf(placement.machineRank(rank)));
  }
}
