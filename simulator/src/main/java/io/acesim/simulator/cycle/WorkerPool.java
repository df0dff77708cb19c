package io.acesim.simulator.cycle;

import io.acesim.core.Parallel;
import io.acesim.simulator.run.GraphRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Threads that share out numbered tasks, tens of thousands of rounds a second, without a lock. Each
 * starts on a stretch of its own, which keeps a task's data in one core's cache, and then takes
 * what the others have left. So a thread that has no core between tasks delays nobody.
 */
final class WorkerPool implements AutoCloseable {
  /** Keeps each task's flag on a cache line of its own. */
  private static final int FLAG_STRIDE = 16;

  private static final int SPINS = 200;
  private static final int YIELDS = 2000;
  private static final long NAP_NANOS = 200_000;

  private final int tasks;
  private final int threads;
  private final IntConsumer task;
  private final List<Thread> helpers = new ArrayList<>();
  private final AtomicIntegerArray unclaimed;
  private final AtomicInteger unfinished = new AtomicInteger();
  private final AtomicInteger round = new AtomicInteger();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /** The thread that calls {@link #run} is one of the {@code threads}. */
  WorkerPool(int threads, int tasks, IntConsumer task) {
    this.tasks = tasks;
    this.threads = Math.min(threads, tasks);
    this.task = task;
    unclaimed = new AtomicIntegerArray(tasks * FLAG_STRIDE);
  }

  /**
   * Does the first {@code count} of the listed tasks, and returns or throws once none is running.
   */
  void run(int[] listed, int count) {
    if (threads == 1 || count == 1) {
      for (int i = 0; i < count; i++) {
        task.accept(listed[i]);
      }
      return;
    }
    while (helpers.size() < threads - 1) {
      startHelper(helpers.size() + 1);
    }
    unfinished.set(count);
    for (int i = 0; i < count; i++) {
      unclaimed.lazySet(listed[i] * FLAG_STRIDE, 1);
    }
    round.incrementAndGet();
    work(0);
    for (int waits = 0; unfinished.get() > 0; waits = pause(waits)) {
      if (Thread.currentThread().isInterrupted()) {
        helpers.forEach(Thread::interrupt);
      }
    }
    Throwable thrown = failure.get();
    if (thrown instanceof Error error) {
      throw error;
    } else if (thrown != null) {
      throw (RuntimeException) thrown;
    }
  }

  @Override
  public void close() {
    helpers.forEach(Thread::interrupt);
  }

  static Thread daemon(Runnable work, String name) {
    var thread = new Thread(work, "acesim-chips-" + name);
    thread.setDaemon(true);
    return thread;
  }

  /** The result of a task that a spare thread was given, or that runs here if none has begun it. */
  static <T> T join(FutureTask<T> task, long nowPs) {
    task.run();
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      GraphRunner.stopIfInterrupted(nowPs);
      throw new IllegalStateException(e);
    } catch (ExecutionException e) {
      throw Parallel.failure(e);
    }
  }

  private void startHelper(int index) {
    Thread helper = daemon(() -> help(index), Integer.toString(index));
    helpers.add(helper);
    helper.start();
  }

  private void help(int index) {
    int seen = 0;
    int waits = 0;
    while (!Thread.currentThread().isInterrupted()) {
      int latest = round.get();
      if (latest == seen) {
        waits = pause(waits);
      } else {
        seen = latest;
        waits = 0;
        work(index);
      }
    }
  }

  /** Its own stretch forwards, and then the rest backwards, to meet their owners late. */
  private void work(int index) {
    int first = index * tasks / threads;
    int end = (index + 1) * tasks / threads;
    for (int number = first; number < end; number++) {
      attempt(number);
    }
    for (int back = 1; back <= tasks - (end - first); back++) {
      attempt(Math.floorMod(first - back, tasks));
    }
  }

  private void attempt(int number) {
    int flag = number * FLAG_STRIDE;
    if (unclaimed.get(flag) == 1 && unclaimed.compareAndSet(flag, 1, 0)) {
      try {
        task.accept(number);
      } catch (RuntimeException | Error e) {
        failure.compareAndSet(null, e);
      } finally {
        unfinished.decrementAndGet();
      }
    }
  }

  /** Waits a little, and longer the more {@code waits} there have been, which it counts on. */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding only saves time; nothing relies on it.
  private static int pause(int waits) {
    if (waits < SPINS) {
      Thread.onSpinWait();
    } else if (waits < SPINS + YIELDS) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(NAP_NANOS);
      return waits;
    }
    return waits + 1;
  }
}
