package io.acesim.core.compute;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans kernels for one kind of chip, as a library tuned for that chip alone would. One thread
 * only.
 */
public final class ComputeUnits {
  /** A streaming block moves this much: 256 threads, two 16-byte accesses each. */
  private static final double BLOCK_BYTES = 8192;

  /** ...or does this much arithmetic, if that makes more blocks. */
  private static final double BLOCK_CYCLES = 256;

  /** Splitting the depth finer than this leaves a tile too little to hide its fetches behind. */
  private static final long LEAST_SPLIT_DEPTH = 128;

  /** What a tile loses when its fetches take as long as its arithmetic; as at cycle. */
  public static final double BALANCE_LOSS = 0.1;

  /** A kernel known only by its duration is taken to read two bytes for each it writes. */
  private static final KernelTraffic TIMED_MIX = new KernelTraffic(2, 2, 1, 0);

  private record Request(Kernel kernel, int pieces, int units, double cachedBytes) {}

  private record PartRequest(Request whole, boolean launched) {}

  private final Map<PartRequest, KernelPlan> parts = new HashMap<>();
  private final ComputeConfig config;
  private final MemoryPath memory;
  private final MemoryPath tunedFor;
  private final Map<Request, KernelPlan> plans = new HashMap<>();

  public ComputeUnits(ComputeConfig config, MemoryPath memory) {
    this(config, memory, memory);
  }

  /** Chooses tiles as if memory were {@code tunedFor}, and times them on {@code memory}. */
  public ComputeUnits(ComputeConfig config, MemoryPath memory, MemoryPath tunedFor) {
    this.tunedFor = tunedFor;
    this.config = config;
    this.memory = memory;
  }

  /** The share of a kernel's arithmetic time that is the vector units'. */
  public double vectorShare(Kernel kernel) {
    if (kernel instanceof Kernel.Attention attention) {
      return new AttentionTiles(attention, 1).vectorShare(config);
    }
    return kernel.matrixType().isPresent() ? 0 : 1;
  }

  /** Plans one of {@code pieces} equal launches of a kernel that may occupy {@code maxUnits}. */
  public KernelPlan plan(Kernel kernel, int pieces, int maxUnits) {
    return plan(kernel, pieces, maxUnits, 0);
  }

  /** The same with {@code cachedBytes} of its input already in the cache, which moves no tile. */
  public KernelPlan plan(Kernel kernel, int pieces, int maxUnits, double cachedBytes) {
    return plans.computeIfAbsent(
        new Request(kernel, pieces, Math.min(maxUnits, config.units()), cachedBytes), this::plan);
  }

  /**
   * Plans one of {@code pieces} equal parts of a kernel that runs as one. Its tiles flow on from
   * part to part, so only the whole has a last wave, and a launch if it is {@code launched}.
   */
  public KernelPlan planPart(Kernel kernel, int pieces, int maxUnits, boolean launched) {
    return parts.computeIfAbsent(
        new PartRequest(new Request(kernel, pieces, maxUnits, 0), launched),
        unseen -> {
          KernelPlan whole = inPieces(kernel, pieces, maxUnits);
          double overheadPs =
              whole instanceof KernelPlan.Tiled tiled
                  ? tiled.overheadPs()
                  : ((KernelPlan.Divisible) whole).overheadPs();
          double memoryPs = memory.busyPs(whole.traffic());
          double unitPs =
              whole instanceof KernelPlan.Divisible divisible
                  ? divisible.unitPs()
                  : (whole.timePs(1, (int) whole.width()) - overheadPs) * whole.width();
          double launchPs =
              whole instanceof KernelPlan.Divisible blocks ? blocks.launchPs() : config.launchPs();
          double savedPs = launched ? 0 : launchPs;
          return new KernelPlan.Divisible(
              whole.traffic().times(1.0 / pieces),
              whole.width(),
              whole.mathUnitPs() / pieces,
              unitPs / pieces,
              memoryPs / pieces,
              (overheadPs - savedPs) / pieces,
              (launchPs - savedPs) / pieces);
        });
  }

  /**
   * A product that finishes piece by piece has no tile across two pieces, and reads its weights for
   * each: from HBM, unless the cache holds them beside a piece's input.
   */
  private KernelPlan inPieces(Kernel kernel, int pieces, int maxUnits) {
    KernelPlan whole = plan(kernel, 1, maxUnits);
    Optional<MatrixProduct> found = MatrixProduct.find(kernel);
    if (pieces == 1 || found.isEmpty()) {
      return whole;
    }
    MatrixProduct product = found.get().inPieces(pieces);
    double batch = (double) product.batch() / pieces;
    boolean kept =
        batch * (product.leftBytes() + product.rightBytes()) <= memory.caches().sharedBytes();
    double keptBytes = kept ? (pieces - 1) * batch * product.rightBytes() : 0;
    int units = Math.min(maxUnits, config.units());
    KernelPlan cut = fastestTiling(product, new Request(kernel, 1, units, keptBytes));
    // The whole could take its tiles in that order too, so a cut is never credited with a gain.
    return cut.timePs(1, units) < whole.timePs(1, units) ? whole : cut;
  }

  private KernelPlan plan(Request request) {
    Kernel kernel = request.kernel();
    Optional<MatrixProduct> product = MatrixProduct.find(kernel);
    if (product.isPresent()) {
      return fastestTiling(product.get().piece(request.pieces()), request);
    } else if (kernel instanceof Kernel.Attention attention) {
      return fastestSplit(attention, request);
    } else if (kernel instanceof Kernel.Streaming streaming) {
      return streaming(streaming, request);
    }
    return timed((Kernel.Timed) kernel, request.pieces(), request.units());
  }

  private KernelPlan fastestTiling(MatrixProduct product, Request request) {
    int units = request.units();
    double efficiency = request.kernel() instanceof Kernel.Gemm gemm ? gemm.efficiency() : 1;
    KernelPlan.Tiled best = null;
    for (MatrixUnit.TileShape shape : config.matrix().tileShapes(product.m(), product.n())) {
      Tiling whole = Tiling.of(product, shape, 1, units, config.cluster());
      best = faster(best, tiled(whole, 1, units, 0, tunedFor), units);
      long splits = Math.min((long) (units / whole.tiles()), product.k() / LEAST_SPLIT_DEPTH);
      for (; splits > 1; splits /= 2) {
        best =
            faster(
                best,
                tiled(
                    Tiling.of(product, shape, splits, units, config.cluster()),
                    1,
                    units,
                    0,
                    tunedFor),
                units);
      }
    }
    return tiled(requireNonNull(best).tiling(), efficiency, units, request.cachedBytes(), memory);
  }

  private static KernelPlan.Tiled faster(
      KernelPlan.@Nullable Tiled best, KernelPlan.Tiled other, int units) {
    return best == null || other.timePs(1, units) < best.timePs(1, units) ? other : best;
  }

  private KernelPlan.Tiled tiled(
      Tiling tiling, double efficiency, int units, double cachedBytes, MemoryPath memory) {
    double tiles = tiling.tiles();
    double width = Math.min(tiles, units);
    KernelTraffic traffic = tiling.traffic(units, memory.caches()).finding(cachedBytes);
    KernelTraffic ofTile = traffic.times(1 / tiles);
    double mathPs =
        config.cyclePs()
            * (config.matrix().cycles(tiling.shape(), tiling.depth(), tiling.product().type())
                    / efficiency
                + config.matrix().epilogueCycles(tiling.shape()));
    // No more can be on its way than the buffer has room for.
    double prefetchPs = ofTile.hbmReadBytes() * memory.latencyPs() / config.bufferBytes();
    // A wave's tiles run in step, so all that share a line wait for it if it comes from HBM.
    double missShare = Math.min(1, traffic.hbmReadBytes() / tiling.bytesOfWaves(units));
    double readPs = missShare * memory.latencyPs() + (1 - missShare) * memory.hitLatencyPs();
    double requestsPs =
        (ofTile.cacheReadBytes() * readPs + ofTile.writeBytes() * memory.storeLatencyPs())
            / config.bytesInFlight();
    double tilePs =
        overlapped(mathPs, Math.max(portPs(ofTile, memory), Math.max(prefetchPs, requestsPs)));
    double tileMemoryPs = memory.busyPs(ofTile);

    // The last wave's results leave after its fetches and its arithmetic, with nothing beside them.
    double lastWave = tiles - (Math.ceil(tiles / width) - 1) * width;
    var store = new KernelTraffic(0, 0, ofTile.writeBytes(), 0);
    double storePs = Math.max(portPs(store, memory), lastWave * memory.busyPs(store));
    var fetch =
        new KernelTraffic(
            ofTile.cacheReadBytes(), ofTile.homeReadBytes(), ofTile.hbmReadBytes(), 0, 0);
    double lastWavePs = Math.max(tilePs, lastWave * memory.busyPs(fetch)) + storePs;
    double drainPs = Math.max(0, lastWavePs - Math.max(tilePs, lastWave * tileMemoryPs));
    // One slab's fetch or arithmetic, whichever is shorter, has nothing to hide behind.
    double fetchPs = Math.max(portPs(fetch, memory), width * memory.busyPs(fetch));
    double fillPs = Math.min(fetchPs, mathPs) / tiling.slabs(Tiling.SLAB_BYTES);
    return new KernelPlan.Tiled(
        traffic,
        width,
        tiles * mathPs,
        tiling,
        tilePs,
        tileMemoryPs,
        overheadPs(traffic, memory) + fillPs + drainPs);
  }

  private KernelPlan fastestSplit(Kernel.Attention kernel, Request request) {
    long most = new AttentionTiles(kernel, 1).mostSplits(request.pieces(), request.units());
    var cold = new Request(kernel, request.pieces(), request.units(), 0);
    AttentionTiles fastest =
        LongStream.rangeClosed(1, most)
            .mapToObj(splits -> new AttentionTiles(kernel, splits))
            .min(
                Comparator.comparingDouble(
                    tiles -> attention(tiles, cold, tunedFor).timePs(1, request.units())))
            .orElseThrow();
    return attention(fastest, request, memory);
  }

  private KernelPlan attention(AttentionTiles tiles, Request request, MemoryPath memory) {
    return divisible(
        tiles.traffic().times(1.0 / request.pieces()),
        tiles.unitPs(config, memory) / request.pieces(),
        tiles.width(request.pieces(), request.units(), config, memory),
        tiles.launches(),
        request,
        memory);
  }

  private KernelPlan streaming(Kernel.Streaming kernel, Request request) {
    double share = 1.0 / request.pieces();
    var traffic =
        new KernelTraffic(
                (double) kernel.readBytes(),
                (double) kernel.readBytes(),
                (double) kernel.writeBytes(),
                kernel.randomShare())
            .times(share);
    double flopsPerCycle =
        kernel.pipe() == Kernel.Pipe.VECTOR
            ? config.vectorFlopsPerCycle()
            : config.matrix().flopsPerCycle(kernel.pipe().type) * config.matrix().sustainedShare();
    double cycles = share * kernel.flops() / flopsPerCycle;
    double blocks = Math.ceil(Math.max(traffic.hbmBytes() / BLOCK_BYTES, cycles / BLOCK_CYCLES));
    return divisible(traffic, cycles * config.cyclePs(), blocks, 1, request, memory);
  }

  private KernelPlan divisible(
      KernelTraffic cold,
      double mathPs,
      double blocks,
      int launches,
      Request request,
      MemoryPath memory) {
    KernelTraffic traffic = cold.finding(request.cachedBytes());
    return new KernelPlan.Divisible(
        traffic,
        Math.max(1, Math.min(blocks, request.units())),
        mathPs,
        Math.max(mathPs, portPs(traffic, memory)),
        memory.busyPs(traffic),
        overheadPs(traffic, memory) + (launches - 1) * config.launchPs(),
        (double) launches * config.launchPs());
  }

  private KernelPlan timed(Kernel.Timed kernel, int pieces, int units) {
    double durationPs = (double) kernel.durationPs() / pieces;
    double width = Math.min(units, Math.max(1, kernel.unitShare() * config.units()));
    // The duration stands even where this chip's memory could not move the bytes in it.
    double memoryPs =
        kernel.hbmBytes() > 0
            ? Math.min(
                durationPs,
                memory.busyPs(TIMED_MIX) * kernel.hbmBytes() / pieces / TIMED_MIX.hbmBytes())
            : kernel.hbmShare() * durationPs;
    double unitPs = kernel.unitShare() == 0 ? 0 : width * durationPs;
    // With no share of the units it is a fixed delay that can only lose memory bandwidth.
    double restPs = kernel.unitShare() == 0 ? durationPs - memoryPs : 0;
    return new KernelPlan.Divisible(
        TIMED_MIX.times(memoryPs / memory.busyPs(TIMED_MIX)),
        width,
        unitPs,
        unitPs,
        memoryPs,
        restPs,
        0);
  }

  /** The time of two stages with a few buffers between them, which are not always both at work. */
  private static double overlapped(double onePs, double otherPs) {
    double longerPs = Math.max(onePs, otherPs);
    return longerPs * (1 + Math.pow(Math.min(onePs, otherPs) / longerPs, 8) * BALANCE_LOSS);
  }

  /** A unit moves data no faster than its port, nor than its requests in flight come back. */
  private double portPs(KernelTraffic traffic, MemoryPath memory) {
    double throughPort =
        Math.max(
            traffic.cacheReadBytes() * config.portPsPerByte(),
            traffic.writeBytes() * config.storePsPerByte());
    double bytePs =
        traffic.hbmReadBytes() * memory.latencyPs()
            + traffic.writeBytes() * memory.storeLatencyPs();
    return Math.max(throughPort, bytePs / config.bytesInFlight());
  }

  private double overheadPs(KernelTraffic traffic, MemoryPath memory) {
    return config.launchPs()
        + (traffic.cacheReadBytes() > 0 ? memory.latencyPs() : 0)
        + (traffic.writeBytes() > 0 ? memory.storeLatencyPs() : 0);
  }
}
