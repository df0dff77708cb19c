package io.acesim.core.compute;

/** How a kernel occupies compute units, and what it takes when memory is all its own. */
public sealed interface KernelPlan {
  KernelTraffic traffic();

  /** The most units it can keep busy. */
  double width();

  /** Arithmetic time, summed over units. */
  double mathUnitPs();

  /**
   * The time that {@code share} of the kernel takes on {@code units}, of which there is one or
   * more.
   */
  double timePs(double share, int units);

  /**
   * Work in blocks so short that it spreads evenly over whatever units it has.
   *
   * @param unitPs the time of its busiest unit, summed over units
   * @param memoryPs the time its traffic needs on the busiest shared resource
   * @param overheadPs launch, and the first read and last write that nothing hides
   * @param launchPs the part of that which passes before its first request
   */
  record Divisible(
      KernelTraffic traffic,
      double width,
      double mathUnitPs,
      double unitPs,
      double memoryPs,
      double overheadPs,
      double launchPs)
      implements KernelPlan {
    @Override
    public double timePs(double share, int units) {
      return share * (Math.max(unitPs / Math.min(width, units), memoryPs) + overheadPs);
    }
  }

  /**
   * Tiles that run in waves, one to a unit; the last wave may leave units idle.
   *
   * @param tilePs one tile on its unit: its arithmetic, or its traffic through the unit's port
   * @param tileMemoryPs one tile's part of the time on the busiest shared resource
   */
  record Tiled(
      KernelTraffic traffic,
      double width,
      double mathUnitPs,
      Tiling tiling,
      double tilePs,
      double tileMemoryPs,
      double overheadPs)
      implements KernelPlan {
    @Override
    public double timePs(double share, int units) {
      double tiles = tilesIn(share);
      double perWave = Math.min(width, units);
      double fullWaves = Math.floor(tiles / perWave);
      return fullWaves * wavePs(perWave) + wavePs(tiles - fullWaves * perWave) + share * overheadPs;
    }

    public double waves(double share, int units) {
      return Math.ceil(tilesIn(share) / Math.min(width, units));
    }

    /** The share of the kernel that is left when {@code waves} more have run. */
    public double shareAfter(double share, double waves, int units) {
      return Math.max(0, tilesIn(share) - waves * Math.min(width, units)) / tiling.tiles();
    }

    private double tilesIn(double share) {
      return Math.rint(share * tiling.tiles());
    }

    private double wavePs(double tiles) {
      return tiles == 0 ? 0 : Math.max(tilePs, tiles * tileMemoryPs);
    }
  }
}
