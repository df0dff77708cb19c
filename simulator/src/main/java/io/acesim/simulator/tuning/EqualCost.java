package io.acesim.simulator.tuning;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.plugin.Stage;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.cost.EngineCost;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.Costs;
import io.acesim.simulator.machine.Machine;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A variant whose compute units are changed until its chip costs what another's does.
 *
 * @param units need not be whole; the time then lies between those of the counts on either side
 */
public record EqualCost(double units, double seconds) {
  public enum Budget {
    AREA,
    POWER
  }

  /** Hardware whose cost is counted here, beyond what {@link AddedHardware} can rank. */
  private static final Pattern COUNTED =
      Pattern.compile(
          "machine\\.(compute\\.units|endpoint\\.(?!bus_bandwidth).*|cost\\.engine_.*)");

  /** Refuses a variant that differs from the first in hardware whose cost is not known. */
  public static void requirePriced(Budget budget, Scenario first, String name, Scenario variant) {
    Machine machine = ScenarioAccess.resolve(variant).machine();
    String refusal = "Cannot compare %s at equal %s: ".formatted(name, Names.of(budget));
    if (machine.classes().size() > 1) {
      throw new InputException(refusal + "its ranks have different chips.");
    } else if (!machine.chipOf(0).power().costs().known()) {
      throw new InputException(refusal + "its machine has no figures. Give machine.cost.");
    }
    Map<String, Object> one = AddedHardware.everythingElse(first);
    Map<String, Object> other = AddedHardware.everythingElse(variant);
    Stream.concat(one.keySet().stream(), other.keySet().stream())
        .filter(key -> key.startsWith("machine.") && !COUNTED.matcher(key).matches())
        .filter(key -> !Objects.equals(one.get(key), other.get(key)))
        .findFirst()
        .ifPresent(
            key -> {
              throw new InputException(
                  refusal
                      + "it differs from the first variant in %s, and only compute units and endpoints have a cost. Give both the same value."
                          .formatted(key));
            });
  }

  /** Gives {@code variant} the budget of {@code first}, and keeps its software. */
  public static EqualCost of(Budget budget, Tuned first, Tuned variant) {
    Chip chip = chip(variant.scenario());
    int own = chip.compute().units();
    // A governor already holds both to one limit, and takes an engine's watts from the clock.
    if (budget == Budget.POWER && chip.power().limited()) {
      return new EqualCost(own, variant.result().seconds());
    }
    Chip firstChip = chip(first.scenario());
    Chip copying = chip(first.scenario().with("machine.endpoint.kind", "dma"));
    double spare = added(budget, firstChip, copying) - added(budget, chip, copying);
    double units = firstChip.compute().units() + (spare == 0 ? 0 : spare / perUnit(budget, chip));
    if (!(units >= 1 && units < Integer.MAX_VALUE)) {
      throw new InputException(
          "Cannot compare at equal %s: by machine.cost, a variant would have %s compute units."
              .formatted(Names.of(budget), Math.rint(units)));
    }
    int fewer = (int) units;
    double seconds = seconds(variant, own, fewer);
    return new EqualCost(
        units,
        units == fewer
            ? seconds
            : seconds + (units - fewer) * (seconds(variant, own, fewer + 1) - seconds));
  }

  private static double seconds(Tuned variant, int ownUnits, int units) {
    return units == ownUnits
        ? variant.result().seconds()
        : variant.scenario().with("machine.compute.units", Integer.toString(units)).run().seconds();
  }

  /** Every chip has the copy engines of {@code copying}, so an endpoint pays only beyond them. */
  private static double added(Budget budget, Chip chip, Chip copying) {
    Costs costs = chip.power().costs();
    Costs.EngineParts parts = budget == Budget.AREA ? costs.engineMm2() : costs.engineWatts();
    boolean copies =
        chip.endpoints().fitted().stream()
            .flatMap(endpoint -> endpoint.design().units().stream())
            .anyMatch(unit -> unit.kind() == Stage.Unit.Kind.COPY_ENGINE);
    return EngineCost.of(chip, parts)
        - (copies ? EngineCost.of(copying.endpoints().own().design(), copying, parts) : 0);
  }

  /** A unit's power is that of its matrix cores at their peak. */
  private static double perUnit(Budget budget, Chip chip) {
    double hz = chip.power().ratedHz();
    return budget == Budget.AREA
        ? chip.power().costs().unitMm2()
        : chip.power().unitsWatts(hz, 1, chip.compute().matrix().flopsPerCycle() * hz, 0);
  }

  private static Chip chip(Scenario scenario) {
    return ScenarioAccess.resolve(scenario).machine().chipOf(0);
  }
}
