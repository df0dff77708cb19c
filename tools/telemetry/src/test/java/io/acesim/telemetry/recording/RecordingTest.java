package io.acesim.telemetry.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.ThreadMXBean;
import io.acesim.core.ChipResource;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import io.acesim.telemetry.Scenarios;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingTest {
  @Test
  void aRecordingLetsGoOfTheSimulationAtItsEnd() {
    var recording = new Recording("ended");
    var placements = new ArrayList<WeakReference<Object>>();
    recording.run(
        Scenarios.stretched("k"),
        new RunObserver() {
          @Override
          public void started(View run) {
            placements.add(new WeakReference<>(run.placement()));
          }
        });

    Scenarios.await(
        "the placement to be collected",
        () -> {
          System.gc();
          return placements.get(0).get() == null;
        });
    assertThat(recording.read(History::ranks)).isNotEmpty();
  }

  @Test
  void aKernelsStretchIsBlamedOnTheUnitsReservedForCommunication() {
    Span kernel =
        Scenarios.recorded("run", Scenarios.stretched("k"))
            .read(
                history ->
                    history.timeline().spans().stream()
                        .filter(span -> span.track.computes())
                        .findFirst()
                        .orElseThrow());

    assertThat(kernel.stretch()).isCloseTo(80.0 / 64, within(1e-6));
    assertThat(kernel.lostPs(ChipResource.SM)).isCloseTo(250_000_000L, within(1000L));
    assertThat(kernel.lostPs(ChipResource.HBM)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void theSeriesOfALinkHoldsWhatARingSends(String fidelity) {
    Recording recording =
        Scenarios.recorded(
            "run",
            Scenarios.of("{kind: ideal}", "[{id: g, op: all-reduce, size: 4 MiB}]")
                .with("fidelity", fidelity));
    Series series = recording.read(history -> history.ranks().get(0).counters.series());

    int line = series.lines().indexOf(new Series.Line(Probes.FABRIC, "communication"));
    // Each of two directions carries half of 2 (n - 1) / n of the buffer, at 20 ps a byte.
    assertThat(area(series, line)).isCloseTo(0.75 * (4 << 20) * 20, withinPercentage(0.1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void pausingAndSteppingLeaveTheResultAsItIs(String fidelity) {
    Scenario scenario = Scenarios.overlapped(fidelity);
    var recording = new Recording("run");
    recording.control(RunControl.PAUSE);
    CompletableFuture<Result> watched = Scenarios.inBackground(recording, scenario);

    awaitPauseAfter(recording, 0);
    assertThat(recording.status().sample().seconds()).isZero();
    recording.control(RunControl.STEP);
    awaitPauseAfter(recording, 1);
    assertThat(recording.read(History::ranks).get(0).underWay).hasSize(1);
    recording.control(RunControl.RESUME);

    assertThat(withoutHost(watched.join())).isEqualTo(withoutHost(scenario.run()));
    assertThat(recording.status().operations()).isEqualTo(2);
    assertThat(recording.read(History::ranks).get(0).underWay).isEmpty();
  }

  @Test
  void intervalsAddUpToTheProbesOwnHistograms() {
    var recording = new Recording("run");
    Result result = recording.run(Scenarios.overlapped("cycle"), RunObserver.NONE);
    List<LatencyLog> logs = recording.read(history -> history.ranks().get(0).latencies());

    List<Probes.Latency> probes =
        result.measurement().latencies().stream()
            .filter(probe -> probe.histogram().getTotalCount() > 0)
            .toList();
    assertThat(probes).isNotEmpty();
    for (int i = 0; i < probes.size(); i++) {
      Probes.Latency probe = probes.get(i);
      assertThat(
              logs.get(i).intervals().stream()
                  .mapToLong(each -> each.latenciesPs().getTotalCount())
                  .sum())
          .isEqualTo(probe.histogram().getTotalCount());
      // Each of two histograms on the way keeps values to 1%.
      assertThat(logs.get(i).seconds(0.99))
          .isCloseTo(
              probe.histogram().getValueAtPercentile(99) * probe.psPerCount() / 1e12,
              withinPercentage(2));
    }
  }

  @Test
  void aStalledReaderLosesOperationsAndCountsThemButNeverHoldsTheRunUp() {
    int kernels = 140_000;
    var recording = new Recording("run");
    var ended = new CompletableFuture<Long>();
    var last =
        new RunObserver() {
          @Override
          public void ended(long nowPs) {
            ended.complete(nowPs);
          }
        };

    // While this holds the history, nothing can be taken from the simulation's queues.
    CompletableFuture<Result> run =
        recording.read(
            history -> {
              var started =
                  CompletableFuture.supplyAsync(
                      () -> recording.run(Scenarios.chain(kernels), last));
              Scenarios.await("the end of the run", () -> ended.isDone() || started.isDone());
              return started;
            });

    assertThat(run.join().seconds()).isCloseTo(kernels * 1e-6, withinPercentage(1e-3));
    Status status = recording.status();
    assertThat(status.sample().droppedOperations())
        .isPositive()
        .isEqualTo(kernels - status.operations());
    assertThat(recording.notes())
        .singleElement()
        .asString()
        .contains("lacks " + status.sample().droppedOperations());
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void theSimulationsThreadAllocatesNothingOnceStarted(String fidelity) {
    Scenario scenario =
        fidelity.equals("flow") ? Scenario.load("ace-resnet50") : Scenarios.overlapped(fidelity);
    // The first run loads classes, and the compiler may undo an optimisation during another.
    long least = Long.MAX_VALUE;
    for (int run = 0; run < 4 && least > 0; run++) {
      var meter = new AllocationMeter();
      new Recording("run")
          .record(
              sampler ->
                  ScenarioAccess.run(
                      scenario, RunObserver.both(meter, RunObserver.both(sampler, meter))));
      assertThat(meter.calls).isGreaterThan(1000);
      least = Math.min(least, meter.bytes);
    }
    // Reading HBM's probes makes its lagging channels catch up, which may grow their own arrays.
    assertThat(least).isLessThanOrEqualTo(fidelity.equals("cycle") ? 8 << 10 : 0);
  }

  @Test
  void aRunThatIsStoppedWhilePausedSaysSo() throws InterruptedException {
    var recording = new Recording("run");
    recording.control(RunControl.PAUSE);
    var thread =
        new Thread(
            () -> assertThatThrownBy(() -> recording.run(Scenarios.chain(5), RunObserver.NONE)));
    thread.start();
    awaitPauseAfter(recording, 0);

    thread.interrupt();
    thread.join();

    assertThat(recording.status().state()).isEqualTo(Status.State.FAILED);
    assertThat(recording.status().message()).startsWith("Stopped");
  }

  @Test
  void eightRanksFromFirstToLastStandForALargerUnfoldedMachine() {
    Recording recording =
        Scenarios.recorded(
            "run",
            Scenarios.stretched("k").with("fold", "false").with("machine.fabric.shape", "15"));

    assertThat(recording.read(History::ranks))
        .extracting(rank -> rank.rank)
        .containsExactly(0, 2, 4, 6, 8, 10, 12, 14);
    assertThat(recording.status().operations()).isEqualTo(2 * 8);
    assertThat(recording.notes()).singleElement().asString().contains("8 of the 15");
  }

  static double area(Series series, int line) {
    return IntStream.range(0, series.intervals())
        .mapToDouble(at -> series.share(line, at) * (series.startPs(at + 1) - series.startPs(at)))
        .sum();
  }

  private static void awaitPauseAfter(Recording recording, int operations) {
    Scenarios.await(
        "a pause",
        () ->
            recording.status().state() == Status.State.PAUSED
                && recording.status().operations() == operations);
  }

  private static Map<String, Object> withoutHost(Result result) {
    Map<String, Object> data = result.toData();
    data.remove("host");
    return data;
  }

  /** Stands before and after another observer, and adds up what is allocated in between. */
  private static final class AllocationMeter implements RunObserver {
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long calls;
    long bytes;

    @Override
    public void reached(long nowPs) {
      bytes += (++calls % 2 == 0 ? 1 : -1) * threads.getCurrentThreadAllocatedBytes();
    }

    @Override
    public void started(KernelLaunch kernel) {
      reached(0);
    }

    @Override
    public void started(CollectiveLaunch collective) {
      reached(0);
    }

    @Override
    public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
      reached(nowPs);
    }

    @Override
    public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
      reached(nowPs);
    }
  }

  @Test
  void onlyTheRunAtTheGovernorsLastClockIsKept() {
    Scenario scenario =
        Scenario.parse(
            """
   machine: {preset: dgx-h100, ranks: 2, power: {limit: 400 W}}
   workload:
     ops:
       - {id: product, op: gemm, m: 8192, n: 8192, k: 8192}
       - {id: gradients, op: all-reduce, size: 256 MiB, after: [product]}
   """);
    var recording = new Recording("governed");
    var runs = new ArrayList<RunObserver.View>();
    Result result =
        recording.run(
            scenario,
            new RunObserver() {
              @Override
              public boolean seesEverything() {
                return false;
              }

              @Override
              public void started(View run) {
                runs.add(run);
              }

              @Override
              public void ended(long nowPs) {
                // Otherwise the reader would have nothing to forget.
                Scenarios.await("the run to be read", () -> recording.status().operations() >= 2);
              }
            });

    assertThat(runs).hasSizeGreaterThan(1);
    List<Span> spans = recording.read(history -> history.timeline().spans());
    assertThat(spans).hasSize(2);
    assertThat(spans.get(1).endPs).isEqualTo(result.measurement().endPs());
  }
}
