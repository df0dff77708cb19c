package io.acesim.simulator.scenario;

import io.acesim.core.Division;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.memory.cycle.HbmFigures;
import io.acesim.memory.dram.DramConfig;
import io.acesim.noc.chip.ChipLayout;
import io.acesim.noc.chip.SaturationProbe;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;

/**
 * Keeps the keys that sum up HBM and the network for flow true to the keys that only cycle reads.
 * Each value is known with the chip that it was given for. Where that has changed, the value moves
 * as its measurement at cycle does, so one that came from real hardware keeps its offset.
 */
public final class DerivedKeys {
  /** Under {@code machine}. */
  public static final List<String> NAMES =
      List.of(
          "hbm.efficiency.stream",
          "hbm.efficiency.mixed",
          "hbm.efficiency.random",
          "hbm.latency",
          "noc.efficiency");

  private static final String LATENCY = "hbm.latency";
  private static final String NOC = "noc.efficiency";
  private static final List<String> HBM_CAUSES =
      List.of(
          "hbm.device",
          "hbm.stacks",
          "hbm.timings",
          "hbm.mapping",
          "hbm.page",
          "hbm.refresh",
          "hbm.usable",
          "cache.line");
  private static final List<String> NOC_CAUSES =
      List.of(
          "noc.topology",
          "noc.virtual_channels",
          "noc.buffer_flits",
          "noc.router_cycles",
          "noc.link_cycles",
          "noc.flit",
          "cache.line");

  /** By all that they depend on, so that a sweep makes each once. */
  private static final class Measurements {
    private static final int LIMIT = 4096;
    private final Map<List<Object>, Double> known = new ConcurrentHashMap<>();

    double of(List<Object> content, DoubleSupplier measure) {
      if (known.size() > LIMIT) {
        known.clear();
      }
      return known.computeIfAbsent(content, unseen -> measure.getAsDouble());
    }
  }

  private final IdentityHashMap<Node, Node.Mapping> givenFor = new IdentityHashMap<>();
  private final Context context;

  DerivedKeys(Context context) {
    this.context = context;
  }

  /**
   * Notes that the values which {@code machine} is the first to have, or all, were given for it.
   */
  Node.Mapping given(Node.Mapping machine, boolean all) {
    Node.Mapping noted = machine;
    for (String name : NAMES) {
      if (at(machine, name).orElse(null) instanceof Node.Scalar value
          && (all || !givenFor.containsKey(value))) {
        // Presets share the defaults' nodes, so each gets a copy.
        var copy = new Node.Scalar(value.text(), value.quoted(), value.origin());
        givenFor.put(copy, machine);
        noted = Trees.with(noted, path(name), copy);
      }
    }
    return noted;
  }

  /** Notes that the values in a file were given for {@code laid}, before settings changed that. */
  void givenInFile(Node.Mapping file, Node.Mapping laid) {
    NAMES.forEach(name -> at(file, name).ifPresent(value -> givenFor.put(value, laid)));
  }

  /** The machine, with the values moved that any of its chips has outdated. */
  Node.Mapping updated(Field machine) {
    Node.Mapping updated = updated(machine.mapping(), machine.mapping());
    for (String list : List.of("unlike", "groups")) {
      Optional<Field> entries = machine.find(list);
      if (entries.isPresent()) {
        var items = new ArrayList<Node>();
        for (Field entry : entries.get().items()) {
          items.add(updated(Presets.chipKeys(machine, entry), entry.mapping()));
        }
        updated = updated.with(list, new Node.Sequence(items, entries.get().node().origin()));
      }
    }
    return updated;
  }

  /** The machine with every value measured afresh. It takes a second or two. */
  Node.Mapping measured(Node.Mapping machine) {
    Node.Mapping measured = machine;
    for (String name : NAMES) {
      measured = with(measured, name, measure(name, machine));
    }
    return measured;
  }

  private Node.Mapping updated(Node.Mapping chip, Node.Mapping own) {
    Node.Mapping updated = own;
    for (String name : NAMES) {
      Node.Mapping earlier = at(chip, name).map(givenFor::get).orElse(chip);
      if ((name.equals(NOC) ? NOC_CAUSES : HBM_CAUSES)
          .stream().anyMatch(cause -> !plain(chip, cause).equals(plain(earlier, cause)))) {
        Field field = new Field("machine", chip).findDotted(name).orElseThrow();
        double value = name.equals(LATENCY) ? (double) field.latencyPs() : field.number(0.001, 1);
        updated = with(updated, name, value * measure(name, chip) / measure(name, earlier));
      }
    }
    return updated;
  }

  private double measure(String name, Node.Mapping chip) {
    var machine = new Field("machine", chip);
    Measurements kept = context.cache(Measurements.class, Measurements::new);
    DramConfig shape = DramReader.read(machine.get("hbm"));
    int lineBytes = CacheReader.lineBytes(machine, shape);
    if (name.equals(NOC)) {
      ChipLayout layout = MachineReader.layout(machine);
      int flitBytes = layout.config().flitBytes();
      int flits = (int) Division.ceil(lineBytes, flitBytes);
      long bytesInFlight = ComputeReader.BYTES_IN_FLIGHT.in(machine.get("compute"));
      int inFlight = (int) Math.min(1 << 10, Division.ceil(bytesInFlight, lineBytes));
      // A line that does not fill its last flit wastes the rest of it.
      return (double) lineBytes
          / flits
          / flitBytes
          * kept.of(
              List.of(
                  layout.config(),
                  List.of(layout.units(), layout.slices(), layout.interfacePorts()),
                  List.of(flits, inFlight)),
              () ->
                  Math.min(
                      SaturationProbe.reads(layout, flits, inFlight).efficiency(),
                      SaturationProbe.writes(layout, flits, inFlight).efficiency()));
    }
    DramConfig dram = DramReader.scaled(shape, machine.get("hbm"));
    List<Object> content = List.of(name, dram.withStacks(1), lineBytes);
    if (name.equals(LATENCY)) {
      return kept.of(content, () -> HbmFigures.latencyPs(dram, lineBytes));
    }
    HbmFigures.Load load = HbmFigures.Load.values()[NAMES.indexOf(name)];
    return dram.peakBytesPerSecond()
        / HbmReader.BANDWIDTH.in(machine)
        * kept.of(content, () -> HbmFigures.efficiency(dram, lineBytes, load));
  }

  private static Node.Mapping with(Node.Mapping machine, String name, double value) {
    String text =
        name.equals(LATENCY)
            ? Math.round(value / 1000) + " ns"
            : new BigDecimal(Math.max(0.001, Math.min(1, value)), new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    return Trees.with(machine, path(name), new Node.Scalar(text, false, Origin.named("derived")));
  }

  private static Optional<Object> plain(Node.Mapping machine, String name) {
    return at(machine, name).map(Node::plain);
  }

  private static Optional<Node> at(Node.Mapping machine, String name) {
    return Trees.find(machine, path(name));
  }

  private static List<String> path(String name) {
    return List.of(name.split("\\.", -1));
  }
}
