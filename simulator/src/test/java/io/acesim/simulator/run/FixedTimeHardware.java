package io.acesim.simulator.run;

import io.acesim.core.Bound;
import io.acesim.core.compute.Kernel;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.placement.Placed;
import java.util.ArrayList;
import java.util.List;

/**
 * Hardware without contention, which records what it is asked. A kernel takes its stated time, and
 * a collective a fixed time for each byte, so all queueing is the runner's own.
 */
final class FixedTimeHardware implements Hardware {
  /** From {@code atPs} on, a rank keeps so many units from its kernels. */
  record Hold(long atPs, int rank, int units) {}

  /** A collective, or one phase of one of its splits, as it reached the hardware. */
  record Started(String id, long atPs, long bytes) {}

  final List<Hold> holds = new ArrayList<>();
  final List<Started> collectives = new ArrayList<>();
  private final List<Runnable> endings = new ArrayList<>();
  private final long psPerByte;
  private Bench bench;
  private int ended;

  FixedTimeHardware(long psPerByte) {
    this.psPerByte = psPerByte;
  }

  GraphRunner runner(Scenario scenario) {
    Placed placed = Placed.of(scenario);
    return new GraphRunner(
        placed.steps(),
        placed.placement(true),
        placed.policy(),
        this::wire,
        true,
        RunObserver.NONE);
  }

  long endPs(Scenario scenario) {
    return runner(scenario).run().endPs();
  }

  int operations() {
    return endings.size();
  }

  private Hardware wire(Bench wired) {
    bench = wired;
    ended = bench.loop().register((nowPs, index) -> endings.get((int) index).run());
    return this;
  }

  @Override
  public void start(KernelLaunch kernel) {
    long ps = ((Kernel.Timed) kernel.work().kernel()).durationPs() / kernel.step().chunks();
    after(ps, () -> bench.listener().finished(kernel, (double) ps, 0));
  }

  @Override
  public void start(CollectiveLaunch collective) {
    long ps = collective.bytes() * psPerByte;
    collectives.add(
        new Started(collective.step().name(), bench.loop().nowPs(), collective.bytes()));
    after(ps, () -> bench.listener().finished(collective, (double) ps, Limit.of(Bound.FABRIC)));
  }

  private void after(long ps, Runnable ending) {
    bench.loop().schedule(bench.loop().nowPs() + ps, ended, endings.size());
    endings.add(ending);
  }

  @Override
  public void hold(int rank, int units) {
    holds.add(new Hold(bench.loop().nowPs(), rank, units));
  }

  @Override
  public void settle() {}

  @Override
  public void offer(int rank, Probes probes) {}
}
