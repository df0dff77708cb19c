package io.acesim.core.compute.cycle;

import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.MatrixProduct;
import io.acesim.core.compute.Tiling;
import io.acesim.core.port.AddressRange;

/**
 * A matrix product. Each operand is stored panel by panel, as the tiles read it. A convolution's
 * windows overlap, so it reads each stored byte several times in a row.
 */
final class ProductProgram extends TileProgram {
  /** An operand as panels of {@code side} rows or columns, each as deep as one split. */
  private record Operand(
      long address, long extent, long side, double storedBytes, double elementBytes) {
    void slab(
        Tiling tiling, long part, long panel, long fromDepth, long toDepth, AddressRange into) {
      long lines = Math.min(side, extent - panel * side);
      double partBytes = storedBytes / tiling.splits();
      double perElement = partBytes / extent / tiling.depth();
      double panelStart = part * partBytes + perElement * panel * side * tiling.depth();
      long start = (long) (panelStart + perElement * lines * fromDepth);
      long end = (long) (panelStart + perElement * lines * toDepth);
      long bytes = (long) Math.ceil(lines * (toDepth - fromDepth) * elementBytes);
      into.setRepeating(address + start, bytes, Math.max(1, Math.min(bytes, end - start)));
    }
  }

  private final Tiling tiling;
  private final Operand left;
  private final Operand right;
  private final long outputAddress;
  private final long outputTileBytes;
  private final long slabs;
  private final double slabPs;
  private final int width;
  private final int buffers;

  ProductProgram(KernelPlan.Tiled plan, ComputeConfig config, long address) {
    tiling = plan.tiling();
    MatrixProduct product = tiling.product();
    long rows = Math.min(product.m(), tiling.shape().rows());
    long columns = Math.min(product.n(), tiling.shape().columns());
    left = new Operand(address, product.m(), rows, product.leftBytes(), product.edgeBytes(1, 0));
    right =
        new Operand(
            after(address, product.leftBytes() * product.batch()),
            product.n(),
            columns,
            product.rightBytes(),
            product.edgeBytes(0, 1));
    outputAddress = after(right.address(), product.rightBytes() * product.batch());
    outputTileBytes = rows * columns * tiling.outputElementBytes();
    long slabBytes = Math.max(1, Math.min(Tiling.SLAB_BYTES, config.bufferBytes() / 2));
    slabs = tiling.slabs(slabBytes);
    // It looks no further ahead than its next tile, or it would keep work from idle units.
    long ahead = Math.min(slabs, config.bufferBytes() / slabBytes);
    buffers = (int) Math.max(2, Math.min(UnitArray.MOST_BUFFERS, ahead));
    slabPs = plan.mathUnitPs() / tiling.tiles() / slabs;
    width = (int) plan.width();
  }

  @Override
  public long outputAddress() {
    return outputAddress;
  }

  @Override
  public long endAddress() {
    return after(outputAddress, tiling.tiles() * outputTileBytes);
  }

  @Override
  long tiles() {
    return (long) tiling.tiles();
  }

  @Override
  long slabsPerTile() {
    return slabs;
  }

  @Override
  int buffers() {
    return buffers;
  }

  @Override
  int width() {
    return width;
  }

  @Override
  boolean endsIncluded() {
    return false;
  }

  @Override
  void describe(long tile, long slab, Slab into) {
    long down = tiling.tilesDown();
    long across = tiling.tilesAcross();
    long part = tile / (down * across);
    long inPart = tile % (down * across);
    long band = inPart / (down * tiling.bandColumns());
    long inBand = inPart % (down * tiling.bandColumns());
    long bandWidth = Math.min(tiling.bandColumns(), across - band * tiling.bandColumns());
    long row = inBand / bandWidth;
    long column = band * tiling.bandColumns() + inBand % bandWidth;

    into.clear();
    long fromDepth = offset((double) tiling.depth(), slab, slabs);
    long toDepth = offset((double) tiling.depth(), slab + 1, slabs);
    // Each of the tiles that share a panel fetches its own part, which the others receive too.
    long sharer = column % tiling.sharers();
    double depth = (double) (toDepth - fromDepth);
    left.slab(
        tiling,
        part,
        row,
        fromDepth + offset(depth, sharer, tiling.sharers()),
        fromDepth + offset(depth, sharer + 1, tiling.sharers()),
        into.reads[0]);
    right.slab(tiling, part, column, fromDepth, toDepth, into.reads[1]);
    into.mathPs = slabPs;
    if (slab == slabs - 1) {
      long rows = Math.min(left.side(), left.extent() - row * left.side());
      long columns = Math.min(right.side(), right.extent() - column * right.side());
      into.writes[0].set(
          outputAddress + tile * outputTileBytes, rows * columns * tiling.outputElementBytes());
    }
  }
}
