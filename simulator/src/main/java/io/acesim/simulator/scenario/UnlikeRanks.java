package io.acesim.simulator.scenario;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.RankList;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads {@code machine.unlike} and {@code machine.slowdown}: the keys of each class of chip. */
final class UnlikeRanks {
  /** What a class of ranks may have of its own. The rest describes the machine as a whole. */
  private static final List<String> MACHINE_WIDE =
      List.of("ranks", "ranks_per_node", "fabric", "unlike", "groups", "group_links", "derive");

  private static final int CLASS_LIMIT = 1024;

  static final Section KEYS = new Section("machine");
  static final Key<Double> SLOWDOWN =
      KEYS.key(
          "slowdown",
          Types.number(0.01, 1000),
          "how many times slower than stated the chip runs: its clocks, its HBM and kernels known by duration",
          "1",
          "default");
  private static final Key<List<Field>> UNLIKE =
      KEYS.key(
          "unlike",
          Types.of("a list", Field::items),
          "ranks with a chip of their own: each entry has ranks, and a preset or keys that differ");

  /** The keys of one class's chip, slowed as they ask. */
  record ChipKeys(Field keys, BitSet ranks) {}

  private UnlikeRanks() {}

  /** Refuses unknown keys, and writes out each entry's preset so that none is left to look up. */
  static Node.Mapping resolved(Field machine, Keys known, UnaryOperator<Node.Mapping> onPreset) {
    return resolved(machine, "unlike", List.of("ranks"), known, onPreset);
  }

  /** The same for any list of chips, whose entries may also have {@code ownKeys}. */
  static Node.Mapping resolved(
      Field machine,
      String list,
      List<String> ownKeys,
      Keys known,
      UnaryOperator<Node.Mapping> onPreset) {
    Optional<Field> unlike = machine.find(list);
    if (unlike.isEmpty()) {
      return machine.mapping();
    }
    var entries = new ArrayList<Node>();
    for (Field entry : unlike.get().items()) {
      var own = new LinkedHashMap<>(entry.mapping().entries());
      own.keySet().retainAll(ownKeys);
      var others = new LinkedHashMap<>(entry.mapping().entries());
      others.keySet().removeAll(ownKeys);
      var keys = new Field(entry.path(), new Node.Mapping(others, entry.node().origin()));
      entry.allowOnly(Stream.concat(ownKeys.stream(), known.under("machine").stream()).toList());
      known.check(keys, "machine");
      for (String key : MACHINE_WIDE) {
        if (keys.find(key).isPresent()) {
          throw keys.get(key).error("belongs to the whole machine, not to some of its ranks.");
        }
      }
      Node.Mapping chip = keys.find("preset").isEmpty() ? keys.mapping() : chipOf(keys, onPreset);
      entries.add(Trees.merged(chip, new Node.Mapping(own, entry.node().origin())));
    }
    return machine.mapping().with(list, new Node.Sequence(entries, unlike.get().node().origin()));
  }

  /** The classes that have a rank. Ranks that no entry lists come first. */
  static List<ChipKeys> classes(Field machine, int ranks) {
    if (machine.find("groups").isPresent()) {
      return DeviceGroups.classes(machine);
    }
    var rest = new BitSet();
    rest.set(0, ranks);
    var classes = new ArrayList<ChipKeys>();
    for (Field entry : UNLIKE.find(machine).orElse(List.of())) {
      if (classes.size() == CLASS_LIMIT) {
        throw entry.error("is over the limit of " + CLASS_LIMIT + " entries.");
      }
      var members = new BitSet();
      for (int rank : RankList.read(entry.get("ranks"), ranks)) {
        if (!rest.get(rank)) {
          throw entry.get("ranks").error("rank " + rank + " is in an earlier entry too.");
        }
        members.set(rank);
      }
      rest.andNot(members);
      var keys = new Field(entry.path(), Presets.chipKeys(machine, entry));
      classes.add(new ChipKeys(slowed(keys), members));
    }
    if (!rest.isEmpty()) {
      classes.add(0, new ChipKeys(slowed(machine), rest));
    }
    return classes;
  }

  /** A preset's chip. It follows the machine's endpoint kind and arbitration unless told not to. */
  private static Node.Mapping chipOf(Field entry, UnaryOperator<Node.Mapping> onPreset) {
    Node.Mapping chip = onPreset.apply(entry.mapping());
    for (String key : MACHINE_WIDE) {
      chip = chip.without(key);
    }
    for (List<String> path : List.of(List.of("endpoint", "kind"), List.of("hbm", "arbitration"))) {
      if (Trees.find(entry.node(), path).isEmpty()) {
        Node.Mapping part = new Field("", chip).get(path.get(0)).mapping();
        chip = chip.with(path.get(0), part.without(path.get(1)));
      }
    }
    return chip;
  }

  static Field slowed(Field machine) {
    double slowdown = SLOWDOWN.in(machine);
    if (slowdown == 1) {
      return machine;
    }
    Field keys = machine;
    for (String key : List.of("compute.clock", "noc.clock")) {
      keys = changed(keys, key, clock -> clock.hertz() / slowdown, "Hz");
    }
    for (String key :
        List.of(
            "compute.launch",
            "cache.latency",
            "cache.miss_latency",
            "cache.memory_side.latency",
            "dies.latency",
            "hbm.latency")) {
      keys = changed(keys, key, time -> time.picoseconds() * slowdown, "ps");
    }
    for (String key : List.of("cache.memory_side.bandwidth", "dies.bandwidth", "hbm.bandwidth")) {
      keys = changed(keys, key, rate -> rate.bytesPerSecond() / slowdown, "B/s");
    }
    return keys;
  }

  private static Field changed(
      Field machine, String key, ToDoubleFunction<Field> value, String unit) {
    Field old = machine.findDotted(key).orElseThrow();
    var scalar =
        new Node.Scalar(
            Math.round(value.applyAsDouble(old)) + " " + unit, false, old.node().origin());
    return new Field(
        machine.path(), Trees.with(machine.mapping(), Trees.path(key, scalar.origin()), scalar));
  }
}
