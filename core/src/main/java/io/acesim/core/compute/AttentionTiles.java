package io.acesim.core.compute;

import io.acesim.core.DataType;
import io.acesim.core.Division;

/**
 * Fused attention as square tiles of scores, in blocks that each stay on one unit. Going forward, a
 * block holds a tile of queries and walks the keys; going back, it holds keys and walks the
 * queries. The heads that share keys are stacked as rows of one tile.
 *
 * @param splits the parts that the keys are cut into, so that few queries also fill the chip
 */
record AttentionTiles(Kernel.Attention kernel, long splits) {
  private static final long SIDE = 128;

  /** The fewest rows that a matrix instruction takes. */
  private static final long LEAST_ROWS = 16;

  /** As in FlashAttention. */
  private static final long MOST_SPLITS = 128;

  /**
   * Vector operations for each score: scaling, masking, the exponential, running sums and
   * conversions. Assumed, so that 128-wide heads reach about two thirds of an A100's peak.
   */
  private static final double SOFTMAX_FLOPS = 16;

  /** The same for the score's gradient, which the backward pass adds. Assumed likewise. */
  private static final double GRADIENT_FLOPS = 32;

  /** The most splits worth trying. Only a forward pass of fewer blocks than units is split. */
  long mostSplits(int pieces, int units) {
    double blocks = Math.ceil(blocks() / pieces);
    return forward() && blocks < units
        ? Math.min(Math.min(MOST_SPLITS, across()), (long) (2.0 * units / blocks))
        : 1;
  }

  /** A second kernel combines the results of the splits. */
  int launches() {
    return splits > 1 ? 2 : 1;
  }

  /** The time for which its blocks hold their units, summed over units. */
  double unitPs(ComputeConfig config, MemoryPath memory) {
    return count() * tilePs(config) + blocks() * edgePs(config, memory);
  }

  /**
   * The units that one of {@code pieces} launches keeps busy, on average. The longest blocks start
   * first, so those of a causal mask even each other out, while equal ones leave a last wave.
   */
  double width(int pieces, int units, ComputeConfig config, MemoryPath memory) {
    long walked = forward() ? across() : Division.ceil(kernel.queries(), SIDE);
    long seenByAll = forward() ? Math.max(0, kernel.keys() - kernel.queries()) / SIDE + 1 : 1;
    double shortest = (double) (kernel.causal() ? Math.min(walked, seenByAll) : walked) / splits;
    double tilePs = tilePs(config);
    double edgePs = edgePs(config, memory);
    double blocks = Math.ceil(blocks() / pieces);
    double busiestPs =
        Math.max(
            Division.ceil(walked, splits) * tilePs + edgePs,
            Math.ceil(blocks / units) * (shortest * tilePs + edgePs));
    return Math.min(Math.min(units, blocks), unitPs(config, memory) / pieces / busiestPs);
  }

  /** Each operand leaves HBM once; the cache serves a tile's keys and values after that. */
  KernelTraffic traffic() {
    double operands = kernel.queryBytes() + kernel.keyValueBytes();
    double partial =
        splits > 1 ? splits * kernel.resultBytes() * DataType.FP32.bytes() / elementBytes() : 0;
    double read = forward() ? operands + partial : operands + 2 * kernel.resultBytes();
    double keyBytes = kernel.keyValueBytes() / kernel.batch() / kernel.kvHeads() / kernel.keys();
    double again = count() * Math.min(SIDE, kernel.keys()) * keyBytes - kernel.keyValueBytes();
    return new KernelTraffic(
        read + Math.max(0, again), read, forward() ? kernel.resultBytes() + partial : operands, 0);
  }

  /** A tile on a causal mask's edge is computed whole. */
  private double count() {
    double across = (double) across();
    double seen = kernel.scores() / kernel.queries() / SIDE + 0.5;
    return rowTiles() * (kernel.causal() ? Math.min(across, seen) : across);
  }

  private double blocks() {
    return forward()
        ? rowTiles() * splits
        : Math.min(count(), (double) kernel.batch() * kernel.heads() * across());
  }

  /** The share of a tile's time in which the matrix cores wait for its vector work. */
  double vectorShare(ComputeConfig config) {
    return vectorPs(config) / tilePs(config);
  }

  private double tilePs(ComputeConfig config) {
    // Every tile adds its part of the queries' gradient to 32-bit sums in the cache.
    double sumsPs = config.storePsPerByte() * rows() * kernel.headWidth() * DataType.FP32.bytes();
    double gradientPs = forward() ? 0 : Math.max(GRADIENT_FLOPS * flopPs(config), sumsPs);
    double matrixPs = matrixPs(config);
    double softmaxPs = SOFTMAX_FLOPS * flopPs(config);
    return Math.max(matrixPs + softmaxPs - hiddenPs(config) + gradientPs, leastTilePs(config));
  }

  private double vectorPs(ComputeConfig config) {
    return (SOFTMAX_FLOPS + (forward() ? 0 : GRADIENT_FLOPS)) * flopPs(config) - hiddenPs(config);
  }

  private double hiddenPs(ComputeConfig config) {
    return config.softmaxOverlap() * Math.min(matrixPs(config), SOFTMAX_FLOPS * flopPs(config));
  }

  /** One vector operation on each score of a tile. */
  private double flopPs(ComputeConfig config) {
    return config.cyclePs() * rows() * SIDE / config.vectorFlopsPerCycle();
  }

  private double matrixPs(ComputeConfig config) {
    double scores = product(config, SIDE, kernel.headWidth());
    double context = product(config, kernel.valueWidth(), SIDE);
    return config.cyclePs() * (forward() ? scores + context : 3 * scores + 2 * context);
  }

  /** What an older implementation takes, however wide the tensor cores are. */
  private double leastTilePs(ComputeConfig config) {
    double flops = kernel.flops() / count();
    return config.matrix() instanceof MatrixUnit.TensorCores
        ? config.cyclePs() * flops / kernel.implementation().flopsPerCycle
        : 0;
  }

  /** A block fetches what it holds before its first tile, and stores its result after the last. */
  private double edgePs(ComputeConfig config, MemoryPath memory) {
    long rows = forward() ? rows() : Math.min(SIDE, kernel.keys());
    long bothWidths = (long) kernel.headWidth() + kernel.valueWidth();
    long fetched = forward() ? kernel.headWidth() : bothWidths;
    long stored = forward() ? kernel.valueWidth() : bothWidths;
    return memory.latencyPs()
        + elementBytes()
            * rows
            * (fetched * config.portPsPerByte() + stored * config.storePsPerByte())
        + config.cyclePs() * config.matrix().epilogueCycles(new MatrixUnit.TileShape(rows, stored));
  }

  private double product(ComputeConfig config, long columns, long depth) {
    MatrixUnit.TileShape shape =
        config.matrix() instanceof MatrixUnit.SystolicArray array
            ? array.tileShapes(rows(), columns).get(0)
            : new MatrixUnit.TileShape(rows(), columns);
    long folds = Division.ceil(rows(), shape.rows()) * Division.ceil(columns, shape.columns());
    return folds * config.matrix().cycles(shape, depth, kernel.type());
  }

  private long across() {
    return Division.ceil(kernel.keys(), SIDE);
  }

  private double rowTiles() {
    return (double) kernel.batch() * kernel.kvHeads() * Math.ceil(stackedRows() / rows());
  }

  private double elementBytes() {
    return kernel.type().exactBytes();
  }

  private double stackedRows() {
    return (double) kernel.queries() * kernel.heads() / kernel.kvHeads();
  }

  private long rows() {
    return (long) Math.min(SIDE, Math.ceil(stackedRows() / LEAST_ROWS) * LEAST_ROWS);
  }

  private boolean forward() {
    return kernel.pass() == Kernel.Pass.FORWARD;
  }
}
