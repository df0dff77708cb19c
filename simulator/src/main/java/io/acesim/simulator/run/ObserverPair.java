package io.acesim.simulator.run;

/** Passes everything on to two observers. */
record ObserverPair(RunObserver first, RunObserver second) implements RunObserver {
  @Override
  public boolean seesEverything() {
    return first.seesEverything() || second.seesEverything();
  }

  @Override
  public boolean restarts() {
    return first.restarts() && second.restarts();
  }

  @Override
  public void estimated(double cpuSeconds) {
    first.estimated(cpuSeconds);
    second.estimated(cpuSeconds);
  }

  @Override
  public void sampled(double shareDone) {
    first.sampled(shareDone);
    second.sampled(shareDone);
  }

  @Override
  public void started(View run) {
    first.started(run);
    second.started(run);
  }

  @Override
  public void started(KernelLaunch kernel) {
    first.started(kernel);
    second.started(kernel);
  }

  @Override
  public void started(CollectiveLaunch collective) {
    first.started(collective);
    second.started(collective);
  }

  @Override
  public void reached(long nowPs) {
    first.reached(nowPs);
    second.reached(nowPs);
  }

  @Override
  public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
    first.finished(kernel, nowPs, soloPs);
    second.finished(kernel, nowPs, soloPs);
  }

  @Override
  public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
    first.finished(collective, nowPs, soloPs);
    second.finished(collective, nowPs, soloPs);
  }

  @Override
  public void iterationEnded(long nowPs) {
    first.iterationEnded(nowPs);
    second.iterationEnded(nowPs);
  }

  @Override
  public void ended(long nowPs) {
    first.ended(nowPs);
    second.ended(nowPs);
  }
}
