package io.acesim.simulator.machine;

import io.acesim.core.Time;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.memory.Occupancy;

/** What memory tests see of a chip, when they go round and round a working set of some bytes. */
public final class WorkingSets {
  private final Chip chip;
  private final ComputeConfig compute;
  private final Occupancy occupancy;
  private final MemoryRates rates;

  public WorkingSets(Chip chip) {
    this.chip = chip;
    compute = chip.compute();
    occupancy = new Occupancy(chip.cache());
    rates = new MemoryRates(chip);
  }

  /** The mean time of a read, when one thread makes one at a time. */
  public double latencyPs(double bytes) {
    return latencyPs(occupancy.rereading(bytes, Occupancy.Readers.ONE_DIE));
  }

  public double readBytesPerSecond(double bytes, int units, Occupancy.Readers readers) {
    Occupancy.Misses misses = occupancy.rereading(bytes, readers);
    double unitPs = Math.max(compute.portPsPerByte(), latencyPs(misses) / compute.bytesInFlight());
    double sharedPs = rates.busyPs(new KernelTraffic(1, misses.die(), misses.all(), 0, 0));
    return Time.PS_PER_SECOND / Math.max(unitPs / units, sharedPs);
  }

  public double writeBytesPerSecond(double bytes, int units) {
    double unitPs =
        Math.max(compute.storePsPerByte(), rates.storeLatencyPs() / compute.bytesInFlight());
    var write = new KernelTraffic(0, 0, 1, 0);
    double sharedPs =
        Math.max(rates.onChipPs(write), occupancy.rewrittenShare(bytes) * rates.hbmPs(write));
    return Time.PS_PER_SECOND / Math.max(unitPs / units, sharedPs);
  }

  private double latencyPs(Occupancy.Misses misses) {
    double nearPs = rates.hitLatencyPs();
    double homePs = chip.homeLatencyPs(chip.cache().dies().units());
    return nearPs
        + misses.die() * (homePs - nearPs)
        + misses.all() * (chip.memoryLatencyPs() - homePs);
  }
}
