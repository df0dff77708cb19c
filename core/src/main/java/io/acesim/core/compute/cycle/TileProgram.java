package io.acesim.core.compute.cycle;

import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;

/** A kernel as the addresses and arithmetic of each of its tiles. */
public abstract sealed class TileProgram permits ProductProgram, BlockProgram, Excerpt {
  /** Lays a planned kernel out in memory from {@code address} on. */
  public static TileProgram of(Kernel kernel, KernelPlan plan, ComputeConfig config, long address) {
    return of(kernel, plan, config, address, 0);
  }

  /** The same where word of its end takes {@code reportPs}, which a known duration includes. */
  public static TileProgram of(
      Kernel kernel, KernelPlan plan, ComputeConfig config, long address, long reportPs) {
    return plan instanceof KernelPlan.Tiled tiled
        ? new ProductProgram(tiled, config, address)
        : new BlockProgram((KernelPlan.Divisible) plan, kernel, config, address, reportPs);
  }

  /** The most bytes of requests that one of a kernel's units has under way. */
  public static double bytesInFlight(KernelPlan plan, ComputeConfig config) {
    return plan instanceof KernelPlan.Divisible blocks && plan.traffic().hbmBytes() > 0
        ? Math.min((double) config.bytesInFlight(), BlockProgram.bytesAhead(blocks, config))
        : (double) config.bytesInFlight();
  }

  /** Where its operands end and its results begin. */
  public abstract long outputAddress();

  /** The address after the last that it uses. */
  public abstract long endAddress();

  /** From its start to its first request. */
  long launchPs(ComputeConfig config) {
    return config.launchPs();
  }

  abstract long tiles();

  abstract long slabsPerTile();

  /** The slabs a unit holds at once: one being worked on, and the others on their way. */
  abstract int buffers();

  /** The most units it may occupy. */
  abstract int width();

  /** Whether its duration already includes launching, its first fetch and its last store. */
  abstract boolean endsIncluded();

  abstract void describe(long tile, long slab, Slab into);

  /** Where part {@code index} of {@code parts} starts, so that the parts tile the whole exactly. */
  static long offset(double totalBytes, long index, long parts) {
    return (long) (totalBytes * ((double) index / parts));
  }

  /** Operands start on a boundary of their own, so that they share no line or row. */
  static long after(long address, double bytes) {
    return (address + (long) Math.ceil(bytes) + 0xffff) & ~0xffffL;
  }
}
