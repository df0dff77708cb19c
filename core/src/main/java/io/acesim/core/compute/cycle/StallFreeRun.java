package io.acesim.core.compute.cycle;

import io.acesim.core.Traffic;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.ComputeUnits;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.compute.MatrixUnit;
import io.acesim.core.compute.MemoryPath;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.AddressRange;
import io.acesim.core.port.RangePort;

/**
 * Runs a kernel on compute units whose memory answers at once, which leaves the units' own time.
 */
public final class StallFreeRun {
  private static final MemoryPath FREE_MEMORY =
      new MemoryPath() {
        @Override
        public Caches caches() {
          return new Caches(1, Long.MAX_VALUE, Long.MAX_VALUE);
        }

        @Override
        public double hitLatencyPs() {
          return 0;
        }

        @Override
        public double storeLatencyPs() {
          return 0;
        }

        @Override
        public double latencyPs() {
          return 0;
        }

        @Override
        public double busyPs(KernelTraffic traffic) {
          return 0;
        }
      };

  private record InstantPort(EventLoop loop) implements RangePort {
    @Override
    public void read(AddressRange range, Traffic owner, int handler, long payload) {
      loop.schedule(loop.nowPs(), handler, payload);
    }

    @Override
    public void write(AddressRange range, Traffic owner, int handler, long payload) {
      loop.schedule(loop.nowPs(), handler, payload);
    }
  }

  private StallFreeRun() {}

  /** The cycles from a kernel's launch to its end, on so many matrix units. */
  public static long cycles(Kernel kernel, MatrixUnit matrix, int units, long bufferBytes) {
    var config =
        new ComputeConfig(
            units,
            1e9,
            matrix,
            matrix.flopsPerCycle(),
            Double.POSITIVE_INFINITY,
            Long.MAX_VALUE,
            bufferBytes,
            0);
    KernelPlan plan = new ComputeUnits(config, FREE_MEMORY).plan(kernel, 1, units);
    var loop = new EventLoop();
    new UnitArray(config, 0, loop, unit -> new InstantPort(loop))
        .start(new RunningKernel(TileProgram.of(kernel, plan, config, 0), () -> {}));
    while (loop.runInstant()) {}
    return Math.round(loop.nowPs() / config.cyclePs());
  }
}
