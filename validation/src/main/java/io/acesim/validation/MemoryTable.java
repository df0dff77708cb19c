package io.acesim.validation;

import io.acesim.core.Names;
import io.acesim.memory.Occupancy;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.WorkingSets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The latency and bandwidth of real chips' caches and HBM, by the size of the working set. */
record MemoryTable(Testbed testbed) implements TableKind {
  private static final String BANDWIDTH = "gbps";
  private static final String LATENCY = "latency_ns";

  private enum Test {
    /** One thread chases pointers. */
    LATENCY,
    READ,
    WRITE,
    /** Every unit reads everything. */
    READ_SHARED,
    /** Reads by a unit's copy engine, into four stages of 16 KiB. */
    READ_TMA
  }

  @Override
  public String name() {
    return "measured-memory";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of("machine", "test", "bytes", "units");
  }

  @Override
  public List<Metric> figures() {
    return List.of(
        new Metric("bandwidth", BANDWIDTH, row -> true, 0.12),
        new Metric("latency", LATENCY, row -> true, 0.10));
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    String name = row.get("test").text();
    Optional<Test> test = Names.find(Test.class, name);
    long bytes = row.get("bytes").whole(1, 1L << 50);
    Optional<Integer> units = row.find("units").map(cell -> cell.integer(1, 1 << 20));
    if (test.isEmpty()) {
      return Testbed.skip(
          "the test \"%s\" is not modelled. %s"
              .formatted(name, Names.suggest(name, Names.all(Test.class))));
    }
    var keys = new LinkedHashMap<String, Object>();
    row.find("hbm_gbs")
        .ifPresent(cell -> keys.put("machine.hbm.bandwidth", cell.number(1, 1e6) + " GB/s"));
    row.find("cache_mib")
        .ifPresent(
            cell ->
                keys.put("machine.cache.capacity", Math.round(cell.number(0, 1e6) * (1 << 20))));
    if (test.get() != Test.LATENCY && test.get() != Test.WRITE) {
      // TMA has three stages on their way while one is used; else 2,048 threads load 16 B each.
      keys.put(
          "machine.compute.bytes_in_flight", test.get() == Test.READ_TMA ? "48 KiB" : "32 KiB");
    }
    return testbed.simulate(
        row,
        keys,
        scenario -> {
          Chip chip = ScenarioAccess.resolve(scenario).machine().chipOf(0);
          return predict(test.get(), chip, (double) bytes, units.orElse(chip.compute().units()));
        });
  }

  private static Prediction predict(Test test, Chip chip, double bytes, int units) {
    var sets = new WorkingSets(chip);
    return switch (test) {
      case LATENCY -> new Prediction.Values(Map.of(LATENCY, sets.latencyPs(bytes) / 1000));
      case WRITE -> bandwidth(sets.writeBytesPerSecond(bytes, units));
      case READ_SHARED -> bandwidth(sets.readBytesPerSecond(bytes, units, Occupancy.Readers.ALL));
      case READ, READ_TMA ->
          bandwidth(sets.readBytesPerSecond(bytes, units, Occupancy.Readers.SEPARATE));
    };
  }

  private static Prediction bandwidth(double bytesPerSecond) {
    return new Prediction.Values(Map.of(BANDWIDTH, bytesPerSecond / 1e9));
  }
}
