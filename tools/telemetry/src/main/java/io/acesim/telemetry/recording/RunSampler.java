package io.acesim.telemetry.recording;

import static java.util.Objects.requireNonNull;

import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The simulation's side of a recording. It allocates its buffers when the run starts and nothing
 * after that, takes no lock, and waits only when it has been told to pause.
 */
final class RunSampler implements RunObserver {
  /** What the reader needs to make sense of the readings. */
  record Started(
      int number,
      CounterSampler counters,
      Steps steps,
      Placement placement,
      int warmUpIterations) {}

  private static final long PAUSE_POLL_NANOS = 5_000_000;

  private final AtomicReference<RunControl> control = new AtomicReference<>(RunControl.RESUME);
  private volatile boolean asked = true;
  private volatile @Nullable Started started;
  private volatile @Nullable Reading last;

  private @Nullable CounterSampler counters;
  private long nextGridPs = 1;
  private int runs;

  @Nullable Started begun() {
    return started;
  }

  /** Null until the run has ended. */
  @Nullable Reading last() {
    return last;
  }

  /** Asks for a reading at the next instant. Any thread may. */
  void ask() {
    asked = true;
  }

  void control(RunControl wanted) {
    control.set(wanted);
    ask();
  }

  @Override
  public boolean restarts() {
    return true;
  }

  @Override
  public void started(View run) {
    nextGridPs = 1;
    last = null;
    asked = true;
    counters = new CounterSampler(run);
    started = new Started(++runs, counters, run.steps(), run.placement(), run.warmUpIterations());
  }

  @Override
  public void started(KernelLaunch kernel) {
    requireNonNull(counters).operations.started(kernel);
  }

  @Override
  public void started(CollectiveLaunch collective) {
    requireNonNull(counters).operations.started(collective);
  }

  @Override
  public void reached(long nowPs) {
    if (nowPs >= nextGridPs || asked) {
      attend(requireNonNull(counters), nowPs);
    }
  }

  @Override
  public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
    if (requireNonNull(counters).operations.finished(kernel, nowPs, soloPs)) {
      endStep();
    }
  }

  @Override
  public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
    if (requireNonNull(counters).operations.finished(collective, nowPs, soloPs)) {
      endStep();
    }
  }

  @Override
  public void iterationEnded(long nowPs) {
    requireNonNull(counters).iterationEnded(nowPs);
  }

  @Override
  public void ended(long nowPs) {
    last = requireNonNull(counters).end(nowPs);
  }

  private void endStep() {
    if (control.get() == RunControl.STEP
        && control.compareAndSet(RunControl.STEP, RunControl.PAUSE)) {
      ask();
    }
  }

  private void attend(CounterSampler counters, long nowPs) {
    if (nowPs >= nextGridPs) {
      nextGridPs = CounterSampler.nextGridPs(nowPs);
      counters.send(nowPs, Reading.Cause.GRID);
    }
    if (asked) {
      asked = false;
      if (control.get() == RunControl.PAUSE) {
        hold(counters, nowPs);
      }
      counters.send(nowPs, Reading.Cause.ASKED);
    }
  }

  private void hold(CounterSampler counters, long nowPs) {
    boolean told = false;
    while (control.get() == RunControl.PAUSE && !Thread.currentThread().isInterrupted()) {
      told = told || counters.send(nowPs, Reading.Cause.PAUSE);
      long beforeNanos = System.nanoTime();
      LockSupport.parkNanos(PAUSE_POLL_NANOS);
      counters.discountPause(System.nanoTime() - beforeNanos);
    }
  }
}
