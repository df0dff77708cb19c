package io.acesim.core.compute.cycle;

import io.acesim.core.Division;
import io.acesim.core.Estimate;
import io.acesim.core.compute.ComputeConfig;
import java.util.function.LongSupplier;

/**
 * A long kernel with its middle cut out. It keeps the launch, a few waves and the last partial one,
 * and of deep tiles only some slabs and the store. What is cut is put back at the rates of what
 * ran. Each serves one run.
 */
public final class Excerpt extends TileProgram {
  /** The first half of them lets the queues recover from the last wave's stores. */
  private static final int LEAST_SLABS = 24;

  /** A cut that would keep more than this share is not made. */
  private static final double WORTH_CUTTING = 0.75;

  private static final int WINDOWS = 4;

  private final TileProgram whole;
  private final int waveTiles;
  private final long slabs;
  private final long cutWaves;
  private final int firstSteadyWave;
  private final boolean findsOperands;
  private final LongSupplier nowPs;

  /** For each slab of each wave, the times at which its tiles fetched it, summed. */
  private final double[] fetchedPs;

  /**
   * Cuts a kernel that is expected to take {@code plannedPs} on {@code units}.
   *
   * @param windowPs about how long its steady part should run
   * @param headShare the part at its start that is unlike the rest
   * @param findsOperands whether a wave finds the last one's operands in the cache
   */
  public Excerpt(
      TileProgram whole,
      int units,
      double plannedPs,
      double windowPs,
      double headShare,
      boolean findsOperands,
      LongSupplier nowPs) {
    this.whole = whole;
    this.findsOperands = findsOperands;
    this.nowPs = nowPs;
    waveTiles = Math.min(whole.width(), units);
    long depth = whole.slabsPerTile();
    long fullWaves = whole.tiles() / waveTiles;
    double wavePs = plannedPs / Division.ceil(whole.tiles(), waveTiles);
    long enough = Math.max(LEAST_SLABS, (long) (windowPs / 2 / wavePs * depth));
    boolean deep = enough < WORTH_CUTTING * depth;
    slabs = deep ? enough : depth;
    // Units fill their buffers at once, so the first fetches show no rate.
    long warmUp = (whole.buffers() + 2) / slabs + (long) Math.ceil(headShare * fullWaves);
    double kept = deep ? 2 : warmUp + 1 + Math.max(2, Math.ceil(windowPs / wavePs));
    cutWaves = kept < WORTH_CUTTING * fullWaves ? fullWaves - (long) kept : 0;
    firstSteadyWave = deep ? 0 : (int) warmUp;
    fetchedPs = new double[isWhole() ? 0 : Math.toIntExact(waves() * slabs)];
  }

  public boolean isWhole() {
    return cutWaves == 0 && slabs == whole.slabsPerTile();
  }

  /** The share of the kernel's slabs that it keeps. */
  public double share() {
    return (double) tiles() / whole.tiles() * slabs / whole.slabsPerTile();
  }

  /** The whole kernel's time, after a run of this that took {@code tookPs}. */
  public Estimate wholePs(double tookPs) {
    Estimate time = Estimate.exactly(tookPs);
    int lastFull = (int) (tiles() / waveTiles) - 1;
    long cutSlabs = whole.slabsPerTile() - slabs;
    int lastSlab = (int) slabs - 1;
    for (int wave = 0; cutSlabs > 0 && wave < waves(); wave++) {
      int own = wave;
      Estimate slabPs =
          Estimate.ofSteps(slab -> meanPs(own, slab), lastSlab / 2 + 1, lastSlab, WINDOWS / 2);
      time = time.plus(slabPs, (double) cutSlabs * (wave == lastFull ? 1 + cutWaves : 1));
    }
    return cutWaves == 0
        ? time
        : time.plus(
            Estimate.ofSteps(wave -> meanPs(wave, lastSlab), firstSteadyWave, lastFull, WINDOWS),
            (double) cutWaves);
  }

  private long waves() {
    return Division.ceil(tiles(), waveTiles);
  }

  private double meanPs(int wave, int slab) {
    return fetchedPs[(int) (wave * slabs + slab)]
        / Math.min(waveTiles, tiles() - (long) wave * waveTiles);
  }

  @Override
  void describe(long tile, long slab, Slab into) {
    long wave = tile / waveTiles;
    if (!isWhole()) {
      fetchedPs[(int) (wave * slabs + slab)] += (double) nowPs.getAsLong();
    }
    long last = whole.slabsPerTile() - 1;
    // A wave that would miss must not find what the cut has left room for, so it reads further on.
    long offset = findsOperands || slabs > last ? 0 : wave * slabs;
    whole.describe(tile, slab == slabs - 1 ? last : (offset + slab) % last, into);
  }

  @Override
  long tiles() {
    return whole.tiles() - cutWaves * waveTiles;
  }

  @Override
  long slabsPerTile() {
    return slabs;
  }

  @Override
  public long outputAddress() {
    return whole.outputAddress();
  }

  @Override
  public long endAddress() {
    return whole.endAddress();
  }

  @Override
  long launchPs(ComputeConfig config) {
    return whole.launchPs(config);
  }

  @Override
  int buffers() {
    return whole.buffers();
  }

  @Override
  int width() {
    return whole.width();
  }

  @Override
  boolean endsIncluded() {
    return whole.endsIncluded();
  }
}
