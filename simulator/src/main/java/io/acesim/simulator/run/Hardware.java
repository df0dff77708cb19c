package io.acesim.simulator.run;

import io.acesim.core.event.EventLoop;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import java.util.List;

/**
 * The seam between the graph runner and a fidelity: start an operation, and be told when it ends.
 */
public interface Hardware {
  /** Starts a kernel now. Its stream is free, but other streams may be busy. */
  void start(KernelLaunch kernel);

  /** Starts a collective now. Every member has posted it. */
  void start(CollectiveLaunch collective);

  /**
   * Keeps at least so many of a simulated rank's units from its kernels, from a tile boundary on.
   */
  default void hold(int rank, int units) {}

  /** Called once the events and the starts of an instant are all in. */
  void settle();

  /** Adds the counters of a simulated rank. */
  void offer(int rank, Probes probes);

  /** The events that it has run on loops of its own. */
  default long events() {
    return 0;
  }

  /** Called last, however the run ends. */
  default void close() {}

  /** Told of completions, from within an event. {@code soloPs} is the time without contention. */
  interface Listener {
    /** The rank's ledger already has what the kernel lost. */
    void finished(KernelLaunch kernel, double soloPs, double hbmBytes);

    /**
     * The launch's tally already has its traffic. {@code limit} names what bounds it when alone.
     */
    void finished(CollectiveLaunch collective, double soloPs, Limit limit);
  }

  /**
   * What a fidelity is wired to.
   *
   * @param ledgers one for each simulated rank, to be told what its kernels lose to communication
   */
  record Bench(
      Steps steps,
      Placement placement,
      CollectivePolicy policy,
      EventLoop loop,
      List<Ledger> ledgers,
      Listener listener) {}
}
