package io.acesim.validation.soak;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds runs that finish but crawl: sharing a machine should cost little more than taking turns.
 */
final class SlowdownMonitor implements RunObserver {
  /** Sharing has costs of its own, such as reserved bandwidth and units that wait for a tile. */
  private static final double MOST_TIMES_SLOWER = 4;

  /** A time alone is flow's estimate, which for a few bytes may be this far from cycle's. */
  private static final double GRACE_PS = 1e6;

  private @Nullable Placement placement;
  private int underWay;
  private long beganPs;
  private long busyPs;
  private long endPs;
  private double inTurnPs;

  @Override
  public void started(View run) {
    placement = run.placement();
  }

  @Override
  public void started(KernelLaunch kernel) {
    begin(kernel.startPs());
  }

  @Override
  public void started(CollectiveLaunch collective) {
    begin(collective.startPs());
  }

  @Override
  public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
    end(nowPs, soloPs);
  }

  @Override
  public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
    List<Team.Member> members = collective.team().members();
    double ranks =
        members.stream().mapToInt(member -> requireNonNull(placement).weight(member.rank())).sum();
    end(nowPs, soloPs * ranks / members.get(0).seat().group().ranks().size());
  }

  @Override
  public void ended(long nowPs) {
    endPs = nowPs;
  }

  /** When the run ended, with every operation simulated. */
  double endSeconds() {
    return Time.seconds((double) endPs);
  }

  void check() {
    if (busyPs > MOST_TIMES_SLOWER * inTurnPs) {
      throw new InvariantViolation(
          Invariant.FINISHES,
          "its operations took %d ps together, and would take %.0f ps in turn",
          busyPs,
          inTurnPs);
    }
  }

  private void begin(long nowPs) {
    beganPs = underWay++ == 0 ? nowPs : beganPs;
  }

  private void end(long nowPs, double soloPs) {
    inTurnPs += soloPs + GRACE_PS;
    busyPs += --underWay == 0 ? nowPs - beganPs : 0;
  }
}
