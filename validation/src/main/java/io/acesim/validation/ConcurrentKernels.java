package io.acesim.validation;

import io.acesim.core.Division;
import io.acesim.core.compute.MatrixUnit;
import io.acesim.core.input.Documents;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The kernels that a row of the contention table runs beside its collective.
 *
 * @param keys what they need of the machine
 */
record ConcurrentKernels(List<Map<String, Object>> kernels, Map<String, Object> keys) {
  static final ConcurrentKernels NONE = new ConcurrentKernels(List.of(), Map.of());

  static final List<String> BLOCK_COLUMNS =
      List.of("batch", "seq", "hidden", "heads", "head_width");

  private static final String TILES = "machine.compute.tiles";
  private static final int TILE_STEP = 16;
  private static final int LARGEST_TILE = 512;

  /** Empty if it is of an unknown kind. */
  static Optional<ConcurrentKernels> of(Row row) {
    return switch (row.get("compute").text().toLowerCase(Locale.ROOT)) {
      case "gemm" ->
          Optional.of(
              new ConcurrentKernels(
                  List.of(GemmTable.operation(row)),
                  row.find("blocks")
                      .flatMap(blocks -> tile(row, blocks(row)))
                      .map(tile -> Map.<String, Object>of(TILES, List.of(tile)))
                      .orElse(Map.of())));
      case "attention-block" ->
          BLOCK_COLUMNS.stream().allMatch(column -> row.find(column).isPresent())
              ? Optional.of(attentionBlock(row))
              : Optional.empty();
      case "tiled" -> Optional.of(tiled(row));
      case "streaming" ->
          Optional.of(new ConcurrentKernels(List.of(stream(blocks(row) * 8192)), Map.of()));
      default -> Optional.empty();
    };
  }

  /** The tile that gives the row's count of blocks: the squarest of those that pad least. */
  private static Optional<String> tile(Row row, long blocks) {
    long m = GemmTable.extent(row, "m");
    long n = GemmTable.extent(row, "n");
    var shapes = new ArrayList<MatrixUnit.TileShape>();
    for (int rows = TILE_STEP; rows <= LARGEST_TILE; rows += TILE_STEP) {
      for (int columns = TILE_STEP; columns <= LARGEST_TILE; columns += TILE_STEP) {
        if ((double) Division.ceil(m, rows) * Division.ceil(n, columns) == blocks) {
          shapes.add(new MatrixUnit.TileShape(rows, columns));
        }
      }
    }
    return shapes.stream()
        .min(
            Comparator.comparingLong((MatrixUnit.TileShape shape) -> shape.rows() + shape.columns())
                .thenComparingLong(shape -> shape.rows() * shape.columns()))
        .map(shape -> shape.rows() + "x" + shape.columns());
  }

  /** As many waves of arithmetic as the blocks make; those that share a unit count as one tile. */
  private static ConcurrentKernels tiled(Row row) {
    long tiles =
        Division.ceil(
            blocks(row), row.find("blocks_per_sm").map(count -> count.integer(1, 1024)).orElse(1));
    return new ConcurrentKernels(
        List.of(
            Documents.map(
                "op", "gemm", "m", 256, "n", 256, "k", 128, "batch", tiles, "dtype", "fp32")),
        Map.of(TILES, List.of("256x256")));
  }

  /**
   * A forward pass of dropout and residual, norm, QKV product, rotation, causal attention and
   * output product, with {@code heads} on each rank.
   */
  private static ConcurrentKernels attentionBlock(Row row) {
    int batch = row.get("batch").integer(1, 1 << 12);
    int seq = row.get("seq").integer(1, 1 << 22);
    int heads = row.get("heads").integer(1, 1 << 10);
    int headWidth = row.get("head_width").integer(1, 1 << 12);
    long tokens = (long) batch * seq;
    long hidden = row.get("hidden").integer(1, 1 << 20);
    long width = (long) heads * headWidth;
    long activations = 2 * tokens * hidden;
    return new ConcurrentKernels(
        List.of(
            stream(3 * activations),
            stream(2 * activations),
            Documents.map("op", "gemm", "m", tokens, "n", 3 * width, "k", hidden),
            stream(2 * 2 * 2 * tokens * width),
            Documents.map(
                "op",
                "attention",
                "batch",
                batch,
                "heads",
                heads,
                "queries",
                seq,
                "head_width",
                headWidth,
                "causal",
                true),
            Documents.map("op", "gemm", "m", tokens, "n", hidden, "k", width)),
        Map.of());
  }

  private static Map<String, Object> stream(long bytes) {
    return Documents.map("op", "compute", "bytes", bytes);
  }

  private static long blocks(Row row) {
    return row.get("blocks").whole(1, 1L << 30);
  }
}
