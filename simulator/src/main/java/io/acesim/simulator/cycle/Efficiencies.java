package io.acesim.simulator.cycle;

import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.Division;
import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.cycle.RunningKernel;
import io.acesim.core.compute.cycle.TileProgram;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.AddressRange;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.HbmConfig;
import io.acesim.noc.chip.ChipLayout;
import io.acesim.noc.chip.NocConfig;
import io.acesim.noc.chip.NocTopology;
import io.acesim.noc.chip.ReadProbe;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.run.GraphRunner;
import io.acesim.simulator.run.KernelPlanner;
import java.util.SplittableRandom;

/**
 * The figures by which the flow fidelity sums up HBM and the on-chip network, measured on the cycle
 * fidelity. Each is measured with nothing else in the way.
 *
 * @param hbmLatencyPs the mean time of a lone read, refreshes included
 */
public record Efficiencies(HbmConfig.Efficiency hbm, long hbmLatencyPs, double noc) {
  /** Long enough for about ten refresh intervals at the peak rate. */
  private static final double STREAM_SECONDS = 40e-6;

  private static final double SCATTERED_SECONDS = 10e-6;
  private static final int LONE_READS = 1000;

  /** No multiple of a refresh interval, so that lone reads meet every part of one. */
  private static final long LONE_READ_GAP_PS = 1_234_567;

  public static Efficiencies of(Chip chip) {
    Chip unhindered = withOnlyHbmInTheWay(chip.nominal());
    long bytes = (long) (chip.hbm().peakBytesPerSecond() * STREAM_SECONDS);
    long scattered = (long) (chip.hbm().peakBytesPerSecond() * SCATTERED_SECONDS);
    var hbm =
        new HbmConfig.Efficiency(
            attained(unhindered, bytes, 0, 0),
            attained(unhindered, bytes / 2, bytes / 2, 0),
            attained(unhindered, scattered, 0, 1));
    int lineBytes = chip.cache().lineBytes();
    int flits = (int) Division.ceil(lineBytes, chip.layout().config().flitBytes());
    int inFlight =
        (int) Math.min(1 << 10, Division.ceil(chip.compute().bytesInFlight(), lineBytes));
    // A line that does not fill its last flit wastes the rest of it.
    double filled = (double) lineBytes / flits / chip.layout().config().flitBytes();
    return new Efficiencies(
        hbm,
        loneReadPs(unhindered),
        filled * ReadProbe.run(chip.layout(), flits, inFlight).efficiency());
  }

  private static Chip withOnlyHbmInTheWay(Chip chip) {
    ComputeConfig units = chip.compute();
    int lineBytes = chip.cache().lineBytes();
    double clockHz =
        Math.max(
            units.clockHz(),
            4 * chip.hbm().peakBytesPerSecond() / lineBytes / chip.cache().slices());
    var noc = new NocConfig(NocTopology.CROSSBAR, lineBytes, clockHz, 4, 8, 2, 1);
    // Enough units that their requests in flight cover a microsecond.
    int count =
        (int)
            Math.min(
                1024,
                Math.max(
                    units.units(), chip.hbm().peakBytesPerSecond() * 1e-6 / units.bytesInFlight()));
    var compute =
        new ComputeConfig(
            count,
            units.clockHz(),
            units.matrix(),
            units.vectorFlopsPerCycle(),
            Double.POSITIVE_INFINITY,
            units.bytesInFlight(),
            units.bufferBytes(),
            0);
    return new Chip(
        compute,
        new CacheConfig(0, chip.cache().slices(), Double.POSITIVE_INFINITY, 0, lineBytes),
        new ChipLayout(noc, count, chip.cache().slices(), 1),
        1,
        chip.hbm(),
        chip.stacks(),
        Endpoints.OnChip.NONE,
        chip.busBytesPerSecond(),
        chip.dmaBytesInFlight(),
        chip.slowdown());
  }

  private static double attained(Chip chip, long readBytes, long writeBytes, double randomShare) {
    var kernel = new Kernel.Streaming(0, Kernel.Pipe.VECTOR, readBytes, writeBytes, randomShare);
    KernelPlan plan = new KernelPlanner(chip).plan(kernel);
    var loop = new EventLoop();
    new CycleChip(chip, loop)
        .units.start(new RunningKernel(TileProgram.of(kernel, plan, chip.compute(), 0), () -> {}));
    // To the last event, so that writes the controllers have taken are counted as done only when
    // they are.
    while (loop.runInstant()) {
      GraphRunner.stopIfInterrupted(loop.nowPs());
    }
    return Math.min(
        1,
        (readBytes + writeBytes)
            / Time.seconds((double) loop.nowPs())
            / chip.hbm().peakBytesPerSecond());
  }

  private static long loneReadPs(Chip chip) {
    var loop = new EventLoop();
    var memory = new ChipMemory(chip, loop);
    Agent agent = memory.unit(0);
    var addresses = new SplittableRandom(1);
    int ignored = loop.register((nowPs, unused) -> {});
    int read =
        loop.register(
            (nowPs, unused) ->
                agent.read(
                    new AddressRange()
                        .set(addresses.nextLong(1L << 24) * memory.lineBytes(), memory.lineBytes()),
                    Traffic.COMPUTE,
                    ignored,
                    0));
    for (int i = 0; i < LONE_READS; i++) {
      loop.schedule(i * LONE_READ_GAP_PS, read, 0);
    }
    while (loop.runInstant()) {}
    double networkPs = chip.memoryLatencyPs() - chip.hbm().latencyPs();
    return Math.round(memory.computeLatencyPs() / LONE_READS - networkPs);
  }
}
