package io.acesim.simulator.machine;

import io.acesim.aceengine.endpoint.EndpointCost;
import io.acesim.core.Time;
import io.acesim.core.compute.KernelTraffic;
import io.acesim.core.compute.MemoryPath;
import io.acesim.noc.chip.LinkLoad;
import java.util.List;

/** A chip's on-chip network, cache and HBM, each as one rate. */
public final class MemoryRates implements MemoryPath {
  private final Chip chip;
  private final List<LinkLoad> nocLinks;
  private final double nocPsPerByte;
  private final double latencyPs;

  public MemoryRates(Chip chip) {
    this.chip = chip;
    nocLinks = chip.layout().busiestLinks();
    nocPsPerByte =
        Time.PS_PER_SECOND / (chip.layout().config().linkBytesPerSecond() * chip.nocEfficiency());
    latencyPs = chip.memoryLatencyPs();
  }

  @Override
  public long cacheBytes() {
    return chip.cache().capacityBytes();
  }

  @Override
  public double latencyPs() {
    return latencyPs;
  }

  @Override
  public double busyPs(KernelTraffic traffic) {
    var path = new EndpointCost.MemoryTraffic(traffic.cacheReadBytes(), traffic.writeBytes(), 0, 0);
    double busiestPs = Math.max(cachePs(path), hbmPs(traffic));
    for (int link = 0; link < nocLinks(); link++) {
      busiestPs = Math.max(busiestPs, nocPs(link, path));
    }
    return busiestPs;
  }

  public double hbmPs(KernelTraffic traffic) {
    return chip.hbm().busyPs(traffic.hbmReadBytes(), traffic.writeBytes(), traffic.randomShare());
  }

  public double cachePs(EndpointCost.MemoryTraffic traffic) {
    return chip.cache().busyPs(traffic.reads() + traffic.writes());
  }

  /** How many of the network's links can be the busiest. */
  public int nocLinks() {
    return nocLinks.size();
  }

  public double nocPs(int index, EndpointCost.MemoryTraffic traffic) {
    LinkLoad link = nocLinks.get(index);
    double bytes =
        link.unitRead() * traffic.unitReads()
            + link.unitWrite() * traffic.unitWrites()
            + link.interfaceRead() * traffic.interfaceReads()
            + link.interfaceWrite() * traffic.interfaceWrites();
    return bytes * nocPsPerByte;
  }
}
