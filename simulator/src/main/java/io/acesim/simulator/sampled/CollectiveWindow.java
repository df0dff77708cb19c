package io.acesim.simulator.sampled;

import io.acesim.aceengine.endpoint.PhaseWork;
import io.acesim.core.Estimate;
import io.acesim.simulator.cycle.IsolatedRun;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Tally;
import java.util.Optional;

/** A collective on idle chips: the whole of a short one, or the start of a long one. */
final class CollectiveWindow extends CycleWindow<CollectiveWindow.Timing> {
  /** Its steps take longer than a kernel's slabs, and cost less to simulate. */
  static final long LENGTH_PS = 8 * FIRST_PS;

  private static final int WINDOWS = 4;

  /** Two models that differ by no more than this share bear each other out. */
  private static final double AGREEMENT = 0.03;

  /**
   * How it went.
   *
   * @param filled whether all its phases were under way while its rate was taken
   */
  record Timing(Estimate ps, boolean whole, boolean filled, SentBytes sent, double psPerByte)
      implements Reading {
    /** When it has sent so much, if it starts again whenever it ends. */
    double timePs(double bytes) {
      double last = sent.lastBytes();
      if (!whole) {
        return sent.timePs(bytes) + Math.max(0, bytes - last) * psPerByte;
      }
      double runs = Math.max(0, Math.ceil(bytes / last - 1e-9) - 1);
      return runs * ps.value() + sent.timePs(bytes - runs * last);
    }
  }

  private final Surroundings surroundings;
  private final CollectiveLaunch launch;
  private final double flowPs;
  private final double flowRate;
  private final double readBytesPerPs;
  private final double writeBytesPerPs;
  private final double wholeCpuSeconds;

  CollectiveWindow(Surroundings surroundings) {
    super(Timing.class);
    this.surroundings = surroundings;
    launch = surroundings.launches().get(0);
    var trial = new FlowTrial(surroundings);
    Tally tally = trial.runCollective().tally();
    flowPs = trial.measuredPs();
    flowRate = trial.meanRate(0);
    int ranks =
        launch.team().members().stream()
            .mapToInt(each -> surroundings.placement().weight(each.rank()))
            .sum();
    readBytesPerPs = tally.readBytes() / ranks / flowPs;
    writeBytesPerPs = tally.writeBytes() / ranks / flowPs;
    double hbmBytes = tally.readBytes() + tally.writeBytes();
    wholeCpuSeconds =
        cpuSeconds(hbmBytes, hbmBytes, tally.sentBytes())
            / surroundings.placement().weight(surroundings.rank());
  }

  /** What its simulated members send. */
  static double sentBytes(CollectiveLaunch launch) {
    return launch.bytes()
        * launch.team().members().stream()
            .mapToDouble(
                each ->
                    each.footprint(launch.use()).work(each.seat().member()).sum(PhaseWork::sent))
            .sum();
  }

  /** Until its pipeline is full, its rate may be that of its first phases alone. */
  @Override
  Optional<Timing> reading() {
    return super.reading()
        .filter(each -> each.filled() || Math.abs(each.ps().value() / flowPs - 1) <= AGREEMENT);
  }

  /** How many times as fast it is at cycle as at flow. */
  Optional<Double> speed() {
    return reading().map(each -> flowPs / each.ps().value());
  }

  /** Its mean rate at flow, which groups that share its links may hold below 1. */
  double flowRate() {
    return flowRate;
  }

  /** From a member's HBM. */
  double readBytesPerPs() {
    return readBytesPerPs;
  }

  double writeBytesPerPs() {
    return writeBytesPerPs;
  }

  double cpuSecondsPerPs() {
    return wholeCpuSeconds / flowPs;
  }

  @Override
  Object content() {
    return surroundings.content();
  }

  @Override
  double movingCpuSeconds(int level) {
    return cpuSecondsPerPs() * Math.min(flowPs, (double) (LENGTH_PS << level));
  }

  @Override
  double heapBytes() {
    return surroundings.heapBytes();
  }

  @Override
  Timing run(int level) {
    long lengthPs = LENGTH_PS << level;
    var recorder = new SentBytes.Recorder(1);
    SentBytes sent = recorder.all.get(0);
    double totalBytes = sentBytes(launch);
    try (IsolatedRun run = surroundings.atCycle(recorder)) {
      run.runUntil(lengthPs, () -> sent.endPs() > 0);
      // One that is nearly done is timed to its end.
      while (sent.endPs() == 0 && sent.lastBytes() > 0.75 * totalBytes) {
        run.runUntil(run.nowPs() + lengthPs, () -> sent.endPs() > 0);
      }
    }
    if (sent.endPs() > 0) {
      return new Timing(Estimate.exactly((double) sent.endPs()), true, true, sent, 0);
    }
    boolean filled = sent.firstChunkPs() <= lengthPs / 2.0;
    SentBytes.Span steady = sent.since(Math.max(lengthPs / 4.0, filled ? sent.firstChunkPs() : 0));
    double partBytes = (steady.toBytes() - steady.fromBytes()) / WINDOWS;
    if (partBytes == 0) {
      return new Timing(Estimate.exactly(0), false, false, sent, 0);
    }
    Estimate partPs =
        Estimate.ofSteps(
            part -> sent.timePs(steady.fromBytes() + part * partBytes), 0, WINDOWS, WINDOWS);
    Team.Member first = launch.team().members().get(0);
    double startPs =
        first
            .execution(launch.use())
            .startPs(surroundings.placement().chip(first.rank()), launch.step().launchShare());
    Estimate ps =
        Estimate.exactly(sent.timePs(sent.lastBytes()) + startPs)
            .plus(partPs, (totalBytes - sent.lastBytes()) / partBytes);
    return new Timing(ps, false, filled, sent, partPs.value() / partBytes);
  }
}
