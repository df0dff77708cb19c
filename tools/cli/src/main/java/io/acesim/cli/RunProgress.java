package io.acesim.cli;

import io.acesim.simulator.run.RunObserver;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** Publishes how far one run has come, for another thread to read. */
final class RunProgress implements RunObserver {
  private static final int INSTANTS_BETWEEN_UPDATES = 1 << 12;

  /** A shorter run ends before an estimate is of use. */
  private static final double LONG_SECONDS = 60;

  private final PrintWriter err;
  private @Nullable View run;
  private int instants;
  private volatile double shareDone;

  RunProgress(PrintWriter err) {
    this.err = err;
  }

  double shareDone() {
    return shareDone;
  }

  @Override
  public boolean seesEverything() {
    return false;
  }

  @Override
  public void estimated(double cpuSeconds) {
    if (cpuSeconds >= LONG_SECONDS) {
      boolean hours = cpuSeconds >= 2 * 3600;
      BigDecimal amount = new BigDecimal(cpuSeconds / (hours ? 3600 : 60), new MathContext(2));
      err.println(
          "note: At cycle this run will take roughly %s %s of CPU time. Ctrl-C stops it; fidelity: flow takes seconds."
              .formatted(amount.toPlainString(), hours ? "hours" : "minutes"));
      err.flush();
    }
  }

  @Override
  public void sampled(double share) {
    shareDone = share;
  }

  @Override
  public void started(View view) {
    run = view;
  }

  @Override
  public void reached(long nowPs) {
    if (++instants % INSTANTS_BETWEEN_UPDATES == 0 && run != null) {
      shareDone = run.shareDone();
    }
  }

  @Override
  public void ended(long nowPs) {
    shareDone = 1;
  }
}
