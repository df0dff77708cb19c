package io.acesim.core.compute;

import io.acesim.core.DataType;
import io.acesim.core.Division;

/**
 * A product cut into tiles. Tiles are handed out band by band, and row by row within a band, so
 * that those running together share operands through the cache.
 *
 * @param splits the parts that the depth is cut into; each writes its own 32-bit partial sums
 * @param bandColumns the width of a band, in tiles
 */
public record Tiling(
    MatrixProduct product, MatrixUnit.TileShape shape, long splits, long bandColumns) {
  /**
   * The operands that a unit fetches at a time: one stage of CUTLASS's 128 x 256 x 64 kernel in 16
   * bits. A larger buffer holds more slabs, since a deeper one would delay the first arithmetic.
   */
  public static final long SLAB_BYTES = 48 << 10;

  /** Chooses the band that makes a wave of {@code units} tiles cover a square of the output. */
  static Tiling of(MatrixProduct product, MatrixUnit.TileShape shape, long splits, int units) {
    long across = Division.ceil(product.n(), shape.columns());
    long down = Division.ceil(product.m(), shape.rows());
    long square = Math.round(Math.sqrt((double) units * shape.rows() / shape.columns()));
    long band = Math.max(square, Division.ceil(units, down));
    return new Tiling(product, shape, splits, Math.min(across, band));
  }

  public long tilesDown() {
    return Division.ceil(product.m(), shape.rows());
  }

  public long tilesAcross() {
    return Division.ceil(product.n(), shape.columns());
  }

  public double tiles() {
    return (double) tilesDown() * tilesAcross() * splits * product.batch();
  }

  /** The depth that one tile covers. */
  public long depth() {
    return Division.ceil(product.k(), splits);
  }

  /** The steps in which a tile's operands pass through a unit's buffer. */
  public long slabs(long slabBytes) {
    long edge = Math.min(product.m(), shape.rows()) + Math.min(product.n(), shape.columns());
    return Division.ceil(depth(), Math.max(1, slabBytes / (edge * product.type().bytes())));
  }

  public int outputElementBytes() {
    return splits > 1 ? DataType.FP32.bytes() : product.type().bytes();
  }

  /** Tiles that run together share only as much of their current slabs as the cache holds. */
  private double sharedInWave(int units, long cacheBytes) {
    double rows =
        Math.min((double) product.m(), (double) Division.ceil(units, bandColumns) * shape.rows());
    double columns = Math.min((double) product.n(), (double) bandColumns * shape.columns());
    double waveBytes = (rows + columns) * depth() / slabs(SLAB_BYTES) * product.type().bytes();
    return Math.min(1, cacheBytes / waveBytes);
  }

  /** An operand is read from HBM again whenever more than the cache passes between two uses. */
  KernelTraffic traffic(int units, long cacheBytes) {
    double left = product.leftBytes() / splits;
    double right = product.rightBytes() / splits;
    double bands = (double) Division.ceil(tilesAcross(), bandColumns);
    double wavesPerBand = Math.max(1, (double) tilesDown() * bandColumns / units);
    double leftPasses = left + right / bands <= cacheBytes ? 1 : bands;
    double rightPasses = left / wavesPerBand + right / bands <= cacheBytes ? 1 : wavesPerBand;
    double elementsRead =
        ((double) product.m() * tilesAcross() + (double) product.n() * tilesDown()) * product.k();
    double cacheRead = elementsRead * product.type().bytes();
    double hbmRead = Math.min(cacheRead, (left * leftPasses + right * rightPasses) * splits);
    hbmRead += (1 - sharedInWave(units, cacheBytes)) * (cacheRead - hbmRead);
    double written = (double) product.m() * product.n() * splits * outputElementBytes();
    return new KernelTraffic(cacheRead, hbmRead, written, 0).times((double) product.batch());
  }
}
