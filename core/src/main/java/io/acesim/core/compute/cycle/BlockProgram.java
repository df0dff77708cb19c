package io.acesim.core.compute.cycle;

import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.port.AddressRange;

/**
 * A kernel with no tiles of its own, as short blocks that each read, compute and write their share.
 */
final class BlockProgram extends TileProgram {
  /** Blocks start on multiples of this, so that two never share a line. */
  private static final long ALIGNMENT = 512;

  /** The longest block, in cycles, so that a unit can soon be given up; about a trip to memory. */
  private static final double BLOCK_CYCLES = 512;

  /** A kernel that is all arithmetic needs no more blocks than this to be spread evenly. */
  private static final double MOST_MATH_BLOCKS_PER_UNIT = 4096;

  private final KernelTraffic traffic;
  private final boolean timed;
  private final long readAddress;
  private final long writeAddress;
  private final int width;
  private final long blocks;
  private final double blockPs;
  private final long launchPs;

  BlockProgram(
      KernelPlan.Divisible plan, Kernel kernel, ComputeConfig config, long address, long reportPs) {
    timed = kernel instanceof Kernel.Timed;
    launchPs = Math.round(plan.launchPs());
    traffic = plan.traffic();
    readAddress = address;
    writeAddress = after(address, traffic.hbmReadBytes());
    // Blocks have no addresses for the operands that tiles read again, so they take that time too.
    double mathUnitPs = kernel instanceof Kernel.Streaming ? plan.mathUnitPs() : plan.unitPs();
    int units = (int) Math.ceil(plan.width());
    if (timed) {
      // Its duration is a fact, so it gets at least the ports that its traffic needs.
      double durationPs = plan.timePs(1, config.units());
      double ports = 2 * traffic.hbmBytes() * config.portPsPerByte() / Math.max(1, durationPs);
      units = (int) Math.min(config.units(), Math.max(units, Math.ceil(ports)));
      mathUnitPs = Math.max(0, durationPs - reportPs) * units;
    }
    width = units;
    blocks = blocks(traffic, mathUnitPs, width, config);
    blockPs = mathUnitPs / blocks;
  }

  /**
   * Blocks bound by arithmetic are small, and a unit has only so many ahead. Each waits for its
   * slowest request, so about half their bytes are still under way.
   */
  static double bytesAhead(KernelPlan.Divisible plan, ComputeConfig config) {
    long blocks = blocks(plan.traffic(), plan.mathUnitPs(), (int) Math.ceil(plan.width()), config);
    return UnitArray.MOST_BUFFERS / 2.0 * plan.traffic().hbmBytes() / blocks;
  }

  private static long blocks(
      KernelTraffic traffic, double mathUnitPs, int width, ComputeConfig config) {
    double byMath =
        Math.min(mathUnitPs / (BLOCK_CYCLES * config.cyclePs()), MOST_MATH_BLOCKS_PER_UNIT * width);
    double byBytes = traffic.hbmBytes() / (config.bytesInFlight() / 2.0);
    return width * (long) Math.max(1, Math.ceil(Math.max(byMath, byBytes) / width));
  }

  @Override
  public long outputAddress() {
    return writeAddress;
  }

  @Override
  public long endAddress() {
    return after(writeAddress, traffic.writeBytes());
  }

  @Override
  long launchPs(ComputeConfig config) {
    return launchPs;
  }

  @Override
  long tiles() {
    return blocks;
  }

  @Override
  long slabsPerTile() {
    return 1;
  }

  @Override
  int buffers() {
    return UnitArray.MOST_BUFFERS;
  }

  @Override
  int width() {
    return width;
  }

  @Override
  boolean endsIncluded() {
    return timed;
  }

  @Override
  void describe(long block, long slab, Slab into) {
    share(readAddress, traffic.hbmReadBytes(), block, into.reads);
    share(writeAddress, traffic.writeBytes(), block, into.writes);
    into.mathPs = blockPs;
  }

  private void share(long address, double totalBytes, long block, AddressRange[] into) {
    double inOrder = totalBytes * (1 - traffic.randomShare());
    long start = boundary(inOrder, block);
    into[0].set(address + start, boundary(inOrder, block + 1) - start);
    double scattered = totalBytes - inOrder;
    long first = boundary(scattered, block);
    into[1].setScattered(address + first, boundary(scattered, block + 1) - first);
  }

  private long boundary(double totalBytes, long block) {
    return block == blocks
        ? Math.round(totalBytes)
        : offset(totalBytes, block, blocks) / ALIGNMENT * ALIGNMENT;
  }
}
