package io.acesim.simulator.scenario;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Types;
import io.acesim.simulator.machine.Costs;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Migrates {@code compute.sustained} and {@code compute.continuous}, the fixed shares that once
 * stood for the power limit. Those that were only copied from a preset give way to its governor. A
 * user's own become {@code compute.efficiency}, with no governor, so the chip is derated once.
 */
final class Deratings {
  /** What every preset but the paper's said of its areas and energies. */
  private static final String BORROWED_BASIS = "a V100-like chip at 12 nm, not this one";

  private static final List<String> SHORT_MODELS =
      List.of(
          "resnet50",
          "resnet50-table",
          "resnet101",
          "vgg19",
          "inception3",
          "transformer-base",
          "gnmt",
          "dlrm");

  /** A chip as it was released, under any of {@code presets}. The first describes it. */
  private record Released(
      List<String> presets, int units, int megahertz, double sustained, double continuous) {
    boolean describes(Field machine) {
      Optional<Field> preset = machine.find("preset");
      return preset.isPresent()
          ? presets.contains(preset.get().text())
          : machine.findDotted("compute.units").map(Field::text).equals(Optional.of("" + units))
              && machine.findDotted("compute.clock").map(Field::hertz).orElse(0.0)
                  == 1e6 * megahertz;
    }
  }

  private static final List<Released> RELEASED =
      List.of(
          new Released(List.of("dgx2-v100", "tag-testbed"), 80, 1530, 0.85, 0.945),
          new Released(List.of("dgx-a100"), 108, 1410, 0.84, 0.945),
          new Released(List.of("dgx-h100", "dgx-h200"), 132, 1830, 0.856, 0.75),
          new Released(List.of("dgx-b200", "dgx-b300"), 148, 1856, 0.714, 0.75),
          new Released(List.of("gb200-nvl72"), 148, 2062, 0.714, 0.75),
          new Released(List.of("mi300x"), 304, 2100, 0.478, 1),
          new Released(List.of("tpu-v3"), 4, 940, 1, 1),
          new Released(List.of("tpu-v4"), 8, 1050, 1, 1));

  /** Rates on 8-bit operands that stood for a lower clock. */
  private static final List<String> DERATED_FP8 = List.of("1.64", "1.75");

  private Deratings() {}

  /** Whether {@code continuous} applied to a scenario's workload. */
  static boolean isLongJob(Node.Mapping scenario) {
    if (!(scenario.entries().get("workload") instanceof Node.Mapping workload)) {
      return false;
    }
    Map<String, Node> keys = workload.entries();
    return (keys.get("model") instanceof Node.Scalar model && !SHORT_MODELS.contains(model.text()))
        || (keys.get("file") instanceof Node.Scalar file && file.text().endsWith("config.json"))
        || (keys.get("continuous") instanceof Node.Scalar flag && flag.text().equals("true"));
  }

  static Node.Mapping migrated(Node.Mapping stored, boolean longJob) {
    if (!(stored.entries().get("compute") instanceof Node.Mapping compute)) {
      return stored;
    }
    var machine = new Field("machine", stored);
    Optional<Field> sustained = machine.findDotted("compute.sustained");
    Optional<Field> continuous = machine.findDotted("compute.continuous");
    if (sustained.isEmpty() && continuous.isEmpty()) {
      return stored;
    }
    Field given = sustained.or(() -> continuous).orElseThrow();
    if (compute.entries().containsKey("efficiency") || stored.entries().containsKey("power")) {
      throw given.error("was replaced by compute.efficiency and power.limit. Remove it.");
    }
    Optional<Released> chip = RELEASED.stream().filter(each -> each.describes(machine)).findFirst();
    double burstShare = share(sustained, chip.map(Released::sustained));
    double longShare = share(continuous, chip.map(Released::continuous));
    Node.Mapping migrated =
        stored.with("compute", compute.without("sustained").without("continuous"));
    boolean borrowed =
        machine.findDotted("cost.basis").map(Field::text).equals(Optional.of(BORROWED_BASIS));
    if (chip.isPresent() && machine.find("preset").isEmpty()) {
      migrated = withPowerOf(chip.get().presets().get(0), migrated, borrowed);
    } else if (borrowed) {
      migrated = Trees.with(migrated, List.of("cost", "basis"), scalar(Costs.NONE, given));
    }
    if (chip.filter(each -> each.sustained() == burstShare && each.continuous() == longShare)
        .isPresent()) {
      return withoutDeratedFp8(migrated);
    } else if (chip.isEmpty() && burstShare * longShare == 1 && machine.find("preset").isEmpty()) {
      return migrated;
    }
    double efficiency = burstShare * (longJob ? longShare : 1);
    migrated = Trees.with(migrated, List.of("compute", "efficiency"), scalar(efficiency, given));
    migrated = Trees.with(migrated, List.of("power", "boost"), scalar(1, given));
    return Trees.with(migrated, List.of("power", "limit"), scalar(PowerReader.NO_LIMIT, given));
  }

  /** With a bundled machine's power, and its costs unless the user gave others. */
  private static Node.Mapping withPowerOf(String preset, Node.Mapping machine, boolean borrowed) {
    Node.Mapping today = Bundle.document("machines/" + preset);
    if (today.entries().get("preset") instanceof Node.Scalar base) {
      today = Trees.merged(Bundle.document("machines/" + base.text()), today);
    }
    Node.Mapping migrated = machine;
    for (List<String> path :
        List.of(List.of("power"), List.of("cost"), List.of("compute", "efficiency"))) {
      Optional<Node> value = Trees.find(today, path);
      if (value.isPresent()) {
        migrated = Trees.with(migrated, path, value.get());
      }
    }
    return !borrowed && machine.entries().get("cost") instanceof Node.Mapping own
        ? Trees.merged(migrated, new Node.Mapping(Map.of("cost", own), machine.origin()))
        : migrated;
  }

  private static Node.Mapping withoutDeratedFp8(Node.Mapping machine) {
    return new Field("machine", machine)
        .findDotted("compute.fp8_rate")
        .filter(rate -> DERATED_FP8.contains(rate.text()))
        .map(rate -> Trees.with(machine, List.of("compute", "fp8_rate"), scalar(2, rate)))
        .orElse(machine);
  }

  private static double share(Optional<Field> given, Optional<Double> released) {
    return given.map(Types.SHARE::read).or(() -> released).orElse(1.0);
  }

  private static Node scalar(Object value, Field place) {
    return new Node.Scalar(value.toString(), false, place.node().origin());
  }
}
