package io.acesim.core.compute;

import io.acesim.core.DataType;
import io.acesim.core.Division;
import java.util.List;
import java.util.stream.Stream;

/**
 * A product cut into tiles. Tiles are handed out band by band, and row by row within a band, so
 * that those running together share operands through the cache.
 *
 * @param splits the parts that the depth is cut into; each writes its own 32-bit partial sums
 * @param bandColumns the width of a band, in tiles
 * @param sharers tiles side by side that each fetch a part of their left operand, for all of them
 */
public record Tiling(
    MatrixProduct product,
    MatrixUnit.TileShape shape,
    long splits,
    long bandColumns,
    long sharers) {
  /**
   * The operands that a unit fetches at a time: one stage of CUTLASS's 128 x 256 x 64 kernel in 16
   * bits. A larger buffer holds more slabs, since a deeper one would delay the first arithmetic.
   */
  public static final long SLAB_BYTES = 48 << 10;

  /** Chooses the band that makes a wave of {@code units} tiles cover a square of the output. */
  static Tiling of(
      MatrixProduct product, MatrixUnit.TileShape shape, long splits, int units, int cluster) {
    long across = Division.ceil(product.n(), shape.columns());
    long down = Division.ceil(product.m(), shape.rows());
    long square = Math.round(Math.sqrt((double) units * shape.rows() / shape.columns()));
    long band = Math.min(across, Math.max(square, Division.ceil(units, down)));
    return new Tiling(product, shape, splits, band, Math.min(band, cluster));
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
    return splits > 1 ? DataType.FP32.bytes() : product.type().activations().bytes();
  }

  /** The operands that each wave reads, summed over the waves. */
  double bytesOfWaves(int units) {
    double perProduct = (double) tilesDown() * tilesAcross();
    return waveEdgeBytes(units) * depth() * tiles() / Math.min(units, perProduct);
  }

  /** The operands of the rows and columns that a wave covers, at a depth of one. */
  private double waveEdgeBytes(int units) {
    return product.edgeBytes(
        Math.min((double) product.m(), (double) Division.ceil(units, bandColumns) * shape.rows()),
        Math.min((double) product.n(), (double) bandColumns * shape.columns()));
  }

  /** Tiles that run together share only as much of their current slabs as the cache holds. */
  private double sharedInWave(int units, long cacheBytes) {
    return Math.min(1, cacheBytes / (waveEdgeBytes(units) * depth() / slabs(SLAB_BYTES)));
  }

  KernelTraffic traffic(int units, MemoryPath.Caches caches) {
    double left = (double) product.m() * tilesAcross() / sharers;
    double right = (double) product.n() * tilesDown();
    if (slabs(SLAB_BYTES) == 1 && product.batch() == 1) {
      // An operand that every tile uses, and that fits a slab, stays in each unit's buffer.
      left = tilesDown() == 1 && sharers == 1 ? Math.min(left, (double) product.m() * units) : left;
      right = tilesAcross() == 1 ? Math.min(right, (double) product.n() * units) : right;
    }
    double cacheRead = product.edgeBytes(left, right) * product.k();
    double hbmRead = missedBytes(cacheRead, units, caches.sharedBytes(), 1);
    double homeRead = missedBytes(cacheRead, units, caches.dieBytes(), caches.dies());
    double written = (double) product.m() * product.n() * splits * outputElementBytes();
    return new KernelTraffic(cacheRead, Math.max(homeRead, hbmRead), hbmRead, written, 0)
        .times((double) product.batch());
  }

  /**
   * What misses {@code caches} caches, of which each tile uses any one. An operand is fetched again
   * whenever more than a cache's capacity passes between two uses.
   */
  private double missedBytes(double readBytes, int units, long cacheBytes, int caches) {
    double left = product.leftBytes() / splits;
    double right = product.rightBytes() / splits;
    double bands = bands();
    double wavesPerBand = wavesPerBand(units);
    double leftPasses =
        fetches(
            (double) tilesAcross() / sharers, leftCycleBytes() <= cacheBytes ? 1 : bands, caches);
    double rightPasses =
        fetches(
            (double) tilesDown(), rightCycleBytes(units) <= cacheBytes ? 1 : wavesPerBand, caches);
    double missed = Math.min(readBytes, (left * leftPasses + right * rightPasses) * splits);
    return missed + (1 - sharedInWave(units, cacheBytes)) * (readBytes - missed);
  }

  private double bands() {
    return (double) Division.ceil(tilesAcross(), bandColumns);
  }

  private double wavesPerBand(int units) {
    return Math.max(1, (double) tilesDown() * bandColumns / units);
  }

  /** What is read between two uses of a part of the left operand, which is a band. */
  private double leftCycleBytes() {
    return product.leftBytes() / splits + product.rightBytes() / splits / bands();
  }

  /** The same for the right operand, which is a wave. */
  private double rightCycleBytes(int units) {
    return product.leftBytes() / splits / wavesPerBand(units)
        + product.rightBytes() / splits / bands();
  }

  /** What later waves find in a cache of this size. */
  public List<Reuse> reuses(int units, long cacheBytes) {
    return Stream.of(
            new Reuse(
                product.batch() * product.leftBytes() * (bands() - 1),
                leftCycleBytes() / cacheBytes),
            new Reuse(
                product.batch() * product.rightBytes() * (wavesPerBand(units) - 1),
                rightCycleBytes(units) / cacheBytes))
        .filter(reuse -> reuse.bytes() > 0 && reuse.fill() <= 1)
        .toList();
  }

  /** In each pass over a panel, every cache that one of its readers uses fetches it. */
  private static double fetches(double readers, double passes, int caches) {
    return passes * caches * (1 - Math.pow(1 - 1.0 / caches, Math.max(1, readers / passes)));
  }
}
