package io.acesim.noc.chip;

import io.acesim.core.InputException;
import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Drives a network alone: in each cycle each node creates a packet with a fixed probability. */
public record NocProbe(
    NocConfig config, int nodes, TrafficPattern pattern, int packetFlits, long seed) {
  public static final int WARM_UP_CYCLES = 10_000;
  public static final int MEASURED_CYCLES = 30_000;

  static final int MAX_PACKET_FLITS = 1024;

  private static final double LOW_LOAD = 0.01;
  private static final int KNEE_STEPS = 200;
  private static final double KNEE_LATENCY_RATIO = 3;

  /** A source this far behind stays busy without more, and the bound keeps an overload small. */
  private static final int LONGEST_SOURCE_QUEUE = 2048;

  public NocProbe {
    NocConfig.requireWithin("packet flits", packetFlits, 1, MAX_PACKET_FLITS);
    int filled = NodeGeometry.fitting(config.topology(), nodes).nodes();
    if (filled != nodes) {
      throw new InputException(
          nodes + " nodes do not fill a near-square grid; the next size that does is " + filled);
    }
    if (pattern == TrafficPattern.TRANSPOSE && Math.sqrt(nodes) % 1 != 0) {
      throw new InputException("transpose traffic needs a square number of nodes, got " + nodes);
    }
  }

  /** Measures at an offered load, in flits per node per cycle. */
  public NocMeasurement measure(double load) {
    if (!(load > 0 && load <= 1)) {
      throw new InputException(
          "the offered load must be above 0 and at most 1 flit per node per cycle, got " + load);
    }
    var run = new Run(this, load);
    run.advance(WARM_UP_CYCLES);
    run.startMeasuring();
    run.advance(MEASURED_CYCLES);
    return run.result();
  }

  /** The highest load, in steps of 0.005, with a mean latency at most three times that at 0.01. */
  public double kneeLoad() {
    double limit = KNEE_LATENCY_RATIO * measure(LOW_LOAD).meanLatency();
    int below = 0;
    int above = KNEE_STEPS + 1;
    while (above - below > 1) {
      int step = (below + above) / 2;
      NocMeasurement result = measure((double) step / KNEE_STEPS);
      if (!result.saturated() && result.meanLatency() <= limit) {
        below = step;
      } else {
        above = step;
      }
    }
    return (double) below / KNEE_STEPS;
  }

  private static final class Run {
    private final NocProbe probe;
    private final double load;
    private final NodeGeometry geometry;
    private final EventLoop loop = new EventLoop();
    private final Network network;
    private final SplittableRandom random;
    private long cycle;
    private long offeredPackets;

    Run(NocProbe probe, double load) {
      this.probe = probe;
      this.load = load;
      geometry = NodeGeometry.fitting(probe.config.topology(), probe.nodes);
      random = new SplittableRandom(probe.seed);
      network =
          new Network(
              loop,
              probe.config,
              probe.nodes,
              random.nextLong(),
              (nowPs, from, to, owner, token) -> {});
    }

    void advance(int cycles) {
      int creator = loop.register((nowPs, payload) -> createPackets());
      for (int i = 0; i < cycles; i++) {
        loop.schedule(network.timeOf(++cycle), creator, 0);
        loop.runInstant();
      }
    }

    void startMeasuring() {
      network.resetStatistics();
      offeredPackets = 0;
    }

    private void createPackets() {
      double probability = load / probe.packetFlits;
      for (int node = 0; node < probe.nodes; node++) {
        if (random.nextDouble() < probability) {
          offeredPackets++;
          if (network.packetsQueued(node) < LONGEST_SOURCE_QUEUE) {
            int destination = probe.pattern.destination(geometry, node, random);
            network.send(node, destination, probe.packetFlits, Traffic.COMPUTE, 0);
          }
        }
      }
    }

    NocMeasurement result() {
      TrafficStatistics seen = network.statistics(Traffic.COMPUTE);
      Histogram latencies = seen.latencyCycles();
      double cycles = MEASURED_CYCLES;
      // Some packets are always on their way, so a small shortfall means nothing.
      boolean saturated = seen.packets() + probe.nodes < 0.98 * offeredPackets;
      return new NocMeasurement(
          load,
          seen.flits() / cycles / probe.nodes,
          IntStream.range(0, probe.nodes).mapToLong(network::flitsInjected).min().orElseThrow()
              / cycles,
          IntStream.range(0, probe.nodes).mapToLong(network::flitsEjected).max().orElseThrow()
              / cycles,
          network.busiestLinkUtilisation(loop.nowPs()),
          saturated,
          seen.packets(),
          seen.meanLatencyCycles(),
          seen.meanNetworkCycles(),
          latencies.getMinValue(),
          latencies.getValueAtPercentile(50),
          latencies.getValueAtPercentile(99),
          latencies.getValueAtPercentile(99.9),
          seen.meanRoutersVisited());
    }
  }
}
