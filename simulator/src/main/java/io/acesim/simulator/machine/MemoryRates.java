package io.acesim.simulator.machine;

import io.acesim.aceengine.endpoint.EndpointCost;
import io.acesim.core.Bound;
import io.acesim.core.Time;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.compute.MemoryPath;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.CacheLoad;
import io.acesim.memory.Dies;
import io.acesim.noc.chip.LinkLoad;
import java.util.Arrays;
import java.util.List;

/** A chip's on-chip network, cache and HBM, each as one rate. */
public final class MemoryRates implements MemoryPath {
  /** How long some traffic keeps each cache and link occupied. */
  @SuppressWarnings("ArrayRecordComponent")
  public record OnChip(double slicesPs, double memorySidePs, double[] nocPs, double[] dieLinksPs) {}

  private final Chip chip;
  private final List<LinkLoad> nocLinks;
  private final double nocPsPerByte;
  private final double latencyPs;
  private final double hitLatencyPs;
  private final double storeLatencyPs;
  private final int[] dies;

  public MemoryRates(Chip chip) {
    this.chip = chip;
    nocLinks = chip.layout().busiestLinks();
    nocPsPerByte =
        Time.PS_PER_SECOND / (chip.layout().config().linkBytesPerSecond() * chip.nocEfficiency());
    latencyPs = chip.memoryLatencyPs();
    CacheConfig cache = chip.cache();
    hitLatencyPs = 2 * chip.networkLatencyPs() + cache.slices().latencyPs();
    storeLatencyPs =
        cache.writeBack() && cache.sharedBytes() > 0
            ? chip.homeLatencyPs(cache.dies().units())
            : latencyPs;
    dies = cache.dies().count() > 1 ? cache.dies().distinct() : new int[0];
  }

  @Override
  public Caches caches() {
    CacheConfig cache = chip.cache();
    return new Caches(cache.dies().count(), cache.dieBytes(), cache.sharedBytes());
  }

  @Override
  public double latencyPs() {
    return latencyPs;
  }

  @Override
  public double hitLatencyPs() {
    return hitLatencyPs;
  }

  @Override
  public double storeLatencyPs() {
    return storeLatencyPs;
  }

  @Override
  public double busyPs(KernelTraffic traffic) {
    return Math.max(onChipPs(traffic), hbmPs(traffic));
  }

  /** The time that traffic keeps the busiest cache or link occupied. */
  public double onChipPs(KernelTraffic traffic) {
    OnChip load = onChip(traffic);
    return Math.max(
        Math.max(load.slicesPs(), load.memorySidePs()),
        Math.max(most(load.nocPs()), most(load.dieLinksPs())));
  }

  /** The resource that {@link #busyPs} is the time of. */
  public Bound busiest(KernelTraffic traffic) {
    OnChip load = onChip(traffic);
    double busyPs = busyPs(traffic);
    if (hbmPs(traffic) == busyPs) {
      return Bound.HBM;
    } else if (most(load.nocPs()) == busyPs) {
      return Bound.NOC;
    }
    return most(load.dieLinksPs()) == busyPs ? Bound.DIE_LINKS : Bound.CACHE;
  }

  public double hbmPs(KernelTraffic traffic) {
    return chip.hbm().busyPs(traffic.hbmReadBytes(), traffic.writeBytes(), traffic.randomShare());
  }

  public OnChip onChip(KernelTraffic traffic) {
    return onChip(
        new EndpointCost.MemoryTraffic(traffic.cacheReadBytes(), traffic.writeBytes(), 0, 0, 0),
        traffic.homeReadBytes());
  }

  /** Communication reads nothing twice, so all its reads go to their homes. */
  public OnChip onChip(EndpointCost.MemoryTraffic traffic) {
    return onChip(traffic, traffic.unitReads());
  }

  /** How many ways of the dies' links can be the busiest. */
  public int dieLinks() {
    return 2 * dies.length;
  }

  /** How many of the network's links can be the busiest. */
  public int nocLinks() {
    return nocLinks.size();
  }

  private OnChip onChip(EndpointCost.MemoryTraffic traffic, double unitHomeReads) {
    Dies placed = chip.cache().dies();
    CacheLoad load =
        new CacheLoad(chip.cache())
            .add(placed.units(), traffic.unitReads(), unitHomeReads, traffic.unitWrites())
            .add(
                placed.engine(),
                traffic.interfaceReads(),
                traffic.interfaceReads(),
                traffic.interfaceWrites());
    double[] nocPs = new double[nocLinks()];
    Arrays.setAll(nocPs, link -> nocPs(link, traffic));
    double[] linksPs = new double[dieLinks()];
    Arrays.setAll(
        linksPs,
        way -> way % 2 == 0 ? load.linkInPs(dies[way / 2]) : load.linkOutPs(dies[way / 2]));
    return new OnChip(load.slicesPs(), load.memorySidePs(), nocPs, linksPs);
  }

  private static double most(double[] values) {
    double most = 0;
    for (double value : values) {
      most = Math.max(most, value);
    }
    return most;
  }

  private double nocPs(int index, EndpointCost.MemoryTraffic traffic) {
    LinkLoad link = nocLinks.get(index);
    // A line's data goes on one network, and one flit of request or acknowledgement on the other.
    double header =
        Math.min(1, (double) chip.layout().config().flitBytes() / chip.cache().lineBytes());
    double bytes =
        link.unitRead() * (traffic.unitReads() + header * traffic.unitWrites())
            + link.unitWrite() * (traffic.unitWrites() + header * traffic.unitReads())
            + link.interfaceRead() * (traffic.interfaceReads() + header * traffic.interfaceWrites())
            + link.interfaceWrite()
                * (traffic.interfaceWrites() + header * traffic.interfaceReads());
    return bytes * nocPsPerByte;
  }
}
