package io.acesim.benchmarks;

import io.acesim.noc.chip.ChipLayout;
import io.acesim.noc.chip.NocConfig;
import io.acesim.noc.chip.NocProbe;
import io.acesim.noc.chip.NocTopology;
import io.acesim.noc.chip.SaturationProbe;
import io.acesim.noc.chip.TrafficPattern;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Delivered flits a second, in the {@code :flits} rows. BookSim's are in docs/performance.md. */
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 1)
public class RouterBenchmark {
  private static final int PACKET_FLITS = 4;

  /** The count that JMH reports as a rate. */
  @State(Scope.Thread)
  @AuxCounters
  public static class Delivered {
    public long flits;

    @Setup(Level.Iteration)
    public void clear() {
      flits = 0;
    }
  }

  /** Flits per node per cycle. */
  @State(Scope.Thread)
  public static class Offered {
    @Param({"0.1", "0.35"})
    public double load;
  }

  /** Reads in flight per unit: 2 leaves the crossbar half loaded, and 64 saturates it. */
  @State(Scope.Thread)
  public static class InFlight {
    @Param({"2", "64"})
    public int reads;
  }

  /** BookSim's job: 40,000 cycles of uniform traffic on an 8 x 8 mesh, set-up included. */
  @Benchmark
  public void mesh(Offered offered, Delivered delivered) {
    var probe = new NocProbe(config(NocTopology.MESH), 64, TrafficPattern.UNIFORM, PACKET_FLITS, 1);
    double flitsPerCycle = probe.measure(offered.load).acceptedLoad() * probe.nodes();
    delivered.flits +=
        Math.round(flitsPerCycle * (NocProbe.WARM_UP_CYCLES + NocProbe.MEASURED_CYCLES));
  }

  /** A chip's job: 80 units read from 32 slices over two crossbars of 120 ports. */
  @Benchmark
  public void crossbar(InFlight inFlight, Delivered delivered) {
    var layout = new ChipLayout(config(NocTopology.CROSSBAR), 80, 32, 8);
    delivered.flits += SaturationProbe.reads(layout, PACKET_FLITS, inFlight.reads).flits();
  }

  private static NocConfig config(NocTopology topology) {
    return new NocConfig(topology, 64, 1.25e9, 4, 8, 4, 1);
  }
}
