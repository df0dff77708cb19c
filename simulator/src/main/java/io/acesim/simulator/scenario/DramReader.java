package io.acesim.simulator.scenario;

import io.acesim.core.input.Field;
import io.acesim.memory.dram.AddressMapping;
import io.acesim.memory.dram.DramConfig;
import io.acesim.memory.dram.DramPresets;
import io.acesim.memory.dram.PagePolicy;
import io.acesim.memory.dram.RefreshMode;
import java.util.LinkedHashMap;

/** Reads the keys under {@code machine.hbm} that describe its stacks. */
final class DramReader {

  private DramReader() {}

  /** The stacks at their device's own clock. */
  static DramConfig read(Field keys) {
    String device = keys.get("device").choice(DramPresets.names());
    double peak = keys.get("bandwidth").bytesPerSecond();
    var timings = new LinkedHashMap<String, Integer>();
    keys.get("timings")
        .entries()
        .forEach((name, cycles) -> timings.put(name, cycles.integer(0, 1 << 20)));
    DramConfig one =
        DramConfig.of(device, 1)
            .withMapping(keys.get("mapping").choice(AddressMapping.class))
            .withPage(keys.get("page").choice(PagePolicy.class))
            .withRefresh(keys.get("refresh").choice(RefreshMode.class));
    DramConfig timed = keys.get("timings").blame(() -> one.withTimings(timings));
    Field stacks = keys.get("stacks");
    double needed = Math.ceil(peak / timed.peakBytesPerSecond() - 1e-9);
    return timed.withStacks(
        stacks.text().equalsIgnoreCase("auto")
            ? (int) Math.max(1, Math.min(DramConfig.MOST_STACKS, needed))
            : stacks.integer(1, DramConfig.MOST_STACKS));
  }

  /** The stacks with their clock scaled so that together they have the bandwidth given. */
  static DramConfig scaled(DramConfig stacks, Field bandwidth) {
    double peak = bandwidth.bytesPerSecond();
    return bandwidth.blame(() -> stacks.withPeak(peak));
  }
}
