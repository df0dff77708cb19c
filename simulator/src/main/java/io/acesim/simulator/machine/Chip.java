package io.acesim.simulator.machine;

import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.aceengine.endpoint.Host;
import io.acesim.core.Time;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.HbmConfig;
import io.acesim.memory.Occupancy;
import io.acesim.memory.dram.DramConfig;
import io.acesim.noc.chip.ChipLayout;
import java.util.List;
import java.util.function.Supplier;

/**
 * One accelerator.
 *
 * @param nocEfficiency the share of a link's rate that saturating traffic attains
 * @param busBytesPerSecond between the chip and its fabric interface, each way
 * @param dmaBytesInFlight the memory requests that one DMA or copy engine keeps outstanding
 * @param slowdown stretches kernels known by duration; the clocks and rates above include it
 */
public record Chip(
    ComputeConfig compute,
    CacheConfig cache,
    ChipLayout layout,
    double nocEfficiency,
    HbmConfig hbm,
    Stacks stacks,
    Endpoints.OnChip endpoints,
    double busBytesPerSecond,
    long dmaBytesInFlight,
    double slowdown,
    PowerConfig power) {
  /** Fitted: bundled machines attain 0.67 to 0.89, and this picks good tiles on all of them. */
  private static final double NOMINAL_NOC_EFFICIENCY = 0.75;

  // What acesim derive measures on ace-2021.
  private static final long NOMINAL_HBM_LATENCY_PS = 50_000;
  private static final HbmConfig.Efficiency NOMINAL_HBM_EFFICIENCY =
      new HbmConfig.Efficiency(0.922, 0.878, 0.265);

  /**
   * HBM's stacks.
   *
   * @param shape at the device's own clock, which is all that flow needs
   * @param clocked made only when asked for, since flow accepts bandwidths that no DRAM clock gives
   */
  public record Stacks(DramConfig shape, Supplier<DramConfig> clocked) {}

  /** The one that runs collectives which name no other. */
  public Endpoint endpoint() {
    return endpoints.own();
  }

  /** A unit's unloaded read that misses: over the network, through cache and HBM, and back. */
  public double memoryLatencyPs() {
    return missLatencyPs(cache.dies().units());
  }

  /** An unloaded request that its line's home answers, from the dies in these shares. */
  public double homeLatencyPs(List<Double> from) {
    return 2 * networkLatencyPs() + cache.homePs(from);
  }

  private double missLatencyPs(List<Double> from) {
    return homeLatencyPs(from) + cache.missPs() + hbm.latencyPs();
  }

  /** One flit's mean time between a unit and a slice, on the idle network. */
  public double networkLatencyPs() {
    return layout.meanLatencyCycles() * Time.PS_PER_SECOND / layout.config().clockHz();
  }

  /** The same chip with its units at another clock. The cache, network and endpoint keep theirs. */
  public Chip at(double hz) {
    return at(hz, power);
  }

  /** The same under other limits. */
  public Chip at(double hz, PowerConfig limits) {
    return hz == compute.clockHz() && limits.equals(power)
        ? this
        : new Chip(
            compute.at(hz, limits.matrixHz(compute)),
            cache,
            layout,
            nocEfficiency,
            hbm,
            stacks,
            endpoints,
            busBytesPerSecond,
            dmaBytesInFlight,
            slowdown,
            limits);
  }

  /** As it was before a governor set its clock. */
  public Chip ungoverned() {
    return at(power.mostHz(), power.under(PowerConfig.MatrixLoad.FULL));
  }

  /** The share of their top clock that its units run at. */
  public double clockShare() {
    return compute.clockHz() / power.topHz();
  }

  /** The same chip with no endpoint, and so with nothing reserved. */
  public Chip withoutCommunication() {
    return with(Endpoints.OnChip.NONE);
  }

  Chip with(Endpoints.OnChip others) {
    return new Chip(
        compute,
        cache,
        layout,
        nocEfficiency,
        hbm,
        stacks,
        others,
        busBytesPerSecond,
        dmaBytesInFlight,
        slowdown,
        power);
  }

  /**
   * The same hardware, with nominal figures in place of those that only flow reads. Tiles,
   * schedules and an engine's partitions are chosen for it, so both fidelities choose alike.
   */
  public Chip nominal() {
    return new Chip(
        compute,
        cache,
        layout,
        NOMINAL_NOC_EFFICIENCY,
        new HbmConfig(
            hbm.peakBytesPerSecond(),
            NOMINAL_HBM_LATENCY_PS,
            NOMINAL_HBM_EFFICIENCY,
            hbm.arbitration(),
            hbm.capacityBytes()),
        stacks,
        endpoints,
        busBytesPerSecond,
        dmaBytesInFlight,
        slowdown,
        power);
  }

  public DramConfig dram() {
    return stacks.clocked().get();
  }

  public Host host() {
    List<Double> engine = cache.dies().engine();
    double missPs = missLatencyPs(engine);
    return new Host(
        compute,
        missPs,
        nominal().missLatencyPs(engine),
        new Host.Staging(
            cache.keepsStagedData() ? homeLatencyPs(engine) : missPs,
            new Occupancy(cache).stagedHitShare((double) dmaBytesInFlight)),
        busBytesPerSecond,
        dmaBytesInFlight);
  }
}
