package io.acesim.simulator.cycle;

import static java.util.Objects.requireNonNull;

import io.acesim.core.ContentionCause;
import io.acesim.core.Time;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.cycle.TileProgram;
import io.acesim.memory.dram.Dram;
import io.acesim.simulator.run.Hardware;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.KernelPlanner;
import io.acesim.simulator.run.Ledger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays one rank's kernels out, sends them to its chip, and books how they went. */
final class RankKernels {
  private final class Run extends ChipRequest {
    final KernelLaunch launch;
    final TileProgram program;
    final TileProgram alone;
    ChipKernels.@Nullable Outcome outcome;

    Run(KernelLaunch launch, TileProgram program, TileProgram alone) {
      this.launch = launch;
      this.program = program;
      this.alone = alone;
    }

    @Override
    void perform() {
      process.kernels.start(
          program,
          alone,
          ended -> {
            outcome = ended;
            process.report(this);
          });
    }
  }

  private final Hardware.Bench bench;
  private final KernelPlanner planner;
  private final Chips chips;
  private final ChipProcess process;

  private final int ended;

  /** By step, of which one instance runs at a time. */
  private final Map<Integer, Run> runs = new HashMap<>();

  private long kernelsToSkip;
  private long nextAddress;
  private @Nullable TileProgram last;
  private int lastStep;

  /** The first {@code kernelsToSkip} only take their planned time; see {@link Forecast}. */
  RankKernels(
      Hardware.Bench bench, KernelPlanner planner, Chips chips, int rank, long kernelsToSkip) {
    this.bench = bench;
    this.planner = planner;
    this.chips = chips;
    this.kernelsToSkip = kernelsToSkip;
    process = chips.get(rank);

    ended = bench.loop().register((nowPs, step) -> finish(requireNonNull(runs.remove((int) step))));
  }

  void start(KernelLaunch launch) {
    KernelPlan solo = planner.soloPlan(launch);
    long address = nextAddress;
    if (last != null
        && planner.chip().cache().writeBack()
        && bench
            .steps()
            .producerOf(launch.step())
            .filter(step -> step.index() == lastStep)
            .isPresent()) {
      // Its operands begin in its producer's output, and its results lie beyond that.
      long operandBytes = program(launch, solo, 0).outputAddress();
      address = Math.max(last.outputAddress(), last.endAddress() - operandBytes);
    }
    var run =
        new Run(
            launch,
            program(launch, planner.plan(launch, 0), address),
            program(launch, solo, address));
    last = run.program;
    lastStep = launch.step().index();
    nextAddress = last.endAddress() % (Dram.ADDRESS_LIMIT / 4);
    runs.put(launch.step().index(), run);
    if (launch.iteration() == 0 && kernelsToSkip > 0) {
      kernelsToSkip--;
      long plannedPs =
          Math.max(process.reportPs, Time.ceilPs(solo.timePs(1, planner.chip().compute().units())));
      run.outcome =
          new ChipKernels.Outcome(
              plannedPs - process.reportPs, solo.traffic().hbmBytes(), List.of());
      bench.loop().schedule(launch.startPs() + plannedPs, ended, launch.step().index());
    } else {
      chips.send(launch.rank(), run, ended, launch.step().index());
    }
  }

  boolean isBusy() {
    return !runs.isEmpty();
  }

  /** The share of its clock that the chip holds under its running kernels. */
  double clockShare() {
    return runs.values().stream()
        .mapToDouble(run -> planner.clockShare(run.launch))
        .min()
        .orElse(planner.chip().clockShare());
  }

  private TileProgram program(KernelLaunch launch, KernelPlan plan, long address) {
    return TileProgram.of(
        launch.work().kernel(), plan, planner.chip().compute(), address, process.reportPs);
  }

  private void finish(Run run) {
    ChipKernels.Outcome outcome = requireNonNull(run.outcome);
    Ledger ledger = bench.ledgers().get(run.launch.rank());
    for (int cause = 0; cause < outcome.lostPs().size(); cause++) {
      ledger.reassign(ContentionCause.values()[cause], outcome.lostPs().get(cause));
    }
    double soloPs = (double) (outcome.soloPs() + process.reportPs);
    ledger.addBounds(planner.bounds(run.launch, planner.soloPlan(run.launch)), soloPs);
    bench.listener().finished(run.launch, soloPs, outcome.hbmBytes());
  }
}
