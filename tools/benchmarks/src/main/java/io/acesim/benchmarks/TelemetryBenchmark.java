package io.acesim.benchmarks;

import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.server.Dashboard;
import io.acesim.telemetry.server.ServerOptions;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * What a viewer costs. Each invocation runs a scenario alone and watched, in turns, so that a
 * machine's drift cancels. The answer is {@code :watchedMs} over {@code :aloneMs}, also printed.
 */
@Fork(
    value = 1,
    jvmArgsAppend = {
      "-XX:+UseSerialGC",
      "-XX:-UseG1GC",
      "-XX:-UseParallelGC",
      "-XX:-UseZGC",
      "-XX:-UseShenandoahGC"
    })
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 2, time = 5)
@Measurement(iterations = 8, time = 5)
@State(Scope.Thread)
public class TelemetryBenchmark {
  private static final String LAYERS =
      """
      fidelity: %s
      workload:
        ops:
          - id: layers
            op: loop
            count: %s
            ops:
              - {id: product, op: gemm, m: 2048, n: 2048, k: 1024}
              - {id: gradients, op: all-reduce, size: 8 MiB, after: [product]}
      """;

  /** Sums over the runs of an iteration: wall time, and the simulation thread's processor time. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Times {
    public double aloneMs;
    public double watchedMs;
    public double aloneCpuMs;
    public double watchedCpuMs;

    @Setup(Level.Iteration)
    public void clear() {
      aloneMs = watchedMs = aloneCpuMs = watchedCpuMs = 0;
    }
  }

  /** Runs from its making, so reading the scenario and setting up buffers count. */
  private static final class Stopwatch implements RunObserver {
    double ms = -System.nanoTime() / 1e6;
    double cpuMs = -ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e6;

    /** So that a run alone takes every short cut that an unwatched one does. */
    @Override
    public boolean seesEverything() {
      return false;
    }

    @Override
    public void ended(long nowPs) {
      ms += System.nanoTime() / 1e6;
      cpuMs += ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e6;
    }
  }

  /**
   * Layers at each fidelity, where flow does little but finish operations; a model on 64 simulated
   * ranks; a run of milliseconds, in which fixed costs show; and a step that is mostly reused
   * unless it is watched.
   */
  @Param({"cycle", "flow", "unfolded", "short", "reused"})
  public String workload = "";

  private final List<Double> ratios = new ArrayList<>();
  private final List<Double> cpuRatios = new ArrayList<>();
  private boolean measuring;

  @Setup(Level.Iteration)
  public void begin(IterationParams iteration) {
    measuring = iteration.getType() == IterationType.MEASUREMENT;
  }

  @Benchmark
  public void pair(Times times) throws InterruptedException {
    Scenario scenario =
        switch (workload) {
          case "cycle" -> Scenario.parse(LAYERS.formatted(workload, 3));
          // Unfolded, since these rounds would otherwise be reused.
          case "flow" ->
              Scenario.parse(LAYERS.formatted(workload, 100_000))
                  .with("machine.fabric.shape", "2x1x1")
                  .with("fold", "false");
          case "reused" -> Scenario.load("h100-llama3");
          default ->
              Scenario.load("ace-resnet50").with("fold", String.valueOf(workload.equals("short")));
        };
    boolean aloneFirst = ratios.size() % 2 == 0;
    Stopwatch first = aloneFirst ? alone(scenario) : watched(scenario);
    Stopwatch second = aloneFirst ? watched(scenario) : alone(scenario);
    Stopwatch alone = aloneFirst ? first : second;
    Stopwatch watched = aloneFirst ? second : first;
    times.aloneMs += alone.ms;
    times.aloneCpuMs += alone.cpuMs;
    times.watchedMs += watched.ms;
    times.watchedCpuMs += watched.cpuMs;
    if (measuring) {
      ratios.add(watched.ms / alone.ms);
      cpuRatios.add(watched.cpuMs / alone.cpuMs);
    }
  }

  @TearDown
  public void print() {
    System.out.printf(
        Locale.ROOT,
        "%n%s, watched over alone in %d pairs, median (quartiles): wall %s, thread CPU %s%n",
        workload,
        ratios.size(),
        quartiles(ratios),
        quartiles(cpuRatios));
  }

  private static Stopwatch alone(Scenario scenario) {
    System.gc();
    var stopwatch = new Stopwatch();
    ScenarioAccess.run(scenario, stopwatch);
    return stopwatch;
  }

  private static Stopwatch watched(Scenario scenario) throws InterruptedException {
    try (var dashboard = new Dashboard(ServerOptions.local(Optional.empty(), 1))) {
      Recording recording = dashboard.watch("watched", scenario);
      var viewer = new Viewer(dashboard.address());
      System.gc();
      var stopwatch = new Stopwatch();
      recording.run(scenario, stopwatch);
      viewer.awaitEnd();
      return stopwatch;
    }
  }

  private static String quartiles(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    int count = sorted.size();
    return String.format(
        Locale.ROOT,
        "%.3f (%.3f to %.3f)",
        sorted.get(count / 2),
        sorted.get(count / 4),
        sorted.get(3 * count / 4));
  }
}
