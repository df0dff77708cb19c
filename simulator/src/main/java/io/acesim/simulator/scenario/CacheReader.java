package io.acesim.simulator.scenario;

import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.Dies;
import io.acesim.memory.dram.DramConfig;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Reads {@code machine.cache} and {@code machine.dies}. */
final class CacheReader {
  private enum WritePolicy {
    THROUGH,
    BACK
  }

  static final Section KEYS = new Section("machine");

  private static final Type<Long> CAPACITY_BYTES = Types.bytes(0, 1L << 40);
  private static final Key<Long> CAPACITY =
      KEYS.key("cache.capacity", CAPACITY_BYTES, "the shared cache's size, on all dies together");
  static final Key<Integer> SLICES =
      KEYS.key("cache.slices", MachineReader.COUNT, "slices that addresses are spread over");
  private static final Key<Long> SLICE_WIDTH =
      KEYS.key("cache.slice_width", MachineReader.SIZE, "what one slice reads in a cycle");
  private static final Key<Double> WRITE_RATE =
      KEYS.key(
          "cache.write_rate",
          Types.SHARE,
          "what it writes in a cycle, as a share of that",
          "1",
          "assumed");
  private static final Key<Long> LINE =
      KEYS.key(
          "cache.line",
          Types.bytes(1, 1 << 12),
          "the most that one request moves; a power of two",
          "256 B",
          "assumed: one fabric packet");
  private static final Key<Long> LATENCY =
      KEYS.key(
          "cache.latency",
          Types.LATENCY_PS,
          "the time of a lookup on the requester's own die",
          "60 ns",
          "assumed");
  private static final Key<Long> MISS_LATENCY =
      KEYS.key(
          "cache.miss_latency",
          Types.LATENCY_PS,
          "what the way to HBM's controller and back adds to a miss",
          "0 ns",
          "assumed: the controller is beside its slice");
  private static final Key<WritePolicy> WRITE =
      KEYS.key(
          "cache.write",
          Types.choice(WritePolicy.class),
          "whether written lines pass through to HBM, or stay until they are evicted",
          "through",
          "assumed");
  private static final Key<CacheConfig.Policy> COMMUNICATION =
      KEYS.key(
          "cache.communication",
          Types.choice(CacheConfig.Policy.class),
          "whether communication takes lines as kernels do, takes lines that are evicted first, or takes none",
          "allocate",
          "as loads and stores without a hint do");
  private static final Key<Long> SIDE_CAPACITY =
      KEYS.key(
          "cache.memory_side.capacity",
          CAPACITY_BYTES,
          "a second cache in front of HBM; the slices then serve only their own die",
          "0 B",
          "none");
  private static final Section SIDE =
      KEYS.only(
          new Condition(
              "where machine.cache.memory_side.capacity is above 0",
              List.of("machine.cache.memory_side.capacity"),
              scenario -> SIDE_CAPACITY.in(scenario.get("machine")) > 0));
  private static final Key<Double> SIDE_BANDWIDTH =
      SIDE.key(
          "cache.memory_side.bandwidth",
          Types.BYTES_PER_SECOND,
          "what it serves, reads and writes together",
          "17.2 TB/s",
          "assumed: MI300X's rating");
  private static final Key<Long> SIDE_LATENCY =
      SIDE.key(
          "cache.memory_side.latency",
          Types.LATENCY_PS,
          "the time of a lookup in it",
          "60 ns",
          "assumed");
  private static final Key<Integer> DIES =
      KEYS.key(
          "dies.count",
          Types.integer(1, 64),
          "dies, or partitions of one die's cache; each has an equal part of the slices",
          "1",
          "default");
  private static final Section SEVERAL =
      KEYS.only(
          new Condition(
              "where machine.dies.count is above 1",
              List.of("machine.dies.count"),
              scenario -> DIES.in(scenario.get("machine")) > 1));
  private static final Key<Double> LINK_BANDWIDTH =
      SEVERAL.key(
          "dies.bandwidth",
          Types.BYTES_PER_SECOND,
          "one die's link to the others, each way",
          "5 TB/s",
          "assumed: B200's");
  private static final Key<Long> LINK_LATENCY =
      SEVERAL.key(
          "dies.latency",
          Types.LATENCY_PS,
          "the time from one die to another, one way",
          "45 ns",
          "assumed: as measured between H100's partitions");
  private static final Key<Optional<List<Double>>> UNITS = placed("units", "compute units");
  private static final Key<Optional<List<Double>>> MEMORY = placed("memory", "HBM channels");
  private static final Key<Optional<List<Double>>> ENGINE =
      placed("engine", "fabric interface and its engines");

  private CacheReader() {}

  static CacheConfig read(Field machine, double clockHz, DramConfig dram) {
    Dies dies = dies(machine);
    int slices = SLICES.in(machine);
    if (slices < dies.count()) {
      throw SLICES
          .field(machine)
          .error("each of the %s dies (machine.dies.count) needs a slice.".formatted(dies.count()));
    }
    double readRate = SLICE_WIDTH.in(machine) * clockHz;
    var side =
        new CacheConfig.MemorySide(
            SIDE_CAPACITY.in(machine), SIDE_BANDWIDTH.in(machine), SIDE_LATENCY.in(machine));
    return new CacheConfig(
        CAPACITY.in(machine),
        new CacheConfig.Slices(
            slices, readRate, readRate * WRITE_RATE.in(machine), LATENCY.in(machine)),
        lineBytes(machine, dram),
        MISS_LATENCY.in(machine),
        WRITE.in(machine) == WritePolicy.BACK,
        COMMUNICATION.in(machine),
        dies,
        Optional.of(side).filter(each -> each.capacityBytes() > 0));
  }

  private static Key<Optional<List<Double>>> placed(String name, String what) {
    return SEVERAL.key(
        "dies." + name,
        Types.of("even, or a list with a number for each die", CacheReader::proportions),
        "in what proportion the dies hold the %s, as in [1, 0]".formatted(what),
        "even",
        "assumed");
  }

  private static Optional<List<Double>> proportions(Field field) {
    if (field.node() instanceof Node.Scalar && field.text().equalsIgnoreCase("even")) {
      return Optional.empty();
    }
    return Optional.of(field.items().stream().map(part -> part.number(0, 1e6)).toList());
  }

  private static Dies dies(Field machine) {
    int count = DIES.in(machine);
    return new Dies(
        shares(UNITS, machine, count),
        shares(MEMORY, machine, count),
        shares(ENGINE, machine, count),
        LINK_BANDWIDTH.in(machine),
        LINK_LATENCY.in(machine));
  }

  private static List<Double> shares(Key<Optional<List<Double>>> key, Field machine, int dies) {
    List<Double> parts = key.in(machine).orElse(Collections.nCopies(dies, 1.0));
    double whole = parts.stream().mapToDouble(part -> part).sum();
    if (parts.size() != dies) {
      throw key.field(machine)
          .error(
              "needs a number for each of the %s dies (machine.dies.count), and has %s."
                  .formatted(dies, parts.size()));
    } else if (whole == 0) {
      throw key.field(machine).error("at least one die must have a part above 0.");
    }
    return parts.stream().map(part -> part / whole).toList();
  }

  static int lineBytes(Field machine, DramConfig dram) {
    Field line = LINE.field(machine);
    long bytes = line.bytes(dram.burstBytes(), 1 << 12);
    if (Long.bitCount(bytes) != 1) {
      throw line.error("must be a power of two, found \"" + line.text() + "\".");
    } else if (bytes > dram.interleaveBytes()) {
      throw line.error(
          "a line must lie in one HBM channel, and the %s mapping changes channel every %s B."
              .formatted(Names.of(dram.mapping()), dram.interleaveBytes()));
    }
    return (int) bytes;
  }
}
