package io.acesim.simulator.replay;

import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Measures in a replay what is compared with the recording. A collective counts from when its last
 * member has reached it, so waits for other ranks are left out.
 */
public final class DeviceTime implements RunObserver {
  private final Placement placement;
  private final int[] running;
  private final double[] busyPs;
  private final double[] collectivesPs;

  public DeviceTime(Placement placement) {
    this.placement = placement;
    running = new int[placement.ranks()];
    busyPs = new double[placement.ranks()];
    collectivesPs = new double[placement.ranks()];
  }

  @Override
  public boolean seesEverything() {
    return false;
  }

  @Override
  public void started(KernelLaunch kernel) {
    begin(kernel.rank(), kernel.startPs());
  }

  @Override
  public void started(CollectiveLaunch collective) {
    collective.team().members().forEach(member -> begin(member.rank(), collective.startPs()));
  }

  @Override
  public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
    end(kernel.rank(), nowPs);
  }

  @Override
  public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
    for (Team.Member member : collective.team().members()) {
      collectivesPs[member.rank()] += (double) (nowPs - collective.startPs());
      end(member.rank(), nowPs);
    }
  }

  double busyPs(boolean everyRank) {
    return overRanks(busyPs, everyRank);
  }

  double collectivesPs(boolean everyRank) {
    return overRanks(collectivesPs, everyRank);
  }

  /** Where all run one file, some ranks may skip a collective, so the longest is the traced one. */
  private double overRanks(double[] byRank, boolean mean) {
    return mean
        ? IntStream.range(0, byRank.length)
                .mapToDouble(rank -> byRank[rank] * placement.weight(rank))
                .sum()
            / placement.machine().ranks()
        : Arrays.stream(byRank).max().orElseThrow();
  }

  private void begin(int rank, long nowPs) {
    busyPs[rank] -= running[rank]++ == 0 ? (double) nowPs : 0;
  }

  private void end(int rank, long nowPs) {
    busyPs[rank] += --running[rank] == 0 ? (double) nowPs : 0;
  }
}
