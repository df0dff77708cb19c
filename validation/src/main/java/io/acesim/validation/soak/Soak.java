package io.acesim.validation.soak;

import io.acesim.core.SimulationException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Tries a range of seeds. It can be asked how far it has come from any thread. */
public final class Soak {
  /** The slowest scenarios take about ten seconds. */
  private static final long HANG_SECONDS = 300;

  /** A seed whose scenario broke a rule. */
  public record Finding(long seed, Invariant rule, String cause) {}

  /**
   * What came of all the seeds.
   *
   * @param atCycle how many ran at the cycle fidelity
   * @param folded how many had ranks that fold, and passed unfolded too
   */
  public record Outcome(int scenarios, int atCycle, int folded, List<Finding> findings) {}

  private final long firstSeed;
  private final int count;
  private final AtomicInteger done = new AtomicInteger();
  private final AtomicInteger folded = new AtomicInteger();

  public Soak(long firstSeed, int count) {
    this.firstSeed = firstSeed;
    this.count = count;
  }

  public double shareDone() {
    return (double) done.get() / count;
  }

  /** Runs them, once. The findings are in order of seed, and each is also told as it is made. */
  public Outcome run(int threads, Consumer<Finding> onFinding) {
    ExecutorService pool =
        Executors.newFixedThreadPool(
            threads,
            task -> {
              var thread = new Thread(task, "soak");
              thread.setDaemon(true);
              return thread;
            });
    try {
      var findings = new ArrayList<Finding>();
      var ahead = new ArrayDeque<Future<?>>();
      for (int index = 0; index < count; index++) {
        while (ahead.size() < Math.min(count - index, 16 * threads)) {
          long seed = firstSeed + index + ahead.size();
          ahead.add(pool.submit(() -> attempt(seed)));
        }
        await(firstSeed + index, ahead.remove()).ifPresent(onFinding.andThen(findings::add));
        done.incrementAndGet();
      }
      int atCycle =
          (int)
              LongStream.range(firstSeed, firstSeed + count)
                  .filter(seed -> seed % RandomScenario.CYCLE_EVERY == 0)
                  .count();
      return new Outcome(count, atCycle, folded.get(), findings);
    } finally {
      pool.shutdownNow();
    }
  }

  private void attempt(long seed) {
    if (new InvariantCheck(new RandomScenario(seed)).run()) {
      folded.incrementAndGet();
    }
  }

  private static Optional<Finding> await(long seed, Future<?> trial) {
    try {
      trial.get(HANG_SECONDS, TimeUnit.SECONDS);
      return Optional.empty();
    } catch (TimeoutException e) {
      trial.cancel(true);
      return Optional.of(
          new Finding(seed, Invariant.FINISHES, "still running after " + HANG_SECONDS + " s"));
    } catch (ExecutionException e) {
      return Optional.of(
          e.getCause() instanceof InvariantViolation violation
              ? new Finding(seed, violation.rule(), String.valueOf(violation.getMessage()))
              : new Finding(seed, Invariant.FINISHES, String.valueOf(e.getCause())));
    } catch (InterruptedException e) {
      var stopped = new SimulationException("Stopped at seed " + seed + ".");
      stopped.initCause(e);
      throw stopped;
    }
  }
}
