package io.acesim.simulator.scenario;

import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.memory.dram.AddressMapping;
import io.acesim.memory.dram.DramConfig;
import io.acesim.memory.dram.DramPresets;
import io.acesim.memory.dram.PagePolicy;
import io.acesim.memory.dram.RefreshMode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Reads the keys under {@code machine.hbm} that describe its stacks. */
final class DramReader {

  static final Section KEYS = new Section("machine.hbm");

  private static final Key<String> DEVICE =
      KEYS.key(
          "device",
          Types.choice(DramPresets.names()),
          "cycle: the kind of stack; its clock is scaled to the bandwidth");
  private static final Key<Optional<Integer>> STACKS =
      KEYS.key(
          "stacks",
          Types.integer(1, DramConfig.MOST_STACKS).or("auto"),
          "cycle: how many, or auto for the fewest that reach the bandwidth at the device's own clock");
  private static final Key<Map<String, Field>> TIMINGS =
      KEYS.key(
          "timings",
          Types.of("a mapping", Field::entries),
          "cycle: changed timings by name, such as tRP, in cycles of the device's own clock",
          "{}",
          "the device's own");
  private static final Key<AddressMapping> MAPPING =
      KEYS.key(
          "mapping",
          Types.choice(AddressMapping.class),
          "cycle: how addresses choose channel and bank; hashed, or a reference simulator's",
          "hashed",
          "assumed: GPUs hash addresses, by functions that are not published");
  private static final Key<PagePolicy> PAGE =
      KEYS.key(
          "page",
          Types.choice(PagePolicy.class),
          "cycle: whether a row stays open after an access",
          "open",
          "DRAMsim3's default");
  private static final Key<RefreshMode> REFRESH =
      KEYS.key(
          "refresh",
          Types.choice(RefreshMode.class),
          "cycle: how banks are refreshed",
          "all-bank",
          "DRAMsim3's default");

  private static final Key<Double> USABLE =
      KEYS.key(
          "usable",
          Types.SHARE,
          "cycle: the share of the stacks' data rate that the chip can drive, for losses that are not modelled",
          "1",
          "no loss");

  private DramReader() {}

  /** The stacks at their device's own clock. */
  static DramConfig read(Field keys) {
    var timings = new LinkedHashMap<String, Integer>();
    TIMINGS.in(keys).forEach((name, cycles) -> timings.put(name, cycles.integer(0, 1 << 20)));
    DramConfig one =
        DramConfig.of(DEVICE.in(keys), 1)
            .withMapping(MAPPING.in(keys))
            .withPage(PAGE.in(keys))
            .withRefresh(REFRESH.in(keys));
    DramConfig timed = TIMINGS.field(keys).blame(() -> one.withTimings(timings));
    double peak = keys.get("bandwidth").bytesPerSecond();
    double needed = Math.ceil(peak / timed.peakBytesPerSecond() - 1e-9);
    return timed.withStacks(
        STACKS.in(keys).orElse((int) Math.max(1, Math.min(DramConfig.MOST_STACKS, needed))));
  }

  /** The stacks with their clock scaled so that together they have the bandwidth given. */
  static DramConfig scaled(DramConfig stacks, Field keys) {
    Field bandwidth = keys.get("bandwidth");
    double peak = bandwidth.bytesPerSecond() * USABLE.in(keys);
    return bandwidth.blame(() -> stacks.withPeak(peak));
  }
}
