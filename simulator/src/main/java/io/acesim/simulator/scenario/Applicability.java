package io.acesim.simulator.scenario;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import java.util.ArrayList;
import java.util.List;

/** Refuses a key that the user set and that cannot take effect. */
final class Applicability {
  private final Keys keys;
  private final ScenarioDocument document;
  private final Field scenario;

  /** {@code scenario} is the document with its preset and defaults filled in. */
  Applicability(Keys keys, ScenarioDocument document, Field scenario) {
    this.keys = keys;
    this.document = document;
    this.scenario = scenario;
  }

  /** Checks the user's keys, in {@code machineFiles} too, and returns the scenario's that apply. */
  List<String> effective(List<Node.Mapping> machineFiles) {
    var chips = new ArrayList<>(List.of(scenario));
    for (String list : List.of("machine.unlike", "machine.groups")) {
      for (Field entry : scenario.findDotted(list).map(Field::items).orElse(List.of())) {
        Node.Mapping machine = Presets.chipKeys(scenario.get("machine"), entry);
        var chip = new Field("", scenario.mapping().with("machine", machine));
        chips.add(chip);

        if (document.given().contains(list) && !Presets.isFilled(entry)) {
          checkMachine(entry, List.of(chip));
        }
      }
    }
    machineFiles.forEach(file -> checkMachine(new Field("", file), chips));
    var written = new Field("", document.tree());
    return document.given().stream()
        .filter(
            path ->
                !keys.byPath().containsKey(path)
                    || written
                        .findDotted(path)
                        .map(value -> applies(path, value, chips))
                        .orElse(false))
        .toList();
  }

  private void checkMachine(Field machine, List<Field> chips) {
    for (String path : Trees.leaves("machine", machine.node())) {
      Key<?> key = keys.byPath().get(path);
      // A machine file serves runs at every fidelity.
      if (key != null && !key.applies().deciders().contains("fidelity")) {
        applies(path, machine.findDotted(path.substring("machine.".length())).orElseThrow(), chips);
      }
    }
  }

  /** Whether it applies to any of the chips. If not, it is refused unless that was meant. */
  private boolean applies(String path, Field value, List<Field> chips) {
    Condition condition = requireNonNull(keys.byPath().get(path)).applies();
    if (chips.stream().anyMatch(condition.test())) {
      return true;
    } else if (condition.deciders().stream().noneMatch(key -> overrules(key, value))) {
      throw value.error(
          "has no effect here. It applies only %s. Remove it, or change that."
              .formatted(condition.text()));
    }
    return false;
  }

  /**
   * Whether a comparison varies {@code decider}, or it was set over the file that has the value.
   */
  private boolean overrules(String decider, Field value) {
    Origin origin = value.node().origin();
    return document.varied().stream().anyMatch(key -> Trees.overlap(key, decider))
        || (origin.line() > 0
            && document.given().stream()
                .filter(key -> Trees.overlap(key, decider))
                .flatMap(key -> Trees.find(document.tree(), Trees.path(key, origin)).stream())
                .anyMatch(set -> !set.origin().source().equals(origin.source())));
  }
}
