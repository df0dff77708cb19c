package io.acesim.simulator.cycle;

import io.acesim.core.event.EventLoop;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.machine.Chip;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Keeps the chips in step with the runner, the endpoints and the fabric, which share one loop.
 *
 * <p>Synchronisation is conservative. Nothing a chip does is heard of for {@link
 * ChipProcess#reportPs}, so the shared loop runs that far past the chips' earliest event, and then
 * all chips catch up, side by side. These windows are the same for any number of threads.
 */
final class Chips implements AutoCloseable {
  private final EventLoop loop;
  private final List<ChipProcess> processes;
  private final WorkerPool workers;

  /** Threads beyond one a chip replay kernels and collectives alone meanwhile. */
  private final Optional<ExecutorService> spareThreads;

  private final int windowEnded;
  private final long windowPs;

  /** For each chip, a time before which it has nothing to do. */
  private final long[] duePs;

  private final int[] due;
  private long windowEndPs = EventLoop.NEVER;

  /** While they run, and for good if that failed. */
  private boolean busy;

  Chips(List<Chip> configs, EventLoop loop, int threads) {
    this.loop = loop;
    spareThreads =
        threads > configs.size()
            ? Optional.of(
                Executors.newFixedThreadPool(
                    threads - configs.size(), task -> WorkerPool.daemon(task, "replays")))
            : Optional.empty();
    processes = configs.stream().map(config -> new ChipProcess(config, spareThreads)).toList();
    // A picosecond short, so that a report never lands in the instant that collects it.
    windowPs = processes.stream().mapToLong(each -> each.reportPs).min().orElseThrow() - 1;
    duePs = new long[processes.size()];
    Arrays.fill(duePs, EventLoop.NEVER);
    due = new int[processes.size()];
    windowEnded = loop.register((nowPs, unused) -> endWindow(nowPs));
    workers = new WorkerPool(threads, processes.size(), this::advance);
  }

  Optional<ExecutorService> spareThreads() {
    return spareThreads;
  }

  ChipProcess get(int rank) {
    return processes.get(rank);
  }

  /** Hands a chip a request now; the event is scheduled when word of its end has come back. */
  void send(int rank, ChipRequest request, int handler, long payload) {
    request.atPs = loop.nowPs();
    request.handler = handler;
    request.payload = payload;
    processes.get(rank).send(request);
    duePs[rank] = Math.min(duePs[rank], loop.nowPs());
    endWindowAfter(loop.nowPs());
  }

  /** Adds a chip's counters, each of which first brings the chip up to the present. */
  void offer(int rank, Probes probes) {
    var lagging = new Probes();
    processes.get(rank).chip.offer(lagging);
    for (Probes.Load load : lagging.loads()) {
      probes
          .loads()
          .add(
              new Probes.Load(
                  load.component(),
                  load.instance(),
                  owner -> {
                    catchUp(rank);
                    return load.busyPs().applyAsDouble(owner);
                  }));
    }
    for (Probes.Level level : lagging.levels()) {
      probes
          .levels()
          .add(
              new Probes.Level(
                  level.component(),
                  level.instance(),
                  level.capacity(),
                  () -> {
                    catchUp(rank);
                    return level.value().getAsDouble();
                  }));
    }
    for (Probes.Counter counter : lagging.counters()) {
      probes
          .counters()
          .add(
              new Probes.Counter(
                  counter.name(),
                  () -> {
                    catchUp(rank);
                    return counter.value().getAsDouble();
                  }));
    }
    probes.latencies().addAll(lagging.latencies());
  }

  long events() {
    long events = 0;
    for (int rank = 0; rank < processes.size(); rank++) {
      events += processes.get(rank).events();
    }
    return events;
  }

  @Override
  public void close() {
    workers.close();
    spareThreads.ifPresent(ExecutorService::shutdownNow);
  }

  /** It leaves {@link #duePs} and the reports alone, so that looking moves no window. */
  private void catchUp(int rank) {
    if (!busy && !Thread.currentThread().isInterrupted()) {
      processes.get(rank).advance(loop.nowPs());
    }
  }

  private void endWindowAfter(long startPs) {
    if (startPs != EventLoop.NEVER && startPs + windowPs < windowEndPs) {
      windowEndPs = startPs + windowPs;
      loop.schedule(windowEndPs, windowEnded, 0);
    }
  }

  private void endWindow(long nowPs) {
    if (nowPs != windowEndPs) {
      return;
    }
    int count = 0;
    for (int rank = 0; rank < duePs.length; rank++) {
      if (duePs[rank] < nowPs) {
        due[count++] = rank;
      }
    }
    busy = true;
    workers.run(due, count);
    busy = false;

    for (int i = 0; i < count; i++) {
      collectReports(processes.get(due[i]));
    }
    long earliestPs = EventLoop.NEVER;
    for (long ps : duePs) {
      earliestPs = Math.min(earliestPs, ps);
    }
    windowEndPs = EventLoop.NEVER;
    endWindowAfter(earliestPs);
  }

  /** On any thread of the workers. */
  private void advance(int rank) {
    ChipProcess process = processes.get(rank);
    process.advance(windowEndPs);
    duePs[rank] = process.nextPs();
  }

  private void collectReports(ChipProcess process) {
    for (ChipRequest request = process.nextReport();
        request != null;
        request = process.nextReport()) {
      loop.schedule(request.atPs + process.reportPs, request.handler, request.payload);
      request.returned();
    }
  }
}
