package io.acesim.simulator.cost;

import io.acesim.core.Time;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.Stage;
import io.acesim.core.probe.Probes;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.Tally;
import java.util.Arrays;
import java.util.List;

/** Internal: the coefficients under {@code machine.cost}, applied to a chip and a run. */
public final class CostModel {
  private static final double BYTES_PER_MIB = 1 << 20;
  private static final double QUOTED_ALU_BYTES = 64;
  private static final double JOULES_PER_PJ = 1e-12;

  public static final Section KEYS = new Section("machine.cost");

  private static final Type<Double> AMOUNT = Types.number(0, 1e6);
  private static final Key<String> BASIS =
      KEYS.key(
          "basis",
          Types.TEXT,
          "the chip and process that the area, power and energy figures describe");
  private static final List<Key<Double>> ENGINE_MM2 =
      engineKeys(
          "engine_mm2",
          "the area in mm2",
          List.of("1.2775", "0.01", "0.004", "0.054", "0.514"),
          "derived: transistor density of GM200 (28 nm, 8.0 billion in 601 mm2) over GV100's (12 nm, 21.1 billion in 815 mm2)");
  private static final List<Key<Double>> ENGINE_WATTS =
      engineKeys(
          "engine_watts",
          "the power in watts",
          List.of("1.025", "0.008", "0.0019", "0.0244", "0.455"),
          "derived: rated power per transistor of GV100 (300 W) over GM200's (250 W, unconfirmed)");
  private static final Key<Double> UNIT_MM2 =
      KEYS.key(
          "unit_mm2",
          AMOUNT,
          "the area of one compute unit",
          "5.8",
          "assumed: GV100's 84 SMs take 60% of its 815 mm2");
  private static final Key<Double> UNIT_WATTS =
      KEYS.key(
          "unit_watts",
          AMOUNT,
          "the power of one compute unit while it is busy",
          "2.25",
          "assumed: the V100's 80 SMs draw 60% of its 300 W");
  private static final Key<Double> HBM_PJ =
      KEYS.key(
          "hbm_pj_per_byte",
          AMOUNT,
          "the energy to read or write a byte of HBM",
          "31.2",
          "O'Connor et al., MICRO 2017 (unconfirmed): 3.9 pJ/bit for HBM2");
  private static final Key<Double> NOC_PJ =
      KEYS.key(
          "noc_pj_per_byte",
          AMOUNT,
          "the energy to move a byte across the chip",
          "0.64",
          "Arunkumar et al., ISCA 2017, table 2: 80 fJ/bit on a chip");
  private static final Key<List<Double>> LINK_PJ =
      KEYS.key(
          "link_pj_per_byte",
          Types.list(AMOUNT),
          "the energy to move a byte over one link, by dimension; the last figure serves the rest",
          "[4, 80]",
          "Arunkumar et al., ISCA 2017, table 2: 0.5 pJ/bit in a package, 10 pJ/bit on a board");

  /** The engine's area or its power: linear in its parts, then scaled to the chip's process. */
  private record EngineParts(
      double perSramMib, double perFsm, double perAlu, double rest, double scale) {
    static EngineParts read(List<Key<Double>> parts, Field keys) {
      List<Double> each = parts.stream().map(part -> part.in(keys)).toList();
      return new EngineParts(each.get(0), each.get(1), each.get(2), each.get(3), each.get(4));
    }

    double of(Chip chip) {
      return chip.endpoints().fitted().stream().mapToDouble(each -> of(each.design(), chip)).sum();
    }

    private double of(EndpointDesign design, Chip chip) {
      if (design.buffer().split() == EndpointDesign.Split.NONE) {
        return 0;
      }
      double aluBytes =
          design.units().stream()
              .filter(unit -> unit.kind() == Stage.Unit.Kind.ADDER)
              .mapToDouble(unit -> unit.lanes() * unit.bytesPerSecond() / chip.compute().clockHz())
              .sum();
      return scale
          * (perSramMib * design.bufferBytes() / BYTES_PER_MIB
              + perFsm * design.buffer().stateMachines()
              + perAlu * aluBytes / QUOTED_ALU_BYTES
              + rest);
    }
  }

  private final String basis;
  private final EngineParts engineMm2;
  private final EngineParts engineWatts;
  private final double unitMm2;
  private final double unitWatts;
  private final double hbmPjPerByte;
  private final double nocPjPerByte;
  private final List<Double> linkPjPerByte;

  public CostModel(Field keys) {
    basis = BASIS.in(keys);
    engineMm2 = EngineParts.read(ENGINE_MM2, keys);
    engineWatts = EngineParts.read(ENGINE_WATTS, keys);
    unitMm2 = UNIT_MM2.in(keys);
    unitWatts = UNIT_WATTS.in(keys);
    hbmPjPerByte = HBM_PJ.in(keys);
    nocPjPerByte = NOC_PJ.in(keys);

    linkPjPerByte = LINK_PJ.in(keys);
    if (linkPjPerByte.isEmpty()) {
      throw LINK_PJ.field(keys).error("give at least one figure.");
    }
  }

  /** Costs the chip of {@code rank}, which is the one whose loads {@code run} holds. */
  public Cost of(Machine machine, int rank, Measurement run) {
    Chip chip = machine.chipOf(rank);
    int units = chip.compute().units();
    Tally tally = run.tally();
    double hbmBytes =
        (tally.computeBytes() + tally.readBytes() + tally.writeBytes()) / machine.ranks();
    // Whatever crosses the on-chip network goes to or comes from the cache.
    double nocBytes =
        meanBusyPs(run, Probes.CACHE)
            / (Time.PS_PER_SECOND
                / (chip.cache().slices().count() * chip.cache().slices().readBytesPerSecond()));
    double watts = engineWatts.of(chip);
    return new Cost(
        basis,
        engineMm2.of(chip),
        watts,
        units * unitMm2,
        new Cost.Energy(
            units * unitWatts * Time.seconds(meanBusyPs(run, Probes.UNITS)),
            watts * Time.seconds(run.timePs()),
            hbmBytes * hbmPjPerByte * JOULES_PER_PJ,
            nocBytes * nocPjPerByte * JOULES_PER_PJ,
            fabricPj(machine.fabric(), rank, run) * JOULES_PER_PJ));
  }

  private double fabricPj(Fabric fabric, int rank, Measurement run) {
    double[] busyPs = busyPs(run, Probes.FABRIC);
    double pj = 0;
    for (int port = 0; port < busyPs.length; port++) {
      if (busyPs[port] == 0) {
        // A lone device has a port, but no link behind it.
        continue;
      }
      int link = rank * fabric.ports() + port;
      int dimension = fabric.dimensionOf(link);
      pj +=
          busyPs[port]
              / fabric.psPerByte(link)
              * linkPjPerByte.get(Math.min(dimension, linkPjPerByte.size() - 1));
    }
    return pj;
  }

  private static double meanBusyPs(Measurement run, String component) {
    return Arrays.stream(busyPs(run, component)).average().orElse(0);
  }

  private static double[] busyPs(Measurement run, String component) {
    return run.loads().stream()
        .filter(busy -> busy.component().equals(component))
        .mapToDouble(busy -> busy.computePs() + busy.communicationPs())
        .toArray();
  }

  /** The keys of an {@link EngineParts}, and their defaults, in the order of its components. */
  private static List<Key<Double>> engineKeys(
      String name, String total, List<String> defaults, String scaleSource) {
    Section ace = KEYS.only(Condition.allowed("to the ace endpoint"));
    String part = "ACE paper (unconfirmed), at 28 nm: each part's total over its count";
    return List.of(
        ace.key(name + ".sram_mib", AMOUNT, total + " of 1 MiB of SRAM", defaults.get(0), part),
        ace.key(name + ".fsm", AMOUNT, total + " of one state machine", defaults.get(1), part),
        ace.key(name + ".alu", AMOUNT, total + " of one ALU 64 B wide", defaults.get(2), part),
        ace.key(
            name + ".rest",
            AMOUNT,
            total + " of everything else in the engine",
            defaults.get(3),
            "ACE paper (unconfirmed): its total less its parts"),
        ace.key(
            name + ".scale",
            AMOUNT,
            total + " on the chip's process over that on the process quoted",
            defaults.get(4),
            scaleSource));
  }
}
