package io.acesim.memory.dram;

import io.acesim.core.InputException;
import io.acesim.core.Traffic;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A chip's HBM: its stacks and their controllers.
 *
 * @param priority whose requests the controllers serve first; empty when they are shared by age
 */
public record DramConfig(
    DramDevice device,
    int stacks,
    AddressMapping mapping,
    Scheduling scheduling,
    PagePolicy page,
    RefreshMode refresh,
    Optional<Traffic> priority) {
  public static final int MOST_STACKS = 64;

  public DramConfig {
    Limits.require("HBM stacks", stacks, 1, MOST_STACKS);
    if (refresh != RefreshMode.OFF
        && device.cycles(Timing.REFI) < leastRefreshInterval(device, refresh)) {
      throw new InputException(
          "tREFI is "
              + device.cycles(Timing.REFI)
              + " cycles, which leaves no time between refreshes. These timings need at least "
              + leastRefreshInterval(device, refresh)
              + ".");
    }
  }

  /** Stacks of one of the {@link DramPresets}, controlled as on a chip. */
  public static DramConfig of(String preset, int stacks) {
    DramDevice device = DramPresets.named(preset);
    return new DramConfig(
        device,
        stacks,
        AddressMapping.HASHED,
        Scheduling.forChip(device.organisation().pseudoChannels()),
        PagePolicy.OPEN,
        RefreshMode.ALL_BANK,
        Optional.empty());
  }

  public int channels() {
    return stacks * device.organisation().channels();
  }

  public int burstBytes() {
    return device.organisation().burstBytes();
  }

  /** An aligned block of this size lies in one channel. */
  public int interleaveBytes() {
    return switch (mapping) {
      case HASHED -> 512;
      case RORABGBACHCO -> device.organisation().rowBytes();
      case RORABACOBGCH, ROBARACOCH, MOP4CLXOR -> burstBytes();
    };
  }

  public long capacityBytes() {
    return stacks * device.organisation().capacityBytes();
  }

  public double peakBytesPerSecond() {
    return stacks * device.peakBytesPerSecond();
  }

  /** Changes the clock to reach this peak; see {@link DramDevice#atClock}. */
  public DramConfig withPeak(double bytesPerSecond) {
    return withDevice(device.atClock(device.clockPs() * peakBytesPerSecond() / bytesPerSecond));
  }

  /** Replaces timings by name, in cycles of the present clock. */
  public DramConfig withTimings(Map<String, Integer> cyclesByName) {
    return withDevice(device.withTimings(cyclesByName));
  }

  public DramConfig withStacks(int count) {
    return new DramConfig(device, count, mapping, scheduling, page, refresh, priority);
  }

  public DramConfig withMapping(AddressMapping changed) {
    return new DramConfig(device, stacks, changed, scheduling, page, refresh, priority);
  }

  public DramConfig withScheduling(Scheduling changed) {
    return new DramConfig(device, stacks, mapping, changed, page, refresh, priority);
  }

  public DramConfig withPage(PagePolicy changed) {
    return new DramConfig(device, stacks, mapping, scheduling, changed, refresh, priority);
  }

  public DramConfig withRefresh(RefreshMode changed) {
    return new DramConfig(device, stacks, mapping, scheduling, page, changed, priority);
  }

  public DramConfig withPriority(Traffic first) {
    return new DramConfig(device, stacks, mapping, scheduling, page, refresh, Optional.of(first));
  }

  private DramConfig withDevice(DramDevice changed) {
    return new DramConfig(changed, stacks, mapping, scheduling, page, refresh, priority);
  }

  /** Enough for a refresh and then one access, even if every other gap must be waited out. */
  private static long leastRefreshInterval(DramDevice device, RefreshMode refresh) {
    Set<Timing> refreshTimings = Set.of(Timing.REFI, Timing.RFC, Timing.RFCPB);
    long access =
        Arrays.stream(Timing.values())
            .filter(timing -> !refreshTimings.contains(timing))
            .mapToLong(device::cycles)
            .sum();
    long banks = device.organisation().banksPerChannel();
    if (refresh == RefreshMode.ALL_BANK) {
      return device.cycles(Timing.RFC) + access + banks * device.cycles(Timing.PPD);
    }
    long betweenBanks =
        device.cycles(Timing.RREFD) + device.cycles(Timing.RRDS) + 2L * device.cycles(Timing.ACT);
    return Math.max(device.cycles(Timing.RFCPB) + access, banks * betweenBanks);
  }
}
