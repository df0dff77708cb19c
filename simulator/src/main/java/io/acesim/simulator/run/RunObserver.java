package io.acesim.simulator.run;

import io.acesim.core.probe.Probes;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;

/** Watches a run from the simulation's own thread. Nothing it does can change the result. */
public interface RunObserver {
  /** Watches nothing. */
  RunObserver NONE =
      new RunObserver() {
        @Override
        public boolean seesEverything() {
          return false;
        }
      };

  /** What can be asked of a run while it goes on, from its thread. */
  interface View {
    Steps steps();

    Placement placement();

    /** The same object each time. */
    Probes probes(int rank);

    /** Copies a rank's totals up to now, indexed as in {@link Ledger}. */
    void readLedger(int rank, double[] intoPs);

    /** What a rank has lost to a resource, by its ordinal. Ask when a kernel starts or finishes. */
    double lostPs(int rank, int resource);

    long events();

    /** An estimate of how much of the run is behind it, from 0 to 1. */
    double shareDone();

    /** How many iterations run first and are not measured, at the least. */
    int warmUpIterations();
  }

  /** Tells both, {@code first} first. */
  static RunObserver both(RunObserver first, RunObserver second) {
    return new ObserverPair(first, second);
  }

  /** Whether every operation must be simulated for it, even those that repeat earlier ones. */
  default boolean seesEverything() {
    return true;
  }

  /**
   * Whether it may be shown the runs in which the governor seeks a clock, so that the last need not
   * be made again for it. It then forgets each of them when the next has {@linkplain #started(View)
   * started}.
   */
  default boolean restarts() {
    return !seesEverything();
  }

  /**
   * Called before a {@code cycle} run starts, with roughly the processor time that it will take.
   */
  default void estimated(double cpuSeconds) {}

  /** Tells how far a {@code sampled} run's windows have come, from 0 to 1, on any thread. */
  default void sampled(double shareDone) {}

  default void started(View run) {}

  /** Called after each instant, which may be tens of millions of times a second. */
  default void reached(long nowPs) {}

  default void started(KernelLaunch kernel) {}

  default void started(CollectiveLaunch collective) {}

  default void finished(KernelLaunch kernel, long nowPs, double soloPs) {}

  default void finished(CollectiveLaunch collective, long nowPs, double soloPs) {}

  /** Called when every rank has ended an iteration. A result covers the time between two such. */
  default void iterationEnded(long nowPs) {}

  /** Called last, however the run ends. */
  default void ended(long nowPs) {}
}
