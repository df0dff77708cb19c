package io.acesim.simulator.sampled;

import io.acesim.core.Parallel;
import io.acesim.core.extension.Context;
import io.acesim.core.output.DiskCache;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** What windows have found, by their content, for all of a context's runs and threads. */
final class KnownWindows {
  /** A collective's takes some hundred kilobytes. */
  private static final int LIMIT = 4096;

  private final Map<Object, CompletableFuture<CycleWindow.Reading>> known =
      new ConcurrentHashMap<>();

  private final Optional<DiskCache> disk;

  /** Lone kernels are also kept on {@code disk}. */
  KnownWindows(Optional<DiskCache> disk) {
    this.disk = disk;
  }

  static KnownWindows of(Context context) {
    return context.cache(KnownWindows.class, () -> new KnownWindows(DiskCache.named("windows")));
  }

  int size() {
    return known.size();
  }

  /** Takes each window to its next level, and tells {@code onEach} from any thread. */
  void advance(List<CycleWindow<?>> windows, int threads, Consumer<CycleWindow<?>> onEach) {
    if (known.size() > LIMIT) {
      known.clear();
    }
    // Those that another run is at are awaited last, so that the two share out the work.
    List<CompletableFuture<CycleWindow.Reading>> begun =
        Parallel.map(windows, threads, "result", window -> begin(window, onEach));
    for (int i = 0; i < windows.size(); i++) {
      windows.get(i).adopt(await(windows.get(i), begun.get(i)));
    }
  }

  private CompletableFuture<CycleWindow.Reading> begin(
      CycleWindow<?> window, Consumer<CycleWindow<?>> onEach) {
    Object content = window.nextContent();
    var own = new CompletableFuture<CycleWindow.Reading>();
    CompletableFuture<CycleWindow.Reading> other = known.putIfAbsent(content, own);
    if (other == null) {
      try {
        own.complete(
            disk.isPresent() && window instanceof ChipWindow chip
                ? chip.runNext(disk.get())
                : window.runNext());
      } finally {
        if (!own.isDone()) {
          known.remove(content);
          own.cancel(false);
        }
      }
    }
    onEach.accept(window);
    return other == null ? own : other;
  }

  private CycleWindow.Reading await(
      CycleWindow<?> window, CompletableFuture<CycleWindow.Reading> reading) {
    try {
      return reading.get();
    } catch (CancellationException e) {
      // The run that had taken it on has stopped.
      return await(window, begin(window, unused -> {}));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      Parallel.stopIfInterrupted("result");
      throw new IllegalStateException(e);
    } catch (ExecutionException e) {
      throw Parallel.failure(e);
    }
  }
}
