package io.acesim.simulator.scenario;

import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.simulator.machine.Costs;
import io.acesim.simulator.machine.PowerConfig;
import java.util.List;
import java.util.Optional;

/** Reads {@code machine.power} and {@code machine.cost}. */
final class PowerReader {
  static final Section KEYS = new Section("machine");
  static final String NO_LIMIT = "none";

  private static final Type<Double> AMOUNT = Types.number(0, 1e6);
  private static final String IN_WATTS = "a power, as in 450 W";
  private static final String LEFT_OUT = "left out, as the ACE paper does";
  private static final String FIXED_VOLTAGE = "one voltage at every clock";

  private static final Key<Double> LIMIT =
      KEYS.key(
          "power.limit",
          Types.of(
              IN_WATTS + ", or none",
              field ->
                  field.text().equalsIgnoreCase(NO_LIMIT)
                      ? Double.POSITIVE_INFINITY
                      : watts(field)),
          "the mean power that the governor holds a chip to, by lowering its units' clock",
          NO_LIMIT,
          "no governor");
  private static final Key<Double> PEAK =
      KEYS.key(
          "power.peak",
          Types.number(0.1, 100),
          "as a multiple of the limit, the most that idle power, the units and communication may draw while matrix kernels run; the kernels' memory traffic comes on top",
          "0.78",
          "derived: what a loop of products at the limit leaves once memory has its share, on H100");
  private static final Key<Double> BURST_PEAK =
      KEYS.key(
          "power.burst_peak",
          Types.number(0.1, 100),
          "the same in a burst, which the limit then does not hold; without it, bursts are governed like any run");
  private static final Key<Boolean> BURST =
      KEYS.key(
          "power.burst",
          Types.BOOLEAN,
          "whether the run is a short burst on a rested chip, as in a microbenchmark",
          "false",
          "a run is taken to repeat");
  private static final Key<Double> IDLE =
      KEYS.key(
          "power.idle",
          Types.of(IN_WATTS, PowerReader::watts),
          "what the board draws at its top clock with nothing to do",
          "0 W",
          LEFT_OUT);
  private static final Key<Double> ACTIVE =
      KEYS.key(
          "power.active",
          Types.of(IN_WATTS, PowerReader::watts),
          "what its clock trees add to that whenever a kernel or a collective runs",
          "0 W",
          LEFT_OUT);
  private static final Key<Double> BOOST =
      KEYS.key(
          "power.boost",
          Types.number(0.1, 10),
          "the units' top clock, as a multiple of compute.clock",
          "1",
          "the rated clock is the top one");
  private static final Key<Double> MAX_CLOCK =
      KEYS.key(
          "power.max_clock",
          Types.HERTZ,
          "a clock below the top one that the units are locked to, or held under");
  private static final Key<Double> FLOOR_CLOCK =
      KEYS.key(
          "power.floor_clock",
          Types.SHARE,
          "the share of the top clock below which the voltage falls no further",
          "1",
          FIXED_VOLTAGE);
  private static final Key<Double> FLOOR_VOLTAGE =
      KEYS.key(
          "power.floor_voltage",
          Types.SHARE,
          "that voltage, as a share of the top clock's; it rises in a straight line between them",
          "1",
          FIXED_VOLTAGE);
  private static final Key<Double> SWITCHING =
      KEYS.key(
          "power.switching",
          Types.number(0, 10),
          "the energy of arithmetic on the workload's values, as a multiple of that on random ones",
          "1",
          "assumed: weights and activations switch as random values do");
  private static final Key<String> BASIS =
      KEYS.key(
          "cost.basis",
          Types.TEXT,
          "the chip and process that the area, power and energy figures describe; with none, results have no such figures",
          Costs.NONE,
          "not given");
  private static final List<Key<Double>> ENGINE_MM2 =
      engineKeys(
          "cost.engine_mm2",
          "the area in mm2",
          List.of("1.2775", "0.01", "0.004", "0.054", "0.514"),
          "derived: transistor density of GM200 (28 nm, 8.0 billion in 601 mm2) over GV100's (12 nm, 21.1 billion in 815 mm2)");
  private static final List<Key<Double>> ENGINE_WATTS =
      engineKeys(
          "cost.engine_watts",
          "the power in watts",
          List.of("1.025", "0.008", "0.0019", "0.0244", "0.455"),
          "derived: rated power per transistor of GV100 (300 W) over GM200's (250 W, unconfirmed)");
  private static final Key<Double> UNIT_MM2 =
      KEYS.key(
          "cost.unit_mm2",
          AMOUNT,
          "the area of one compute unit",
          "5.8",
          "assumed: GV100's 84 SMs take 60% of its 815 mm2");
  private static final Key<Double> UNIT_WATTS =
      KEYS.key(
          "cost.unit_watts",
          AMOUNT,
          "the power of one compute unit while it is busy or held, apart from the energy of its flops",
          "2.25",
          "assumed: the V100's 80 SMs draw 60% of its 300 W");
  private static final Key<Double> MATRIX_PJ =
      KEYS.key(
          "cost.matrix_pj_per_flop",
          AMOUNT,
          "the energy of a 16-bit matrix flop at the top clock's voltage; a cycle takes as much on other types",
          "0",
          "counted in unit_watts");
  private static final Key<Double> VECTOR_PJ =
      KEYS.key(
          "cost.vector_pj_per_flop",
          AMOUNT,
          "the same for a vector flop",
          "0",
          "counted in unit_watts");
  private static final Key<Double> HBM_PJ =
      KEYS.key(
          "cost.hbm_pj_per_byte",
          AMOUNT,
          "the energy to read or write a byte of HBM",
          "31.2",
          "O'Connor et al., MICRO 2017 (unconfirmed): 3.9 pJ/bit for HBM2");
  private static final Key<Double> NOC_PJ =
      KEYS.key(
          "cost.noc_pj_per_byte",
          AMOUNT,
          "the energy to move a byte across the chip",
          "0.64",
          "Arunkumar et al., ISCA 2017, table 2: 80 fJ/bit on a chip");
  private static final Key<List<Double>> LINK_PJ =
      KEYS.key(
          "cost.link_pj_per_byte",
          Types.list(AMOUNT),
          "the energy to move a byte over one link, by dimension; the last figure serves the rest",
          "[4, 80]",
          "Arunkumar et al., ISCA 2017, table 2: 0.5 pJ/bit in a package, 10 pJ/bit on a board");

  private PowerReader() {}

  static PowerConfig read(Field machine, double clockHz) {
    double limitWatts = LIMIT.in(machine);
    double topHz = clockHz * BOOST.in(machine);
    Optional<Double> burstPeak = BURST_PEAK.find(machine).filter(unused -> BURST.in(machine));
    var power =
        new PowerConfig(
            burstPeak.isPresent() ? Double.POSITIVE_INFINITY : limitWatts,
            limitWatts * burstPeak.orElse(PEAK.in(machine)),
            PowerConfig.MatrixLoad.FULL,
            clockHz,
            topHz,
            Math.min(topHz, MAX_CLOCK.find(machine).orElse(topHz)),
            FLOOR_CLOCK.in(machine),
            FLOOR_CLOCK.in(machine) < 1 ? FLOOR_VOLTAGE.in(machine) : 1,
            costs(machine));
    if (Double.isFinite(limitWatts) && !power.costs().known()) {
      throw LIMIT
          .field(machine)
          .error(
              "this chip has no energies to hold to a limit. Give them under machine.cost, with a basis, or start from a bundled preset.");
    } else if (limitWatts <= power.idleWatts(power.leastHz())) {
      throw LIMIT
          .field(machine)
          .error(
              "the chip draws %s when idle at its lowest clock, so the limit must be above that."
                  .formatted(Units.formatWatts(power.idleWatts(power.leastHz()))));
    }
    return power;
  }

  private static Costs costs(Field machine) {
    if (LINK_PJ.in(machine).isEmpty()) {
      throw LINK_PJ.field(machine).error("give at least one figure.");
    }
    // A slowed chip draws the same power for longer, or its governor would undo the slowdown.
    double slowdown = UnlikeRanks.SLOWDOWN.in(machine);
    double switching = SWITCHING.in(machine);
    return new Costs(
        BASIS.in(machine),
        UNIT_MM2.in(machine),
        UNIT_WATTS.in(machine),
        IDLE.in(machine),
        ACTIVE.in(machine),
        MATRIX_PJ.in(machine) * switching * slowdown,
        VECTOR_PJ.in(machine) * switching * slowdown,
        HBM_PJ.in(machine) * slowdown,
        NOC_PJ.in(machine) * slowdown,
        LINK_PJ.in(machine),
        engineParts(ENGINE_MM2, machine),
        engineParts(ENGINE_WATTS, machine));
  }

  private static double watts(Field field) {
    return field.blame(() -> Units.parseWatts(field.text()));
  }

  private static Costs.EngineParts engineParts(List<Key<Double>> parts, Field machine) {
    List<Double> each = parts.stream().map(part -> part.in(machine)).toList();
    return new Costs.EngineParts(each.get(0), each.get(1), each.get(2), each.get(3), each.get(4));
  }

  /** The keys of an engine's parts, and their defaults, in the order of its components. */
  private static List<Key<Double>> engineKeys(
      String name, String total, List<String> defaults, String scaleSource) {
    Section own = KEYS.only(Condition.allowed("to an endpoint with hardware of its own"));
    String part = "ACE paper (unconfirmed), at 28 nm: each part's total over its count";
    return List.of(
        own.key(name + ".sram_mib", AMOUNT, total + " of 1 MiB of SRAM", defaults.get(0), part),
        own.key(name + ".fsm", AMOUNT, total + " of one state machine", defaults.get(1), part),
        own.key(name + ".alu", AMOUNT, total + " of one ALU 64 B wide", defaults.get(2), part),
        own.key(
            name + ".rest",
            AMOUNT,
            total + " of everything else in the engine",
            defaults.get(3),
            "ACE paper (unconfirmed): its total less its parts"),
        own.key(
            name + ".scale",
            AMOUNT,
            total + " on the chip's process over that on the process quoted",
            defaults.get(4),
            scaleSource));
  }
}
