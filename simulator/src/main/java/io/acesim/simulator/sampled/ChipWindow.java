package io.acesim.simulator.sampled;

import io.acesim.core.Estimate;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.compute.cycle.Excerpt;
import io.acesim.core.output.DiskCache;
import io.acesim.simulator.cycle.IsolatedRun;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/** A kernel alone, a kernel in its surroundings, or several collectives without one. */
final class ChipWindow extends CycleWindow<ChipWindow.Timing> {
  /** Without a kernel, collectives are watched for this long. */
  static final long WATCH_PS = 4 * FIRST_PS;

  /**
   * How it went.
   *
   * @param hbmBytes the kernel's, scaled to the whole of it
   * @param causes weights for what it lost, given the share of those bytes that eviction caused
   * @param spans how far each collective came meanwhile
   */
  record Timing(
      Estimate ps,
      boolean whole,
      double hbmBytes,
      DoubleFunction<double[]> causes,
      List<SentBytes.Span> spans)
      implements Reading {}

  private final Optional<KernelCase> kernel;
  private final Optional<Surroundings> surroundings;
  private final double companyCpuSecondsPerPs;
  private final int heldUnits;

  ChipWindow(
      Optional<KernelCase> kernel,
      Optional<Surroundings> surroundings,
      double companyCpuSecondsPerPs) {
    super(Timing.class);
    this.kernel = kernel;
    this.surroundings = surroundings;
    this.companyCpuSecondsPerPs = companyCpuSecondsPerPs;
    heldUnits = surroundings.map(Surroundings::heldUnits).orElse(0);
  }

  @Override
  Object content() {
    return List.of(kernel.map(KernelCase::content), surroundings.map(Surroundings::content));
  }

  @Override
  double movingCpuSeconds(int level) {
    if (kernel.isEmpty()) {
      return companyCpuSecondsPerPs * (Surroundings.WARM_UP_PS + WATCH_PS);
    }
    KernelCase own = kernel.get();
    double share = own.runs() * own.excerpt(level, heldUnits, 0, 0, () -> 0).share();
    KernelTraffic traffic = own.plan().traffic().times(share);
    return cpuSeconds(traffic.cacheReadBytes() + traffic.writeBytes(), traffic.hbmBytes(), 0)
        + companyCpuSecondsPerPs * (Surroundings.WARM_UP_PS + share * own.plannedPs(heldUnits));
  }

  @Override
  double heapBytes() {
    return surroundings
        .map(Surroundings::heapBytes)
        .orElseGet(() -> heapBytes(kernel.orElseThrow().chip()));
  }

  @Override
  Timing run(int level) {
    var recorder =
        new SentBytes.Recorder(surroundings.map(each -> each.launches().size()).orElse(0));
    try (IsolatedRun run =
        surroundings
            .map(each -> each.atCycle(recorder))
            .orElseGet(() -> new IsolatedRun(kernel.orElseThrow().chip()))) {
      // A lone kernel starts at the same instant, so that refreshes fall alike.
      run.runUntil(Surroundings.WARM_UP_PS, () -> false);
      if (kernel.isPresent()) {
        return time(kernel.get(), level, run, recorder);
      }
      run.runUntil(Surroundings.WARM_UP_PS + WATCH_PS, () -> false);
      return new Timing(
          Estimate.exactly(WATCH_PS), true, 0, share -> new double[0], spans(recorder));
    }
  }

  /** Takes a lone kernel's reading from the disk, or puts it there. */
  Timing runNext(DiskCache disk) {
    String key = nextContent().toString();
    // An object that prints its address would not tell one content from another.
    if (surroundings.isPresent() || key.contains("@")) {
      return runNext();
    }
    Optional<String> stored = disk.find(key);
    if (stored.isPresent()) {
      double[] figures =
          Stream.of(stored.get().split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
      return new Timing(
          new Estimate(figures[0], (int) figures[1], figures[2]),
          figures[3] > 0,
          figures[4],
          share -> new double[0],
          List.of());
    }
    Timing timing = runNext();
    Estimate ps = timing.ps();
    disk.put(
        key,
        "%s %s %s %s %s"
            .formatted(
                ps.value(),
                ps.windows(),
                ps.deviation(),
                timing.whole() ? 1 : 0,
                timing.hbmBytes()));
    return timing;
  }

  private Timing time(KernelCase own, int level, IsolatedRun run, SentBytes.Recorder recorder) {
    run.fillCache(own.history().dirtyShare());
    run.setClockShare(own.clockShare());
    double[] tookPs = new double[own.runs()];
    long address = 0;
    Excerpt excerpt;
    int done = 0;
    do {
      excerpt = own.excerpt(level, heldUnits, address, run.reportPs(), run::chipPs);
      run.preload(address, own.history().producerBytes(), own.history().producerWrittenShare());
      tookPs[done++] = (double) run.run(excerpt);
      address = excerpt.endAddress();
    } while (done < tookPs.length);
    Estimate took = Estimate.ofWindows(tookPs);
    double bytes = (double) run.hbmBytes();
    DoubleFunction<double[]> causes = run.causes();
    return new Timing(
        excerpt.isWhole() ? took : excerpt.wholePs(took.value()),
        excerpt.isWhole(),
        bytes / done / excerpt.share(),
        evictedShare -> causes.apply(evictedShare * bytes),
        spans(recorder));
  }

  private static List<SentBytes.Span> spans(SentBytes.Recorder recorder) {
    return recorder.all.stream().map(each -> each.since(Surroundings.WARM_UP_PS)).toList();
  }
}
